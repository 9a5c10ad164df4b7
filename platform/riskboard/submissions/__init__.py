"""Uploads, and getting each one scored exactly once per round version."""
