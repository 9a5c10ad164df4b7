"""Participants, teams and co-organisers."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from riskboard.accounts.users import current_user
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.models import Challenge
from riskboard.organise.forms import OrganiserForm, ReasonForm
from riskboard.organise.pages import form_page, saved
from riskboard.support.forms import bind_form
from riskboard.support.stale_forms import reject_if_stale, require_not_stale
from riskboard.teams import invitations, moderation
from riskboard.teams.models import Participant


@organisers_only
def participants(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    people = challenge.participants.exclude(state=Participant.State.LEFT).select_related("user").order_by("pk")
    context = {
        "challenge": challenge,
        "undecided": people.exclude(state=Participant.State.APPROVED).order_by("-state", "pk"),
        "alone": people.filter(state=Participant.State.APPROVED, team=None),
        "teams": challenge.teams.prefetch_related(Prefetch("members", people)).order_by("name"),
    }
    return render(request, "organise/participants.html", context)


@organisers_only
@require_POST
@under_lock
def approve(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    participant = get_object_or_404(challenge.participants, pk=pk)
    if not participant.is_approved:
        require_not_stale(request, participant.state)
        moderation.set_approval(participant, current_user(request), approved=True)
    return redirect("participants", challenge.slug)


@organisers_only
@under_lock
def decline(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    participant = get_object_or_404(challenge.participants, pk=pk)
    if participant.state == Participant.State.DECLINED:
        messages.info(request, f"{participant} had already been declined.")
        return redirect("participants", challenge.slug)
    form = bind_form(request, ReasonForm, who_reads_it="They see it.")
    reject_if_stale(form, participant.state)
    if form.is_valid():
        moderation.set_approval(participant, current_user(request), False, form.cleaned_data["reason"])
        return saved(request, challenge, "participants")
    if not participant.is_approved:
        return form_page(request, challenge, form, f"Decline {participant}")
    lead = "They lose the data and cannot upload. Any team of theirs keeps its entries, and loses its open invitations."
    return form_page(request, challenge, form, f"Withdraw the access of {participant}", lead)


@organisers_only
@under_lock
def set_disqualified(request: HttpRequest, challenge: Challenge, pk: int, disqualified: bool) -> HttpResponse:
    team = get_object_or_404(challenge.teams, pk=pk)
    if bool(team.disqualified_for) == disqualified:
        messages.info(request, f"{team} is {'already' if disqualified else 'not'} disqualified, so nothing was done.")
        return redirect("participants", challenge.slug)
    form = bind_form(
        request, ReasonForm, who_reads_it="The team is told. If it has submitted, the reason is also public."
    )
    reject_if_stale(form, team.disqualified_for)
    if form.is_valid():
        moderation.set_disqualified(team, current_user(request), disqualified, form.cleaned_data["reason"])
        return saved(request, challenge, "participants")
    title = f"{'Disqualify' if disqualified else 'Reinstate'} {team}"
    lead = "Results that are already released change only with a new release."
    return form_page(request, challenge, form, title, lead)


@organisers_only
def organisers(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bind_form(request, OrganiserForm)
    if form.is_valid():
        invitations.invite_organiser(challenge, current_user(request), form.cleaned_data["email"])
        return redirect("organisers", challenge.slug)
    context = {
        "challenge": challenge,
        "form": form,
        "organisers": challenge.organisers.filter(is_active=True).select_related("user"),
        "invitations": invitations.current().filter(challenge=challenge, team=None),
    }
    return render(request, "organise/organisers.html", context)


@organisers_only
@require_POST
@under_lock
def remove_organiser(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    organiser = get_object_or_404(challenge.organisers, pk=pk)
    if organiser.is_active and (invited := moderation.remove_organiser(organiser, current_user(request))):
        messages.warning(
            request, f"{organiser} knew the open links, so these invitations have ended too: {', '.join(invited)}."
        )
    return redirect("organisers", challenge.slug) if challenge.is_organised_by(request.user) else redirect("home")
