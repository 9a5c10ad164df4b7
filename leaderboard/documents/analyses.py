"""The organisers' report on the secondary analyses, as a whole or one analysis at a time."""

from collections.abc import Mapping, Sequence
from typing import Any

from leaderboard.documents.rendering import document, fragment
from leaderboard.figures.chart import Chart, Series
from leaderboard.figures.comparisons import censoring, forest
from leaderboard.figures.curves import curve_charts
from leaderboard.figures.pairs import pair_matrix
from scoring.analyses.diagnostics import Diagnostics
from scoring.analyses.records import AnalysisResult, Participation
from scoring.kinds.base import AnyKind

MOST_IN_A_CHART = 10


def analyses_document(
    title: str,
    note: str,
    kind: AnyKind,
    truth: Diagnostics,
    results: Sequence[AnalysisResult],
    styles: Mapping[str, int],
    participation: Participation | None = None,
) -> str:
    sections = [analysis_section(kind, result, styles) for result in results]
    parts = {"truth": diagnostics_section(truth), "results": results, "sections": sections}
    parts["participation"] = participation_section(participation) if participation else ""
    return document(title, fragment("analyses.html", title=title, note=note, kind=kind, **parts))


def participation_section(participation: Participation) -> str:
    counts = [["Who", "Number"], *([label, f"{count:,}"] for _, label, count in participation["counts"])]
    return fragment("participation.html", counts=counts, left_out=participation["left_out"])


def diagnostics_section(truth: Diagnostics) -> str:
    charts = [censoring(*truth["censoring_curve"])] if truth["censoring_curve"] else []
    return fragment("diagnostics.html", truth=truth, charts=charts)


def analysis_section(kind: AnyKind, result: AnalysisResult, styles: Mapping[str, int]) -> str:
    """`styles` give each entry, by its name, one colour in every analysis. An ensemble gets the next."""
    groups: list[dict[str, Any]] = []
    for group in result["groups"]:
        series = [
            Series(
                f"{'Post hoc: ' * entry['post_hoc']}{entry['name']}",
                entry["report"],
                styles.get(entry["name"], max([-1, *styles.values()]) + 1),
                in_print=True,
            )
            for entry in group["entries"]
        ]
        pairs, in_order = group.get("pairs", []), [entry["name"] for entry in group["entries"]]
        matrix = [pair_matrix(kind.metric[pairs[0]["metric"]], in_order, pairs)] if pairs else []
        groups.append(
            {**group, "series": series, "matrix": matrix, "charts": curve_charts(kind, series[:MOST_IN_A_CHART])}
        )
    return fragment("analysis.html", kind=kind, result=result, groups=groups, forests=_forests(kind, groups))


def _forests(kind: AnyKind, groups: list[dict[str, Any]]) -> list[Chart]:
    """An entry's subgroups stand together."""
    rows = [(entry, group["name"]) for group in groups for entry in group["series"]]
    best_first = list(dict.fromkeys(entry.style for entry, _ in rows))
    rows.sort(key=lambda row: best_first.index(row[0].style))
    charts = []
    for key in kind.tradeoff:
        if having := [(entry, group) for entry, group in rows if key in entry.report["metrics"]]:
            charts.append(forest(kind.metric[key], [entry for entry, _ in having], [group for _, group in having]))
    return charts
