"""The summary and table of a leaderboard, as HTML."""

from itertools import groupby
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe

from leaderboard import charting
from leaderboard.figures.chart import Series
from leaderboard.standings import Board, Row, board_of, remembered
from leaderboard.views.addresses import address
from leaderboard.views.cells import difference_figure, figure, rank_cell, share
from leaderboard.visibility import Sight
from scoring.metrics import METRICS, Metric
from scoring.report import ENDS

ROWS_AT_FIRST = 25  # laying out hundreds would hold up the charts


def results(sight: Sight, metric: Metric) -> str:
    """All of the page that is the same for a whole audience."""

    def build() -> str:
        board = board_of(sight, metric)
        return render_to_string("leaderboard/results.html", _context(sight, board)) if board.rows else ""

    return mark_safe(remembered(f"results:{sight.cache_key}:{metric.key}", build))


def _context(sight: Sight, board: Board) -> dict[str, Any]:
    assert sight.version
    protocol, metric, first = sight.version.protocol, board.metric, board.rows[0].report
    others = (m for m in protocol.metrics if m != metric and m.key != "observed_risk")
    columns = [metric, *sorted(others, key=lambda m: m.aspect != metric.aspect)]
    overlaid = charting.overlaid_at_first(board)
    release = f"?release={sight.release.number}" if sight.release else ""

    def line(row: Row) -> dict[str, Any]:
        cells = [figure(m, row.report["metrics"][m.key]).cell() for m in columns]
        cells.insert(1, rank_cell(row.stability))
        return {
            "row": row,
            "url": reverse("submission", args=[row.submission]) + release,
            "cells": mark_safe("".join(cells)),
            "colour": Series(row.name, row.report, row.look).colour,
            "first_share": row.stability and share(row.stability.first_share),
            "is_overlaid": row.submission in overlaid,
        }

    leader = board.ranked[0] if board.ranked and board.ranked[0].rank else None
    headline = list(dict.fromkeys([metric.key, *protocol.tradeoff]))[:2]
    observed = first["metrics"].get("observed_risk")
    return {
        "sight": sight,
        "board": board,
        "protocol": protocol,
        "columns": [figure(each, first["metrics"][each.key]) for each in columns],
        "lines": [line(row) for row in board.rows],
        "aspects": _aspects(columns),
        "explained": leader and [figure(METRICS[key], leader.report["metrics"][key]) for key in headline],
        "rankings": [{"metric": m, "url": address("leaderboard", sight, rank_by=m.key)} for m in protocol.rankings()],
        "leader": leader and line(leader) | {"figure": figure(metric, leader.report["metrics"][metric.key])},
        "lead": _lead(board),
        "setting": first["setting"],
        "observed": observed and figure(METRICS["observed_risk"], observed),
        "rows_at_first": ROWS_AT_FIRST,
        "most_overlaid": charting.MOST_OVERLAID,
        **{f"{page}_url": address(page, sight, rank_by=metric.key) for page in ("charts", "board_csv", "board_json")},
        "compare_url": address("compare", sight),
    }


def _aspects(columns: list[Metric]) -> list[tuple[str, int]]:
    """The headings above the metrics, with how many columns each spans. The first also spans the likely rank."""
    runs = [(aspect, len(list(run))) for aspect, run in groupby(metric.aspect for metric in columns)]
    return [(runs[0][0], runs[0][1] + 1), *runs[1:]]


def _lead(board: Board) -> object:
    """The paired difference, turned so that a positive number is a lead."""
    gap = board.lead
    if not gap or gap["estimate"] is None:
        return None
    ends = [gap["estimate"], gap["lower"], gap["upper"]]
    if not board.metric.higher_is_better:
        ends = [None if value is None else -value for value in (ends[0], ends[2], ends[1])]
    first = board.ranked[0].report["metrics"][board.metric.key]["estimate"]
    return difference_figure(board.metric, dict(zip(ENDS, ends, strict=True)), first)
