"""Organisers' pages about people."""

from django import forms
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from riskboard.accounts.people import signed_in
from riskboard.challenges.access import organisers_only
from riskboard.challenges.models import Announcement, Challenge
from riskboard.challenges.views.organising import form_page, saved
from riskboard.support.forms import bound, reason_field
from riskboard.teams import invitations, oversight
from riskboard.teams.models import Participant


class AnnouncementForm(forms.ModelForm[Announcement]):
    class Meta:
        model = Announcement
        fields = ["title", "body"]


class OrganiserForm(forms.Form):
    email = forms.EmailField(help_text="They will see the truth and the sealed scores, and can never compete.")


class JudgementForm(forms.Form):
    reason = reason_field("The team is told. If it has submitted, the reason is also public.")


class DeclineForm(forms.Form):
    reason = reason_field("It is sent to them.")


@organisers_only
def participants(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    people = challenge.participants.select_related("user").order_by("pk")
    context = {
        "challenge": challenge,
        "undecided": people.exclude(state=Participant.State.APPROVED).order_by("-state", "pk"),
        "alone": people.filter(state=Participant.State.APPROVED, team=None),
        "teams": challenge.teams.prefetch_related(Prefetch("members", people)).order_by("name"),
    }
    return render(request, "organise/participants.html", context)


@organisers_only
@require_POST
def approve(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    oversight.decide_on(get_object_or_404(challenge.participants, pk=pk), signed_in(request), approved=True)
    return redirect("participants", challenge.slug)


@organisers_only
def decline(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    participant, form = get_object_or_404(challenge.participants, pk=pk), bound(request, DeclineForm)
    if form.is_valid():
        oversight.decide_on(participant, signed_in(request), False, form.cleaned_data["reason"])
        return saved(request, challenge, "participants")
    return form_page(request, challenge, form, f"Decline {participant}")


@organisers_only
def judge_team(request: HttpRequest, challenge: Challenge, pk: int, disqualified: bool) -> HttpResponse:
    team, form = get_object_or_404(challenge.teams, pk=pk), bound(request, JudgementForm)
    if form.is_valid():
        oversight.judge_team(team, signed_in(request), disqualified, form.cleaned_data["reason"])
        return saved(request, challenge, "participants")
    title = f"{'Disqualify' if disqualified else 'Reinstate'} {team}"
    return form_page(
        request, challenge, form, title, "Results that are already released change only with a new release."
    )


@organisers_only
def announce(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bound(request, AnnouncementForm, instance=Announcement(challenge=challenge))
    if form.is_valid():
        oversight.announce(form.instance, signed_in(request))
        return saved(request, challenge, "content")
    return form_page(request, challenge, form, "Post an announcement", "It goes on the overview page.")


@organisers_only
def organisers(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bound(request, OrganiserForm)
    if form.is_valid():
        invitations.invite_organiser(challenge, signed_in(request), form.cleaned_data["email"])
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
def remove_organiser(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    oversight.remove_organiser(get_object_or_404(challenge.organisers, pk=pk), signed_in(request))
    return redirect("organisers", challenge.slug) if challenge.is_organised_by(request.user) else redirect("home")
