from typing import Any

from rest_framework import serializers

from riskboard.challenges.models import Challenge, Round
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
        return challenge.protocol.changed(seed=None).model_dump(mode="json")
