"""Who takes part in a challenge, and with whom."""
