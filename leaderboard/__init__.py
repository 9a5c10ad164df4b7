"""Standings, releases, analyses and the pages that show them."""
