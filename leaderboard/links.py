"""What a leaderboard's address can say: rank_by, show, release and preview."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse
from rest_framework.request import Request

from leaderboard.models import Release
from leaderboard.visibility import VisibleScores, visible_scores
from riskboard.challenges.models import Round


def requested_scores(request: HttpRequest | Request, round: Round) -> VisibleScores:
    return visible_scores(round, request.user, request.GET.get("release", ""), "preview" in request.GET)


def board_url(page: str, visible: VisibleScores, *args: str, **query: str | Sequence[str]) -> str:
    asked = urlencode({name: value for name, value in (visible.query | query).items() if value}, doseq=True)
    return reverse(page, args=[*visible.round.url_args, *args]) + (f"?{asked}" if asked else "")


def evaluation_query(round: Round, release: Release | None, current: bool = False) -> str:
    """For the Evaluation page, so that it describes what a round's page shows."""
    asked: dict[str, object] = {} if round.task.is_alone else {"task": round.task.name}
    if release:
        asked |= {"round": round.name, "release": release.number}
    elif current:
        asked["current"] = 1
    return f"?{urlencode(asked)}" if asked else ""
