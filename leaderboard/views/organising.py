"""Organisers' pages: the checklist, the release and the export."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from leaderboard.exporting import round_archive
from leaderboard.releasing import obstacles, release_round
from leaderboard.standings import ranking_metric
from leaderboard.views.addresses import sight_for
from leaderboard.views.results import results
from leaderboard.visibility import sight_of
from riskboard.accounts.people import signed_in
from riskboard.challenges.access import organisers_only
from riskboard.challenges.changes import record
from riskboard.challenges.models import FINAL, Challenge, Round
from riskboard.challenges.setup import missing_to_publish
from riskboard.submissions.views.organising import queue_of
from riskboard.support.forms import bound, reason_field, refusals_on


class ReleaseForm(forms.Form):
    reason = reason_field("Why there is a new release. It is public, and the earlier one stays readable.")
    confirmed = forms.BooleanField(label="I have checked this ranking. A release cannot be taken back.")


@organisers_only
def dashboard(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    context = {
        "challenge": challenge,
        "missing": missing_to_publish(challenge),
        "unreleased": sight_of(challenge.rounds.get(name=FINAL), request.user).has_unreleased_changes(),
        "referenced": set(challenge.rounds.filter(submissions__isnull=False, submissions__team=None)),
        "queue": queue_of(challenge),
        "waiting_people": challenge.participants.filter(state="waiting").count(),
    }
    return render(request, "organise/dashboard.html", context)


@organisers_only
def release(request: HttpRequest, round: Round) -> HttpResponse:
    form = bound(request, ReleaseForm)
    if not round.is_released:
        del form.fields["reason"]
    if form.is_valid():
        with refusals_on(form):
            release_round(round, signed_in(request), form.cleaned_data.get("reason", ""))
            messages.success(request, "The results are public.")
            return redirect(round)
    sight = sight_of(round, request.user, preview=True)
    context = {
        "challenge": round.challenge,
        "round": round,
        "form": form,
        "obstacles": obstacles(round),
        "results": results(sight, ranking_metric(sight, None)),
    }
    return render(request, "organise/release.html", context)


@organisers_only
def export(request: HttpRequest, round: Round) -> HttpResponseBase:
    sight = sight_for(request, round)
    record(round.challenge, signed_in(request), f"Exported the {round}, with its truth.")
    disposition = content_disposition_header(True, f"{'-'.join(round.address)}-export.zip") or ""
    return StreamingHttpResponse(round_archive(sight), "application/zip", headers={"Content-Disposition": disposition})
