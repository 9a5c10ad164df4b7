"""Charts that set entries side by side: intervals, ranks and trade-offs."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from leaderboard.figures.chart import (
    PALETTE,
    Chart,
    Series,
    Spec,
    axis,
    error_bars,
    label,
    named_rows,
    rows_height,
    rule,
    translucent,
    with_distinct_styles,
)
from scoring.reports.display import show_condition
from scoring.reports.metrics import Best, Metric
from scoring.reports.report import ENDS


def forest(metric: Metric, entries: Sequence[Series], groups: Sequence[str] = ()) -> Chart:
    """`groups` names each row's subgroup, if there are any."""
    labels = [label(f"{e.name} · {g}") if g else e.label for e, g in zip_longest(entries, groups)]
    data = [_dot(entry, metric, None) | {"y": [row]} for row, entry in enumerate(entries)]
    layout = {
        "xaxis": _metric_axis(metric, entries),
        "yaxis": named_rows(labels),
        "height": rows_height(labels),
        "showlegend": False,
        "shapes": [] if metric.ideal is None else [rule("x", metric.ideal)],
    }
    caption = "Each estimate with its 95% interval. Two entries can differ clearly although their intervals overlap."
    rows = _rows(entries, metric)
    if any(groups):
        rows = [[*row, group] for row, group in zip(rows, ["group", *groups], strict=True)]
    return Chart("forest", f"{metric.label} with its interval", caption, data, layout, rows)


def tradeoff(across: Metric, up: Metric, entries: Sequence[Series]) -> Chart:
    data = [_dot(entry, across, up) for entry in with_distinct_styles(entries)]
    shapes = [] if up.ideal is None else [rule("y", up.ideal)]
    layout = {
        "xaxis": _metric_axis(across, entries),
        "yaxis": _metric_axis(up, entries),
        "shapes": shapes,
        "showlegend": len(data) <= 10,
    }
    best = "higher" if up.ideal is None else "nearer the dotted line"
    caption = f"Further right and {best} is better. Bars: 95% intervals."
    return Chart("tradeoff", f"{across.label} against {up.label}", caption, data, layout, _rows(entries, across, up))


def rank_distribution(metric: Metric, entries: Sequence[tuple[Series, Sequence[float]]]) -> Chart:
    """Each entry comes with its share of resamples at each rank."""
    data = []
    rows: list[list[Any]] = [["entry", "rank", "share"]]
    for row, (entry, shares) in enumerate(entries):
        taken = {rank: round(share, 4) for rank, share in enumerate(shares, 1) if share > 0}
        rows.extend([entry.name, *pair] for pair in taken.items())
        sizes = [round(3 + 23 * share**0.5, 1) for share in taken.values()]
        data.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": entry.label,
                "x": list(taken),
                "y": [row] * len(taken),
                "customdata": list(taken.values()),
                "marker": {
                    "size": sizes,
                    "color": translucent(entry.colour, 0.85),
                    "opacity": 1,
                    "line": {"width": 0},
                },
                "hovertemplate": "Rank %{x} in %{customdata:.1%} of resamples",
            }
        )
    labels = [entry.label for entry, _ in entries]
    last = max((row[1] for row in rows[1:]), default=1)
    layout = {
        "xaxis": axis(f"Rank by {metric.label}", range=[0.4, last + 0.6], tick0=1, dtick=last // 12 + 1),
        "yaxis": named_rows(labels),
        "height": rows_height(labels),
        "showlegend": False,
    }
    caption = "Where each entry lands when the cohort is resampled. A larger dot means more often."
    return Chart("ranks", "How stable the ranks are", caption, data, layout, rows)


def censoring(years: list[float], uncensored: list[float]) -> Chart:
    data = [{"type": "scatter", "mode": "lines", "x": years, "y": uncensored, "line": {"color": PALETTE[0]}}]
    layout = {
        "xaxis": axis("Years"),
        "yaxis": axis("Uncensored", range=[0, 1.02], tickformat=".0%"),
        "height": 280,
    }
    caption = "The probability of staying uncensored, by reverse Kaplan–Meier. Weights are large where it is low."
    return Chart("censoring", "Censoring curve", caption, data, layout | {"showlegend": False})


def _metric_axis(metric: Metric, entries: Sequence[Series]) -> Spec:
    """Half and double are equally far from a ratio's ideal, so a ratio gets a log scale."""
    title = f"{metric.label} {show_condition(entries[0].report['metrics'][metric.key])}".strip()
    if metric.best is Best.NEAREST_ONE_FOLD:
        return axis(f"{title} (log scale)", type="log", minorloglabels="complete")
    return axis(title)


def _dot(entry: Series, across: Metric, up: Metric | None) -> Spec:
    dot: Spec = {
        "type": "scatter",
        "mode": "markers",
        "name": entry.label,
        "marker": entry.marker | {"size": 9},
    }
    texts = []
    for direction, metric in (("x", across), ("y", up)):
        if metric:
            estimate, lower, upper = (entry.report["metrics"][metric.key][end] for end in ENDS)
            dot |= {
                direction: [estimate],
                f"error_{direction}": error_bars([estimate], [lower], [upper], entry.colour),
            }
            texts.append(f"{metric.label} {metric.show(estimate)} ({metric.show(lower)} to {metric.show(upper)})")
    return dot | {"hovertemplate": "<br>".join(texts)}


def _rows(entries: Sequence[Series], *metrics: Metric) -> list[list[Any]]:
    estimates = ((entry.name, m.key, entry.report["metrics"][m.key]) for entry in entries for m in metrics)
    rows = [[name, key, *(values[end] for end in ENDS), show_condition(values)] for name, key, values in estimates]
    return [["entry", "metric", *ENDS, "condition"], *rows]
