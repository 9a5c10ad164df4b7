from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from riskboard.accounts.people import signed_in
from riskboard.challenges.access import find_challenge, find_round
from riskboard.challenges.models import Challenge, Round
from riskboard.challenges.schedule import close_round
from riskboard.challenges.truths import result_limit
from scoring.reading.limits import PDF_BYTES


class RoundSerializer(serializers.ModelSerializer[Round]):
    phase = serializers.CharField(help_text="unscheduled, upcoming, open, closed or released")
    commitment = serializers.SerializerMethodField(help_text="Salted SHA-256 of the truth, once the round opens.")
    limits = serializers.SerializerMethodField()
    total_limit = serializers.IntegerField(
        source="upload_budget", allow_null=True, help_text="Scored uploads per team."
    )

    class Meta:
        model = Round
        fields = [
            "name",
            "phase",
            "opens_at",
            "closes_at",
            "results_due_at",
            "daily_limit",
            "total_limit",
            "commitment",
            "limits",
        ]

    def get_commitment(self, round: Round) -> str | None:
        return round.version.truth.commitment if round.version and round.has_opened else None

    def get_limits(self, round: Round) -> dict[str, int]:
        return {"result_bytes": result_limit(round.challenge.slug), "description_bytes": PDF_BYTES}


class ChallengeSerializer(serializers.ModelSerializer[Challenge]):
    protocol = serializers.SerializerMethodField(help_text="Its seed is secret, and so null.")
    rounds = RoundSerializer(many=True)

    class Meta:
        model = Challenge
        fields = ["slug", "title", "kind", "summary", "terms", "needs_approval", "protocol", "rounds"]

    def get_protocol(self, challenge: Challenge) -> dict[str, Any]:
        return challenge.protocol.with_seed(None).model_dump(mode="json")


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
    close_round(round, signed_in(request))
    return Response(RoundSerializer(round).data)
