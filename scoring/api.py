"""Scoring from Python, on DataFrames, arrays or files. The checks and the numbers are the site's."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.settings import KindSettings
from scoring.predictions import Predictions
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.refusal import Refusal
from scoring.reports import comparison
from scoring.reports.report import Result

FrameOrPath = pd.DataFrame | Path | str


class PreparedRound:
    """A truth prepared for scoring. Keep it to score several entries quickly."""

    def __init__(self, kind: AnyKind, truth: FrameOrPath | Mapping[str, ArrayLike]) -> None:
        self.kind = kind
        table = pd.DataFrame(dict(truth)) if isinstance(truth, Mapping) else truth
        if isinstance(table, pd.DataFrame):
            table = _with_ids(table, kind.settings)
        self._table = table
        self.truth = kind.read_truth(_source(table, "truth"))
        self.index = SubjectIndex(self.truth.ids)
        self._scorer = kind.prepare(self.truth)

    def score(self, predictions: FrameOrPath | ArrayLike) -> Result:
        """A table or file in the challenge's format, or one value for each row of the truth table."""
        return next(self.score_each([self.read(predictions)]))

    def score_together(self, entries: Iterable[FrameOrPath | ArrayLike]) -> list[Result]:
        """For entries that will stand side by side: their integrated Brier scores share one grid."""
        return list(self.score_each([self.read(entry) for entry in entries]))

    def score_each(self, entries: list[Predictions]) -> Iterator[Result]:
        return map(self._scorer.beside(lambda: entries).score, entries)

    def read(self, predictions: FrameOrPath | ArrayLike) -> Predictions:
        table = predictions if isinstance(predictions, FrameOrPath) else self._beside_ids(predictions)
        read: Predictions = self.kind.read_predictions(_source(table, "predictions"), self.index)
        return read

    def _beside_ids(self, values: ArrayLike) -> pd.DataFrame:
        column, names = np.asarray(values), list(self.truth.ids)
        named = {heading: usual for usual, heading in self.kind.settings.named_columns.items() if usual in names}
        table = None
        if isinstance(self._table, pd.DataFrame):
            table = self._table.drop(columns=list(set(named.values()) - set(named)), errors="ignore").rename(
                columns=named
            )
        if table is None or not set(names) <= set(table):
            raise Refusal(f"An array needs the truth as a table with {' and '.join(map(str, names))}, for its order.")
        if column.shape != (len(self.truth),):
            raise Refusal(f"The predictions have shape {column.shape}; the truth has {len(self.truth):,} rows.")
        if isinstance(values, pd.Series) and not values.index.equals(table.index):
            raise Refusal("The Series and the truth have different indexes. Align them, or pass a table with ids.")
        heading = self.kind.write_template(self.truth.ids[:0]).decode().strip().rpartition(",")[2]
        return table[names].assign(**{heading: column})


def prepare_round(kind: str, truth: FrameOrPath | Mapping[str, ArrayLike], **protocol: Any) -> PreparedRound:
    """For any installed kind. Keywords are the protocol's keys: replicates, seed and the kind's own."""
    return PreparedRound(load_kind(kind, protocol), truth)


def risk_round(truth: FrameOrPath | Mapping[str, ArrayLike], **protocol: Any) -> PreparedRound:
    return prepare_round("risk", truth, **protocol)


def prognosis_round(truth: FrameOrPath | Mapping[str, ArrayLike], **protocol: Any) -> PreparedRound:
    return prepare_round("prognosis", truth, **protocol)


def binary_round(truth: FrameOrPath | Mapping[str, ArrayLike], **protocol: Any) -> PreparedRound:
    return prepare_round("binary", truth, **protocol)


def detection_round(truth: FrameOrPath | Mapping[str, ArrayLike], **protocol: Any) -> PreparedRound:
    return prepare_round("detection", truth, **protocol)


def compare(first: Result, second: Result) -> list[comparison.Difference]:
    """first − second on each ranking metric. Both must come from the same round."""
    if first.report["setting"] != second.report["setting"]:
        raise Refusal("The two results come from different rounds, so they share no resamples.")
    return comparison.compare(first.metrics, first.draws, second.draws)


def _with_ids(truth: pd.DataFrame, settings: KindSettings) -> pd.DataFrame:
    """Bare arrays of outcomes, with any weights and people, are numbered by row."""
    outcomes = set(truth) - {settings.weight_column, settings.cluster_column}
    bare = outcomes in ({"time", "event"}, {"outcome"}) and truth.index.name is None and "id" not in truth
    return truth.assign(id=np.arange(len(truth))) if bare else truth


def _source(table: FrameOrPath, name: str) -> InputFile:
    return InputFile.from_frame(table, name) if isinstance(table, pd.DataFrame) else InputFile.from_path(Path(table))
