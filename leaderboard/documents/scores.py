"""The report of `riskboard score --html`."""

from collections.abc import Mapping, Sequence
from typing import Any

from leaderboard.documents.rendering import document, fragment
from leaderboard.figures.chart import Series
from leaderboard.figures.curves import curve_charts
from leaderboard.figures.standing import forest
from scoring.kinds import Protocol
from scoring.metrics import METRICS
from scoring.report import Report


def score_document(
    protocol: Protocol, reports: Sequence[tuple[str, Report]], comparisons: Sequence[Mapping[str, Any]]
) -> str:
    series = [Series(name, report, look) for look, (name, report) in enumerate(reports)]
    charts = curve_charts(protocol, series)
    if len(series) > 1:
        charts.insert(0, forest(METRICS[protocol.rank_by], series))
    body = fragment("scores.html", protocol=protocol, entries=series, charts=charts, comparisons=comparisons)
    return document("Scores", body)
