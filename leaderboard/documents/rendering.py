"""Renders templates/documents with Jinja."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from leaderboard.figures.chart import Chart
from leaderboard.figures.plotly_js import plotly_js
from scoring.reading.wording import in_years
from scoring.reports import display
from scoring.reports.metrics import Metric
from scoring.reports.report import FORMAT, SCORING_VERSION

ASSETS = files("riskboard")


def _for_browser(charts: Iterable[Chart]) -> list[Any]:
    return [_shortened(chart.for_browser()) for chart in charts]


def _estimates_of(entries: Iterable[Any], metric: Metric) -> list[dict[str, Any]]:
    """Of the entries that have it. Jinja's own filters would take a point in its key for a path."""
    pairs = ((each["name"], each["report"]) if isinstance(each, dict) else (each.name, each.report) for each in entries)
    return [
        {"name": name, "estimate": report["metrics"][metric.key]}
        for name, report in pairs
        if metric.key in report["metrics"]
    ]


def _with_a_value(metrics: Iterable[Metric], entries: Iterable[Any]) -> list[Metric]:
    """For at least one entry. The others would be empty columns."""
    return [m for m in metrics if any(each["estimate"]["estimate"] is not None for each in _estimates_of(entries, m))]


def _shortened(value: Any) -> Any:
    """Six digits are more than a chart can draw, and a third of the bytes."""
    if isinstance(value, float):
        return float(f"{value:.6g}")
    if isinstance(value, list):
        return [_shortened(item) for item in value]
    return {key: _shortened(item) for key, item in value.items()} if isinstance(value, dict) else value


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(str(ASSETS / "templates" / "documents"))
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.globals |= {"FORMAT": FORMAT, "SCORING_VERSION": SCORING_VERSION}
    environment.globals |= {"show_estimate": display.show_estimate, "show_difference": display.show_difference}
    environment.filters |= {
        "p": display.show_p,
        "condition": display.show_condition,
        "subjects": display.show_subjects,
        "percent": display.percent,
        "years": in_years,
        "thousands": "{:,}".format,
        "estimates_of": _estimates_of,
        "with_a_value": _with_a_value,
        "for_browser": _for_browser,
    }
    return environment


def fragment(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def document(title: str, body: str) -> str:
    """A whole page that needs no server and no network."""
    assets = {
        "style": ASSETS / "static" / "site.css",
        "charts": ASSETS / "static" / "charts.js",
        "tables": ASSETS / "static" / "tables.js",
    }
    inlined = {name: Markup(path.read_text(encoding="utf-8")) for name, path in assets.items()}
    return fragment("page.html", title=title, body=Markup(body), plotly=Markup(plotly_js()), **inlined)
