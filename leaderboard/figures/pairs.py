"""The differences between all pairs of entries, as a matrix that reads in grey."""

from collections.abc import Sequence

from leaderboard.figures.chart import GREY, Chart, Spec, axis, label, named_rows, rows_height
from scoring.analyses.records import Pair
from scoring.reports.comparison import Difference, first_is_better, reversed_difference
from scoring.reports.display import show_difference
from scoring.reports.metrics import Metric

MOST_WITH_FIGURES = 10  # entries; more would not leave room for the numbers
# The fill, and the text's colour if not the page's own. Greys are see-through, so that they suit a dark page too.
SHADES = {None: ("rgba(134,142,153,0.12)", None), True: ("#0f6b78", "#fff"), False: ("rgba(134,142,153,0.55)", None)}
MEANINGS = {None: "Cannot be told apart", True: "The row is better", False: "The column is better"}


def pair_matrix(metric: Metric, names: Sequence[str], pairs: Sequence[Pair]) -> Chart:
    """`pairs` hold each later entry less each earlier one."""
    names = [name for name in names if any(name in (pair["a"], pair["b"]) for pair in pairs)]
    cells = [(names.index(pair["a"]), names.index(pair["b"]), pair) for pair in pairs]
    both_ways: list[tuple[int, int, Difference]] = [
        *cells,
        *((column, row, reversed_difference(pair)) for row, column, pair in cells),
    ]
    shapes: list[Spec] = []
    data: list[Spec] = []
    for verdict, (fill, ink) in SHADES.items():
        own = [(row, column, gap) for row, column, gap in both_ways if first_is_better(metric, gap) is verdict]
        shown = [show_difference(metric, gap) for _, _, gap in own]
        shapes += [_cell(row, column, fill) for row, column, _ in own]
        key = {"symbol": "square", "size": 12, "color": fill, "line": {"width": 1, "color": GREY}}
        data.append(
            {"type": "scatter", "mode": "markers", "name": MEANINGS[verdict], "x": [None], "y": [None], "marker": key}
        )
        data.append(
            {
                "type": "scatter",
                "mode": "text",
                "showlegend": False,
                "x": [column for _, column, _ in own],
                "y": [row for row, _, _ in own],
                "text": [
                    each.estimate if len(names) <= MOST_WITH_FIGURES and len(each.estimate) < 9 else "·"
                    for each in shown
                ],
                "textfont": {"size": 10} | ({"color": ink} if ink else {}),
                "hovertext": [
                    f"{r + 1} less {c + 1}: {each.estimate} ({each.interval})"
                    for (r, c, _), each in zip(own, shown, strict=True)
                ],
                "hoverinfo": "text",
            }
        )
    labels, places = [label(f"{place}. {name}") for place, name in enumerate(names, 1)], list(range(len(names)))
    layout = {
        "xaxis": axis(
            "",
            range=[-0.6, len(names) - 0.4],
            tickvals=places,
            ticktext=[str(place + 1) for place in places],
            showgrid=False,
            fixedrange=True,
            side="top",
        ),
        "yaxis": named_rows(labels),
        "height": rows_height(labels) + 40,
        "shapes": shapes,
    }
    caption = f"The row’s {metric.quantity_label} less the column’s. "
    caption += "Shading follows 95% intervals that hold for all pairs at once."
    return Chart("pairs", "All pairs", caption, data, layout)


def _cell(row: int, column: int, fill: str) -> Spec:
    corners = {"x0": column - 0.48, "x1": column + 0.48, "y0": row - 0.47, "y1": row + 0.47}
    return {"type": "rect", "layer": "below", "fillcolor": fill, "line": {"width": 0}, **corners}
