from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from riskboard.accounts.people import signed_in
from riskboard.challenges.access import find_challenge
from riskboard.challenges.models import Challenge, Download
from riskboard.support.serializers import Plain, validated
from riskboard.teams import invitations, membership
from riskboard.teams.models import Invitation, Participant, Team
from scoring.refusal import Refusal


class TermsSerializer(Plain):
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
    members = MemberSerializer(source="roll", many=True, read_only=True, help_text="The captain is first.")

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


def _challenge(request: Request, slug: str) -> Challenge:
    return find_challenge(request.user, slug)


@extend_schema(request=TermsSerializer, responses=MemberSerializer)
@api_view(["POST"])
def join(request: Request, slug: str) -> Response:
    challenge = _challenge(request, slug)
    given = validated(TermsSerializer, request)
    if not given["accept_terms"]:
        raise Refusal("Read the challenge’s terms, and send accept_terms=true.")
    return Response(MemberSerializer(membership.join(challenge, signed_in(request), given["terms"])).data)


@extend_schema(request=TeamSerializer, responses=TeamSerializer)
@api_view(["GET", "POST"])
@permission_classes([IsAuthenticated])
def team(request: Request, slug: str) -> Response:
    """Your team; POST creates it."""
    challenge = _challenge(request, slug)
    if request.method == "POST":
        membership.create_team(challenge, signed_in(request), validated(TeamSerializer, request)["name"])
    found = TeamSerializer(membership.team_of(challenge, request.user))
    return Response(found.data, 201 if request.method == "POST" else 200)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def member(request: Request, slug: str, pk: int) -> Response:
    """Leave your team or, as its captain, remove another member."""
    membership.remove_member(_challenge(request, slug), signed_in(request), pk)
    return Response(status=204)


@extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
@api_view(["POST"])
def invite(request: Request, slug: str) -> Response:
    email = validated(InvitationSerializer, request).get("email", "")
    invitation = invitations.invite_to_team(_challenge(request, slug), signed_in(request), email)
    return Response(InvitationSerializer(invitation).data, 201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def withdraw(request: Request, slug: str, pk: int) -> Response:
    invitations.withdraw(_challenge(request, slug), signed_in(request), pk)
    return Response(status=204)


@extend_schema(request=TermsSerializer, responses={204: None})
@api_view(["POST"])
def accept(request: Request, key: str) -> Response:
    given = validated(TermsSerializer, request)
    invitations.accept(key, signed_in(request), given["accept_terms"], given["terms"])
    return Response(status=204)


@extend_schema(responses=DownloadSerializer(many=True))
@api_view()
@permission_classes([IsAuthenticated])
def downloads(request: Request, slug: str) -> Response:
    challenge = _challenge(request, slug)
    membership.require_insider(challenge, request.user)
    return Response(DownloadSerializer(challenge.downloads.all(), many=True).data)
