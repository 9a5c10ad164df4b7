"""Readers of truth, predictions and templates. Each gives checked data or raises a Refusal.

A file goes source → archive → text → grid → table; `risk` and `detection` then give its columns a meaning.
"""
