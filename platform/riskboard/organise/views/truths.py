"""What scores rest on: the protocol, and each round's truth, which is uploaded, summed up and then confirmed."""

from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from leaderboard.documents.analyses import diagnostics_section
from riskboard.accounts.users import current_user
from riskboard.challenges import truths
from riskboard.challenges.access import find_task, organisers_only, under_lock
from riskboard.challenges.audit import require_data
from riskboard.challenges.disclosure import exposure_of, warning_for
from riskboard.challenges.models import Challenge, Round, TruthFile
from riskboard.organise.forms import TruthForm
from riskboard.organise.pages import form_page, saved
from riskboard.organise.protocol_forms import ProtocolForm
from riskboard.organise.truth_forms import ConfirmTruthForm
from riskboard.submissions.models import Submission
from riskboard.submissions.versions import changes_to, check_update, remove_truth, update_versions
from riskboard.support.errors import StorageFailure
from riskboard.support.forms import bind_form, input_file, show_refusals
from riskboard.support.stale_forms import reject_if_stale, require_not_stale
from riskboard.support.uploads import accepts_up_to
from scoring.alignment import new_subjects
from scoring.analyses.diagnostics import diagnose
from scoring.analyses.precision import expected_precision
from scoring.kinds.base import AnyKind
from scoring.predictions import PRIMARY_TRACK
from scoring.reading.limits import TRUTH_BYTES
from scoring.refusal import Refusal


def _summary(kind: AnyKind, file: TruthFile) -> str:
    return mark_safe(diagnostics_section(diagnose(truths.with_columns(kind, file.columns), truths.load(file, kind))))


@organisers_only
def edit_protocol(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    """Without the lock, since the checks are slow. `update_versions` notices a change that comes during them."""
    task = find_task(request, challenge)
    counted = Submission.objects.filter(round__task=task, round__follows=None, track=PRIMARY_TRACK.key).counted()
    form = bind_form(request, ProtocolForm, kind=task.get_kind(), uploads=counted.count())
    reject_if_stale(form, task.pk)
    if form.is_valid():
        with show_refusals(form):
            changed = update_versions(task, current_user(request), form.get_kind(), reason=form.cleaned_data["reason"])
            return saved(request, challenge, changed=changed)
    lead = "It holds for every round. A change scores every upload again."
    if task.rounds.exclude(follows=None).exists():
        lead += " A benchmark keeps to the protocol of the latest release."
    return form_page(request, challenge, form, "Protocol", lead, task=task)


@organisers_only
@require_POST
@under_lock
def remove(request: HttpRequest, round: Round) -> HttpResponse:
    require_not_stale(request, round.truth_id)
    remove_truth(round, current_user(request))
    messages.success(request, f"The {round} has no truth now.")
    return redirect("organise", round.challenge.slug)


@accepts_up_to(lambda **address: TRUTH_BYTES)
@organisers_only
def truth(request: HttpRequest, round: Round) -> HttpResponse:
    require_data(round.challenge)
    if round.follows:
        return redirect("truth", *round.follows.url_args)
    form = bind_form(request, TruthForm)
    if form.is_valid():
        with show_refusals(form, "truth"):
            staged = truths.stage_truth(round, current_user(request), input_file(form.cleaned_data["truth"]))
            return redirect("confirm_truth", *round.url_args, staged.pk)
    context: dict[str, object] = {"challenge": round.challenge, "round": round, "form": form}
    try:
        context["understood"] = round.truth and _summary(round.get_kind(), round.truth)
    except StorageFailure:  # an outage is no fault of the truth's
        raise
    except Refusal as refusal:  # the form must still be there, since a new upload is the repair
        context["causes"] = refusal.causes
    return render(request, "organise/truth.html", context)


@organisers_only
def confirm_truth(request: HttpRequest, round: Round, pk: int) -> HttpResponse:
    """The page sums up the file as the form reads it. Confirming needs that very summary to have been seen."""
    challenge, staged = round.challenge, round.unconfirmed_truth()
    if not staged or staged.pk != pk:
        messages.info(request, "That file has been confirmed, or replaced by another, since.")
        return redirect("truth", *round.url_args)
    form = bind_form(request, ConfirmTruthForm, staged=staged)
    reject_if_stale(form, exposure_of(round))
    if "confirm" in request.POST and _confirm(request, round, staged, form):
        return saved(request, challenge)
    context = {"challenge": challenge, "round": round, "form": form} | _preview(round, staged, form)
    return render(request, "organise/confirm_truth.html", context)


def _confirm(request: HttpRequest, round: Round, staged: TruthFile, form: ConfirmTruthForm) -> bool:
    """False if the file cannot become the truth yet. The form or the next preview then says why."""
    try:
        kind = form.stated_kind()
    except Refusal:
        return False
    if not kind or not form.is_complete(bool(round.probing_rounds())) or not form.was_previewed(kind):
        return False
    with show_refusals(form):
        update_versions(round.task, current_user(request), kind, [staged], form.cleaned_data["reason"])
    return not form.errors


def _preview(round: Round, staged: TruthFile, form: ConfirmTruthForm) -> dict[str, object]:
    """What confirming would do, or why it cannot be done. Empty while the form leaves open how to read the file."""
    try:
        if not (kind := form.stated_kind()):
            return {}
        unseen = "confirm" in form.data and not form.was_previewed(kind)
        return {"seen": form.preview_key(kind), "unseen": unseen} | _consequences(round, kind, staged)
    except Refusal as refusal:
        return {"causes": refusal.causes}


def _consequences(round: Round, kind: AnyKind, staged: TruthFile) -> dict[str, object]:
    challenge = round.challenge
    check_update(round.task, kind, [staged])
    present = truths.subject_index(kind.name, round.truth).ids if round.truth else None
    return {
        "understood": _summary(kind, staged),
        "warnings": kind.warnings(truths.load(staged, kind)),
        "precision": expected_precision(kind, truths.load(staged, kind)),
        "rescores": changes_to(round, kind, staged) and round.submissions.count(),
        "gained": present is not None and new_subjects(present, truths.load(staged, kind).ids),
        "unanalysable": list(_unanalysable(round, kind, staged)),
        "opens_round": challenge.is_published
        and not round.version
        and round.opens_at
        and round.opens_at <= timezone.now(),
        "disclosure": warning_for(round, kind, staged),
        "asks_reason": any(each.has_opened for each in round.task.rounds.all()),
    }


def _unanalysable(round: Round, kind: AnyKind, staged: TruthFile) -> Iterator[tuple[str, str]]:
    """Each declared analysis that this truth does not allow, and why."""
    for declared in round.task.analyses.all():
        try:
            declared.analysis.groups(kind.settings, truths.load(staged, kind))
        except Refusal as refusal:
            yield declared.analysis.name, str(refusal)
