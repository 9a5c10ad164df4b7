"""An entry's page and files, and a team's own history."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from leaderboard.boards import board_of
from leaderboard.cells import figure
from leaderboard.entries import entries_of, find_entry
from leaderboard.links import board_url
from leaderboard.visibility import visible_scores
from riskboard.accounts.users import current_user
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from riskboard.submissions.descriptions import share_description
from riskboard.submissions.models import NEWEST_FIRST
from riskboard.submissions.quotas import uploads_left
from riskboard.support import storage
from riskboard.support.responses import attachment
from riskboard.teams.membership import team_of
from scoring.reports.display import show_subjects


def submission(request: HttpRequest, key: UUID) -> HttpResponse:
    entry = find_entry(request.user, key, request.GET.get("release", ""))
    visible = entry.visible
    context: dict[str, object] = {
        "challenge": visible.round.challenge,
        "round": visible.round,
        "entry": entry,
        "visible": visible,
        "submission": entry.submission,
        "left": entry.submission.team and entry.is_own and uploads_left(visible.round, entry.submission.team),
    }
    if entry.evaluation:
        report = visible.report(entry.evaluation, with_curves=False)
        board = board_of(visible, visible.kind.ranking)
        other = next((row.submission for row in board.rows if row.submission != str(key)), None)
        context |= {
            "report": report,
            "figures": [figure(metric, report["metrics"][metric.key]) for metric in visible.kind.metrics],
            "subjects": show_subjects(report["setting"], visible.kind.unit),
            "board": board,
            "official": figure(board.metric, report["metrics"][board.metric.key]),
            "row": next((row for row in board.ranked if row.submission == str(key)), None),
            "charts_url": board_url("charts", visible, show=str(key), curves="1"),
            "compare_url": other and board_url("compare", visible, a=str(key), b=other),
        }
    return render(request, "leaderboard/submission.html", context)


def result_file(request: HttpRequest, key: UUID) -> HttpResponseBase:
    entry = find_entry(request.user, key)
    if not entry.offers_result:
        raise Http404
    return attachment("result.zip", storage.fetch(entry.submission.result_file))


def description_file(request: HttpRequest, key: UUID) -> HttpResponseBase:
    entry = find_entry(request.user, key, request.GET.get("release", ""))
    if not entry.offers_description:
        raise Http404
    return attachment("description.pdf", storage.fetch(entry.submission.description_file))


@login_required
@require_POST
def share(request: HttpRequest, key: UUID) -> HttpResponse:
    found = find_entry(request.user, key).submission
    share_description(found, current_user(request), "public" in request.POST)
    return redirect(found)


@login_required
@in_challenge
def history(request: HttpRequest, round: Round) -> HttpResponse:
    team = team_of(round.challenge, request.user)
    own = round.submissions.filter(team=team)
    page = Paginator(own.select_related("team").order_by(*NEWEST_FIRST), 50).get_page(request.GET.get("page"))
    visible = visible_scores(round, request.user)
    metric = visible.kind.ranking
    lines = [
        (entry, entry.metrics and figure(metric, entry.metrics[metric.key]))
        for entry in entries_of(visible, request.user, list(page))
    ]
    context = {"challenge": round.challenge, "round": round, "page": page, "lines": lines, "metric": metric}
    context["is_waiting"] = any(entry.status.is_pending for entry, _ in lines)
    context["left"] = uploads_left(round, team)
    context["condition"] = next((shown.condition for _, shown in lines if shown), "")
    return render(request, "leaderboard/history.html", context)
