"""Two entries side by side."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard import charting
from leaderboard.standings import board_of, compared_size, ranking_metric
from leaderboard.views.addresses import address, sight_for
from leaderboard.views.cells import difference_figure, figure
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from scoring.comparison import compare as compare_draws
from scoring.comparison import first_is_better
from scoring.display import show_p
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
        names |= {str(each.submission.key): charting.entry_name(each.submission, board) for each in pair}
        chosen = [(each.submission, names[str(each.submission.key)]) for each in pair]
        lines = []
        for gap in compare_draws(*(each.draws() for each in pair)):
            metric, verdict = METRICS[gap["metric"]], first_is_better(gap)
            line = {
                "values": [figure(metric, own[metric.key]) for own in metrics],
                "gap": difference_figure(metric, gap, compared_size(metric.key, *pair)),
                "p": show_p(gap["p"]),
                "better": "" if verdict is None else chosen[0 if verdict else 1][1],
            }
            lines.append(line)
        context |= {"pair": chosen, "names": names, "lines": lines}
        context["charts_url"] = address("charts", sight, show=list(dict.fromkeys(keys)), curves="1")
    return render(request, "leaderboard/compare.html", context)
