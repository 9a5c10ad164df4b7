"""Whether two rounds' truths hold the same people."""

import numpy as np
import pandas as pd

from scoring.carrying import rows_in
from scoring.data import Truth

RARE = 0.01
STANDARD_ERRORS = 3.5


def shared_subjects(first: Truth, second: Truth) -> int:
    """How many ids have the same outcome in both, or 0 if chance explains them.

    Rounds may both number their subjects from 1, and then many outcomes agree by chance.
    """
    rows = rows_in(second.ids, first.ids)
    in_both = rows >= 0
    times = first.time[in_both], second.time[rows[in_both]]
    events = first.event[in_both], second.event[rows[in_both]]
    outcomes = [pd.MultiIndex.from_arrays(pair) for pair in zip(times, events, strict=True)]
    if outcomes[0].equals(outcomes[1]):
        return len(outcomes[0])
    # Events alone too, since the times may have been rounded or counted otherwise.
    return _beyond_chance(*outcomes) or _beyond_chance(*map(pd.Index, events))


def _beyond_chance(ours: pd.Index, theirs: pd.Index) -> int:
    same = np.asarray(ours == theirs)
    chance = theirs.value_counts(normalize=True).reindex(ours, fill_value=0).to_numpy()
    for among in (chance <= 1, chance < RARE):  # rare outcomes show a small overlap that the rest would drown
        expected, variance = chance[among].sum(), (chance * (1 - chance))[among].sum()
        if same[among].sum() > expected + STANDARD_ERRORS * np.sqrt(variance) + 1:
            return int(same.sum())
    return 0
