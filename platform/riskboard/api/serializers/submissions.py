"""Uploads, and what is said of them."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from leaderboard.entries import VisibleSubmission
from riskboard.api.serializers.reports import EstimateSerializer
from scoring.reports.display import show_metrics


class UploadSerializer(serializers.Serializer[Any]):
    """For the schema: UploadForm checks these fields, as on the page."""

    result = serializers.FileField(help_text="result.zip")
    team = serializers.CharField(required=False, help_text="Its name, where the organisers upload for the teams.")
    description = serializers.FileField(help_text="A PDF. Organisers need none.")
    description_is_public = serializers.BooleanField(default=False)
    algorithm = serializers.CharField(required=False)
    algorithm_version = serializers.CharField(required=False)
    company = serializers.CharField(required=False)


class CheckSerializer(serializers.Serializer[Any]):
    result = serializers.FileField(help_text="result.zip")
    team = serializers.CharField(required=False, help_text="Its name, where the organisers upload for the teams.")
    description = serializers.FileField(help_text="A PDF.", required=False)


class CheckedSerializer(serializers.Serializer[Any]):
    notes = serializers.ListField(child=serializers.CharField())
    uploads_left = serializers.IntegerField(allow_null=True, help_text="Null if the round has no total limit.")


class DescriptionSerializer(serializers.Serializer[Any]):
    description_is_public = serializers.BooleanField()


class ReceiptSerializer(serializers.Serializer[VisibleSubmission]):
    received_at = serializers.DateTimeField(source="submission.received_at")
    sha256 = serializers.CharField(source="submission.sha256")
    track = serializers.CharField(source="submission.track")
    counts = serializers.BooleanField(source="counting.counts")
    notes = serializers.ListField(child=serializers.CharField())
    uploaded_by = serializers.CharField(source="submission.uploaded_by", help_text="team or organisers")
    sender = serializers.CharField(source="submission.sender", allow_null=True)
    description_is_public = serializers.BooleanField(source="submission.description_is_public")
    uploads_left = serializers.SerializerMethodField(
        help_text="Of the team, now. Null if the round has no total limit."
    )

    def get_uploads_left(self, entry: VisibleSubmission) -> int | None:
        left: int | None = self.context["uploads_left"]
        return left


class SubmissionSerializer(serializers.Serializer[VisibleSubmission]):
    """Its context holds the team's `uploads_left`."""

    id = serializers.UUIDField(source="submission.key")
    url = serializers.SerializerMethodField()
    team = serializers.CharField(source="submission")
    status = serializers.CharField(
        source="status.word", help_text="queued, scoring, scored, accepted, failed, outdated or set_aside"
    )
    explanation = serializers.CharField(source="status.explanation")
    metrics = serializers.DictField(child=EstimateSerializer(), allow_null=True)
    shown = serializers.SerializerMethodField(help_text="The metrics as pages word them: label, estimate and interval.")
    receipt = serializers.SerializerMethodField(help_text="For the team and the organisers.")

    def get_url(self, entry: VisibleSubmission) -> str:
        return f"{settings.SITE_URL}{entry.submission.get_absolute_url()}"

    def get_shown(self, entry: VisibleSubmission) -> list[dict[str, str]]:
        return [row._asdict() for row in show_metrics(entry.visible.kind.all_metrics, entry.metrics or {})]

    @extend_schema_field(ReceiptSerializer(allow_null=True))
    def get_receipt(self, entry: VisibleSubmission) -> dict[str, Any] | None:
        return ReceiptSerializer(entry, context=self.context).data if entry.has_access else None
