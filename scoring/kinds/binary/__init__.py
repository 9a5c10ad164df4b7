"""Binary challenges: the probability of a yes-or-no outcome that is known for everyone."""
