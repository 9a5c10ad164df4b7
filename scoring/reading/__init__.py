"""Zip, CSV and numbers, whatever the kind of challenge. Each reader gives checked data or raises a Refusal.

A file goes input_file → archive → text → rows → table. A kind's `files` module then gives its columns a meaning.
"""
