"""Supplying a truth: upload it, see what was understood, and confirm."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe

from leaderboard.documents.analyses import diagnostics_section
from riskboard.accounts.people import signed_in
from riskboard.challenges import truths
from riskboard.challenges.access import organisers_only
from riskboard.challenges.models import Round, TruthFile
from riskboard.challenges.views.organising import saved
from riskboard.submissions.forms import MeaningForm, TruthForm
from riskboard.submissions.revising import changes_to, check_revision, revise
from riskboard.support.forms import bound, contents, refusals_on
from riskboard.support.middleware import accepts_up_to
from scoring.carrying import new_subjects
from scoring.diagnostics import diagnose
from scoring.kinds import Protocol
from scoring.reading.limits import TRUTH_BYTES
from scoring.reading.source import Source
from scoring.refusal import Refusal


def _understood(protocol: Protocol, file: TruthFile) -> str:
    return mark_safe(diagnostics_section(diagnose(protocol, truths.load(file))))


@accepts_up_to(lambda **address: TRUTH_BYTES)
@organisers_only
def truth(request: HttpRequest, round: Round) -> HttpResponse:
    form = bound(request, TruthForm)
    if form.is_valid():
        with refusals_on(form, "truth"):
            staged = truths.stage_truth(round, signed_in(request), Source(*contents(form.cleaned_data["truth"])))
            return redirect("confirm_truth", *round.address, staged.pk)
    understood = round.truth and _understood(round.challenge.protocol, round.truth)
    context = {"challenge": round.challenge, "round": round, "form": form, "understood": understood}
    return render(request, "organise/truth.html", context)


@organisers_only
def confirm_truth(request: HttpRequest, round: Round, pk: int) -> HttpResponse:
    challenge, staged = round.challenge, get_object_or_404(round.truth_files, pk=pk, confirmed_at=None)
    protocol, loaded = challenge.protocol, truths.load(staged)
    form = bound(request, MeaningForm, protocol=protocol, codes=protocol.event_codes(loaded))
    context: dict[str, object] = {"challenge": challenge, "round": round, "form": form}
    try:
        if form.is_valid():
            protocol = form.protocol()
        # Names change no count. Any other change must be seen before it is confirmed.
        context["seen"] = seen = json.dumps(protocol.model_dump(mode="json", exclude={"event_names"}))
        if form.is_valid() and "confirm" in request.POST and form.has_all_names() and request.POST.get("seen") == seen:
            with refusals_on(form):
                revise(challenge, signed_in(request), protocol, staged, form.cleaned_data["reason"])
                return saved(request, challenge)
        context["unseen"] = "confirm" in request.POST and request.POST.get("seen") != seen
        check_revision(challenge, protocol, staged)
    except Refusal as refusal:
        context["causes"] = refusal.causes
    else:
        context["understood"] = _understood(protocol, staged)
        context["rescores"] = changes_to(round, protocol, staged) and round.submissions.count()
        context["gained"] = round.truth and new_subjects(truths.roster(challenge.kind, round.truth).ids, loaded.ids)
    context["asks_reason"] = any(each.has_opened for each in challenge.rounds.all())
    return render(request, "organise/confirm_truth.html", context)
