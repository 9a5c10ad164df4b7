"""What every kind of challenge declares. The site asks a Kind, and never which kind it is."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, NamedTuple, Self

import pandas as pd

from scoring.arrays import Floats
from scoring.events import code_of
from scoring.kinds.analysis import Analysis
from scoring.kinds.operating_points import operating_metrics
from scoring.kinds.registry import settings_class
from scoring.kinds.scorer import AnyPredictions, AnySettings, AnyTruth, Scorer
from scoring.kinds.settings import DESIGN
from scoring.predictions import PRIMARY_TRACK, Track
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.refusal import Refusal
from scoring.reports.metrics import Metric
from scoring.reports.plots import Plot
from scoring.reports.published import publish
from scoring.reports.report import SCORING_VERSION, Curve, Report

FEW_PEOPLE = 30


class EventCode(NamedTuple):
    code: int
    label: int | str  # as the file has it
    subjects: int
    name: str | None  # for readers; None if the kind asks for none
    role: str  # one of the kind's `event_roles`; empty if nothing may be assumed


def with_role(role: str, codes: list[EventCode], before: tuple[int | str, ...]) -> list[int | str]:
    """The labels that now have a role: those among the `codes`, and any others that had it `before`."""
    stated = {each.code for each in codes}
    kept = [label for label in before if code_of(label) not in stated]
    return sorted([*kept, *(each.label for each in codes if each.role == role)], key=lambda label: str(label).zfill(9))


class Kind(ABC, Generic[AnySettings, AnyTruth, AnyPredictions]):
    """A kind with one challenge's settings. `load_kind` makes one."""

    all_metrics: tuple[Metric, ...]  # each kind declares its own, and gets the protocol's operating points too
    tradeoff: ClassVar[tuple[str, str]]  # the two metrics of the scatter plot; every entry has the first
    unit: ClassVar[str]  # what its subjects are called
    prediction_file: ClassVar[str]  # in result.zip
    truth_format: ClassVar[str]
    scorer_class: ClassVar[type[Scorer[Any, Any, Any]]]
    analysis_class: ClassVar[type[Analysis]] = Analysis
    event_roles: ClassVar[dict[str, str]] = {}  # what an event can count as, and the words for it
    tracks: ClassVar[tuple[Track, ...]] = (PRIMARY_TRACK,)
    plausible_auc: ClassVar[float] = 0.75  # of the simulated model that shows how wide intervals will be
    unpooled_curves: ClassVar[tuple[str, ...]] = ()  # they do not divide the cohort by its predictions

    def __init__(self, name: str, settings: AnySettings, scoring_version: str = SCORING_VERSION) -> None:
        self.name = name
        self.settings = settings
        self.scoring_version = scoring_version
        self.all_metrics = (*type(self).all_metrics, *operating_metrics(settings))
        self.metric = {metric.key: metric for metric in self.all_metrics}
        self.metrics = [
            m for m in self.all_metrics if m.since <= int(scoring_version) and not m.is_private and self.shows(m)
        ]
        self.rankings = [metric for metric in self.metrics if metric.best]
        self.ranking = self.ranking_metric(settings.rank_by)

    # What each kind must write

    @abstractmethod
    def read_truth(self, file: InputFile) -> AnyTruth: ...

    @abstractmethod
    def write_template(self, ids: pd.DataFrame, analyses: Sequence[Analysis] = ()) -> bytes:
        """The file that teams fill in, with any columns that these analyses need."""

    @abstractmethod
    def read_template(self, file: InputFile) -> pd.DataFrame:
        """Its ids."""

    @abstractmethod
    def read_predictions(self, file: InputFile, index: SubjectIndex) -> AnyPredictions:
        """It sees the round's ids and no outcome, so that no message can give one away."""

    @abstractmethod
    def methods(self) -> dict[str, str]:
        """The evaluation in paragraphs, by heading. It depends on no truth."""

    @abstractmethod
    def instructions(self) -> list[str]:
        """What result.zip must hold, in paragraphs of Markdown."""

    # What a kind may change

    def shows(self, metric: Metric) -> bool:
        """Whether it is among the `metrics` of the site, with these settings."""
        return True

    def plots(self, entries: Sequence[Mapping[str, Curve]]) -> list[Plot]:
        """How to draw these entries' curves together."""
        return []

    def track(self, predictions: AnyPredictions) -> Track:
        return PRIMARY_TRACK

    def for_template(self, file: InputFile) -> Self:
        """With whatever settings a template reveals. It refuses another kind's template."""
        self.read_template(file)
        return self

    def average(self, entries: Sequence[AnyPredictions]) -> AnyPredictions:
        """An ensemble of these entries."""
        raise Refusal(f"A {self.name} challenge has no ensembles.")

    def from_risks(self, risk: Floats) -> AnyPredictions | None:
        """A simulated entry with these probabilities of being a case, if the kind can make one."""
        return None

    def check_plausible(self, truth: AnyTruth) -> None:
        """Refuses a truth that seems to have been misunderstood as a whole."""

    def warnings(self, truth: AnyTruth) -> list[str]:
        """What is unusual in how the settings read this truth. The confirm page and the command line show it."""
        if truth.person is None or (people := len(set(truth.person[truth.primary]))) >= FEW_PEOPLE:
            return []
        return [
            f"The column “{self.settings.cluster_column}” names only {people} people. With so few to resample, "
            "intervals are too narrow."
        ]

    def event_codes(self, truth: AnyTruth) -> list[EventCode]:
        """The truth's codes whose meaning the organiser must state, as now understood."""
        return []

    def with_event_codes(self, codes: list[EventCode], keeps_others: bool) -> Self:
        """With `keeps_others`, events that only the task's other truths have keep their meaning."""
        return self

    # What follows from those

    def ranking_metric(self, key: str) -> Metric:
        if self.metric.get(key) not in self.rankings:
            raise Refusal(f"rank_by must be one of {', '.join(metric.key for metric in self.rankings)}.")
        return self.metric[key]

    @property
    def is_built_in(self) -> bool:
        return self.settings.kind_class.startswith("scoring.")

    def shared_ranking(self, entries: Iterable[Container[str]]) -> Metric:
        """The official metric if every entry has its key, and else the one that all have."""
        return self.ranking if all(self.ranking.key in each for each in entries) else self.metric[self.tradeoff[0]]

    def with_settings(self, **values: object) -> Self:
        return type(self)(self.name, self.settings.changed(**values), self.scoring_version)

    def for_leaderboard(self) -> Self:
        """Without what only the organisers' analyses need."""
        return type(self)(self.name, self.settings.for_leaderboard(), self.scoring_version)

    def without_design(self) -> Self:
        """It reads the outcomes of a file that may lack the weights or the people."""
        return self.with_settings(**dict.fromkeys(DESIGN, ""))

    def stated(self) -> dict[str, tuple[str, str]]:
        """Each setting's title and value, as the public may read them."""
        stated = dict(zip(type(self.settings).model_fields, self.settings.stated(), strict=True))
        stated = {
            name: each
            for name, each in stated.items()
            if name not in self.settings.headings or getattr(self.settings, name)
        }
        return stated | {"rank_by": (stated["rank_by"][0], self.ranking.label)}

    def prepare(self, truth: AnyTruth) -> Scorer[AnySettings, AnyTruth, AnyPredictions]:
        self.check_plausible(truth)
        return self.scorer_class(self.settings, self.all_metrics, truth)

    def publish(self, report: Report) -> Report:
        return publish(report, self.metric, self.unpooled_curves)

    def analysis(self, values: dict[str, Any]) -> Analysis:
        if unknown := sorted(values.keys() - self.analysis_class.model_fields.keys()):
            raise Refusal(f"{', '.join(unknown)} cannot be used in a {self.name} challenge.")
        return self.analysis_class.checked(values)

    def command(self) -> list[str]:
        return ["riskboard", "score", self.name, "--truth", "truth.csv", *self.settings.as_options(), "result.zip"]

    def all_methods(self) -> dict[str, str]:
        """The kind's own paragraphs, and those on the study design and the bootstrap."""
        settings, methods = self.settings, self.methods()
        if settings.weight_column:
            methods["Sampling"] = (
                f"The {self.unit} were sampled from a cohort with unequal chances. Every sum over them carries the "
                f"weights in the truth’s column “{settings.weight_column}”, so that all metrics and curves describe "
                "that cohort. A resample keeps each row’s weight. Counts are of rows."
            )
        drawn = self.unit
        if settings.cluster_column:
            drawn = f"people, each drawn with all the rows that share the truth’s column “{settings.cluster_column}”"
        methods["Uncertainty"] = (
            "Every metric has a 95% interval (by percentiles, unless stated otherwise), and every curve a pointwise "
            f"95% band, from {settings.replicates:,} bootstrap resamples of {drawn}. All entries share the "
            "same resamples, so differences between them are paired."
        )
        return methods


AnyKind = Kind[Any, Any, Any]


def load_kind(name: str, values: dict[str, Any], scoring_version: str = SCORING_VERSION) -> AnyKind:
    """`values` are the protocol's keys. Those left out have their defaults.

    With an earlier `scoring_version`, it lists only the metrics that reports of that version have.
    """
    settings = settings_class(name).checked(values)
    kind: AnyKind = resolve_name(settings.kind_class)(name, settings, scoring_version)
    return kind
