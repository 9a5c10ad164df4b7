"""Participants' pages."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from riskboard.accounts.users import current_user
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Challenge
from riskboard.support import storage
from riskboard.support.forms import bind_form, show_refusals
from riskboard.support.responses import attachment
from riskboard.support.stale_forms import reject_if_stale
from riskboard.teams import invitations, membership
from riskboard.teams.forms import InviteForm, TeamForm, TermsForm


@login_required
@in_challenge
def join(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if membership.participant_of(challenge, request.user):
        return redirect("team", challenge.slug)
    form, terms = bind_form(request, TermsForm), challenge.terms
    reject_if_stale(form, terms, membership.NEW_TERMS)
    if form.is_valid():
        with show_refusals(form):
            membership.join(challenge, current_user(request), terms)
            return redirect("team", challenge.slug)
    return render(request, "teams/join.html", {"challenge": challenge, "form": form})


@login_required
@in_challenge
@require_POST
def leave(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    membership.leave(challenge, current_user(request))
    messages.success(request, "You no longer take part in this challenge.")
    return redirect(challenge)


@login_required
@in_challenge
def team(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    user = current_user(request)
    participant = membership.participant_of(challenge, user)
    if not participant:
        return redirect("join", challenge.slug)
    form: forms.Form = bind_form(request, InviteForm) if participant.team else bind_form(request, TeamForm)
    reject_if_stale(form, participant.team_id)  # or a second “Create the team” would be taken for “Invite”
    if form.is_valid():
        with show_refusals(form):
            if participant.team:
                invitations.invite_to_team(challenge, user, form.cleaned_data["email"])
            else:
                membership.create_team(challenge, user, form.cleaned_data["name"])
            return redirect("team", challenge.slug)
    context = {
        "challenge": challenge,
        "participant": participant,
        "form": form,
    }
    if participant.team and participant.is_approved:
        context["invitations"] = invitations.current().filter(team=participant.team)
    return render(request, "teams/team.html", context)


@login_required
@in_challenge
@require_POST
def remove_member(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    membership.remove_member(challenge, current_user(request), pk)
    return redirect("team", challenge.slug)


@login_required
@in_challenge
@require_POST
def withdraw_invitation(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    try:
        invitations.withdraw(challenge, current_user(request), pk)
    except Http404:
        messages.info(request, "That invitation had already been used or withdrawn.")
    return redirect("organisers" if challenge.is_organised_by(request.user) else "team", challenge.slug)


def invitation(request: HttpRequest, key: str) -> HttpResponse:
    found = invitations.current().filter(key=key).first()
    if not found:
        causes = ["This invitation has been used, withdrawn or has expired. Ask for a new one."]
        return render(request, "refused.html", {"causes": causes}, status=404)
    if not request.user.is_authenticated:
        return render(request, "teams/invitation.html", {"invitation": found, "redirect_field_value": request.path})
    needs_terms = bool(found.team) and not membership.participant_of(found.challenge, request.user)
    form, terms = bind_form(request, TermsForm if needs_terms else forms.Form), found.challenge.terms
    if needs_terms:
        reject_if_stale(form, terms, membership.NEW_TERMS)
    if form.is_valid():
        with show_refusals(form):
            invitations.accept(key, current_user(request), needs_terms, terms)
            messages.success(request, "Welcome.")
            return redirect("team" if found.team else "organise", found.challenge.slug)
    return render(request, "teams/invitation.html", {"invitation": found, "form": form, "needs_terms": needs_terms})


@in_challenge
def download(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponseBase:
    membership.require_data_access(challenge, request.user)
    offered = get_object_or_404(challenge.downloads.exclude(file=""), pk=pk)
    return attachment(offered.file_name, storage.fetch(offered.file))
