"""The leaderboard page, with its charts and exports."""

from functools import partial

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import re_accepts_gzip
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page

from leaderboard import charts, exports
from leaderboard.boards import board_of, cached, ranking_metric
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
    visible, metric = _asked(request, round)
    return charts.chart_response(request, _charts(request, visible, metric), exports.board_file_stem(visible, metric))


@in_challenge
def board_csv(request: HttpRequest, round: Round) -> HttpResponseBase:
    visible, metric = _asked(request, round)
    return attachment(
        f"{exports.board_file_stem(visible, metric)}.csv", exports.board_csv(visible, board_of(visible, metric))
    )
