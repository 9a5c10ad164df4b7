from typing import Any

from rest_framework import serializers

from riskboard.challenges.models import Challenge, Round, Task
from riskboard.challenges.truths import result_limit
from scoring.reading.limits import PDF_BYTES


class RoundSerializer(serializers.ModelSerializer[Round]):
    title = serializers.CharField(source="heading")
    task = serializers.CharField(source="task.name")
    follows = serializers.SlugRelatedField[Round]("name", read_only=True, allow_null=True)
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
            "title",
            "task",
            "scores",
            "uploads_by",
            "follows",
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


class TaskSerializer(serializers.ModelSerializer[Task]):
    title = serializers.CharField(source="__str__")
    protocol = serializers.SerializerMethodField(help_text="Its seed is secret, and so null.")

    class Meta:
        model = Task
        fields = ["name", "title", "kind", "protocol"]

    def get_protocol(self, task: Task) -> dict[str, Any]:
        return {**task.settings, "seed": None}


class ChallengeSerializer(serializers.ModelSerializer[Challenge]):
    kind = serializers.CharField(source="tasks.first.kind", help_text="Of the first task.")
    protocol = serializers.SerializerMethodField(help_text="Of the first task.")
    tasks = TaskSerializer(many=True)
    rounds = RoundSerializer(many=True)

    class Meta:
        model = Challenge
        fields = ["slug", "title", "kind", "summary", "terms", "needs_approval", "protocol", "tasks", "rounds"]

    def get_protocol(self, challenge: Challenge) -> dict[str, Any]:
        return TaskSerializer().get_protocol(challenge.tasks.all()[0])
