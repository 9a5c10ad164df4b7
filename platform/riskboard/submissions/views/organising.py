"""Organisers' pages for the protocol, reference entries and the queue."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from riskboard.accounts.people import signed_in
from riskboard.challenges.access import organisers_only
from riskboard.challenges.models import Challenge, Round
from riskboard.challenges.views.organising import form_page, saved
from riskboard.submissions import accepting, amending, forms, jobs
from riskboard.submissions.evaluating import retry_failed
from riskboard.submissions.models import NEWEST_FIRST, UNFINISHED, Evaluation, Job, Submission, Submissions
from riskboard.submissions.revising import revise
from riskboard.submissions.standing import with_standings
from riskboard.submissions.views.uploading import takes_a_submission
from riskboard.support.forms import bound, contents, refusals_on
from riskboard.support.waking import SCORING
from scoring.data import Track
from scoring.reading.source import Source


@organisers_only
def protocol(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bound(request, forms.ProtocolForm, protocol=challenge.protocol)
    form.ask_before_outdating(_counted(challenge).filter(track=Track.PRIMARY).count())
    if form.is_valid():
        with refusals_on(form):
            revise(challenge, signed_in(request), form.protocol(), reason=form.cleaned_data["reason"])
            return saved(request, challenge)
    return form_page(
        request, challenge, form, "Protocol", "It holds for both rounds. A change scores every upload again."
    )


@takes_a_submission
@organisers_only
def add_reference(request: HttpRequest, round: Round) -> HttpResponse:
    form = bound(request, forms.ReferenceForm)
    if form.is_valid():
        with refusals_on(form, "result"):
            result = Source(*contents(form.cleaned_data["result"]))
            return redirect(accepting.add_reference(round, signed_in(request), form.cleaned_data["name"], result))
    lead = "A baseline that is shown and can be compared, but is not ranked."
    return form_page(request, round.challenge, form, f"Add a reference entry to the {round}", lead)


def _counted(challenge: Challenge) -> Submissions:
    return Submission.objects.filter(round__challenge=challenge).counted()


def queue_of(challenge: Challenge) -> dict[str, object]:
    current = Evaluation.objects.filter(version__in=challenge.rounds.values("version"))
    failed = current.filter(state=Job.State.FAILED, submission__set_aside_for="")
    return {
        "waiting": current.filter(state__in=UNFINISHED).count(),
        "failed": failed.select_related("submission__team", "submission__round"),
        "outdated": _counted(challenge).outdated().select_related("team", "round").order_by("round", "pk"),
        "worker_is_alive": jobs.is_alive(SCORING),
    }


@organisers_only
def all_submissions(request: HttpRequest, round: Round) -> HttpResponse:
    state = Evaluation.objects.filter(submission=OuterRef("pk"), version=round.version_id).values("state")
    listed = round.submissions.select_related("team", "sender").annotate(state=Subquery(state)).order_by(*NEWEST_FIRST)
    page = Paginator(listed, 100).get_page(request.GET.get("page"))
    context = {
        "challenge": round.challenge,
        "round": round,
        "page": page,
        "lines": with_standings(page),
        "queue": queue_of(round.challenge),
    }
    return render(request, "organise/submissions.html", context)


@organisers_only
@require_POST
def retry(request: HttpRequest, round: Round) -> HttpResponse:
    retry_failed(round, signed_in(request))
    messages.success(request, "They are queued again.")
    return redirect("all_submissions", *round.address)


@organisers_only
def set_aside(request: HttpRequest, round: Round, key: str) -> HttpResponse:
    submission, form = get_object_or_404(round.submissions, key=key), bound(request, forms.SetAsideForm)
    if form.is_valid():
        amending.set_aside(submission, signed_in(request), form.cleaned_data["reason"])
        return redirect("all_submissions", *round.address)
    lead = "It will no longer count, and the team’s upload before it will. This cannot be undone."
    return form_page(request, round.challenge, form, f"Set aside an upload of {submission}", lead)
