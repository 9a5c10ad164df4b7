"""What scores rest on: the protocol, and each round's truth, which is uploaded, summed up and then confirmed."""

import json
from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from leaderboard.documents.analyses import diagnostics_section
from riskboard.accounts.people import signed_in
from riskboard.challenges import truths
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.disclosure import warning_for
from riskboard.challenges.models import Challenge, Round, TruthFile
from riskboard.organise.forms import TruthForm
from riskboard.organise.pages import form_page, saved
from riskboard.organise.protocol_forms import MeaningForm, ProtocolForm
from riskboard.submissions.models import Submission
from riskboard.submissions.revising import changes_to, check_revision, remove_truth, revise
from riskboard.support.forms import bound, contents, refusals_on
from riskboard.support.stale import notice_changes, require_as_shown
from riskboard.support.uploads import accepts_up_to
from scoring.carrying import new_subjects
from scoring.data import Track
from scoring.diagnostics import diagnose
from scoring.kinds import Protocol
from scoring.reading.limits import TRUTH_BYTES
from scoring.reading.source import Source
from scoring.refusal import Refusal


def _understood(protocol: Protocol, file: TruthFile) -> str:
    return mark_safe(diagnostics_section(diagnose(protocol, truths.load(file))))


@organisers_only
def protocol(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    """Without the lock, since the checks are slow. `revise` notices a change that comes during them."""
    counted = Submission.objects.filter(round__challenge=challenge, track=Track.PRIMARY).counted()
    form = bound(request, ProtocolForm, protocol=challenge.protocol, uploads=counted.count())
    notice_changes(form)
    if form.is_valid():
        with refusals_on(form):
            changed = revise(challenge, signed_in(request), form.protocol(), reason=form.cleaned_data["reason"])
            return saved(request, challenge, changed=changed)
    lead = "It holds for both rounds. A change scores every upload again."
    return form_page(request, challenge, form, "Protocol", lead)


@organisers_only
@require_POST
@under_lock
def remove(request: HttpRequest, round: Round) -> HttpResponse:
    require_as_shown(request, round.truth_id)
    remove_truth(round, signed_in(request))
    messages.success(request, f"The {round} has no truth now.")
    return redirect("organise", round.challenge.slug)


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
    challenge, staged = round.challenge, round.unconfirmed_truth()
    if not staged or staged.pk != pk:
        messages.info(request, "That file has been confirmed, or replaced by another, since.")
        return redirect("truth", *round.address)
    form = bound(request, MeaningForm, protocol=challenge.protocol, truth=truths.load(staged))
    notice_changes(form, [round.truth_id, round.truth_is_public, round.upload_budget])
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
        "unanalysable": list(_unanalysable(round, protocol, staged)),
        "opens_round": challenge.is_published
        and not round.version
        and round.opens_at
        and round.opens_at <= timezone.now(),
        "disclosure": warning_for(round, protocol, staged),
        "asks_reason": any(each.has_opened for each in challenge.rounds.all()),
    }


def _unanalysable(round: Round, protocol: Protocol, staged: TruthFile) -> Iterator[tuple[str, str]]:
    """Each declared analysis that this truth does not allow, and why."""
    for declared in round.challenge.analyses.all():
        try:
            declared.analysis.groups(protocol, truths.load(staged))
        except Refusal as refusal:
            yield declared.analysis.name, str(refusal)
