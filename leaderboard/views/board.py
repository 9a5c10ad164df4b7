"""The leaderboard page, with its charts and exports."""

import json

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django.utils.text import compress_string

from leaderboard import charting, exporting
from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.figures.chart import Chart
from leaderboard.standings import board_of, ranking_metric, remembered
from leaderboard.views.addresses import sight_for
from leaderboard.views.results import results
from leaderboard.visibility import Sight
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from riskboard.support.responses import attachment
from scoring.metrics import Metric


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
    sight, metric = _asked(request, round)
    drawn = _charts(request, sight, metric)
    if key := request.GET.get("csv"):
        if chart := next((chart for chart in drawn if chart.key == key), None):
            return attachment(f"{exporting.board_file_stem(sight, metric)}-{chart.key}.csv", csv_bytes(chart.rows))
        raise Http404
    return _json([chart.for_browser() for chart in drawn])


@in_challenge
def board_csv(request: HttpRequest, round: Round) -> HttpResponseBase:
    sight, metric = _asked(request, round)
    return attachment(
        f"{exporting.board_file_stem(sight, metric)}.csv", exporting.board_csv(sight, board_of(sight, metric))
    )


@in_challenge
def board_json(request: HttpRequest, round: Round) -> HttpResponse:
    sight, metric = _asked(request, round)
    text = remembered(
        f"json:{sight.cache_key}:{metric.key}",
        lambda: _json(exporting.board_json(sight, board_of(sight, metric))).content,
    )
    return HttpResponse(text, content_type="application/json")


def _json(value: object) -> HttpResponse:
    return HttpResponse(json.dumps(value, separators=(",", ":"), allow_nan=False), content_type="application/json")
