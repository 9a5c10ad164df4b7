"""A release's manifest, and what ties it to the truth."""

import hashlib
from typing import Any

from pydantic import BaseModel, ValidationError

from scoring.refusal import Refusal
from scoring.reports.report import FORMAT

# Names in the export.
MANIFEST, TRUTH, SALT, SEED = "manifest.json", "truth.csv", "salt.txt", "seed.txt"
RESULT, TEMPLATE = "submissions/{}/result.zip", "templates/{}.csv"


class ManifestEntry(BaseModel):
    submission: str
    team: str
    reference: bool
    post_hoc: bool = False
    uploaded_by: str = "team"  # or "organisers"
    received_at: str
    sha256: str
    checked_against: int  # the round's version at the time of the upload
    rank: int | None
    metrics: dict[str, dict[str, Any]]  # as published


class Manifest(BaseModel):
    format: int = FORMAT
    challenge: str
    round: str = "final"
    kind: str
    release: int
    released_at: str
    reason: str
    scoring_version: str
    commitment: str
    version: int
    protocols: dict[int, dict[str, Any]]  # by version; a seed that is null is in the export
    entries: list[ManifestEntry]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def commitment(salt: str, truth: bytes) -> str:
    """The salt stays secret: without it nobody can try out guesses at a small truth."""
    return sha256(salt.encode() + truth)


def secret_seed(salt: str) -> int:
    """It follows from the salt, so the commitment fixes it too. It does not give the salt away."""
    return int(sha256(f"seed {salt}".encode())[:15], 16)


def read_manifest(data: bytes) -> Manifest:
    try:
        return Manifest.model_validate_json(data)
    except ValidationError:
        raise Refusal("The manifest is not one that a release published. Download it again.") from None
