"""Entries' curves, overlaid, each with its band."""

from collections.abc import Callable, Sequence
from typing import Any

from leaderboard.figures.chart import (
    GREY,
    PERCENT,
    Chart,
    Series,
    Spec,
    axis,
    error_bars,
    guide,
    rule,
    told_apart,
    translucent,
)
from scoring.display import percent
from scoring.kinds import Protocol
from scoring.report import Curve

ALL_DIGITS = ".4~p"  # of a published share, which must not be rounded again
SQUARE = {"scaleanchor": "x"}


def curve_charts(protocol: Protocol, entries: Sequence[Series]) -> list[Chart]:
    """The kind's charts, for those entries that have the curves."""
    charts, entries = [], told_apart(entries)
    for key in protocol.charts:
        needed, draw = DRAWINGS[key]
        if having := [entry for entry in entries if needed in entry.report["curves"]]:
            charts.append(draw(protocol, having))
    return charts


def _roc(protocol: Protocol, entries: Sequence[Series]) -> Chart:
    data = [trace for entry in entries for trace in _banded(entry, _from_origin(entry), len(entries))]
    data.append(guide("Chance", [0, 1], [0, 1]))
    sensitivity, specificity = protocol.operating_point()
    if sensitivity is not None:
        data.append(guide("Radiologists’ sensitivity", [0, 1], [sensitivity] * 2, "dash"))
    if specificity is not None:
        marker = {"symbol": "diamond", "size": 11, "color": GREY}
        point = {"x": [1 - specificity], "y": [sensitivity], "marker": marker}
        data.append({"type": "scatter", "mode": "markers", "name": "Radiologists", **point})
    square = {"constrain": "domain", "range": [-0.01, 1.01], "tickformat": ".0%", "hoverformat": ALL_DIGITS}
    layout = {"xaxis": axis("False positive rate", **square), "yaxis": axis("Sensitivity", **square, **SQUARE)}
    caption = "The share of cases found against the share of controls flagged. Nearer the top left is better."
    return _chart("roc", "ROC curve", caption, data, layout, entries, "roc")


def _from_origin(entry: Series) -> Curve:
    """The curve's first point is the top of its first step, so the origin is added."""
    curve = entry.report["curves"]["roc"]
    y, lower, upper = ([0.0, *values] for values in (curve["y"], curve["lower"], curve["upper"]))
    return Curve(x=[0, *curve["x"]], y=y, lower=lower, upper=upper)


def _calibration(protocol: Protocol, entries: Sequence[Series]) -> Chart:
    data = []
    for entry in entries:
        groups = entry.report["curves"]["calibration_groups"]
        points = _line(entry, groups) | {"mode": "markers", "showlegend": False}
        points["marker"] = entry.marker | {"size": 6}
        if len(entries) <= 2:
            points["error_y"] = error_bars(groups["y"], groups["lower"], groups["upper"], entry.colour)
        data += [*_banded(entry, entry.report["curves"]["calibration"], len(entries)), points]
    # The first view ends a little past the top tenth, or the other nine would crowd into a corner.
    farthest = max((v for t in data if "name" in t for v in (*t["x"], *t["y"]) if v), default=1)
    top_tenth = max((v for t in data if t["mode"] == "markers" for v in (*t["x"], *t["y"]) if v), default=1)
    top = min(1.0, 1.08 * farthest, 1.2 * top_tenth)
    data.append(guide("Ideal", [0, 1], [0, 1]))
    square = {"constrain": "domain", "range": [0, top], "tickformat": PERCENT, "hoverformat": ALL_DIGITS}
    layout = {"xaxis": axis("Predicted risk", **square), "yaxis": axis("Observed risk", **square, **SQUARE)}
    caption = "Observed against predicted risk, smoothed (lines) and by tenths (dots). On the diagonal is ideal."
    return _chart("calibration", "Calibration", caption, data, layout, entries, "calibration", "calibration_groups")


def _net_benefit(protocol: Protocol, entries: Sequence[Series]) -> Chart:
    data = _all_banded(entries, "net_benefit")
    everyone = entries[0].report["curves"]["treat_all"]
    data += [guide("Treat all", everyone["x"], everyone["y"], "dash"), guide("Treat none", [0, 1], [0, 0])]
    top = everyone["upper"][0] or everyone["y"][0] or 1
    layout = {
        "xaxis": axis("Risk threshold", range=[0, everyone["x"][-1]], tickformat=PERCENT),
        "yaxis": axis("Net benefit", range=[-0.15 * top, 1.08 * top], hoverformat=".4~r"),
    }
    caption = (
        f"The gain from acting on everyone at or above a threshold from 0 to {percent(everyone['x'][-1])}, in true "
        "positives per person. Higher is better."
    )
    return _chart("net_benefit", "Decision curve", caption, data, layout, entries, "net_benefit", "treat_all")


