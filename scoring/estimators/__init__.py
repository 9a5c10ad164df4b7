"""The estimators. They know no kind of challenge.

A resample is a column of counts: cᵢ is how often subject i is drawn, times its sampling weight if it has one. Every
estimator is written with sums over subjects of cᵢ × something, and takes 64 resamples at a time. The estimate itself
is the resample in which everyone is drawn once, so nothing is written twice. Arrays end in an axis of resamples.

Notation: T is a subject's time, r its marker or risk, y is 1 for a case, τ is the horizon, w is the censoring
weight, and n = Σcᵢ is the resample's total.
"""
