"""A task's released rounds side by side. It holds nothing that their own leaderboards do not show."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from leaderboard.boards import Board, Row, board_of
from leaderboard.figures.chart import Chart, Series
from leaderboard.figures.comparisons import forest
from leaderboard.visibility import VisibleScores, visible_scores
from riskboard.accounts.models import Viewer
from riskboard.challenges.models import Task

MOST_IN_CHART = 25


class Cohort(NamedTuple):
    visible: VisibleScores
    board: Board


class Line(NamedTuple):
    """A team, or a reference entry, with its row in each cohort where it has one."""

    first: Row
    rows: list[Row | None]


@dataclass(frozen=True)
class AcrossCohorts:
    cohorts: list[Cohort]
    lines: list[Line]  # in the order of the first cohort, with the references last


def across_cohorts(task: Task, user: Viewer) -> AcrossCohorts:
    released = (visible_scores(round, user) for round in task.rounds.filter(is_released=True))
    cohorts = [Cohort(visible, board_of(visible, visible.kind.ranking)) for visible in released]
    lines: dict[object, Line] = {}
    for place, cohort in enumerate(cohorts):
        for row in cohort.board.rows:
            key = row.team_id or row.name
            if key in lines and lines[key].rows[place]:  # two reference entries of one name
                key = row.submission
            lines.setdefault(key, Line(row, [None] * len(cohorts))).rows[place] = row
    return AcrossCohorts(cohorts, sorted(lines.values(), key=lambda line: line.first.team_id is None))


def forest_plots(across: AcrossCohorts) -> list[Chart]:
    """One for each official metric, which a change of protocol between two releases can make several."""
    charts = []
    for number, metric in enumerate(dict.fromkeys(cohort.board.metric for cohort in across.cohorts)):
        series, groups = [], []
        for place, line in enumerate(across.lines[:MOST_IN_CHART]):
            for cohort, row in zip(across.cohorts, line.rows, strict=True):
                if row and cohort.board.metric == metric:
                    series.append(Series(row.name, row.report, place if row.team_id else ~place))
                    groups.append(cohort.visible.round.label)
        note = f"The first {MOST_IN_CHART} entries." if len(across.lines) > MOST_IN_CHART else ""
        if series:
            charts.append(replace(forest(metric, series, groups), key=f"forest-{number + 1}", note=note))
    return charts
