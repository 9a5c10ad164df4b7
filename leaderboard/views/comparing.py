"""Two entries side by side."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard import charting
from leaderboard.documents.rendering import show_p
from leaderboard.standings import board_of, differences, ranking_metric
from leaderboard.views.addresses import address, sight_for
from leaderboard.views.cells import figure
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from scoring.comparison import Difference
from scoring.metrics import METRICS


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
                "gap": figure(METRICS[gap["metric"]], gap, max(own[gap["metric"]]["estimate"] or 0 for own in metrics)),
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
