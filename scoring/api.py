"""Scoring from Python, on DataFrames, arrays or files. The checks and the numbers are the site's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scoring.comparison import Difference
from scoring.comparison import compare as compare_draws
from scoring.data import Predictions, Track, shared_horizons
from scoring.kinds import DetectionProtocol, RiskProtocol
from scoring.kinds.base import Protocol
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.reading.wording import in_years
from scoring.refusal import Refusal
from scoring.report import Result

Table = pd.DataFrame | Path | str


class Round:
    """A truth prepared for scoring. Keep it to score several entries quickly."""

    def __init__(self, protocol: Protocol, truth: Table | Mapping[str, ArrayLike]) -> None:
        self.protocol = protocol
        table = pd.DataFrame(dict(truth)) if isinstance(truth, Mapping) else truth
        if isinstance(table, pd.DataFrame):
            table = _with_ids(table)
        self._table = table
        self.truth = protocol.read_truth(_source(table, "truth"))
        self.roster = Roster(self.truth.ids)
        self._scorer = protocol.prepare(self.truth)

    def score(self, predictions: Table | ArrayLike) -> Result:
        """A table or file in the challenge's format, or one value for each row of the truth table."""
        return self.score_together([predictions])[0]

    def score_together(self, entries: Iterable[Table | ArrayLike | Predictions]) -> list[Result]:
        """For entries that will stand side by side: their integrated Brier scores share one grid."""
        read = [entry if isinstance(entry, Predictions) else self.read(entry) for entry in entries]
        horizons = shared_horizons(read, self._scorer.setting["horizon"])
        return [self._scorer.score(predictions, horizons) for predictions in read]

    def read(self, predictions: Table | ArrayLike) -> Predictions:
        table = predictions if isinstance(predictions, pd.DataFrame | Path | str) else self._beside_ids(predictions)
        read = self.protocol.read_predictions(_source(table, "predictions"), self.roster)
        if self.protocol.track(read) is Track.SHORTER:
            raise Refusal(f"The predictions give no risk at {in_years(self._scorer.setting['horizon'] or 0)}.")
        return read

    def _beside_ids(self, values: ArrayLike) -> pd.DataFrame:
        column, names = np.asarray(values), list(self.truth.ids)
        if not isinstance(self._table, pd.DataFrame) or not set(names) <= set(self._table):
            raise Refusal(f"An array needs the truth as a table with {' and '.join(map(str, names))}, for its order.")
        if column.shape != (len(self.truth),):
            raise Refusal(f"The predictions have shape {column.shape}; the truth has {len(self.truth):,} rows.")
        if isinstance(values, pd.Series) and not values.index.equals(self._table.index):
            raise Refusal("The Series and the truth have different indexes. Align them, or pass a table with ids.")
        return self._table[names].assign(risk=column)  # detection's columns go by position


def risk_round(truth: Table | Mapping[str, ArrayLike], **protocol: Any) -> Round:
    """Keywords are the protocol's fields: horizon, causes, time_unit, replicates, seed and the rest."""
    return Round(RiskProtocol.checked(protocol), truth)


def detection_round(truth: Table | Mapping[str, ArrayLike], **protocol: Any) -> Round:
    return Round(DetectionProtocol.checked(protocol), truth)


def compare(first: Result, second: Result) -> list[Difference]:
    """first − second on each ranking metric. Both must come from the same round."""
    if first.report["setting"] != second.report["setting"]:
        raise Refusal("The two results come from different rounds, so they share no resamples.")
    return compare_draws(first.draws, second.draws)


def _with_ids(truth: pd.DataFrame) -> pd.DataFrame:
    """Bare arrays of times and events are numbered by row."""
    bare = set(truth) == {"time", "event"} and truth.index.name is None
    return truth.assign(id=np.arange(len(truth))) if bare else truth


def _source(table: Table, name: str) -> Source:
    return Source.from_frame(table, name) if isinstance(table, pd.DataFrame) else Source.from_path(Path(table))
