"""The example challenges of `riskboard demo`. Every person and team in them is fictional."""
