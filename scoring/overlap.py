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
    ours, theirs = first.outcomes[in_both], second.outcomes.iloc[rows[in_both]]
    whole = pd.MultiIndex.from_frame(ours), pd.MultiIndex.from_frame(theirs)
    if whole[0].equals(whole[1]):
        return len(ours)
    # Codes alone too, since times and other measurements may have been rounded or counted otherwise.
    codes = (_beyond_chance(pd.Index(ours[name]), pd.Index(theirs[name])) for name in ours.select_dtypes("integer"))
    return _beyond_chance(*whole) or max(codes, default=0)


def shared_people(first: Truth, second: Truth) -> int:
    """How many people have rows in both, under whatever ids."""
    if first.person is None or second.person is None:
        return 0
    return _shared_labels(first, first.person, second, second.person)


def shared_across_tasks(first: Truth, second: Truth) -> int:
    """How many ids or people are in two truths of different outcomes."""
    ids = [truth.ids.iloc[:, 0].to_numpy() for truth in (first, second)]
    people = [own if truth.person is None else truth.person for truth, own in zip((first, second), ids, strict=True)]
    return max(_shared_labels(first, ours, second, theirs) for ours, theirs in (ids, people))


def _shared_labels(first: Truth, our_labels: np.ndarray, second: Truth, their_labels: np.ndarray) -> int:
    """One person's outcomes can differ by row and by task, so a label in both counts whatever they are.

    Only if each truth is numbered 1, 2, 3 and so on do the other columns decide.
    """
    in_both = pd.Index(our_labels).intersection(pd.Index(their_labels))
    if not (len(in_both) and _counts_from_start(our_labels) and _counts_from_start(their_labels)):
        return len(in_both)
    ours, theirs = (
        _traits(truth).groupby(labels).max().loc[in_both]
        for truth, labels in ((first, our_labels), (second, their_labels))
    )
    columns = ours.columns.intersection(theirs.columns)
    return len(in_both) * any(_beyond_chance(pd.Index(ours[name]), pd.Index(theirs[name])) for name in columns)


def _counts_from_start(labels: np.ndarray) -> bool:
    distinct = pd.Series(labels).drop_duplicates()
    return bool(distinct.str.fullmatch("[0-9]{1,9}").all() and distinct.astype(int).max() <= len(distinct))


def _traits(truth: Truth) -> pd.DataFrame:
    """Whether anything happened, under one name in every kind; the outcomes; and the covariates that are numbers."""
    happened = truth.outcomes.select_dtypes("integer").any(axis=1).rename("any event")
    numbers = truth.covariates.select_dtypes("number").dropna(axis=1)
    # A column that numbers the rows or the people agrees in any two truths.
    numberings = [name for name, values in numbers.items() if values.min() <= 1 and values.max() <= values.nunique()]
    return pd.concat([happened, truth.outcomes, numbers.drop(columns=numberings)], axis=1)


def _beyond_chance(ours: pd.Index, theirs: pd.Index) -> int:
    same = np.asarray(ours == theirs)
    chance = theirs.value_counts(normalize=True).reindex(ours, fill_value=0).to_numpy()
    for among in (chance <= 1, chance < RARE):  # rare outcomes show a small overlap that the rest would drown
        expected, variance = chance[among].sum(), (chance * (1 - chance))[among].sum()
        if same[among].sum() > expected + STANDARD_ERRORS * np.sqrt(variance) + 1:
            return int(same.sum())
    return 0
