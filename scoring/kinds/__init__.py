"""The kinds of challenge. Each is a package of its own, found through the entry point `riskboard.kinds`.

A kind has four parts: its settings (settings.py), the `Kind` that reads its files and declares its metrics, plots and
text (base.py), the `Scorer` that estimates (scorer.py), and the `Analysis` that it allows (analysis.py).
"""
