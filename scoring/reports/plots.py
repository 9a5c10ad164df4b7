"""How a kind declares the drawing of its curves. leaderboard/figures turns a Plot into a Plotly figure."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Axis(NamedTuple):
    title: str
    is_share: bool = False  # shown in per cent
    view: tuple[float, float] | None = None  # the range first shown; else all the points
    from_zero: bool = False


class Layer(NamedTuple):
    """One of an entry's curves. A line comes with its band, and dots with their intervals."""

    curve: str
    style: Literal["line", "dotted line", "line with dots", "dots"] = "line"
    label: str = ""  # after the entry's name, where it has several lines
    from_origin: bool = False


class Guide(NamedTuple):
    """A grey line that is no entry's or, with a single point, a marker."""

    name: str
    x: Sequence[float]
    y: Sequence[float | None]
    is_dashed: bool = False  # else dotted
    curve: str = ""  # that it comes from, if any


class Plot(NamedTuple):
    """It is drawn for the entries that have its first layer's curve."""

    key: str
    title: str
    caption: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    guides: Sequence[Guide] = ()
    is_square: bool = False


def roc_plot(*guides: Guide) -> Plot:
    """The curve's first point is the top of its first step, so the origin is added."""
    caption = "The share of cases found against the share of controls flagged. Nearer the top left is better."
    x, y = (Axis(title, is_share=True, view=(-0.01, 1.01)) for title in ("False positive rate", "Sensitivity"))
    layers, chance = [Layer("roc", from_origin=True)], Guide("Chance", [0, 1], [0, 1])
    return Plot("roc", "ROC curve", caption, x, y, layers, [chance, *guides], is_square=True)


PRECISION_RECALL = Plot(
    "precision_recall",
    "Precision and recall",
    "The share of those flagged who are cases, against the share of cases found. Nearer the top right is better.",
    Axis("Recall (sensitivity)", is_share=True, view=(-0.01, 1.01)),
    Axis("Precision", is_share=True, view=(-0.01, 1.01)),
    [Layer("precision_recall")],
    is_square=True,
)
ANY_OUTPUT = Axis("The algorithm’s output")


def density_plot(x: Axis = ANY_OUTPUT) -> Plot:
    caption = "Predictions for cases (solid) and for controls (dotted). Less overlap is better."
    layers = [Layer("density_cases", label="cases"), Layer("density_controls", "dotted line", "controls")]
    return Plot("density", "Distribution of predictions", caption, x, Axis("Density", from_zero=True), layers)
