"""The limits on what a round shows, and how much uploads can reveal all the same."""

import math

from scoring.estimators.pools import least_pool_size

MOST_POOLS_LIVE = 20  # where teams see their scores, and can upload again
MOST_POOLS_SEALED = 300  # where one upload is shown; more could not be seen in a chart
UPLOAD_BUDGET = 20  # scored uploads per team, in a live round whose truth is private

# What one upload can tell. Together they bound what benchmarks/probing.py achieves.
BITS_PER_POOL = 3
BITS_IN_METRICS = 20


def learnable_outcomes(subjects: int, cases: int, controls: int, uploads: int) -> int:
    """About how many outcomes a determined team could learn: the bits that it gets, over the bits in one outcome."""
    pools = max(min(MOST_POOLS_LIVE, subjects // least_pool_size(subjects, cases, controls)), 1)
    share = min(cases, controls) / subjects
    entropy = -share * math.log2(share) - (1 - share) * math.log2(1 - share)
    outcomes = uploads * (BITS_PER_POOL * (pools - 1) + BITS_IN_METRICS) / entropy
    return min(subjects, int(float(f"{outcomes:.2g}")))
