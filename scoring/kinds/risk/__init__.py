"""Risk challenges: the probability of an outcome within a horizon, with censoring and competing events."""
