"""How participants learn what to send, and send it."""

from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from riskboard.accounts.models import User
from riskboard.accounts.people import signed_in
from riskboard.accounts.repeats import handles_repeats
from riskboard.challenges import truths
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Challenge, Round
from riskboard.submissions.accepting import check_only, submit
from riskboard.submissions.forms import CheckForm, UploadForm
from riskboard.submissions.models import NEWEST_FIRST, Submission
from riskboard.submissions.quotas import uploads_left
from riskboard.submissions.standing import with_standings
from riskboard.support.errors import Forbidden, status_of
from riskboard.support.forms import bound, contents
from riskboard.support.responses import attachment
from riskboard.support.uploads import accepts_up_to, received_at
from riskboard.teams.membership import require_good_standing, require_insider, team_of
from riskboard.teams.models import Team
from scoring.checking import UploadRefusal
from scoring.reading.limits import PDF_BYTES
from scoring.reading.source import Source
from scoring.refusal import Refusal

takes_a_submission = accepts_up_to(lambda slug, name: truths.result_limit(slug) + PDF_BYTES)


def submit_form(request: HttpRequest, round: Round, fields: dict[str, Any]) -> Submission:
    files = {name: Source(*contents(fields[name])) for name in ("result", "description")}
    return submit(round, signed_in(request), received_at=received_at(request), **(fields | files))


def check_form(round: Round, user: User, fields: dict[str, Any]) -> list[str]:
    description = Source(*contents(fields["description"])) if fields["description"] else None
    return check_only(round, user, Source(*contents(fields["result"])), description)


@in_challenge
def how_to_submit(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    context = {
        "challenge": challenge,
        "result_limit": truths.result_limit(challenge.slug),
        "pdf_limit": PDF_BYTES,
        "site_url": settings.SITE_URL,
    }
    return render(request, "submissions/how_to.html", context)


@in_challenge
def template(request: HttpRequest, round: Round) -> HttpResponseBase:
    require_insider(round.challenge, request.user)
    if not round.truth or not (round.has_opened or round.challenge.is_organised_by(request.user)):
        raise Http404("The template comes when the round opens.")
    return attachment(f"{round.challenge.slug}-{round.name}-template.csv", truths.template(round, round.truth))


@handles_repeats
@takes_a_submission
@in_challenge
def upload(request: HttpRequest, round: Round) -> HttpResponse:
    challenge = round.challenge
    try:
        team = _uploading_team(request, challenge)
    except Forbidden as refusal:
        if request.method == "POST":  # a redirect would drop the files without a word
            return render(request, "refused.html", {"causes": ["Nothing was uploaded.", *refusal.causes]}, status=403)
        return redirect("team", challenge.slug) if request.user.is_authenticated else redirect_to_login(request.path)
    own, only_checks = round.submissions.filter(team=team), "check" in request.POST
    last = own.order_by(*NEWEST_FIRST).values("algorithm", "algorithm_version", "company").first()
    form = bound(request, CheckForm if only_checks else UploadForm, initial=last)
    status, checked = 400 if form.is_bound else 200, None
    if form.is_valid():
        try:
            if not only_checks:
                return redirect(submit_form(request, round, form.cleaned_data))
            status, checked = 200, check_form(round, signed_in(request), form.cleaned_data)
        except Refusal as refusal:
            status = status_of(refusal)
            by_file = refusal.by_file if isinstance(refusal, UploadRefusal) else {"": refusal.causes}
            for field, causes in by_file.items():
                form.add_error(field or None, ValidationError(causes))
    form.fields["result"].widget.attrs["data-limit"] = truths.result_limit(challenge.slug)
    form.fields["description"].widget.attrs["data-limit"] = PDF_BYTES
    context = {
        "challenge": challenge,
        "round": round,
        "form": form,
        "team": team,
        "checked": checked,
        "left": uploads_left(round, team),
        "counted": with_standings(list(own.counted().select_related("team").order_by("track"))),
    }
    return render(request, "submissions/upload.html", context, status=status)


def _uploading_team(request: HttpRequest, challenge: Challenge) -> Team:
    if not request.user.is_authenticated:
        raise Forbidden(
            "You are no longer signed in. Sign in again, in another tab if you like, and send the files again."
        )
    team = team_of(challenge, request.user)
    require_good_standing(team)
    return team
