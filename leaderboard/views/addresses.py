"""What a leaderboard's address can say: rank_by, show, release and preview."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse
from rest_framework.request import Request

from leaderboard.visibility import Sight, sight_of
from riskboard.challenges.models import Round


def sight_for(request: HttpRequest | Request, round: Round) -> Sight:
    return sight_of(round, request.user, request.GET.get("release", ""), "preview" in request.GET)


def address(page: str, sight: Sight, *args: str, **query: str | Sequence[str]) -> str:
    asked = urlencode({name: value for name, value in (sight.query | query).items() if value}, doseq=True)
    return reverse(page, args=[*sight.round.address, *args]) + (f"?{asked}" if asked else "")
