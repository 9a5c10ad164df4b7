"""The estimators. Each takes a block of resamples as counts and gives one value per resample.

Arrays end in an axis of resamples. The point estimate is the resample whose counts are all 1.
"""
