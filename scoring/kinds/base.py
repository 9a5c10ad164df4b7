"""What every kind of challenge must say. The site asks a protocol and never branches on its kind."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from scoring.data import Flags, Predictions, Track, Truth
from scoring.declaration import Declaration
from scoring.engine.censoring import Censoring, KaplanMeier
from scoring.engine.cohort import Cohort
from scoring.engine.markers import Estimates
from scoring.metrics import METRICS, Metric
from scoring.outcomes import Outcomes
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.refusal import Refusal
from scoring.scorer import Scorer


class EventCode(NamedTuple):
    code: int
    subjects: int
    name: str
    role: str  # outcome, competing or censoring


class Protocol(Declaration, ABC):
    kind: ClassVar[str]
    summary: ClassVar[str]
    all_metrics: ClassVar[tuple[Metric, ...]]
    charts: ClassVar[tuple[str, ...]]
    tradeoff: ClassVar[tuple[str, str]]  # the two metrics of the scatter plot
    unit: ClassVar[str]  # what its subjects are called
    prediction_file: ClassVar[str]
    truth_format: ClassVar[str]
    truth_settings: ClassVar[tuple[str, ...]] = ()  # fields that say how to read the truth, asked for beside it

    rank_by: str
    replicates: int = Field(1000, ge=0, le=10_000, title="Bootstrap resamples")
    seed: int | None = Field(  # offline, none means 0
        None,
        ge=0,
        lt=2**63,
        title="Seed",
        description="Fixes the resamples that all entries share. Leave it empty, and each round draws a secret one. "
        "One that can be guessed lets teams read outcomes from the intervals.",
    )

    @model_validator(mode="after")
    def _ranks_by_a_ranking_metric(self) -> Self:
        keys = [metric.key for metric in self.rankings()]
        if self.rank_by not in keys:
            raise ValueError(f"rank_by must be one of {', '.join(keys)}.")
        return self

    def shown(self, name: str) -> str:
        if name == "seed":  # what is shown may be public
            return "drawn at random" if self.seed is None else "chosen by the organisers"
        return METRICS[self.rank_by].label if name == "rank_by" else super().shown(name)

    def with_seed(self, seed: int | None) -> Self:
        return self.model_copy(update={"seed": seed})

    @classmethod
    def rankings(cls) -> list[Metric]:
        return [metric for metric in cls.all_metrics if metric.best]

    @property
    def metrics(self) -> list[Metric]:
        """Those that the site shows."""
        return list(self.all_metrics)

    @staticmethod
    @abstractmethod
    def read_truth(source: Source) -> Truth: ...

    @staticmethod
    @abstractmethod
    def read_template(source: Source) -> pd.DataFrame: ...

    @abstractmethod
    def write_template(self, ids: pd.DataFrame, horizons: tuple[float, ...] = ()) -> bytes: ...

    @abstractmethod
    def read_predictions(self, source: Source, roster: Roster) -> Predictions: ...

    @abstractmethod
    def track(self, predictions: Predictions) -> Track: ...

    @abstractmethod
    def outcomes(self, truth: Truth) -> Outcomes:
        """Of every row of the truth."""

    @abstractmethod
    def unevaluable(self, truth: Truth) -> list[str]:
        """Why these subjects cannot be evaluated; empty if they can."""

    @abstractmethod
    def estimate(self, scorer: Scorer, predictions: Predictions, most_pools: int | None) -> Estimates:
        """With `most_pools`, each curve also comes pooled, for publishing."""

    @abstractmethod
    def wording(self, truth: Truth) -> tuple[str, str]:
        """The outcome and the estimator, for the report."""

    @abstractmethod
    def methods(self) -> dict[str, str]:
        """The evaluation in paragraphs, by heading. It depends on no truth."""

    @abstractmethod
    def instructions(self) -> list[str]:
        """What result.zip must hold, in paragraphs of Markdown."""

    @abstractmethod
    def options(self) -> list[str]:
        """Those options of `riskboard score` that are particular to the kind."""

    def selects(self, truth: Truth) -> Flags:
        return truth.primary

    def censoring(self, truth: Truth, outcomes: Outcomes) -> Censoring:
        return KaplanMeier(outcomes, np.zeros(len(outcomes), np.int64))

    def implausible(self, truth: Truth) -> list[str]:
        """Signs that a whole truth file was misunderstood."""
        return []

    def timing(self) -> tuple[float | None, float | None]:
        """Horizon and landmark in years, if the kind has them."""
        return None, None

    def decision_range(self, cohort: Cohort) -> float | None:
        """The highest threshold of the decision curve, if the kind has one."""
        return None

    def columns(self) -> list[str]:
        """The covariates that the primary analysis depends on."""
        return []

    def code_names(self) -> dict[int, str]:
        return {}

    def event_codes(self, truth: Truth) -> list[EventCode]:
        """The truth's codes whose meaning the organiser must state, as now understood."""
        return []

    def has_unclear_codes(self, truth: Truth) -> bool:
        """Whether the usual meanings of the event codes are so doubtful that nothing should be assumed."""
        return False

    def with_event_codes(self, codes: list[EventCode]) -> Self:
        return self

    def for_analysis(self, predictions: Predictions, discrimination_only: bool, delay: float) -> Predictions | None:
        """What an entry brings to a secondary analysis under this protocol, if anything.

        The analysis starts `delay` years after the predictions were made.
        """
        return predictions

    def operating_point(self) -> tuple[float | None, float | None]:
        """Sensitivity and specificity to mark on the ROC curve."""
        return None, None

    def needs_shared_horizons(self) -> bool:
        """Whether a private report depends on the horizons that the other entries give."""
        return False

    def with_horizons(self, horizons: Collection[float]) -> Self:
        """For entries that all give risks at these horizons."""
        return self

    def prepare(self, truth: Truth) -> Scorer:
        if causes := self.implausible(truth):
            raise Refusal(*causes)
        return Scorer(self, truth)

    def command(self) -> list[str]:
        common = ["--replicates", str(self.replicates), *([] if self.seed is None else ["--seed", str(self.seed)])]
        return [
            "riskboard",
            "score",
            self.kind,
            "--truth",
            "truth.csv",
            *self.options(),
            *common,
            "result.zip",
        ]

    def uncertainty(self) -> str:
        return (
            f"Every metric has a 95% percentile interval, and every curve a pointwise 95% band, from "
            f"{self.replicates:,} bootstrap resamples of {self.unit}. All entries share the "
            "same resamples, so differences between them are paired."
        )