def _density(protocol: Protocol, entries: Sequence[Series]) -> Chart:
    data = []
    for entry in entries:
        for kind, dash in (("cases", "solid"), ("controls", "dot")):
            *band, line = _banded(entry, entry.report["curves"][f"density_{kind}"], len(entries))
            line |= {"line": entry.line | {"dash": dash}, "name": f"{entry.label}, {kind}"} | _marked(entry)
            data += [*band, line | {"showlegend": len(entries) == 1}]
        if len(entries) > 1:  # one key for the pair
            key = {"x": [None], "y": [None], "line": entry.line | {"dash": "solid"}} | _marked(entry)
            data.append(_line(entry, Curve(x=[], y=[], lower=[], upper=[])) | key)
    is_risk = "calibration" in entries[0].report["curves"]
    x = axis("Predicted risk", tickformat=PERCENT) if is_risk else axis("The algorithm’s output", hoverformat=".4~r")
    layout = {"xaxis": x, "yaxis": axis("Density", rangemode="tozero", hoverformat=".4~r")}
    caption = "Predictions for cases (solid) and for controls (dotted). Less overlap is better."
    return _chart(
        "density",
        "Distribution of predictions",
        caption,
        data,
        layout,
        entries,
        "density_cases",
        "density_controls",
    )


def _marked(entry: Series) -> Spec:
    """Where dashes mean something else, markers tell apart the entries that share a colour."""
    return {"mode": "lines+markers", "marker": entry.marker | {"size": 7, "maxdisplayed": 12}} if entry.variant else {}


def _brier(protocol: Protocol, entries: Sequence[Series]) -> Chart:
    data = _all_banded(entries, "brier_by_horizon")
    data = [trace | {"mode": "lines+markers"} if "name" in trace else trace for trace in data]
    layout = {
        "xaxis": axis("Horizon in years"),
        "yaxis": axis("Brier score", hoverformat=".4r"),
        "shapes": [rule("y", 0)],
    }
    caption = "The mean squared error of the risks at each horizon. Lower is better."
    return _chart("brier_by_horizon", "Brier score by horizon", caption, data, layout, entries, "brier_by_horizon")


DRAWINGS: dict[str, tuple[str, Callable[[Protocol, Sequence[Series]], Chart]]] = {
    "roc": ("roc", _roc),
    "calibration": ("calibration", _calibration),
    "net_benefit": ("net_benefit", _net_benefit),
    "density": ("density_cases", _density),
    "brier_by_horizon": ("brier_by_horizon", _brier),
}


def _line(entry: Series, curve: Curve) -> Spec:
    points = {"x": curve["x"], "y": curve["y"], "line": entry.line, "legendgroup": str(entry.look)}
    hover = "%{fullData.name}<br>%{x}, %{y}<extra></extra>"
    return {"type": "scatter", "mode": "lines", "name": entry.label, "hovertemplate": hover, **points}


def _banded(entry: Series, curve: Curve, overlaid: int) -> list[Spec]:
    known = [i for i, end in enumerate(curve["lower"]) if end is not None]
    band = {
        "type": "scatter",
        "mode": "none",
        "x": [curve["x"][i] for i in [*known, *known[::-1]]],
        "y": [*(curve["upper"][i] for i in known), *(curve["lower"][i] for i in known[::-1])],
        "fill": "toself",
        "fillcolor": translucent(entry.colour, 0.28),
        "opacity": 0.7 if overlaid <= 2 else 0.4,  # charts.js brings out the band of the entry pointed at
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": str(entry.look),
    }
    return [band, _line(entry, curve)]


def _all_banded(entries: Sequence[Series], key: str) -> list[Spec]:
    return [trace for entry in entries for trace in _banded(entry, entry.report["curves"][key], len(entries))]


def _chart(
    key: str,
    title: str,
    caption: str,
    data: list[Spec],
    layout: Spec,
    entries: Sequence[Series],
    *curves: str,
) -> Chart:
    rows: list[list[Any]] = [["entry", "curve", "x", "y", "lower", "upper"]]
    notes = set()
    for entry in entries:
        for name in curves:
            curve = entry.report["curves"][name]
            points = zip(curve["x"], curve["y"], curve["lower"], curve["upper"], strict=True)
            rows.extend([entry.name, name, *point] for point in points)
            notes.add(curve.get("reason", ""))
            if "pool_size" in curve:
                notes.add(
                    f"To protect subjects, curves and bands are drawn from pools of at least {curve['pool_size']:,}, "
                    "and show nothing finer."
                )
    shading = "Shading: 95% band." + " Point at a line, or tap it, to bring out its band." * (len(entries) > 2)
    return Chart(key, title, f"{caption} {shading}", data, layout, rows, " ".join(sorted(notes)).strip())
