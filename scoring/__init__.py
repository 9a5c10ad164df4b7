"""Files in; reports, comparisons and ranks out. No Django. Start at scoring.api."""
