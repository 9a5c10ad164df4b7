"""Analyses as one table, with a row for each number."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from scoring.analyses.results import AnalysisResult, EntryResult, GroupResult
from scoring.reports.display import show_grid
from scoring.reports.report import FORMAT, SCORING_VERSION

HEADINGS = (
    *("analysis", "post_hoc", "group", "population", "outcome", "landmark", "horizon", "subjects", "cases"),
    *("entry", "quantity", "estimate", "lower", "upper", "p", "note", "scoring_version", "format"),
    *("entry_post_hoc", "compared_with", "grid", "sensitivity"),
)
NO_ENTRY = "No entry has the predictions that this analysis needs."

Row = dict[str, object]


def tidy_rows(results: Iterable[AnalysisResult]) -> Iterator[list[object]]:
    """A row without a quantity is a note: on an entry that was left out, or on a whole group."""
    yield list(HEADINGS)
    for result in results:
        shared = {"analysis": result["name"], "post_hoc": result["post_hoc"], "format": FORMAT}
        rows = [row for group in result["groups"] for row in _group_rows(group)]
        rows += [{"entry": name, "note": f"Left out. {why}"} for name, why in result["left_out"].items()]
        for row in rows:
            cells = {**shared, "scoring_version": SCORING_VERSION, **row}
            yield [cells.get(heading) for heading in HEADINGS]


def _group_rows(group: GroupResult) -> Iterator[Row]:
    shared: Row = {"group": group["name"], **group.get("setting", {})}
    if not group["entries"]:
        yield shared | {"note": group.get("reason", NO_ENTRY)}
    elif "note" in group:
        yield shared | {"note": group["note"]}
    for entry in group["entries"]:
        metrics: Mapping[str, Mapping[str, Any]] = entry["report"]["metrics"]
        own = shared | {"entry": entry["name"], "entry_post_hoc": entry["post_hoc"]}
        own |= {"post_hoc": True} if entry["post_hoc"] else {}
        for name, values in _quantities(entry):
            conditions = metrics.get(str(values.get("metric", name)), {})
            yield own | {
                **values,
                "quantity": name,
                "note": values.get("reason"),
                "scoring_version": entry["report"]["scoring_version"],
                "compared_with": group["entries"][0]["name"] if values is entry.get("behind") else None,
                "grid": show_grid(conditions),
                "sensitivity": conditions.get("sensitivity"),
            }


def _quantities(entry: EntryResult) -> Iterator[tuple[str, Mapping[str, object]]]:
    yield from entry["report"]["metrics"].items()
    yield from ((f"{gap['metric']}_less_first_group", gap) for gap in entry["differences"])
    if behind := entry.get("behind"):
        yield f"{behind['metric']}_less_best_entry", behind
    if "reason" in entry:
        yield "hazard_ratio_per_sd", {"reason": entry["reason"]}
    if added := entry.get("added_value"):
        yield "hazard_ratio_per_sd", added["hazard_ratio"]
        test = "robust_wald" if "robust_wald" in added else "likelihood_ratio"
        yield test, {"estimate": added.get(test), "p": added["p"]}
        yield "tauc_without_covariate", added["tauc_without"]
        yield "tauc_with_covariate", added["tauc_with"]
        yield "tauc_change", added["change"]
