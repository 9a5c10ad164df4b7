from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from riskboard.accounts.users import current_user
from riskboard.api.helpers import validated
from riskboard.api.serializers.teams import (
    DownloadSerializer,
    InvitationSerializer,
    MemberSerializer,
    TeamSerializer,
    TermsSerializer,
)
from riskboard.challenges.access import find_challenge
from riskboard.teams import invitations, membership
from scoring.refusal import Refusal


@extend_schema(request=TermsSerializer, responses=MemberSerializer)
@api_view(["POST"])
def join(request: Request, slug: str) -> Response:
    challenge = find_challenge(request.user, slug)
    given = validated(TermsSerializer, request)
    if not given["accept_terms"]:
        raise Refusal("Read the challenge’s terms, and send accept_terms=true.")
    return Response(MemberSerializer(membership.join(challenge, current_user(request), given["terms"])).data)


@extend_schema(request=TeamSerializer, responses=TeamSerializer)
@api_view(["GET", "POST"])
@permission_classes([IsAuthenticated])
def team(request: Request, slug: str) -> Response:
    """Your team; POST creates it."""
    challenge = find_challenge(request.user, slug)
    if request.method == "POST":
        membership.create_team(challenge, current_user(request), validated(TeamSerializer, request)["name"])
    found = TeamSerializer(membership.team_of(challenge, request.user))
    return Response(found.data, 201 if request.method == "POST" else 200)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def member(request: Request, slug: str, pk: int) -> Response:
    """Leave your team or, as its captain, remove another member."""
    membership.remove_member(find_challenge(request.user, slug), current_user(request), pk)
    return Response(status=204)


@extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
@api_view(["POST"])
def invite(request: Request, slug: str) -> Response:
    email = validated(InvitationSerializer, request).get("email", "")
    invitation = invitations.invite_to_team(find_challenge(request.user, slug), current_user(request), email)
    return Response(InvitationSerializer(invitation).data, 201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def withdraw(request: Request, slug: str, pk: int) -> Response:
    invitations.withdraw(find_challenge(request.user, slug), current_user(request), pk)
    return Response(status=204)


@extend_schema(request=TermsSerializer, responses={204: None})
@api_view(["POST"])
def accept(request: Request, key: str) -> Response:
    given = validated(TermsSerializer, request)
    invitations.accept(key, current_user(request), given["accept_terms"], given["terms"])
    return Response(status=204)


@extend_schema(responses=DownloadSerializer(many=True))
@api_view()
@permission_classes([IsAuthenticated])
def downloads(request: Request, slug: str) -> Response:
    challenge = find_challenge(request.user, slug)
    membership.require_data_access(challenge, request.user)
    return Response(DownloadSerializer(challenge.downloads.all(), many=True).data)
