"""Leaderboards and releases."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from leaderboard.boards import Row
from leaderboard.models import Release
from riskboard.api.serializers.reports import EstimateSerializer
from scoring.reports.report import FORMAT


class StabilitySerializer(serializers.Serializer[Any]):
    best_rank = serializers.IntegerField()
    worst_rank = serializers.IntegerField()
    first_share = serializers.FloatField()
    level_with_leader = serializers.BooleanField(allow_null=True)


class RowSerializer(serializers.Serializer[Row]):
    rank = serializers.IntegerField(allow_null=True)
    team = serializers.CharField(source="name")
    submission = serializers.UUIDField()
    algorithm = serializers.CharField(source="product")
    received_at = serializers.SerializerMethodField()
    post_hoc = serializers.BooleanField(
        source="is_post_hoc", help_text="A reference entry that was added once a team had a score."
    )
    released = serializers.BooleanField(source="is_released", help_text="In a benchmark: an entry of the release.")
    uploaded_by = serializers.CharField(help_text="team or organisers")
    stability = StabilitySerializer(allow_null=True)
    metrics = serializers.DictField(source="report.metrics", child=EstimateSerializer())

    @extend_schema_field(OpenApiTypes.DATETIME)
    def get_received_at(self, row: Row) -> str:
        return row.received_at.isoformat()  # as in the CSV and the manifest


class LeaderboardSerializer(serializers.Serializer[Any]):
    format = serializers.IntegerField(default=FORMAT)
    sealed = serializers.BooleanField()
    release = serializers.IntegerField(allow_null=True)
    latest_release = serializers.IntegerField(allow_null=True)
    official = serializers.BooleanField(help_text="It is public, current, and ranked by the protocol's metric.")
    rescoring = serializers.BooleanField(
        help_text="These are the last complete scores, and new ones are being computed."
    )
    scoring_version = serializers.CharField(allow_null=True)
    rank_by = serializers.CharField()
    results = RowSerializer(many=True)
    references = RowSerializer(many=True)


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(
        default="", allow_blank=True, max_length=500, help_text="Needed from the second release on."
    )


class ReleasedSerializer(serializers.Serializer[Release]):
    release = serializers.IntegerField(source="number")
    released_at = serializers.DateTimeField(source="at")
