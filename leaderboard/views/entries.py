"""Pages about one or two entries, and a team's own history."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from leaderboard import charting
from leaderboard.documents.rendering import show_p
from leaderboard.entries import entries_of, find_entry
from leaderboard.standings import board_of, differences, ranking_metric
from leaderboard.views.addresses import address, sight_for
from leaderboard.views.cells import figure
from leaderboard.visibility import sight_of
from riskboard.accounts.people import signed_in
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from riskboard.submissions.accepting import share_description
from riskboard.submissions.models import NEWEST_FIRST
from riskboard.support import storage
from riskboard.support.responses import attachment
from riskboard.teams.membership import team_of
from scoring.comparison import Difference
from scoring.metrics import METRICS


def submission(request: HttpRequest, key: UUID) -> HttpResponse:
    entry = find_entry(request.user, key, request.GET.get("release", ""))
    sight = entry.sight
    context = {
        "challenge": sight.round.challenge,
        "round": sight.round,
        "entry": entry,
        "submission": entry.submission,
    }
    if entry.evaluation and sight.version:
        report, board = (
            sight.report(entry.evaluation, with_curves=False),
            board_of(sight, ranking_metric(sight, None)),
        )
        other = next((row.submission for row in board.rows if row.submission != str(key)), None)
        context |= {
            "report": report,
            "figures": [figure(metric, report["metrics"][metric.key]) for metric in sight.version.protocol.metrics],
            "board": board,
            "row": next((row for row in board.ranked if row.submission == str(key)), None),
            "charts_url": address("charts", sight, show=str(key), curves="1"),
            "compare_url": other and address("compare", sight, a=str(key), b=other),
        }
    return render(request, "leaderboard/submission.html", context)


def result_file(request: HttpRequest, key: UUID) -> HttpResponseBase:
    entry = find_entry(request.user, key)
    if not entry.has_access:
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
    share_description(found, signed_in(request), "public" in request.POST)
    return redirect(found)


@login_required
@in_challenge
def history(request: HttpRequest, round: Round) -> HttpResponse:
    own = round.submissions.filter(team=team_of(round.challenge, request.user))
    page = Paginator(own.order_by(*NEWEST_FIRST), 50).get_page(request.GET.get("page"))
    sight = sight_of(round, request.user)
    metric, counted = ranking_metric(sight, None), set(own.counted().values_list("pk", flat=True))
    lines = [
        (
            entry,
            entry.evaluation
            and figure(metric, sight.report(entry.evaluation, with_curves=False)["metrics"][metric.key]),
        )
        for entry in entries_of(sight, request.user, list(page))
    ]
    context = {"challenge": round.challenge, "round": round, "page": page, "lines": lines, "counted": counted}
    return render(request, "leaderboard/history.html", context | {"metric": metric})


@in_challenge
def compare(request: HttpRequest, round: Round) -> HttpResponse:
    sight = sight_for(request, round)
    board = board_of(sight, ranking_metric(sight, None))
    context: dict[str, object] = {"challenge": round.challenge, "round": round, "sight": sight}
    if board.rows:
        ends = board.rows[0], board.rows[min(1, len(board.rows) - 1)]
        keys = [request.GET.get(name) or row.submission for name, row in zip("ab", ends, strict=True)]
        pair = charting.chosen_evaluations(sight, keys)
        metrics = [sight.report(each, with_curves=False)["metrics"] for each in pair]
        names = {row.submission: row.name for row in board.rows}
        names |= {
            str(e.submission.key): f"{e.submission} (an earlier upload)"
            for e in pair
            if str(e.submission.key) not in names
        }
        lines = [
            {
                "values": [figure(METRICS[gap["metric"]], own[gap["metric"]]) for own in metrics],
                "gap": figure(METRICS[gap["metric"]], gap),
                "p": show_p(gap["p"]),
                "better": _better(gap, METRICS[gap["metric"]].higher_is_better, [str(e.submission) for e in pair]),
            }
            for gap in differences(sight, *pair)
        ]
        context |= {"pair": [e.submission for e in pair], "names": names, "lines": lines}
        context["charts_url"] = address("charts", sight, show=list(dict.fromkeys(keys)), curves="1")
    return render(request, "leaderboard/compare.html", context)


def _better(gap: Difference, higher_is_better: bool, names: list[str]) -> str:
    if gap["lower"] is None or gap["upper"] is None or gap["lower"] <= 0 <= gap["upper"]:
        return ""
    return names[(gap["lower"] > 0) != higher_is_better]


@in_challenge
def record(request: HttpRequest, round: Round) -> HttpResponse:
    """What was fixed in advance, and every change since."""
    context = {"challenge": round.challenge, "round": round, "releases": round.releases.defer("manifest")}
    return render(request, "leaderboard/record.html", context)
