"""A report, its published form, comparisons, ranks and the manifest. They know no kind of challenge."""
