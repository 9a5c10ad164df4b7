from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, parser_classes, permission_classes
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from leaderboard.api import shapes
from leaderboard.entries import Entry, entries_of, find_entry
from leaderboard.visibility import sight_of
from riskboard.accounts.people import signed_in
from riskboard.challenges.access import find_round
from riskboard.submissions.amending import share_description
from riskboard.submissions.forms import CheckForm, UploadForm
from riskboard.submissions.models import NEWEST_FIRST
from riskboard.submissions.quotas import uploads_left
from riskboard.submissions.views.uploading import check_form, submit_form, takes_a_submission
from riskboard.support.serializers import validated
from riskboard.teams.membership import team_of


def _described(entry: Entry, left: int | None) -> dict[str, Any]:
    submission, (status, explanation) = entry.submission, entry.status
    receipt = {
        "received_at": submission.received_at,
        "sha256": submission.sha256,
        "track": submission.track,
        "counts": entry.standing.counts,
        "notes": submission.notes,
        "description_is_public": submission.description_is_public,
        "uploads_left": left,
    }
    return {
        "id": submission.key,
        "url": settings.SITE_URL + submission.get_absolute_url(),
        "team": str(submission),
        "status": status,
        "explanation": explanation,
        "metrics": entry.evaluation and entry.sight.report(entry.evaluation, with_curves=False)["metrics"],
        "receipt": receipt if entry.has_access else None,
    }


@takes_a_submission
@extend_schema(methods=["GET"], responses=shapes.Submission(many=True))
@extend_schema(methods=["POST"], request=shapes.Upload, responses={201: shapes.Submission, 400: shapes.Errors})
@api_view(["GET", "POST"])
@parser_classes([MultiPartParser, FormParser])
@permission_classes([IsAuthenticated])
def submissions(request: Request, /, **address: Any) -> Response:
    """Your team's uploads, newest first; POST adds one. A repeat of the one that counts gets its receipt again."""
    round, user = find_round(request.user, **address), signed_in(request)
    team = team_of(round.challenge, user)
    if request.method == "POST":
        accepted = submit_form(request, round, _cleaned(UploadForm, request))
        return Response(_described(find_entry(user, accepted.key), uploads_left(round, team)), 201)
    own = round.submissions.filter(team=team).select_related("team").order_by(*NEWEST_FIRST)
    left = uploads_left(round, team)
    return Response([_described(entry, left) for entry in entries_of(sight_of(round, user), user, list(own))])


@takes_a_submission
@extend_schema(request=shapes.Trial, responses={200: shapes.Checked, 400: shapes.Errors})
@api_view(["POST"])
@parser_classes([MultiPartParser, FormParser])
def check(request: Request, /, **address: Any) -> Response:
    """Runs every check of an upload. Nothing is kept, scored or used up."""
    round, user = find_round(request.user, **address), signed_in(request)
    notes = check_form(round, user, _cleaned(CheckForm, request))
    return Response({"notes": notes, "uploads_left": uploads_left(round, team_of(round.challenge, user))})


def _cleaned(form_class: type[UploadForm], request: Request) -> dict[str, Any]:
    form = form_class(request.POST, request.FILES)
    if not form.is_valid():
        raise ValidationError({field: [str(error) for error in errors] for field, errors in form.errors.items()})
    return form.cleaned_data


@extend_schema(parameters=[shapes.RELEASE], request=shapes.Sharing, responses=shapes.Submission)
@api_view(["GET", "PATCH"])
def submission(request: Request, key: UUID) -> Response:
    """PATCH says whether the description is public."""
    entry = find_entry(request.user, key, request.GET.get("release", ""))
    if request.method == "PATCH":
        share_description(
            entry.submission, signed_in(request), validated(shapes.Sharing, request)["description_is_public"]
        )
    team = entry.submission.team if entry.has_access else None
    return Response(_described(entry, uploads_left(entry.submission.round, team) if team else None))


@extend_schema(parameters=[shapes.RELEASE], responses=shapes.Report)
@api_view()
def report(request: Request, key: UUID) -> Response:
    """Metrics and curves."""
    entry = find_entry(request.user, key, request.GET.get("release", ""))
    if not entry.evaluation:
        raise Http404("There is no report to show.")
    return Response(entry.sight.report(entry.evaluation))
