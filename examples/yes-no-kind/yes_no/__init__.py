"""A kind of challenge: the probability of an outcome that is known for everyone."""
