"""The home page, and each challenge's overview."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.citations import citation_of
from leaderboard.next_steps import next_step, next_steps
from leaderboard.summaries import PHASES, ROUNDS, phase_of, summarise
from riskboard.accounts.models import User
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Challenge
from riskboard.teams.membership import participant_of

ON_A_PAGE = 24
SEARCH_FROM = 7  # challenges


def _urgency(challenge: Challenge) -> int:
    return PHASES.index(phase_of(list(challenge.rounds.all())))


def home(request: HttpRequest) -> HttpResponse:
    found = published = Challenge.objects.filter(is_published=True).order_by("-pk").prefetch_related(ROUNDS)
    wanted = request.GET.get("q", "")[:200]
    for word in wanted.split():
        found = found.filter(Q(title__icontains=word) | Q(summary__icontains=word) | Q(organised_by__icontains=word))
    page = Paginator(sorted(found, key=_urgency), ON_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "summaries": [summarise(challenge) for challenge in page],
        "wanted": wanted,
        "offers_search": bool(wanted) or published.count() >= SEARCH_FROM,
        "steps": next_steps(request.user) if isinstance(request.user, User) else [],
    }
    return render(request, "challenges/home.html", context)


@in_challenge
def overview(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    summary, user = summarise(challenge), request.user
    context = {
        "challenge": challenge,
        "summary": summary,
        "citations": [
            (each.round, citation_of(each.visible.release)) for each in summary.rounds if each.visible.release
        ],
    }
    if isinstance(user, User) and (participant_of(challenge, user) or challenge.lists_as_organiser(user)):
        context["step"] = next_step(challenge, user)
    return render(request, "challenges/overview.html", context)
