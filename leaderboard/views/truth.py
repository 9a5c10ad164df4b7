"""Supplying a truth: upload it, see what was understood, and confirm."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe

from leaderboard.documents.analyses import diagnostics_section
from riskboard.accounts.people import signed_in
from riskboard.challenges import truths
from riskboard.challenges.access import organisers_only
from riskboard.challenges.disclosure import warning_for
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
    """The page sums up the file as the form reads it. Confirming needs that very summary to have been seen."""
    challenge, staged = round.challenge, get_object_or_404(round.truth_files, pk=pk, confirmed_at=None)
    form = bound(request, MeaningForm, protocol=challenge.protocol, truth=truths.load(staged))
    context: dict[str, object] = {"challenge": challenge, "round": round, "form": form}
    try:
        if protocol := form.stated_protocol():
            # Names change no count, and so no summary.
            reading = json.dumps(protocol.model_dump(mode="json", exclude={"event_names"}))
            wants_to_confirm, was_seen = "confirm" in request.POST, request.POST.get("seen") == reading
            if wants_to_confirm and form.is_complete(round.can_be_probed) and was_seen:
                with refusals_on(form):
                    revise(challenge, signed_in(request), protocol, staged, form.cleaned_data["reason"])
                    return saved(request, challenge)
            context |= {"seen": reading, "unseen": wants_to_confirm and not was_seen}
            context |= _consequences(round, protocol, staged)
    except Refusal as refusal:
        context["causes"] = refusal.causes
    return render(request, "organise/confirm_truth.html", context)


def _consequences(round: Round, protocol: Protocol, staged: TruthFile) -> dict[str, object]:
    challenge = round.challenge
    check_revision(challenge, protocol, staged)
    present = truths.roster(challenge.kind, round.truth).ids if round.truth else None
    return {
        "understood": _understood(protocol, staged),
        "rescores": changes_to(round, protocol, staged) and round.submissions.count(),
        "gained": present is not None and new_subjects(present, truths.load(staged).ids),
        "disclosure": warning_for(round, protocol, staged),
        "asks_reason": any(each.has_opened for each in challenge.rounds.all()),
    }
