"""The summary and table of a leaderboard, as HTML."""

from itertools import groupby
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe

from leaderboard import charts
from leaderboard.boards import Board, Row, board_of, cached
from leaderboard.cells import difference_figure, figure, rank_cell, share
from leaderboard.figures.chart import Series
from leaderboard.links import board_url
from leaderboard.visibility import VisibleScores
from scoring.reports.comparison import reversed_difference
from scoring.reports.display import show_subjects
from scoring.reports.metrics import Metric

ROWS_AT_FIRST = 25  # laying out hundreds would hold up the charts


def results(visible: VisibleScores, metric: Metric) -> str:
    """All of the page that is the same for a whole audience."""

    def build() -> str:
        board = board_of(visible, metric)
        return render_to_string("leaderboard/results.html", _context(visible, board)) if board.rows else ""

    return mark_safe(cached(f"results:{visible.cache_key}:{metric.key}", build))


def _context(visible: VisibleScores, board: Board) -> dict[str, Any]:
    kind, metric, first = visible.kind, board.metric, board.rows[0].report
    others = sorted(
        (m for m in kind.metrics if m != metric and not m.of_cohort), key=lambda m: m.aspect != metric.aspect
    )
    further = [m for m in others if not m.is_main and m != kind.ranking]
    main = [metric, *(m for m in others if m not in further)]
    columns = main + further
    overlaid = charts.overlaid_at_first(board)
    release = f"?release={visible.release.number}" if visible.release else ""
    followed = f"?release={visible.version.followed_release}" if visible.version else ""

    def line(row: Row) -> dict[str, Any]:
        cells = [figure(m, row.report["metrics"][m.key]).cell(m in further) for m in columns]
        cells.insert(1, rank_cell(row.stability))
        return {
            "row": row,
            "url": reverse("submission", args=[row.submission]) + (followed if row.is_released else release),
            "cells": mark_safe("".join(cells)),
            "colour": Series(row.name, row.report, row.style).colour,
            "first_share": row.stability and share(row.stability.first_share),
            "is_overlaid": row.submission in overlaid,
        }

    leader = board.ranked[0] if board.ranked and board.ranked[0].rank else None
    headline = list(dict.fromkeys([metric.key, *kind.tradeoff]))[:2]
    observed = next((each for each in kind.metrics if each.of_cohort), None)
    return {
        "visible": visible,
        "board": board,
        "kind": kind,
        "columns": [figure(each, first["metrics"][each.key]) for each in columns],
        "lines": [line(row) for row in board.rows],
        "further": further,
        "aspects": _aspects(main, further),
        "explained": leader and [figure(kind.metric[key], leader.report["metrics"][key]) for key in headline],
        "rankings": [{"metric": m, "url": board_url("leaderboard", visible, rank_by=m.key)} for m in kind.rankings],
        "leader": leader and line(leader) | {"figure": figure(metric, leader.report["metrics"][metric.key])},
        "lead": _lead(board),
        "setting": first["setting"],
        "subjects": show_subjects(first["setting"], kind.unit),
        "observed": observed and figure(observed, first["metrics"][observed.key]),
        "rows_at_first": ROWS_AT_FIRST,
        "most_overlaid": charts.MOST_OVERLAID,
        **{
            f"{page}_url": board_url(page, visible, rank_by=metric.key)
            for page in ("charts", "board_csv", "board_json")
        },
        "compare_url": board_url("compare", visible),
    }


def _aspects(main: list[Metric], further: list[Metric]) -> list[tuple[str, int, bool]]:
    """The headings above the metrics, with how many columns each spans and whether those are shown on request."""
    with_likely_rank = [main[0], *main, *further]
    runs = groupby((metric.aspect, metric in further) for metric in with_likely_rank)
    return [(aspect, len(list(run)), is_further) for (aspect, is_further), run in runs]


def _lead(board: Board) -> object:
    """The paired difference, turned so that a positive number is a lead."""
    gap = board.lead
    if not gap or gap["estimate"] is None:
        return None
    first = board.ranked[0].report["metrics"][board.metric.key]["estimate"]
    return difference_figure(board.metric, gap if board.metric.higher_is_better else reversed_difference(gap), first)
