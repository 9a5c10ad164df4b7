"""Two entries side by side."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard import charts
from leaderboard.boards import board_of, compared_size
from leaderboard.cells import difference_figure, figure
from leaderboard.links import board_url, requested_scores
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Round
from scoring.reports.comparison import compare as compare_draws
from scoring.reports.comparison import first_is_better
from scoring.reports.display import show_p


@in_challenge
def compare(request: HttpRequest, round: Round) -> HttpResponse:
    visible = requested_scores(request, round)
    board = board_of(visible, visible.kind.ranking)
    context: dict[str, object] = {"challenge": round.challenge, "round": round, "visible": visible}
    if board.rows:
        ends = board.rows[0], board.rows[min(1, len(board.rows) - 1)]
        keys = [request.GET.get(name) or row.submission for name, row in zip("ab", ends, strict=True)]
        pair = charts.chosen_evaluations(visible, keys)
        metrics = [visible.report(each, with_curves=False)["metrics"] for each in pair]
        names = {row.submission: row.label for row in board.rows}
        names |= {str(each.submission.key): charts.entry_name(each.submission, board) for each in pair}
        chosen = [(each.submission, names[str(each.submission.key)]) for each in pair]
        lines = []
        for gap in compare_draws(visible.kind.rankings, *(each.draws() for each in pair)):
            metric = visible.kind.metric[gap["metric"]]
            verdict = first_is_better(metric, gap)
            line = {
                "values": [figure(metric, own[metric.key]) for own in metrics],
                "gap": difference_figure(metric, gap, compared_size(metric.key, *pair)),
                "p": show_p(gap["p"]),
                "better": "" if verdict is None else chosen[0 if verdict else 1][1],
            }
            lines.append(line)
        context |= {"pair": chosen, "names": names, "lines": lines}
        context["charts_url"] = board_url("charts", visible, show=list(dict.fromkeys(keys)), curves="1")
    return render(request, "leaderboard/compare.html", context)
