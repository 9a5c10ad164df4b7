"""Analyses as one table, with a row for each number."""

from collections.abc import Iterable, Iterator, Mapping

from scoring.analyses.running import AnalysisResult, EntryResult
from scoring.report import FORMAT, SCORING_VERSION

HEADINGS = (
    *("analysis", "post_hoc", "group", "population", "outcome", "landmark", "horizon", "subjects", "cases"),
    *("entry", "quantity", "estimate", "lower", "upper", "p", "note", "scoring_version", "format"),
)


def tidy_rows(results: Iterable[AnalysisResult]) -> Iterator[list[object]]:
    yield list(HEADINGS)
    for result in results:
        for group in result["groups"]:
            shared = {"analysis": result["name"], "post_hoc": result["post_hoc"], "group": group["name"]}
            shared |= {**group.get("setting", {}), "format": FORMAT}
            rows: list[dict[str, object]] = []
            if "reason" in group:
                rows.append({"reason": group["reason"], "scoring_version": SCORING_VERSION})
            for entry in group["entries"]:
                own = {"entry": entry["name"], "scoring_version": entry["report"]["scoring_version"]}
                rows.extend({**own, "quantity": name, **values} for name, values in _quantities(entry))
            for row in rows:
                cells = shared | row | {"note": row.get("reason")}
                yield [cells.get(heading) for heading in HEADINGS]


def _quantities(entry: EntryResult) -> Iterator[tuple[str, Mapping[str, object]]]:
    yield from entry["report"]["metrics"].items()
    yield from ((f"{gap['metric']}_less_first_group", gap) for gap in entry["differences"])
    if behind := entry.get("behind"):
        yield f"{behind['metric']}_less_best_entry", behind
    if "reason" in entry:
        yield "hazard_ratio_per_sd", {"reason": entry["reason"]}
    if added := entry.get("added_value"):
        yield "hazard_ratio_per_sd", added["hazard_ratio"]
        yield "likelihood_ratio", {"estimate": added["likelihood_ratio"], "p": added["p"]}
        yield "tauc_without_covariate", added["tauc_without"]
        yield "tauc_with_covariate", added["tauc_with"]
        yield "tauc_change", added["change"]
