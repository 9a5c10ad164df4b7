"""How participants learn what to send, and send it."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from riskboard.accounts.models import User
from riskboard.accounts.people import signed_in
from riskboard.challenges import truths
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Challenge, Round
from riskboard.submissions.accepting import submit
from riskboard.submissions.forms import UploadForm
from riskboard.submissions.models import NEWEST_FIRST, Submission
from riskboard.submissions.standing import with_standings
from riskboard.support.errors import status_of
from riskboard.support.forms import bound, contents
from riskboard.support.middleware import accepts_up_to
from riskboard.support.responses import attachment
from riskboard.teams.membership import participant_of, require_insider
from scoring.checking import UploadRefusal
from scoring.reading.limits import PDF_BYTES
from scoring.reading.source import Source
from scoring.refusal import Refusal

takes_a_submission = accepts_up_to(lambda slug, name: truths.result_limit(slug) + PDF_BYTES)


def submit_form(round: Round, user: User, fields: dict[str, Any]) -> Submission:
    files = {name: Source(*contents(fields[name])) for name in ("result", "description")}
    return submit(round, user, **(fields | files))


@in_challenge
def how_to_submit(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    context = {
        "challenge": challenge,
        "result_limit": truths.result_limit(challenge.slug),
        "pdf_limit": PDF_BYTES,
    }
    return render(request, "submissions/how_to.html", context)


@in_challenge
def template(request: HttpRequest, round: Round) -> HttpResponseBase:
    require_insider(round.challenge, request.user)
    if not round.truth or not (round.has_opened or round.challenge.is_organised_by(request.user)):
        raise Http404("The template comes when the round opens.")
    return attachment(f"{round.challenge.slug}-{round.name}-template.csv", truths.template(round, round.truth))


@takes_a_submission
@login_required
@in_challenge
def upload(request: HttpRequest, round: Round) -> HttpResponse:
    challenge = round.challenge
    participant = participant_of(challenge, request.user)
    if not participant or not participant.team or not participant.is_approved or participant.team.disqualified_for:
        return redirect("team", challenge.slug)
    own = round.submissions.filter(team=participant.team)
    last = own.order_by(*NEWEST_FIRST).values("algorithm", "algorithm_version", "company").first()
    form, status = bound(request, UploadForm, initial=last), 400 if request.method == "POST" else 200
    if form.is_valid():
        try:
            return redirect(submit_form(round, signed_in(request), form.cleaned_data))
        except Refusal as refusal:
            status = status_of(refusal)
            for field, causes in (
                refusal.by_file if isinstance(refusal, UploadRefusal) else {"": refusal.causes}
            ).items():
                form.add_error(field or None, ValidationError(causes))
    form.fields["result"].widget.attrs["data-limit"] = truths.result_limit(challenge.slug)
    form.fields["description"].widget.attrs["data-limit"] = PDF_BYTES
    context = {"challenge": challenge, "round": round, "form": form, "team": participant.team}
    return render(
        request,
        "submissions/upload.html",
        context | {"counted": with_standings(list(own.counted().select_related("team").order_by("track")))},
        status=status,
    )
