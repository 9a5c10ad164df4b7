"""The charts of a leaderboard, an entry or a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse

from leaderboard.boards import Board, Row
from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.figures import comparisons
from leaderboard.figures.chart import Chart, Series
from leaderboard.figures.curves import curve_charts
from leaderboard.visibility import VisibleScores
from riskboard.submissions.models import Evaluation, Submission
from riskboard.support.responses import attachment
from riskboard.support.tags import in_utc
from scoring.refusal import Refusal

OVERLAID_AT_FIRST = 5
MOST_OVERLAID = 12
MOST_ROWS = 15


def chosen_evaluations(visible: VisibleScores, keys: Sequence[str]) -> list[Evaluation]:
    """In the order asked for. One that does not exist and one that is hidden get the same answer."""
    if len(keys) > MOST_OVERLAID:
        raise Refusal(f"Choose at most {MOST_OVERLAID} entries.")
    try:
        wanted = [UUID(key) for key in keys]
        shown = visible.evaluations().filter(submission__key__in=wanted).select_related("submission__team")
        found = {each.submission.key: each for each in shown}
        return [found[key] for key in wanted]
    except (ValueError, KeyError):
        raise Http404("There is no such entry on this leaderboard.") from None


def overlaid_at_first(board: Board) -> list[str]:
    return [row.submission for row in board.rows[:OVERLAID_AT_FIRST]]


def entry_name(submission: Submission, board: Board) -> str:
    """An upload that is not on the board says which it is, since its team may be there with another."""
    if row := next((row for row in board.rows if row.submission == str(submission.key)), None):
        return row.label
    return f"{submission} (upload of {in_utc(submission.received_at)}, {submission.sha256[:8]})"


def curves(visible: VisibleScores, board: Board, keys: Sequence[str]) -> list[Chart]:
    styles, series = {row.submission: row.style for row in board.rows}, []
    for place, evaluation in enumerate(chosen_evaluations(visible, keys)):
        style = styles.get(str(evaluation.submission.key), len(styles) + place)
        series.append(Series(entry_name(evaluation.submission, board), visible.report(evaluation), style))
    return curve_charts(visible.kind, series)


def comparison_charts(visible: VisibleScores, board: Board, keys: Sequence[str]) -> list[Chart]:
    """For the top entries, the reference entries and any others chosen."""
    if len(board.rows) < 2:
        return []
    top = {row.submission for row in board.ranked[:MOST_ROWS] + board.references} | set(keys)
    rows = [row for row in board.rows if row.submission in top]
    series = [_series(row) for row in rows]
    across, up = (visible.kind.metric[key] for key in visible.kind.tradeoff)
    shares = [(_series(row), row.stability.rank_shares.tolist()) for row in rows if row.stability]
    charts = [
        comparisons.forest(board.metric, series),
        comparisons.rank_distribution(board.metric, shares),
        comparisons.tradeoff(across, board.metric if board.metric.two_sided else up, series),
    ]
    note = f"The first {MOST_ROWS} entries, and any others that you tick." if len(rows) < len(board.rows) else ""
    return [replace(chart, note=note) for chart in charts]


def _series(row: Row) -> Series:
    return Series(row.label, row.report, row.style)


def chart_response(request: HttpRequest, charts: list[Chart], file_stem: str) -> HttpResponseBase:
    """As Plotly figures or, with csv=KEY, one chart's numbers."""
    if key := request.GET.get("csv"):
        if chart := next((chart for chart in charts if chart.key == key), None):
            return attachment(f"{file_stem}-{chart.key}.csv", csv_bytes(chart.rows))
        raise Http404
    figures = [chart.for_browser() for chart in charts]
    return JsonResponse(figures, safe=False, json_dumps_params={"separators": (",", ":"), "allow_nan": False})
