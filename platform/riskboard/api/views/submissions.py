from typing import Any
from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, parser_classes, permission_classes
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from leaderboard.entries import VisibleSubmission, entries_of, find_entry
from leaderboard.visibility import visible_scores
from riskboard.accounts.users import current_user
from riskboard.api.helpers import RELEASE, ErrorsSerializer, validated
from riskboard.api.serializers.reports import ReportSerializer
from riskboard.api.serializers.submissions import (
    CheckedSerializer,
    CheckSerializer,
    DescriptionSerializer,
    SubmissionSerializer,
    UploadSerializer,
)
from riskboard.challenges.access import find_round
from riskboard.challenges.models import Round
from riskboard.submissions.descriptions import share_description
from riskboard.submissions.forms import UploadForm, accepts_submission_files
from riskboard.submissions.models import NEWEST_FIRST
from riskboard.submissions.quotas import uploads_left
from riskboard.submissions.uploads import uploading_team
from riskboard.teams.membership import team_of


def _described(entry: VisibleSubmission, left: int | None) -> dict[str, Any]:
    return SubmissionSerializer(entry, context={"uploads_left": left}).data


@accepts_submission_files
@extend_schema(methods=["GET"], responses=SubmissionSerializer(many=True))
@extend_schema(methods=["POST"], request=UploadSerializer, responses={201: SubmissionSerializer, 400: ErrorsSerializer})
@api_view(["GET", "POST"])
@parser_classes([MultiPartParser, FormParser])
@permission_classes([IsAuthenticated])
def submissions(request: Request, /, **address: Any) -> Response:
    """Your team's uploads, newest first; POST adds one. A repeat of the one that counts gets its receipt again."""
    round, user = find_round(request.user, **address), current_user(request)
    if request.method == "POST":
        team = uploading_team(round, user, request.POST.get("team", ""))
        accepted = _valid_form(request, round).submit(request)
        return Response(_described(find_entry(user, accepted.key), uploads_left(round, team)), 201)
    team = team_of(round.challenge, user)
    own = round.submissions.filter(team=team).select_related("team").order_by(*NEWEST_FIRST)
    left = uploads_left(round, team)
    return Response([_described(entry, left) for entry in entries_of(visible_scores(round, user), user, list(own))])


@accepts_submission_files
@extend_schema(request=CheckSerializer, responses={200: CheckedSerializer, 400: ErrorsSerializer})
@api_view(["POST"])
@parser_classes([MultiPartParser, FormParser])
def check(request: Request, /, **address: Any) -> Response:
    """Runs every check of an upload. Nothing is kept, scored or used up."""
    round, user = find_round(request.user, **address), current_user(request)
    left = uploads_left(round, uploading_team(round, user, request.POST.get("team", "")))
    notes = _valid_form(request, round, only_checks=True).check(request)
    return Response(CheckedSerializer({"notes": notes, "uploads_left": left}).data)


def _valid_form(request: Request, round: Round, only_checks: bool = False) -> UploadForm:
    form = UploadForm(request.POST, request.FILES, round=round, only_checks=only_checks)
    if not form.is_valid():
        raise ValidationError({field: [str(error) for error in errors] for field, errors in form.errors.items()})
    return form


@extend_schema(parameters=[RELEASE], request=DescriptionSerializer, responses=SubmissionSerializer)
@api_view(["GET", "PATCH"])
def submission(request: Request, key: UUID) -> Response:
    """PATCH says whether the description is public."""
    entry = find_entry(request.user, key, request.GET.get("release", ""))
    if request.method == "PATCH":
        share_description(
            entry.submission, current_user(request), validated(DescriptionSerializer, request)["description_is_public"]
        )
    team = entry.submission.team if entry.has_access else None
    return Response(_described(entry, uploads_left(entry.submission.round, team) if team else None))


@extend_schema(parameters=[RELEASE], responses=ReportSerializer)
@api_view()
def report(request: Request, key: UUID) -> Response:
    """Metrics and curves."""
    entry = find_entry(request.user, key, request.GET.get("release", ""))
    if not entry.evaluation:
        raise Http404("There is no report to show.")
    return Response(ReportSerializer(entry.visible.report(entry.evaluation)).data)
