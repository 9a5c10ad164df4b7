"""What every app uses. Nothing here knows about challenges."""
