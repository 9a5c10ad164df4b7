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
    ours = pd.MultiIndex.from_arrays([first.time[in_both], first.event[in_both]])
    theirs = pd.MultiIndex.from_arrays([second.time[rows[in_both]], second.event[rows[in_both]]])
    same = np.asarray(ours == theirs)
    if same.all():
        return len(same)
    chance = theirs.value_counts(normalize=True).reindex(ours, fill_value=0).to_numpy()
    for among in (chance <= 1, chance < RARE):  # rare outcomes show a small overlap that the rest would drown
        expected, variance = chance[among].sum(), (chance * (1 - chance))[among].sum()
        if same[among].sum() > expected + STANDARD_ERRORS * np.sqrt(variance) + 1:
            return int(same.sum())
    return 0
