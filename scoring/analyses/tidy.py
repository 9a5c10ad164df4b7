"""Analyses as one table, with a row for each number."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from scoring.analyses.records import AnalysisResult, EntryResult, GroupResult, Participation
from scoring.reports.display import show_grid
from scoring.reports.report import FORMAT, SCORING_VERSION

HEADINGS = (
    *("analysis", "post_hoc", "group", "population", "outcome", "landmark", "horizon", "subjects", "cases"),
    *("entry", "quantity", "estimate", "lower", "upper", "p", "note", "scoring_version", "format"),
    *("entry_post_hoc", "compared_with", "grid", "sensitivity"),
)
NO_ENTRY = "No entry has the predictions that this analysis needs."
SIMULTANEOUS = "The interval and p are simultaneous over this quantity’s rows in this group."

Row = dict[str, object]


def tidy_rows(results: Iterable[AnalysisResult], participation: Participation | None = None) -> Iterator[list[object]]:
    """A row without a quantity is a note: on an entry that was left out, or on a whole group."""
    yield list(HEADINGS)
    for result in results:
        shared = {"analysis": result["name"], "post_hoc": result["post_hoc"], "format": FORMAT}
        rows = [row for group in result["groups"] for row in _group_rows(group, result.get("baseline"))]
        rows += [{"entry": name, "note": f"Left out. {why}"} for name, why in result["left_out"].items()]
        rows += [{"note": note} for note in result.get("notes", ())]
        for row in rows:
            cells = {**shared, "scoring_version": SCORING_VERSION, **row}
            yield [cells.get(heading) for heading in HEADINGS]
    if participation:
        counts = [{"quantity": key, "estimate": count, "note": label} for key, label, count in participation["counts"]]
        for row in counts + [{"entry": name, "note": f"Left out. {why}"} for name, why in participation["left_out"]]:
            cells = {"analysis": "Participation", "format": FORMAT, **row}
            yield [cells.get(heading) for heading in HEADINGS]


def curve_rows(results: Iterable[AnalysisResult]) -> Iterator[list[object]]:
    """Every point of every curve, with its band."""
    yield ["analysis", "group", "entry", "curve", "x", "y", "lower", "upper"]
    for result in results:
        for group in result["groups"]:
            for entry in group["entries"]:
                for key, curve in entry["report"]["curves"].items():
                    for point in zip(curve["x"], curve["y"], curve["lower"], curve["upper"], strict=True):
                        yield [result["name"], group["name"], entry["name"], key, *point]


def _group_rows(group: GroupResult, baseline: str | None) -> Iterator[Row]:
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
        pairs = (pair for pair in group.get("pairs", ()) if pair["a"] == entry["name"])
        families = [(gap, "baseline", baseline) for gap in entry.get("less_baseline", ())]
        for gap, which, other in families + [(pair, "other_entry", pair["b"]) for pair in pairs]:
            conditions = metrics[gap["metric"]]
            yield own | {
                **gap,
                "quantity": f"{gap['metric']}_less_{which}",
                "note": gap.get("reason", SIMULTANEOUS),
                "compared_with": other,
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
