"""Self-contained HTML reports and CSV files. No Django, so the command line writes them too."""
