"""The organisers' report on the secondary analyses, as a whole or one analysis at a time."""

from collections.abc import Sequence
from typing import Any

from leaderboard.documents.rendering import document, fragment
from leaderboard.figures.chart import Chart, Series
from leaderboard.figures.curves import curve_charts
from leaderboard.figures.standing import censoring, forest
from scoring.analyses.running import AnalysisResult
from scoring.diagnostics import Diagnostics
from scoring.kinds import Protocol
from scoring.metrics import METRICS

MOST_OVERLAID = 10


def analyses_document(
    title: str,
    note: str,
    protocol: Protocol,
    truth: Diagnostics,
    results: Sequence[AnalysisResult],
    names: Sequence[str],
) -> str:
    sections = [analysis_section(protocol, result, names) for result in results]
    parts = {"truth": diagnostics_section(truth), "results": results, "sections": sections}
    return document(title, fragment("analyses.html", title=title, note=note, protocol=protocol, **parts))


def diagnostics_section(truth: Diagnostics) -> str:
    charts = [censoring(*truth["censoring_curve"])] if truth["censoring_curve"] else []
    return fragment("diagnostics.html", truth=truth, charts=charts)


def analysis_section(protocol: Protocol, result: AnalysisResult, names: Sequence[str]) -> str:
    """`names` are all the entries', whose order gives each its colour in every analysis."""
    groups: list[dict[str, Any]] = []
    for group in result["groups"]:
        series = [
            Series(f"{'Post hoc: ' * entry['post_hoc']}{entry['name']}", entry["report"], names.index(entry["name"]))
            for entry in group["entries"]
        ]
        groups.append({**group, "series": series, "charts": curve_charts(protocol, series[:MOST_OVERLAID])})
    return fragment("analysis.html", result=result, groups=groups, forests=_forests(protocol, groups))


def _forests(protocol: Protocol, groups: list[dict[str, Any]]) -> list[Chart]:
    """An entry's subgroups stand together."""
    rows = [(entry, group["name"]) for group in groups for entry in group["series"]]
    best_first = list(dict.fromkeys(entry.look for entry, _ in rows))
    rows.sort(key=lambda row: best_first.index(row[0].look))
    charts = []
    for key in protocol.tradeoff:
        if having := [(entry, group) for entry, group in rows if key in entry.report["metrics"]]:
            charts.append(forest(METRICS[key], [entry for entry, _ in having], [group for _, group in having]))
    return charts
