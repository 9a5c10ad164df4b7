from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from riskboard.accounts.users import current_user
from riskboard.api.serializers.challenges import ChallengeSerializer, RoundSerializer
from riskboard.challenges.access import find_challenge, find_round
from riskboard.challenges.models import Challenge
from riskboard.challenges.schedule import close_round


@extend_schema(operation_id="list_challenges", responses=ChallengeSerializer(many=True))
@api_view()
def challenges(request: Request) -> Response:
    return Response(ChallengeSerializer(Challenge.objects.filter(is_published=True).order_by("pk"), many=True).data)


@extend_schema(responses=ChallengeSerializer)
@api_view()
def challenge(request: Request, slug: str) -> Response:
    return Response(ChallengeSerializer(find_challenge(request.user, slug)).data)


@extend_schema(responses=RoundSerializer)
@api_view()
def round_details(request: Request, /, **address: Any) -> Response:
    return Response(RoundSerializer(find_round(request.user, **address)).data)


@extend_schema(request=None, responses=RoundSerializer)
@api_view(["POST"])
def close(request: Request, /, **address: Any) -> Response:
    """Organisers only. Ends the round now; 409 if it has not opened."""
    round = find_round(request.user, **address)
    close_round(round, current_user(request))
    return Response(RoundSerializer(round).data)
