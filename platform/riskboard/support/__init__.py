"""What every app uses. Nothing here knows the models."""
