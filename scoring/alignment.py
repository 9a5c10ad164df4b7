"""Aligns predictions with a corrected truth's subjects."""

import numpy as np
import pandas as pd

from scoring.arrays import Integers
from scoring.predictions import Predictions
from scoring.refusal import Refusal


class Incompatible(Refusal):
    """An accepted upload lacks what the corrected round needs."""


def align_predictions(predictions: Predictions, checked_ids: pd.DataFrame, ids: pd.DataFrame) -> Predictions:
    """From the ids that an upload was checked against to the present ones. Subjects may have left."""
    if checked_ids.equals(ids):
        return predictions
    if missing := new_subjects(checked_ids, ids):
        raise Incompatible(f"The round has gained subjects since this upload, which lacks {missing:,} of them.")
    return predictions.take(rows_in(checked_ids, ids))


def new_subjects(before: pd.DataFrame, ids: pd.DataFrame) -> int:
    return int((rows_in(before, ids) < 0).sum())


def rows_in(table: pd.DataFrame, ids: pd.DataFrame) -> Integers:
    """Where each of `ids` stands in `table`, or -1."""
    return np.asarray(pd.MultiIndex.from_frame(table).get_indexer(pd.MultiIndex.from_frame(ids)))
