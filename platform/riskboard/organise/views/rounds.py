"""A round from its dates to its release and export."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from leaderboard.archives import missing_files, round_archive
from leaderboard.links import requested_scores
from leaderboard.releases import obstacles, release_round
from leaderboard.table import results
from leaderboard.visibility import visible_scores
from riskboard.accounts.users import current_user
from riskboard.challenges import schedule
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.audit import log_change, require_data
from riskboard.challenges.models import Round
from riskboard.organise.forms import ReleaseForm
from riskboard.organise.pages import form_page, saved
from riskboard.organise.round_forms import ScheduleForm
from riskboard.support.errors import Conflict
from riskboard.support.forms import bind_form, show_refusals
from riskboard.support.stale_forms import reject_if_stale, require_not_stale
from scoring.reading.wording import listed


@organisers_only
@under_lock
def dates(request: HttpRequest, round: Round) -> HttpResponse:
    challenge = round.challenge
    with timezone.override(challenge.time_zone):
        form = bind_form(request, ScheduleForm, round=round)
        # The form lists the truth's columns, which a tick would publish.
        reject_if_stale(
            form, round.truth_id, "The round’s truth has changed since your page was shown. Check it, and save again."
        )
        if form.is_valid():
            with show_refusals(form):
                reason = form.cleaned_data.get("reason", "")
                changed = schedule.schedule_round(round, current_user(request), reason, **form.changes())
                if round.phase == "closed":
                    messages.warning(request, f"The {round} stays closed. To reopen it, give a deadline in the future.")
                return saved(request, challenge, changed=changed)
        title = f"Dates and limits of the {round}"
        return form_page(request, challenge, form, title, f"Times are in {challenge.time_zone}.")


@organisers_only
@require_POST
@under_lock
def close(request: HttpRequest, round: Round) -> HttpResponse:
    require_not_stale(request, round.closes_at)
    schedule.close_round(round, current_user(request))
    messages.success(request, f"The {round} is closed.")
    return redirect("organise", round.challenge.slug)


@organisers_only
@under_lock
def release(request: HttpRequest, round: Round) -> HttpResponse:
    form, visible = bind_form(request, ReleaseForm), visible_scores(round, request.user, preview=True)
    if not round.is_released:
        del form.fields["reason"]
    # The table is of a revision no older than this list, so a ranking is never released unseen.
    previewed = [visible.latest_release_number(), *visible.entries().values_list("pk", flat=True)]
    round.refresh_from_db(fields=["revision"])
    reject_if_stale(form, previewed, "The entries or scores have changed since your preview. Check the ranking below.")
    if form.is_valid():
        with show_refusals(form):
            release_round(round, current_user(request), form.cleaned_data.get("reason", ""))
            messages.success(request, "The results are public.")
            return redirect(round)
    context = {
        "challenge": round.challenge,
        "round": round,
        "form": form,
        "obstacles": obstacles(round),
        "results": results(visible, visible.kind.ranking),
    }
    return render(request, "organise/release.html", context)


@organisers_only
def export(request: HttpRequest, round: Round) -> HttpResponseBase:
    require_data(round.challenge)
    visible = requested_scores(request, round)
    missing = missing_files(visible)
    if missing and "incomplete" not in request.GET:
        raise Conflict(
            f"Stored files are missing: {listed(missing)}. The site’s operator can restore them from a backup.",
            f"To export the rest, add {'&' if request.GET else '?'}incomplete to this address.",
        )
    log_change(round.challenge, current_user(request), f"Exported the {round}, with its truth.")
    disposition = (
        content_disposition_header(True, f"{visible.file_stem}{'-incomplete' * bool(missing)}-export.zip") or ""
    )
    return StreamingHttpResponse(
        round_archive(visible), "application/zip", headers={"Content-Disposition": disposition}
    )
