"""A leaderboard: the entries that an audience sees, ranked by one metric."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar, cast

import numpy as np
from django.core.cache import caches

from leaderboard.visibility import VisibleScores
from riskboard.submissions.models import Evaluation
from scoring.reports.comparison import Difference, first_is_better, paired_difference
from scoring.reports.metrics import Metric
from scoring.reports.ranking import Stability, rank, stability
from scoring.reports.report import Report, independent_cases

Value = TypeVar("Value")

_building = threading.RLock()


@dataclass(frozen=True)
class Row:
    submission: str
    name: str
    product: str
    team_id: int | None  # None for a reference entry
    received_at: datetime
    is_post_hoc: bool
    is_released: bool  # in a benchmark
    uploaded_by: str
    report: Report  # without curves
    style: int  # its place in the official ranking, which gives it one colour everywhere
    rank: int | None
    stability: Stability | None

    @property
    def label(self) -> str:
        """A team can stand in a benchmark twice."""
        return f"{self.name} (released)" if self.is_released else self.name


@dataclass(frozen=True)
class Board:
    metric: Metric
    ranked: list[Row]
    references: list[Row]
    lead: Difference | None  # the first entry less the second, exactly

    @property
    def rows(self) -> list[Row]:
        return self.ranked + self.references

    @property
    def level_with_leader(self) -> list[Row]:
        return [row for row in self.ranked if row.rank != 1 and row.stability and row.stability.level_with_leader]

    @property
    def firsts(self) -> list[Row]:
        return [row for row in self.ranked if row.rank == 1]

    @property
    def leads_second_alone(self) -> bool:
        """The pair's own interval leaves out 0, yet the second is level once all pairs are allowed for."""
        return bool(
            self.lead
            and first_is_better(self.metric, self.lead)
            and any(row is self.ranked[1] for row in self.level_with_leader)
        )

    @property
    def lead_is_clear(self) -> bool:
        return all(row.stability and row.stability.level_with_leader is False for row in self.ranked[1:] if row.rank)


def cached(key: str, build: Callable[[], Value]) -> Value:
    """Keys hold the round's revision, so nothing goes stale. One thread builds while the others wait."""
    cache = caches["boards"]
    if (value := cache.get(key)) is None:
        with _building:
            value = cache.get_or_set(key, build)
    return cast(Value, value)


def ranking_metric(visible: VisibleScores, key: str | None) -> Metric:
    return visible.kind.ranking_metric(key) if key else visible.kind.ranking


def board_of(visible: VisibleScores, metric: Metric) -> Board:
    return cached(f"board:{visible.cache_key}:{metric.key}", lambda: compute_board(visible, metric))


def compute_board(visible: VisibleScores, metric: Metric) -> Board:
    # Sorted here, because the database would sort each entry's resamples along with it.
    unsorted = visible.entries().order_by().defer("curves").select_related("submission__team")
    evaluations = sorted(unsorted, key=lambda each: (each.submission.received_at, each.submission_id))
    teams = [each for each in evaluations if each.submission.team_id]
    references = [each for each in evaluations if not each.submission.team_id]
    official = [teams[index] for index, _ in ranks(visible.kind.ranking, teams)]
    styles = {each.pk: place for place, each in enumerate(official)}
    styles |= {each.pk: ~place for place, each in enumerate(references)}

    def row(evaluation: Evaluation, place: int | None = None, rank_stability: Stability | None = None) -> Row:
        entry, report = evaluation.submission, visible.report(evaluation, with_curves=False)
        about = str(entry.key), str(entry), entry.product, entry.team_id, entry.received_at, entry.is_post_hoc
        origin = visible.is_released_entry(entry), entry.uploaded_by
        return Row(*about, *origin, report, styles[evaluation.pk], place, rank_stability)

    order = ranks(metric, teams)
    cases = independent_cases(teams[0].summary["setting"]) if teams else 0
    stabilities = stability(metric, np.array([each.draws()[metric.key] for each in teams]), cases)
    top = [teams[index] for index, _ in order[:2]]
    lead = paired_difference(metric, top[0].draws(), top[1].draws()) if len(top) == 2 else None
    ranked = [row(teams[index], place, stabilities[index]) for index, place in order]
    return Board(metric, ranked, [row(each) for each in references], lead)


def ranks(metric: Metric, evaluations: list[Evaluation]) -> list[tuple[int, int | None]]:
    """From the unrounded values."""
    return rank(metric, np.array([each.summary["metrics"][metric.key]["estimate"] for each in evaluations], float))


def compared_size(key: str, *evaluations: Evaluation) -> float:
    """How large the values of a metric are. A difference between them shows no digit that they do not."""
    return float(max(abs(each.summary["metrics"][key]["estimate"] or 0) for each in evaluations))
