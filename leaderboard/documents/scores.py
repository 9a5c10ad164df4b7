"""The report of `riskboard score --html`."""

from collections.abc import Mapping, Sequence
from typing import Any

from leaderboard.documents.rendering import document, fragment
from leaderboard.figures.chart import Series
from leaderboard.figures.comparisons import forest
from leaderboard.figures.curves import curve_charts
from scoring.kinds.base import AnyKind
from scoring.reports.report import Report


def score_document(
    kind: AnyKind, reports: Sequence[tuple[str, Report]], comparisons: Sequence[Mapping[str, Any]]
) -> str:
    series = [Series(name, report, style, in_print=True) for style, (name, report) in enumerate(reports)]
    charts = curve_charts(kind, series)
    if len(series) > 1:
        charts.insert(0, forest(kind.shared_ranking(report["metrics"] for _, report in reports), series))
    body = fragment("scores.html", kind=kind, entries=series, charts=charts, comparisons=comparisons)
    return document("Scores", body)
