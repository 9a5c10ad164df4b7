"""A challenge as a whole: creating it, what is still missing, publishing it, and its log."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from leaderboard.visibility import visible_scores
from riskboard.accounts.users import current_user
from riskboard.challenges import lifecycle
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.models import Challenge
from riskboard.organise.deletion import delete_draft
from riskboard.organise.forms import NewChallengeForm
from riskboard.organise.queue import queue_of
from riskboard.organise.structure import add_task, add_usual_rounds
from riskboard.organise.toml_export import challenge_as_toml
from riskboard.support.errors import Forbidden
from riskboard.support.forms import bind_form
from riskboard.support.responses import attachment
from riskboard.support.stale_forms import require_not_stale
from scoring.kinds.base import load_kind


@login_required
def create(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if not user.may_create_challenges:
        raise Forbidden("Ask the site’s administrator to let you create challenges.")
    form = bind_form(request, NewChallengeForm)
    if form.is_valid():
        with transaction.atomic():
            challenge = lifecycle.create_challenge(form.instance, [user], user)
            add_usual_rounds(add_task(challenge, user, load_kind(form.cleaned_data["kind"], {})), user)
        return redirect("organise", challenge.slug)
    return render(request, "challenges/create.html", {"form": form})


def _with_rounds(challenge: Challenge) -> list[object]:
    return [challenge, *challenge.tasks.all(), *challenge.rounds.all()]


@organisers_only
def checklist(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    due = challenge.rounds.filter(version__isnull=False, opens_at__lte=timezone.now())
    opening = "".join(f"The {round} opens at once. " for round in due)
    released = challenge.rounds.filter(is_released=True)
    context = {
        "challenge": challenge,
        "whole": _with_rounds(challenge),
        "missing": lifecycle.missing_to_publish(challenge),
        "publish_question": f"Publish? {opening}Once a round has opened, every change to it is listed publicly.",
        "unreleased": [round for round in released if visible_scores(round, request.user).has_unreleased_changes()],
        "referenced": set(challenge.rounds.filter(submissions__isnull=False, submissions__team=None)),
        "has_analyses": challenge.tasks.filter(analyses__isnull=False).exists(),
        "begun": {round.task for round in challenge.rounds.select_related("task") if round.has_opened},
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


@organisers_only
def as_toml(request: HttpRequest, challenge: Challenge) -> HttpResponseBase:
    return attachment(f"{challenge.slug}.toml", challenge_as_toml(challenge).encode())
