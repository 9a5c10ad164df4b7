"""Every page for organisers, TOML, and the changes that span several apps: of tasks and rounds, and deletions."""
