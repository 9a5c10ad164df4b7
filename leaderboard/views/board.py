"""The leaderboard page, with its charts and exports."""

from functools import partial

from django.contrib.messages import get_messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.gzip import re_accepts_gzip
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page

from leaderboard import charts, exports
from leaderboard.boards import board_of, cached, ranking_metric
from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.figures.chart import Chart
from leaderboard.links import requested_scores
from leaderboard.table import results
from leaderboard.visibility import VisibleScores
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from riskboard.support.responses import attachment
from scoring.reports.metrics import Metric


def _asked(request: HttpRequest, round: Round) -> tuple[VisibleScores, Metric]:
    visible = requested_scores(request, round)
    return visible, ranking_metric(visible, request.GET.get("rank_by"))


@in_challenge
def leaderboard(request: HttpRequest, round: Round) -> HttpResponse:
    visible, metric = _asked(request, round)

    @gzip_page
    def page(request: HttpRequest) -> HttpResponse:
        context = {"challenge": round.challenge, "round": round, "visible": visible}
        return render(request, "leaderboard/board.html", context | {"results": results(visible, metric)})

    if request.user.is_authenticated or get_messages(request):
        return page(request)
    # Every other visitor gets the same page, so it is rendered and compressed once.
    takes_gzip = bool(re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")))
    key = f"page:{visible.cache_key}:{metric.key}:{round.phase}:{takes_gzip}"
    return cached(key, partial(page, request))


def _charts(request: HttpRequest, visible: VisibleScores, metric: Metric) -> list[Chart]:
    board = board_of(visible, metric)
    keys = (
        [key for key in request.GET.getlist("show") if key]
        if "show" in request.GET
        else charts.overlaid_at_first(board)
    )
    curves = charts.curves(visible, board, keys)
    return curves if "curves" in request.GET else [*curves, *charts.comparison_charts(visible, board, keys)]


@in_challenge
def chart_data(request: HttpRequest, round: Round) -> HttpResponseBase:
    """As Plotly figures or, with csv=KEY, one chart's numbers."""
    visible, metric = _asked(request, round)
    drawn = _charts(request, visible, metric)
    if key := request.GET.get("csv"):
        if chart := next((chart for chart in drawn if chart.key == key), None):
            return attachment(f"{exports.board_file_stem(visible, metric)}-{chart.key}.csv", csv_bytes(chart.rows))
        raise Http404
    figures = [chart.for_browser() for chart in drawn]
    return JsonResponse(figures, safe=False, json_dumps_params={"separators": (",", ":"), "allow_nan": False})


@in_challenge
def board_csv(request: HttpRequest, round: Round) -> HttpResponseBase:
    visible, metric = _asked(request, round)
    return attachment(
        f"{exports.board_file_stem(visible, metric)}.csv", exports.board_csv(visible, board_of(visible, metric))
    )
