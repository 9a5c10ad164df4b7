from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from leaderboard.boards import board_of, cached, compared_size, ranking_metric
from leaderboard.charts import chosen_evaluations
from leaderboard.exports import board_origin
from leaderboard.links import requested_scores
from leaderboard.releases import release_round
from riskboard.accounts.users import current_user
from riskboard.api.helpers import RELEASE, ErrorsSerializer, validated
from riskboard.api.serializers.leaderboards import LeaderboardSerializer, ReasonSerializer, ReleasedSerializer
from riskboard.api.serializers.reports import ComparisonsSerializer
from riskboard.challenges.access import find_round, in_challenge
from riskboard.challenges.models import Round
from scoring.refusal import Refusal
from scoring.reports import comparison
from scoring.reports.published import publish_difference

PAIR = [OpenApiParameter(name, str, required=True, description="A submission's id.") for name in "ab"]
RANK_BY = OpenApiParameter("rank_by", str, description="A ranking metric; else the protocol's.")


@in_challenge
def board_json(request: HttpRequest, round: Round) -> HttpResponse:
    """The page's JSON download, and the API's reply."""
    visible = requested_scores(request, round)
    metric = ranking_metric(visible, request.GET.get("rank_by"))

    def rendered() -> bytes:
        board = board_of(visible, metric)
        parts = {
            "scoring_version": visible.version and visible.version.scoring_version,
            "results": board.ranked,
            "references": board.references,
        }
        return bytes(JSONRenderer().render(LeaderboardSerializer(board_origin(visible, board) | parts).data))

    return HttpResponse(cached(f"json:{visible.cache_key}:{metric.key}", rendered), content_type="application/json")


@extend_schema(parameters=[RANK_BY, RELEASE], responses=LeaderboardSerializer)
@api_view()
def leaderboard(request: Request, /, **address: Any) -> HttpResponseBase:
    """While a round is sealed, only its organisers get results."""
    return board_json(request, **address)


@extend_schema(parameters=[*PAIR, RELEASE], responses=ComparisonsSerializer)
@api_view()
def compare(request: Request, /, **address: Any) -> Response:
    """a − b on every ranking metric, from the resamples that they share."""
    visible = requested_scores(request, find_round(request.user, **address))
    pair = {name: request.GET.get(name, "") for name in "ab"}
    if not all(pair.values()):
        raise Refusal("Give two submissions’ ids, as a and b.")
    first, second = chosen_evaluations(visible, list(pair.values()))
    comparisons = []
    kind = visible.kind
    for gap in comparison.compare(kind.rankings, first.draws(), second.draws()):
        metric = kind.metric[gap["metric"]]
        better = {True: "a", False: "b", None: None}[comparison.first_is_better(metric, gap)]
        shown = gap if visible.in_full else publish_difference(metric, gap, compared_size(gap["metric"], first, second))
        comparisons.append({**pair, **shown, "better": better})
    return Response(ComparisonsSerializer({"comparisons": comparisons}).data)


@extend_schema(request=ReasonSerializer, responses={200: ReleasedSerializer, 409: ErrorsSerializer})
@api_view(["POST"])
def release(request: Request, /, **address: Any) -> Response:
    """Organisers only."""
    made = release_round(
        find_round(request.user, **address), current_user(request), validated(ReasonSerializer, request)["reason"]
    )
    return Response(ReleasedSerializer(made).data)
