"""The leaderboard page, with its charts and exports."""

import json
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.safestring import mark_safe
from django.utils.text import compress_string

from leaderboard import charting, exporting
from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.figures.chart import Chart, Series
from leaderboard.standings import Board, Row, board_of, ranking_metric, remembered
from leaderboard.views.addresses import address, sight_for
from leaderboard.views.cells import figure, rank_cell, share
from leaderboard.visibility import Sight
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from riskboard.support.responses import attachment
from scoring.metrics import METRICS, Metric

ROWS_AT_FIRST = 25  # laying out hundreds would hold up the charts


def _asked(request: HttpRequest, round: Round) -> tuple[Sight, Metric]:
    sight = sight_for(request, round)
    return sight, ranking_metric(sight, request.GET.get("rank_by"))


@in_challenge
def leaderboard(request: HttpRequest, round: Round) -> HttpResponse:
    sight, metric = _asked(request, round)

    def page() -> HttpResponse:
        context = {"challenge": round.challenge, "round": round, "sight": sight}
        return render(request, "leaderboard/board.html", context | {"results": results(sight, metric)})

    is_plain_visit = not {settings.SESSION_COOKIE_NAME, "messages"} & request.COOKIES.keys()
    if not is_plain_visit or "gzip" not in request.headers.get("Accept-Encoding", ""):
        return page()
    packed = remembered(f"page:{sight.cache_key}:{metric.key}:{round.phase}", lambda: compress_string(page().content))
    response = HttpResponse(packed, headers={"Content-Encoding": "gzip"})
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def results(sight: Sight, metric: Metric) -> str:
    """All of the page that is the same for a whole audience."""

    def build() -> str:
        board = board_of(sight, metric)
        return render_to_string("leaderboard/results.html", _context(sight, board)) if board.rows else ""

    return mark_safe(remembered(f"results:{sight.cache_key}:{metric.key}", build))


def _context(sight: Sight, board: Board) -> dict[str, Any]:
    assert sight.version
    protocol, metric, first = sight.version.protocol, board.metric, board.rows[0].report
    columns = [metric, *(m for m in protocol.metrics if m != metric and m.key != "observed_risk")]
    overlaid, release = (
        charting.overlaid_at_first(board),
        f"?release={sight.release.number}" if sight.release else "",
    )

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
    observed = first["metrics"].get("observed_risk")
    return {
        "sight": sight,
        "board": board,
        "protocol": protocol,
        "columns": columns,
        "lines": [line(row) for row in board.rows],
        "explained": [METRICS[key] for key in dict.fromkeys([metric.key, *protocol.tradeoff])][:2],
        "rankings": [(m, address("leaderboard", sight, rank_by=m.key)) for m in protocol.rankings()],
        "leader": leader and line(leader) | {"figure": figure(metric, leader.report["metrics"][metric.key])},
        "lead": _lead(board),
        "setting": first["setting"],
        "observed": observed and figure(METRICS["observed_risk"], observed),
        "rows_at_first": ROWS_AT_FIRST,
        "most_overlaid": charting.MOST_OVERLAID,
        **{f"{page}_url": address(page, sight, rank_by=metric.key) for page in ("charts", "board_csv", "board_json")},
        "compare_url": address("compare", sight),
    }


def _lead(board: Board) -> object:
    """The paired difference, turned so that a positive number is a lead."""
    gap = board.lead
    if not gap or gap["estimate"] is None:
        return None
    if board.metric.higher_is_better:
        return figure(board.metric, gap)
    turned = [None if value is None else -value for value in (gap["estimate"], gap["upper"], gap["lower"])]
    return figure(board.metric, dict(zip(("estimate", "lower", "upper"), turned, strict=True)))


def _charts(request: HttpRequest, sight: Sight, metric: Metric) -> list[Chart]:
    board = board_of(sight, metric)
    keys = (
        [key for key in request.GET.getlist("show") if key]
        if "show" in request.GET
        else charting.overlaid_at_first(board)
    )
    curves = charting.curves(sight, board, keys)
    return curves if "curves" in request.GET else [*curves, *charting.standings(sight, board, keys)]


@in_challenge
def charts(request: HttpRequest, round: Round) -> HttpResponseBase:
    """As Plotly figures or, with csv=KEY, one chart's numbers."""
    drawn = _charts(request, *_asked(request, round))
    if key := request.GET.get("csv"):
        if chart := next((chart for chart in drawn if chart.key == key), None):
            return attachment(f"{chart.key}.csv", csv_bytes(chart.rows))
        raise Http404
    return _json([chart.for_browser() for chart in drawn])


@in_challenge
def board_csv(request: HttpRequest, round: Round) -> HttpResponseBase:
    sight, metric = _asked(request, round)
    return attachment(f"{'-'.join(round.address)}.csv", exporting.board_csv(sight, board_of(sight, metric)))


@in_challenge
def board_json(request: HttpRequest, round: Round) -> HttpResponse:
    sight, metric = _asked(request, round)
    text = remembered(
        f"json:{sight.cache_key}:{metric.key}",
        lambda: _json(exporting.board_json(sight, board_of(sight, metric))).content,
    )
    return HttpResponse(text, content_type="application/json")


@in_challenge
def manifest(request: HttpRequest, round: Round) -> HttpResponseBase:
    if not (release := sight_for(request, round).release):
        raise Http404("Nothing has been released.")
    return attachment("manifest.json", exporting.manifest_bytes(release.manifest))


def _json(value: object) -> HttpResponse:
    return HttpResponse(json.dumps(value, separators=(",", ":"), allow_nan=False), content_type="application/json")
