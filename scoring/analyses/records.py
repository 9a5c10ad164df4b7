"""The result of an analysis, as it is stored."""

from typing import NotRequired, TypedDict

from scoring.reports.added_value import AddedValue
from scoring.reports.comparison import Difference
from scoring.reports.report import Report, Setting


class EntryResult(TypedDict):
    name: str
    post_hoc: bool
    report: Report
    differences: list[Difference]  # this subgroup less the first that could be evaluated
    behind: NotRequired[Difference]  # this entry less the group's first, paired
    less_baseline: NotRequired[list[Difference]]  # on each ranking metric, simultaneous over the entries
    added_value: NotRequired[AddedValue]
    reason: NotRequired[str]  # why there is no added value


class Pair(Difference):
    """Entry a less entry b."""

    a: str
    b: str


class GroupResult(TypedDict):
    name: str
    entries: list[EntryResult]  # best first, but post hoc ones last
    setting: NotRequired[Setting]
    note: NotRequired[str]
    pairs: NotRequired[list[Pair]]  # on the metric that orders the entries, simultaneous over all pairs
    reason: NotRequired[str]  # why it could not be evaluated


class AnalysisResult(TypedDict):
    format: int
    name: str
    post_hoc: bool
    groups: list[GroupResult]
    left_out: dict[str, str]  # entries' names, and why
    baseline: NotRequired[str]  # its entry's name
    notes: NotRequired[list[str]]  # on the baseline and the ensemble


class Participation(TypedDict):
    """Who took part in a round, as the BIAS guideline asks."""

    counts: list[tuple[str, str, int]]  # key, label, count
    left_out: list[tuple[str, str]]  # a team or entry, and why
