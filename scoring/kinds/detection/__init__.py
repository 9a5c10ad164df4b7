"""Detection challenges: is there a cancer in this breast?"""
