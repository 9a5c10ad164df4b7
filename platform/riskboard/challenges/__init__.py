"""Challenges, their rounds and truths, and what organisers write about them."""
