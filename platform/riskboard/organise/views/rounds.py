"""A round from its dates to its release and export."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from leaderboard.exporting import missing_files, round_archive
from leaderboard.releasing import obstacles, release_round
from leaderboard.standings import ranking_metric
from leaderboard.views.addresses import sight_for
from leaderboard.views.results import results
from leaderboard.visibility import sight_of
from riskboard.accounts.people import signed_in
from riskboard.challenges import schedule
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.changes import record
from riskboard.challenges.models import Round
from riskboard.organise.forms import ReleaseForm, ScheduleForm
from riskboard.organise.pages import form_page, saved
from riskboard.support.errors import Conflict
from riskboard.support.forms import bound, refusals_on
from riskboard.support.stale import notice_changes, require_as_shown
from scoring.reading.wording import listed


@organisers_only
@under_lock
def dates(request: HttpRequest, round: Round) -> HttpResponse:
    challenge = round.challenge
    with timezone.override(challenge.time_zone):
        form = bound(request, ScheduleForm, round=round)
        notice_changes(form)
        if form.is_valid():
            with refusals_on(form):
                reason = form.cleaned_data.get("reason", "")
                changed = schedule.schedule_round(round, signed_in(request), reason, **form.changes())
                if round.phase == "closed":
                    messages.warning(request, f"The {round} stays closed. To reopen it, give a deadline in the future.")
                return saved(request, challenge, changed=changed)
        title = f"Dates and limits of the {round}"
        return form_page(request, challenge, form, title, f"Times are in {challenge.time_zone}.")


@organisers_only
@require_POST
@under_lock
def close(request: HttpRequest, round: Round) -> HttpResponse:
    require_as_shown(request, round.closes_at)
    schedule.close_round(round, signed_in(request))
    messages.success(request, f"The {round} is closed.")
    return redirect("organise", round.challenge.slug)


@organisers_only
@under_lock
def release(request: HttpRequest, round: Round) -> HttpResponse:
    form, sight = bound(request, ReleaseForm), sight_of(round, request.user, preview=True)
    if not round.is_released:
        del form.fields["reason"]
    # The table is of a revision no older than this list, so a ranking is never released unseen.
    previewed = [sight.latest_release_number(), *sight.entries().values_list("pk", flat=True)]
    round.refresh_from_db(fields=["revision"])
    notice_changes(form, previewed, "The entries or scores have changed since your preview. Check the ranking below.")
    if form.is_valid():
        with refusals_on(form):
            release_round(round, signed_in(request), form.cleaned_data.get("reason", ""))
            messages.success(request, "The results are public.")
            return redirect(round)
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
    missing = missing_files(sight)
    if missing and "incomplete" not in request.GET:
        raise Conflict(
            f"Stored files are missing: {listed(missing)}. The site’s operator can restore them from a backup.",
            f"To export the rest, add {'&' if request.GET else '?'}incomplete to this address.",
        )
    record(round.challenge, signed_in(request), f"Exported the {round}, with its truth.")
    disposition = content_disposition_header(True, f"{sight.file_stem}{'-incomplete' * bool(missing)}-export.zip") or ""
    return StreamingHttpResponse(round_archive(sight), "application/zip", headers={"Content-Disposition": disposition})
