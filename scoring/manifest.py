"""A release's manifest, and the check that recomputes it from the organiser's export."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from scoring.carrying import carry_over
from scoring.kinds import KINDS
from scoring.kinds.base import Protocol
from scoring.metrics import METRICS
from scoring.publishing import significant
from scoring.ranking import rank
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from scoring.refusal import Refusal
from scoring.report import ENDS, FORMAT, SCORING_VERSION, Report

# Names in the export.
MANIFEST, TRUTH, SALT = "manifest.json", "truth.csv", "salt.txt"
RESULT, TEMPLATE = "submissions/{}/result.zip", "templates/{}.csv"


class ManifestEntry(BaseModel):
    submission: str
    team: str
    reference: bool
    received_at: str
    sha256: str
    checked_against: int  # the round's version at the time of the upload
    rank: int | None
    metrics: dict[str, dict[str, Any]]  # as published


class Manifest(BaseModel):
    format: int = FORMAT
    challenge: str
    kind: str
    release: int
    released_at: str
    reason: str
    scoring_version: str
    commitment: str
    version: int
    protocols: dict[int, dict[str, Any]]  # by version
    entries: list[ManifestEntry]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def commitment(salt: str, truth: bytes) -> str:
    """The salt stays secret: without it nobody can try out guesses at a small truth."""
    return sha256(salt.encode() + truth)


def read_manifest(data: bytes) -> Manifest:
    try:
        return Manifest.model_validate_json(data)
    except ValidationError:
        raise Refusal("The manifest is not one that a release published. Download it again.") from None


def differences(manifest: Manifest, read: Callable[[str], bytes]) -> Iterator[str]:
    """Every way in which the exported files fail to give the manifest. `read` opens one by its name."""
    if manifest.scoring_version != SCORING_VERSION:
        raise Refusal(
            f"The release used scoring version {manifest.scoring_version}, and this is {SCORING_VERSION}. "
            "Install a Riskboard with the release’s version."
        )
    protocols = {number: KINDS[manifest.kind].checked(values) for number, values in manifest.protocols.items()}
    protocol, data = protocols[manifest.version], read(TRUTH)
    if commitment(read(SALT).decode(errors="replace").strip(), data) != manifest.commitment:
        yield f"{TRUTH} and {SALT} do not give the published commitment."
    truth = protocol.read_truth(Source(TRUTH, data))
    scorer, reports = protocol.prepare(truth), {}
    for entry in manifest.entries:
        source = Source("result.zip", read(RESULT.format(entry.submission)))
        if sha256(source.data) != entry.sha256:
            yield f"{entry.team}: result.zip does not have the published SHA-256."
        try:
            ids = protocol.read_template(Source("template.csv", read(TEMPLATE.format(entry.checked_against))))
            predictions = protocols[entry.checked_against].read_predictions(source, Roster(ids))
            reports[entry.submission] = scorer.score(carry_over(predictions, ids, truth.ids)).report
        except Refusal as refusal:
            yield f"{entry.team}: {refusal}"
        else:
            yield from _metric_differences(entry, reports[entry.submission])
    if len(reports) == len(manifest.entries):
        yield from _rank_differences(manifest, protocol, reports)


def _metric_differences(entry: ManifestEntry, report: Report) -> Iterator[str]:
    for key, values in report["metrics"].items():
        for end in ENDS:
            stated, exact = entry.metrics.get(key, {}).get(end), values[end]
            # Another processor's last bits may fall on the other side of a rounding.
            near = [None] if exact is None else [significant(exact + error) for error in (-1e-10, 0, 1e-10)]
            if stated not in near:
                yield f"{entry.team}: {key} {end} is {significant(exact)}, and the manifest says {stated}."


def _rank_differences(manifest: Manifest, protocol: Protocol, reports: dict[str, Report]) -> Iterator[str]:
    ranked = [entry for entry in manifest.entries if not entry.reference]
    estimates = [reports[entry.submission]["metrics"][protocol.rank_by]["estimate"] for entry in ranked]
    for index, place in rank(METRICS[protocol.rank_by], np.array(estimates, float)):
        if ranked[index].rank != place:
            yield f"{ranked[index].team}: the rank is {place}, and the manifest says {ranked[index].rank}."
