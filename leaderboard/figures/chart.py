"""What all charts share: their parts, colours and axes."""

import html
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scoring.reports.report import Report

Spec = dict[str, Any]

# Okabe and Ito's colour-blind-safe palette; its black and yellow vanish on one background, so they are replaced,
# and its blue is lighter.
PALETTE = ("#1a80c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a63d2", "#8c8c2e")
DASHES = (
    "solid",
    "dash",
    "dashdot",
    "longdash",
    "14px,3px,2px,3px,2px,3px",
    "5px,9px",
    "22px,4px",
    "2px,2px,2px,9px",
    "9px,3px,5px,3px",
    "2px,3px",
)
SYMBOLS = (
    "circle",
    "square",
    "diamond",
    "triangle-up",
    "cross",
    "circle-open",
    "square-open",
    "x",
    "triangle-down",
    "diamond-open",
)
ON_SCREEN = 4  # of those dashes and symbols, where colours help
GREY = "#868e99"
PERCENT = ".2~%"
LABEL_WIDTH = 26


@dataclass(frozen=True)
class Series:
    """An entry as charts see it. Its `style` fixes its colour and dash in every chart; references' are negative."""

    name: str
    report: Report
    style: int = 0
    in_print: bool = False  # then dashes and symbols alone tell ten entries apart

    @property
    def colour(self) -> str:
        return GREY if self.style < 0 else PALETTE[self.style % len(PALETTE)]

    @property
    def variant(self) -> int:
        """Tells apart those that share a colour."""
        if self.in_print:
            return self.style % len(DASHES)
        return (~self.style if self.style < 0 else self.style // len(PALETTE)) % ON_SCREEN

    @property
    def marker(self) -> Spec:
        return {"color": self.colour, "symbol": SYMBOLS[self.variant]}

    @property
    def line(self) -> Spec:
        return {"color": self.colour, "width": 2, "dash": DASHES[self.variant]}

    @property
    def label(self) -> str:
        return label(self.name)


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    caption: str
    data: list[Spec]
    layout: Spec
    rows: list[list[Any]] = field(default_factory=list)  # the plotted numbers, headings first
    note: str = ""

    def for_browser(self) -> Spec:
        parts = ("key", "title", "caption", "note", "data", "layout")
        return {part: getattr(self, part) for part in parts}


def label(text: str) -> str:
    """Whole, since names may differ only at the end. Plotly reads tags, and %{…} in hover text, so both are escaped."""
    lines = textwrap.wrap(text, LABEL_WIDTH)
    return "<br>".join(html.escape(line, quote=False).replace("%", "&#37;") for line in lines)


def with_distinct_styles(entries: Sequence[Series]) -> list[Series]:
    """On a long leaderboard two entries can share both colour and dash. In one chart, the later takes another dash."""
    if any(entry.in_print for entry in entries):
        taken_styles = [entry.style % len(DASHES) for entry in entries]
        is_distinct = len(set(taken_styles)) == len(entries)
        return list(entries) if is_distinct else [replace(entry, style=place) for place, entry in enumerate(entries)]
    distinct: list[Series] = []
    for entry in entries:
        step = -1 if entry.style < 0 else len(PALETTE)
        options = [replace(entry, style=entry.style + k * step) for k in range(ON_SCREEN)]
        taken = [each.line for each in distinct]
        distinct.append(next((option for option in options if option.line not in taken), entry))
    return distinct


def translucent(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha})"


def axis(title: str, **settings: Any) -> Spec:
    return {
        "title": {"text": title},
        "automargin": True,
        "zeroline": False,
        "exponentformat": "none",
        **settings,
    }


def named_rows(labels: list[str]) -> Spec:
    """A vertical axis with one row per label, first on top. Numbered, since labels may repeat."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels}
    return axis("", range=[len(labels) - 0.4, -0.6], showgrid=False, fixedrange=True, **ticks)


def rows_height(labels: list[str]) -> int:
    breaks = max((text.count("<br>") for text in labels), default=0)
    return max(220, 80 + (30 + 10 * breaks) * len(labels))


def guide(name: str, x: list[Any], y: list[Any], dash: str = "dot") -> Spec:
    line = {"color": GREY, "width": 1.3, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": x,
        "y": y,
        "line": line,
        "hoverinfo": "name",
    }


def rule(direction: str, at: float) -> Spec:
    """A dotted line across the whole plot, at a value of x or y."""
    other = "y" if direction == "x" else "x"
    ends = {f"{direction}0": at, f"{direction}1": at, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
    return {"type": "line", "line": {"color": GREY, "width": 1.3, "dash": "dot"}, **ends}


def error_bars(values: list[Any], lower: list[Any], upper: list[Any], colour: str) -> Spec:
    def gaps(ends: list[Any], sign: int) -> list[float | None]:
        return [None if None in (v, end) else sign * (end - v) for v, end in zip(values, ends, strict=True)]

    bars = {"array": gaps(upper, 1), "arrayminus": gaps(lower, -1)}
    return {"type": "data", "symmetric": False, "color": colour, "thickness": 1.4, "width": 0, **bars}
