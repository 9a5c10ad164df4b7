"""Recomputes a release from the organisers' export, as far as today's definitions allow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from scoring.alignment import align_predictions
from scoring.kinds.base import AnyKind, load_kind
from scoring.predictions import PRIMARY_TRACK
from scoring.progress import Progress, unseen
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.refusal import Refusal
from scoring.reports.manifest import RESULT, SALT, SEED, TEMPLATE, TRUTH, Manifest, ManifestEntry, commitment, sha256
from scoring.reports.metrics import DIGITS
from scoring.reports.published import significant
from scoring.reports.ranking import rank
from scoring.reports.report import ENDS, SCORING_VERSION, Report


@dataclass(frozen=True)
class Redefinition:
    """Values that a scoring version computes otherwise than the one before."""

    version: int
    what: str
    metric: str
    ends: tuple[str, ...] = ENDS
    applies: Callable[[dict[str, object]], bool] = lambda stated: True


REDEFINITIONS = (
    Redefinition(2, "the ICI’s interval", "ici", ("lower", "upper")),
    Redefinition(
        2,
        "the integrated Brier score over a single horizon",
        "integrated_brier",
        applies=lambda stated: np.size(stated.get("grid", ())) == 1,  # type: ignore[arg-type]
    ),
)


@dataclass
class Verification:
    differences: list[str] = field(default_factory=list)
    unchecked: set[str] = field(default_factory=set)  # values whose definition has changed since


def verify_release(manifest: Manifest, read: Callable[[str], bytes], progress: Progress = unseen) -> Verification:
    """`read` opens a file of the export by its name."""
    if not manifest.scoring_version.isdecimal() or int(manifest.scoring_version) > int(SCORING_VERSION):
        raise Refusal(
            f"The release used scoring version {manifest.scoring_version}, and this Riskboard knows those up to "
            f"{SCORING_VERSION}. Install a newer one."
        )
    found = Verification()
    kinds = {
        number: load_kind(manifest.kind, values, manifest.scoring_version)
        for number, values in manifest.protocols.items()
    }
    kind, data = kinds[manifest.version], read(TRUTH)
    if kind.settings.seed is None:
        kind = kind.with_settings(seed=read(SEED).decode(errors="replace").strip())
    if commitment(read(SALT).decode(errors="replace").strip(), data) != manifest.commitment:
        found.differences.append(f"{TRUTH} and {SALT} do not give the published commitment.")
    truth = kind.read_truth(InputFile(TRUTH, data))
    scorer, reports = kind.for_leaderboard().prepare(truth), {}
    for entry in progress(manifest.entries, "Scoring again"):
        source = InputFile("result.zip", read(RESULT.format(entry.submission)))
        if sha256(source.data) != entry.sha256:
            found.differences.append(f"{entry.team}: result.zip does not have the published SHA-256.")
        try:
            ids = kind.read_template(InputFile("template.csv", read(TEMPLATE.format(entry.checked_against))))
            predictions = kinds[entry.checked_against].read_predictions(source, SubjectIndex(ids))
            if kind.track(predictions) != PRIMARY_TRACK:
                raise Refusal("Its file lacks the predictions that the release ranks.")
            reports[entry.submission] = scorer.score(align_predictions(predictions, ids, truth.ids)).report
        except Refusal as refusal:
            found.differences.append(f"{entry.team}: {refusal}")
        else:
            _check_metrics(found, int(manifest.scoring_version), kind, entry, reports[entry.submission])
    if len(reports) == len(manifest.entries):
        found.differences += _rank_differences(manifest, kind, reports)
    return found


def _check_metrics(found: Verification, version: int, kind: AnyKind, entry: ManifestEntry, report: Report) -> None:
    for key in (metric.key for metric in kind.metrics):
        stated, ends = entry.metrics.get(key, {}), set(ENDS)
        for change in REDEFINITIONS:
            if change.version > version and change.metric == key and change.applies(stated):
                found.unchecked.add(change.what)
                ends -= set(change.ends)
        for end in ENDS:
            if end in ends and not _is_rounding_of(stated.get(end), exact := report["metrics"][key][end]):
                found.differences.append(
                    f"{entry.team}: {key} {end} is {significant(exact)}, and the manifest says {stated.get(end)}."
                )


def _is_rounding_of(stated: float | None, exact: float | None) -> bool:
    if exact is None or stated is None:
        return exact is stated
    # Another processor's last bits may fall on the other side of a rounding.
    nearby = [exact + error for error in (-1e-10, 0, 1e-10)]
    return abs(stated - exact) <= 1e-10 or any(
        stated == significant(value, digits) for value in nearby for digits in range(DIGITS, 11)
    )


def _rank_differences(manifest: Manifest, kind: AnyKind, reports: dict[str, Report]) -> Iterator[str]:
    ranked = [entry for entry in manifest.entries if not entry.reference]
    estimates = [reports[entry.submission]["metrics"][kind.ranking.key]["estimate"] for entry in ranked]
    for index, place in rank(kind.ranking, np.array(estimates, float)):
        if ranked[index].rank != place:
            yield f"{ranked[index].team}: the rank is {place}, and the manifest says {ranked[index].rank}."
