"""How participants learn what to send, and send it."""

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from riskboard.accounts.repeated_posts import handles_repeats
from riskboard.challenges import truths
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Challenge, Round
from riskboard.submissions.forms import UploadForm, accepts_submission_files
from riskboard.submissions.models import NEWEST_FIRST
from riskboard.submissions.quotas import uploads_left
from riskboard.submissions.status import with_counting_status
from riskboard.submissions.uploads import uploading_team
from riskboard.support.errors import Forbidden, status_of
from riskboard.support.forms import add_refusal, bind_form
from riskboard.support.responses import attachment
from riskboard.teams.membership import require_data_access, require_good_standing
from riskboard.teams.models import Team
from scoring.reading.limits import PDF_BYTES
from scoring.refusal import Refusal


@in_challenge
def how_to_submit(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    context = {
        "challenge": challenge,
        "example": challenge.rounds.filter(uploads_by=Round.UploadsBy.TEAMS).first(),
        "result_limit": truths.result_limit(challenge.slug),
        "pdf_limit": PDF_BYTES,
        "site_url": settings.SITE_URL,
    }
    return render(request, "submissions/how_to.html", context)


@in_challenge
def template(request: HttpRequest, round: Round) -> HttpResponseBase:
    require_data_access(round.challenge, request.user)
    is_organiser = round.challenge.is_organised_by(request.user)
    if round.is_run_by_organisers and not is_organiser:
        raise Forbidden(f"In the {round} the organisers run each algorithm, so teams get no template.")
    if not round.truth or not (round.has_opened or is_organiser):
        raise Http404("The template comes when the round opens.")
    return attachment(f"{round.challenge.slug}-{round.name}-template.csv", truths.template(round, round.truth))


@handles_repeats
@accepts_submission_files
@in_challenge
def upload(request: HttpRequest, round: Round) -> HttpResponse:
    challenge = round.challenge
    try:
        team = _own_team(request, round)
    except Forbidden as refusal:
        if request.method == "POST":  # a redirect would drop the files without a word
            return render(request, "refused.html", {"causes": ["Nothing was uploaded.", *refusal.causes]}, status=403)
        if not request.user.is_authenticated:
            return redirect_to_login(request.path)
        return redirect(round) if round.is_run_by_organisers else redirect("team", challenge.slug)
    own, only_checks = (
        round.submissions.filter(team=team) if team else round.submissions.none(),
        "check" in request.POST,
    )
    last = own.order_by(*NEWEST_FIRST).values("algorithm", "algorithm_version", "company").first()
    form = bind_form(request, UploadForm, round=round, only_checks=only_checks, initial=last)
    if not team:
        form.offer_teams()
    status, checked = 400 if form.is_bound else 200, None
    if form.is_valid():
        try:
            if not only_checks:
                return redirect(form.submit(request))
            status, checked = 200, form.check(request)
        except Refusal as refusal:
            status = status_of(refusal)
            add_refusal(form, refusal)
    form.fields["result"].widget.attrs["data-limit"] = truths.result_limit(challenge.slug)
    form.fields["description"].widget.attrs["data-limit"] = PDF_BYTES
    context = {
        "challenge": challenge,
        "round": round,
        "form": form,
        "team": team,
        "checked": checked,
        "left": team and uploads_left(round, team),
        "counted": with_counting_status(list(own.counted().select_related("team").order_by("track"))),
    }
    return render(request, "submissions/upload.html", context, status=status)


def _own_team(request: HttpRequest, round: Round) -> Team | None:
    """None for an organiser who uploads for the teams."""
    if not request.user.is_authenticated:
        raise Forbidden(
            "You are no longer signed in. Sign in again, in another tab if you like, and send the files again."
        )
    if round.is_run_by_organisers and round.challenge.is_organised_by(request.user):
        return None
    team = uploading_team(round, request.user)
    require_good_standing(team)
    return team
