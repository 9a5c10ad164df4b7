"""A challenge as a whole: creating it, what is still missing, publishing it, and its log."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from leaderboard.visibility import visible_scores
from riskboard.accounts.users import current_user
from riskboard.challenges import lifecycle
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.models import FINAL, Challenge
from riskboard.organise.drafts import delete_draft
from riskboard.organise.forms import NewChallengeForm
from riskboard.organise.queue import queue_of
from riskboard.support.errors import Forbidden
from riskboard.support.forms import bind_form
from riskboard.support.stale_forms import require_not_stale


@login_required
def create(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if not user.may_create_challenges:
        raise Forbidden("Ask the site’s administrator to let you create challenges.")
    form = bind_form(request, NewChallengeForm)
    if form.is_valid():
        return redirect("organise", lifecycle.create_challenge(form.instance, [user], user).slug)
    return render(request, "challenges/create.html", {"form": form})


def _with_rounds(challenge: Challenge) -> list[object]:
    return [challenge, *challenge.rounds.all()]


@organisers_only
def checklist(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    due = challenge.rounds.filter(version__isnull=False, opens_at__lte=timezone.now())
    opening = "".join(f"The {round} opens at once. " for round in due)
    context = {
        "challenge": challenge,
        "whole": _with_rounds(challenge),
        "missing": lifecycle.missing_to_publish(challenge),
        "publish_question": f"Publish? {opening}Once a round has opened, every change to it is listed publicly.",
        "unreleased": visible_scores(challenge.rounds.get(name=FINAL), request.user).has_unreleased_changes(),
        "referenced": set(challenge.rounds.filter(submissions__isnull=False, submissions__team=None)),
        "queue": queue_of(challenge),
        "waiting_people": challenge.participants.filter(state="waiting").count(),
    }
    return render(request, "organise/dashboard.html", context)


@organisers_only
@require_POST
@under_lock
def publish(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    require_not_stale(request, _with_rounds(challenge))
    lifecycle.publish_challenge(challenge, current_user(request))
    messages.success(request, "The challenge is public.")
    return redirect("organise", challenge.slug)


@organisers_only
@require_POST
@under_lock
def delete(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    require_not_stale(request, _with_rounds(challenge))
    delete_draft(challenge, current_user(request))
    messages.success(request, f"The draft “{challenge}” is deleted, with its files.")
    return redirect("home")


@organisers_only
def audit_log(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    page = Paginator(challenge.log.select_related("by", "public_in"), 100).get_page(request.GET.get("page"))
    return render(request, "organise/log.html", {"challenge": challenge, "page": page})
