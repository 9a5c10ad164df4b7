from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from leaderboard.api import shapes
from leaderboard.charting import chosen_evaluations
from leaderboard.releasing import release_round
from leaderboard.standings import compared_size
from leaderboard.views.addresses import sight_for
from leaderboard.views.board import board_json
from riskboard.accounts.people import signed_in
from riskboard.challenges.access import find_round
from riskboard.support.serializers import validated
from scoring import comparison
from scoring.publishing import publish_difference
from scoring.refusal import Refusal

PAIR = [OpenApiParameter(name, str, required=True, description="A submission's id.") for name in "ab"]


@extend_schema(parameters=[shapes.RANK_BY, shapes.RELEASE], responses=shapes.Leaderboard)
@api_view()
def leaderboard(request: Request, /, **address: Any) -> HttpResponseBase:
    """While a round is sealed, only its organisers get results."""
    return board_json(request, **address)


@extend_schema(parameters=[*PAIR, shapes.RELEASE], responses=shapes.Comparisons)
@api_view()
def compare(request: Request, /, **address: Any) -> Response:
    """a − b on every ranking metric, from the resamples that they share."""
    sight = sight_for(request, find_round(request.user, **address))
    pair = {name: request.GET.get(name, "") for name in "ab"}
    if not all(pair.values()):
        raise Refusal("Give two submissions’ ids, as a and b.")
    first, second = chosen_evaluations(sight, list(pair.values()))
    comparisons = []
    for gap in comparison.compare(first.draws(), second.draws()):
        better = {True: "a", False: "b", None: None}[comparison.first_is_better(gap)]
        shown = gap if sight.in_full else publish_difference(gap, compared_size(gap["metric"], first, second))
        comparisons.append({**pair, **shown, "better": better})
    return Response({"comparisons": comparisons})


@extend_schema(request=shapes.Reason, responses={200: shapes.Released, 409: shapes.Errors})
@api_view(["POST"])
def release(request: Request, /, **address: Any) -> Response:
    """Organisers only."""
    made = release_round(
        find_round(request.user, **address), signed_in(request), validated(shapes.Reason, request)["reason"]
    )
    return Response({"release": made.number, "released_at": made.at})
