"""Whether two rounds' truths hold the same people."""

import numpy as np
import pandas as pd

from scoring.alignment import rows_in
from scoring.truth import Truth

RARE = 0.01
STANDARD_ERRORS = 3.5


def shared_subjects(first: Truth, second: Truth) -> int:
    """How many ids have the same outcome in both, or 0 if chance explains them.

    Rounds may both number their subjects from 1, and then many outcomes agree by chance.
    """
    rows = rows_in(second.ids, first.ids)
    in_both = rows >= 0
    return _agreeing(first.outcomes[in_both], second.outcomes.iloc[rows[in_both]])


def shared_people(first: Truth, second: Truth) -> int:
    """How many people have rows in both, under whatever ids.

    One person's rows can have different outcomes, so a label in both counts whatever they are. Only if each round
    numbers its people from the start do the outcomes decide.
    """
    if first.person is None or second.person is None:
        return 0
    ours, theirs = (truth.outcomes.groupby(truth.person).max() for truth in (first, second))
    in_both = ours.index.intersection(theirs.index)
    if len(in_both) and _counts_from_start(ours.index) and _counts_from_start(theirs.index):
        return _agreeing(ours.loc[in_both], theirs.loc[in_both])
    return len(in_both)


def _counts_from_start(labels: pd.Index) -> bool:
    numbers = labels.to_series().str.extract(r"^\D*([0-9]{1,9})$", expand=False).astype(float)
    return bool(numbers.notna().all() and numbers.min() <= 1 and numbers.max() <= len(labels))


def _agreeing(ours: pd.DataFrame, theirs: pd.DataFrame) -> int:
    whole = pd.MultiIndex.from_frame(ours), pd.MultiIndex.from_frame(theirs)
    if whole[0].equals(whole[1]):
        return len(ours)
    # Codes alone too, since times and other measurements may have been rounded or counted otherwise.
    codes = (_beyond_chance(pd.Index(ours[name]), pd.Index(theirs[name])) for name in ours.select_dtypes("integer"))
    return _beyond_chance(*whole) or max(codes, default=0)


def _beyond_chance(ours: pd.Index, theirs: pd.Index) -> int:
    same = np.asarray(ours == theirs)
    chance = theirs.value_counts(normalize=True).reindex(ours, fill_value=0).to_numpy()
    for among in (chance <= 1, chance < RARE):  # rare outcomes show a small overlap that the rest would drown
        expected, variance = chance[among].sum(), (chance * (1 - chance))[among].sum()
        if same[among].sum() > expected + STANDARD_ERRORS * np.sqrt(variance) + 1:
            return int(same.sum())
    return 0
