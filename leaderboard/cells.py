"""Numbers as tables show them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from scoring.reports.display import show_condition, show_difference, show_estimate
from scoring.reports.metrics import Metric
from scoring.reports.ranking import Stability


class Figure(NamedTuple):
    metric: Metric
    estimate: str
    interval: str
    reason: str
    condition: str

    def cell(self, is_further: bool = False) -> SafeString:
        """Built here, since a template is too slow for thousands of them."""
        title = f' title="{escape(self.reason)}"' if self.reason else ""
        classes = "figure further" if is_further else "figure"
        return mark_safe(f'<td class="{classes}"{title}>{self.estimate}<small>{self.interval}</small></td>')


def figure(metric: Metric, values: Mapping[str, Any]) -> Figure:
    return Figure(metric, *show_estimate(metric, values), values.get("reason", ""), show_condition(values))


def difference_figure(metric: Metric, exact_gap: Mapping[str, Any], scale: float | None) -> Figure:
    return Figure(metric, *show_difference(metric, exact_gap, scale), exact_gap.get("reason", ""), "")


def share(fraction: float) -> str:
    return "<1%" if 0 < fraction < 0.01 else ">99%" if 0.99 < fraction < 1 else f"{fraction:.0%}"


def rank_cell(stability: Stability | None) -> SafeString:
    if not stability:
        return mark_safe('<td class="figure">–</td>')
    span = " to ".join(map(str, sorted({stability.best_rank, stability.worst_rank})))
    first = f"first in {escape(share(stability.first_share))}"
    return mark_safe(f'<td class="figure">{span}<small>{first}</small></td>')
