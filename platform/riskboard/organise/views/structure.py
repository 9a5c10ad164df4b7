"""Pages that add, change and remove tasks and rounds."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from riskboard.accounts.users import current_user
from riskboard.challenges.access import find_task, organisers_only, under_lock
from riskboard.challenges.models import Challenge, Round
from riskboard.organise import deletion, structure
from riskboard.organise.pages import form_page, saved
from riskboard.organise.round_forms import NewTaskForm, RoundForm, TaskTitleForm
from riskboard.support.forms import bind_form, show_refusals
from riskboard.support.stale_forms import reject_if_stale, require_not_stale
from scoring.kinds.base import load_kind


@organisers_only
@under_lock
def add_task(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    first, user = challenge.tasks.all()[0], current_user(request)
    form = bind_form(request, NewTaskForm, first=first)
    if form.is_valid():
        given = form.cleaned_data
        with show_refusals(form), transaction.atomic():
            task = structure.add_task(challenge, user, load_kind(given["kind"], {}), given["name"], given["title"])
            structure.add_usual_rounds(task, user)
            structure.rename_task(first, user, given.get("first_title", first.title))
            return saved(request, challenge)
    lead = "It has its own protocol, analyses and rounds, at first validation and final. A team joins once, for all."
    return form_page(request, challenge, form, "Add a task", lead, "Add the task")


@organisers_only
@under_lock
def rename_task(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    task = find_task(request, challenge)
    form = bind_form(request, TaskTitleForm, initial={"title": str(task)})
    reject_if_stale(form, task.pk)
    if form.is_valid():
        changed = structure.rename_task(task, current_user(request), form.cleaned_data["title"])
        return saved(request, challenge, changed=changed)
    return form_page(request, challenge, form, f"Rename “{task}”")


@organisers_only
@require_POST
@under_lock
def remove_task(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    task = find_task(request, challenge)
    require_not_stale(request, list(task.rounds.all()))
    deletion.remove_task(task, current_user(request))
    messages.success(request, f"“{task}” is removed, with its rounds and truths.")
    return redirect("organise", challenge.slug)


@organisers_only
@under_lock
def add_round(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    task, user = find_task(request, challenge), current_user(request)
    form = bind_form(request, RoundForm, task=task)
    if form.is_valid():
        with show_refusals(form):
            round = structure.add_round(task, user, form.cleaned_data["name"], **form.settings())
            structure.order_rounds(task, user, form.order(round.name))
            return saved(request, challenge)
    lead = "Such as a sanity check, an external cohort, or a benchmark that stays open after the release."
    return form_page(
        request, challenge, form, "Add a round" + task.qualifier.replace(" of ", " to ", 1), lead, "Add the round"
    )


@organisers_only
@under_lock
def edit_round(request: HttpRequest, round: Round) -> HttpResponse:
    form, user = bind_form(request, RoundForm, task=round.task, round=round), current_user(request)
    reject_if_stale(form, [round.truth_id, round.has_opened])
    if form.is_valid():
        with show_refusals(form):
            edited = structure.edit_round(round, user, form.cleaned_data.get("reason", ""), **form.settings())
            moved = structure.order_rounds(round.task, user, form.order(round.name))
            return saved(request, round.challenge, changed=edited or moved)
        round.refresh_from_db()
    return form_page(request, round.challenge, form, f"Settings of the {round}")


@organisers_only
@require_POST
@under_lock
def remove_round(request: HttpRequest, round: Round) -> HttpResponse:
    require_not_stale(request, round)
    deletion.remove_round(round, current_user(request))
    messages.success(request, f"The {round} is removed.")
    return redirect("organise", round.challenge.slug)
