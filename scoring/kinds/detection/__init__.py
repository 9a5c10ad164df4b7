"""Detection challenges: is there a cancer in this breast? Each breast is one independent subject."""
