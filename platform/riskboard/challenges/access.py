"""Turns an address into the challenge or round that the person asking may see."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponseBase

from riskboard.accounts.models import Viewer
from riskboard.challenges.audit import locked, require_organiser
from riskboard.challenges.models import Challenge, Round, Task
from riskboard.challenges.models.round import RESERVED_NAMES

ABSENT = "There is no such challenge."  # nor any hint that a draft exists

View = Callable[..., HttpResponseBase]


class RoundName:
    regex = f"(?!(?:{'|'.join(RESERVED_NAMES)})(?:/|$))[-a-z0-9]+"

    def to_python(self, value: str) -> str:
        return value

    to_url = to_python


def require_visible(challenge: Challenge, user: Viewer) -> None:
    if not challenge.is_published and not challenge.lists_as_organiser(user):
        raise Http404(ABSENT)


def find_challenge(user: Viewer, slug: str) -> Challenge:
    challenge = Challenge.objects.filter(slug=slug).first()
    if not challenge:
        raise Http404(ABSENT)
    require_visible(challenge, user)
    return challenge


def find_round(user: Viewer, slug: str, name: str) -> Round:
    round = (
        Round.objects.select_related("challenge", "task", "version")
        .filter(challenge__slug=slug, name=name)
        .order_by()[:1]
    )
    if not round:
        raise Http404(ABSENT)
    require_visible(round[0].challenge, user)
    return round[0]


def find_task(request: HttpRequest, challenge: Challenge) -> Task:
    """The one that the address asks for, and else the first."""
    name = request.GET.get("task")
    if task := (challenge.tasks.filter(name=name) if name else challenge.tasks).first():
        return task
    raise Http404("The challenge has no such task.")


def _resolving(view: View, for_organisers: bool) -> View:
    @wraps(view)
    def resolved(request: HttpRequest, slug: str, name: str | None = None, **rest: Any) -> HttpResponseBase:
        if for_organisers and not request.user.is_authenticated and not request.path.startswith("/api/"):
            return redirect_to_login(request.get_full_path())
        found = find_round(request.user, slug, name) if name else find_challenge(request.user, slug)
        if for_organisers:
            require_organiser(found.challenge if isinstance(found, Round) else found, request.user)
        return view(request, found, **rest)

    return resolved


def in_challenge(view: View) -> View:
    """The view gets the challenge, or the round if the address names one."""
    return _resolving(view, for_organisers=False)


def under_lock(view: View) -> View:
    """A POST reads, checks and writes under the challenge's lock, so that nothing changes in between."""

    @wraps(view)
    def holding(request: HttpRequest, found: Challenge | Round, **rest: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, found, **rest)
        with locked(found.challenge, found) if isinstance(found, Round) else locked(found):
            return view(request, found, **rest)

    return holding


def organisers_only(view: View) -> View:
    return _resolving(view, for_organisers=True)
