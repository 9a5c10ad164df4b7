from typing import Any

from rest_framework import serializers

from riskboard.challenges.models import Download
from riskboard.teams.models import Invitation, Participant, Team


class TermsSerializer(serializers.Serializer[Any]):
    accept_terms = serializers.BooleanField(default=False)
    terms = serializers.CharField(
        default=None,
        trim_whitespace=False,
        help_text="The text that you read: 409 if it has changed.",
    )


class MemberSerializer(serializers.ModelSerializer[Participant]):
    name = serializers.CharField(source="user.name")

    class Meta:
        model = Participant
        fields = ["id", "name", "state"]


class TeamSerializer(serializers.ModelSerializer[Team]):
    members = MemberSerializer(source="ordered_members", many=True, read_only=True, help_text="The captain is first.")

    class Meta:
        model = Team
        fields = ["name", "members", "disqualified_for"]
        read_only_fields = ["disqualified_for"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    link = serializers.URLField(read_only=True)

    class Meta:
        model = Invitation
        fields = ["id", "email", "key", "link", "expires_at"]
        read_only_fields = ["key", "expires_at"]


class DownloadSerializer(serializers.ModelSerializer[Download]):
    class Meta:
        model = Download
        fields = ["id", "title", "url", "file_name"]
