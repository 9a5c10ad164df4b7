"""All uploads to a round: their queue, reference entries, and setting one aside."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from riskboard.accounts.users import current_user
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.models import Round
from riskboard.organise import forms
from riskboard.organise.pages import form_page
from riskboard.organise.queue import queue_of
from riskboard.submissions import moderation, uploads
from riskboard.submissions.evaluations import retry_failed
from riskboard.submissions.forms import accepts_submission_files
from riskboard.submissions.models import NEWEST_FIRST, Evaluation, Submission
from riskboard.submissions.status import with_counting_status
from riskboard.support.forms import bind_form, input_file, show_refusals
from riskboard.support.stale_forms import reject_if_stale
from riskboard.support.tags import in_utc


@accepts_submission_files
@organisers_only
def add_reference(request: HttpRequest, round: Round) -> HttpResponse:
    form = bind_form(request, forms.ReferenceForm)
    if form.is_valid():
        with show_refusals(form, "result"):
            result = input_file(form.cleaned_data["result"])
            return redirect(uploads.add_reference(round, current_user(request), form.cleaned_data["name"], result))
    lead = "A baseline that is shown and can be compared, but is not ranked. Once a team has a score, it is post hoc."
    return form_page(request, round.challenge, form, f"Add a reference entry to the {round}", lead)


@organisers_only
def all_submissions(request: HttpRequest, round: Round) -> HttpResponse:
    state = Evaluation.objects.filter(submission=OuterRef("pk"), version=round.version_id).values("state")
    listed = round.submissions.select_related("team", "sender").annotate(state=Subquery(state)).order_by(*NEWEST_FIRST)
    page = Paginator(listed, 100).get_page(request.GET.get("page"))
    context = {
        "challenge": round.challenge,
        "round": round,
        "page": page,
        "lines": with_counting_status(page),
        "queue": queue_of(round.challenge),
    }
    return render(request, "organise/submissions.html", context)


@organisers_only
@require_POST
def retry(request: HttpRequest, round: Round) -> HttpResponse:
    messages.info(request, f"Failed scores that are queued again: {retry_failed(round, current_user(request))}.")
    return redirect("all_submissions", *round.url_args)


@organisers_only
@under_lock
def set_aside(request: HttpRequest, round: Round, key: str) -> HttpResponse:
    submission = get_object_or_404(round.submissions, key=key)
    if submission.set_aside_for:
        messages.info(request, f"That upload had already been set aside: {submission.set_aside_for}")
        return redirect("all_submissions", *round.url_args)
    others = round.submissions.filter(team=submission.team, track=submission.track).exclude(pk=submission.pk)
    fitting = others.eligible().exclude(pk__in=others.outdated())
    successor = fitting.order_by(*NEWEST_FIRST).first() if submission.team else None
    form = bind_form(request, forms.ReasonForm, who_reads_it="It is public, and sent to the team.")
    reject_if_stale(form, successor)
    if form.is_valid():
        moderation.set_aside(submission, current_user(request), form.cleaned_data["reason"])
        return redirect("all_submissions", *round.url_args)
    after = f"The upload {_told_apart(successor)} will count." if successor else "No other upload takes its place."
    lead = f"This is the upload {_told_apart(submission)}. {after} This cannot be undone."
    return form_page(request, round.challenge, form, f"Set aside an upload of {submission}", lead, "Set it aside")


def _told_apart(submission: Submission) -> str:
    product = f", {submission.product}" if submission.product else ""
    return f"of {in_utc(submission.received_at)} (SHA-256 {submission.sha256[:8]}{product})"
