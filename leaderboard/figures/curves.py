"""Draws the plots that a kind declares: entries' curves, overlaid, each with its band."""

from collections.abc import Sequence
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
    translucent,
    with_distinct_styles,
)
from scoring.kinds.base import AnyKind
from scoring.reports.plots import Axis, Guide, Layer, Plot
from scoring.reports.report import Curve

# All the digits of a published number, which must not be rounded again.
SHARE_DIGITS, NUMBER_DIGITS = ".4~p", ".4~r"


def curve_charts(kind: AnyKind, entries: Sequence[Series]) -> list[Chart]:
    charts, entries = [], with_distinct_styles(entries)
    for plot in kind.plots([entry.report["curves"] for entry in entries]):
        if having := [entry for entry in entries if plot.layers[0].curve in entry.report["curves"]]:
            charts.append(_chart(plot, having))
    return charts


def _chart(plot: Plot, entries: Sequence[Series]) -> Chart:
    data = [trace for entry in entries for trace in _traces(plot, entry, len(entries))]
    data += map(_guide, plot.guides)
    layout: Spec = {"xaxis": _axis(plot.x), "yaxis": _axis(plot.y)}
    if entries[0].in_print:
        layout["legend"] = {"itemwidth": 50}  # room for the longest pattern of dashes
    if plot.is_square:
        layout["xaxis"] |= {"constrain": "domain"}
        layout["yaxis"] |= {"constrain": "domain", "scaleanchor": "x"}
    shading = "Shading: 95% band." + " Point at a line, or tap it, to bring out its band." * (len(entries) > 2)
    return Chart(plot.key, plot.title, f"{plot.caption} {shading}", data, layout, *_rows_and_note(plot, entries))


def _axis(declared: Axis) -> Spec:
    settings: Spec = {"hoverformat": NUMBER_DIGITS}
    if declared.is_share:
        settings = {"tickformat": PERCENT, "hoverformat": SHARE_DIGITS}
    if declared.view:
        settings["range"] = list(declared.view)
    if declared.from_zero:
        settings["rangemode"] = "tozero"
    return axis(declared.title, **settings)


def _guide(declared: Guide) -> Spec:
    x, y = list(declared.x), list(declared.y)
    if len(x) > 1:
        return guide(declared.name, x, y, "dash" if declared.is_dashed else "dot")
    marker = {"symbol": "diamond", "size": 11, "color": GREY}
    return {"type": "scatter", "mode": "markers", "name": declared.name, "x": x, "y": y, "marker": marker}


def _traces(plot: Plot, entry: Series, overlaid: int) -> list[Spec]:
    traces = []
    for layer in plot.layers:
        curve = _points(entry, layer)
        if layer.style == "dots":
            traces.append(_dots(entry, curve, overlaid))
            continue
        line = _line(entry, curve)
        if layer.style == "line with dots":
            line["mode"] = "lines+markers"
        if layer.label:
            line |= _one_of_several(entry, "dot" if layer.style == "dotted line" else "solid")
            line |= {"name": f"{entry.label}, {layer.label}", "showlegend": overlaid == 1}
        traces += [_band(entry, curve, overlaid), line]
    if overlaid > 1 and any(layer.label for layer in plot.layers):  # one key for all the entry's lines
        key = {"x": [None], "y": [None]} | _one_of_several(entry, "solid")
        traces.append(_line(entry, Curve(x=[], y=[], lower=[], upper=[])) | key)
    return traces


def _points(entry: Series, layer: Layer) -> Curve:
    curve = entry.report["curves"][layer.curve]
    if not layer.from_origin:
        return curve
    y, lower, upper = ([0.0, *values] for values in (curve["y"], curve["lower"], curve["upper"]))
    return Curve(x=[0, *curve["x"]], y=y, lower=lower, upper=upper)


def _one_of_several(entry: Series, dash: str) -> Spec:
    """Dashes tell an entry's lines apart, so markers tell apart the entries that share a colour."""
    style: Spec = {"line": entry.line | {"dash": dash}}
    if entry.variant:
        style |= {"mode": "lines+markers", "marker": entry.marker | {"size": 7, "maxdisplayed": 12}}
    return style


def _dots(entry: Series, curve: Curve, overlaid: int) -> Spec:
    dots = _line(entry, curve) | {"mode": "markers", "showlegend": False, "marker": entry.marker | {"size": 6}}
    if overlaid <= 2:
        dots["error_y"] = error_bars(curve["y"], curve["lower"], curve["upper"], entry.colour)
    return dots


def _line(entry: Series, curve: Curve) -> Spec:
    points = {"x": curve["x"], "y": curve["y"], "line": entry.line, "legendgroup": str(entry.style)}
    hover = "%{fullData.name}<br>%{x}, %{y}<extra></extra>"
    return {"type": "scatter", "mode": "lines", "name": entry.label, "hovertemplate": hover, **points}


def _band(entry: Series, curve: Curve, overlaid: int) -> Spec:
    known = [i for i, end in enumerate(curve["lower"]) if end is not None]
    return {
        "type": "scatter",
        "mode": "none",
        "x": [curve["x"][i] for i in [*known, *known[::-1]]],
        "y": [*(curve["upper"][i] for i in known), *(curve["lower"][i] for i in known[::-1])],
        "fill": "toself",
        "fillcolor": translucent(entry.colour, 0.28),
        "opacity": 0.7 if overlaid <= 2 else 0.4,  # charts.js brings out the band of the entry pointed at
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": str(entry.style),
    }


def _rows_and_note(plot: Plot, entries: Sequence[Series]) -> tuple[list[list[Any]], str]:
    """The plotted numbers, and what a reader must know of them."""
    curves = [layer.curve for layer in plot.layers] + [each.curve for each in plot.guides if each.curve]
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
                    f"To protect subjects, curves and bands are drawn from pools of at least {curve['pool_size']:,}"
                    f"{' people' * ('people' in entry.report['setting'])}, "
                    "and show nothing finer."
                )
    return rows, " ".join(sorted(notes)).strip()
