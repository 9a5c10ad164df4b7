"""Truth files: taking them in, and opening them again."""

import secrets
from functools import lru_cache, partial

import pandas as pd
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from riskboard.accounts.models import User
from riskboard.challenges.changes import organising, record
from riskboard.challenges.models import Round, TruthFile
from riskboard.support import storage
from scoring.data import Truth
from scoring.kinds import KINDS
from scoring.manifest import commitment, sha256
from scoring.reading.limits import upload_bytes
from scoring.reading.roster import Roster
from scoring.reading.source import Source


def stage_truth(round: Round, by: User | None, source: Source) -> TruthFile:
    """Reads and stores the file. It counts for nothing until it is confirmed."""
    protocol, salt = round.challenge.protocol, secrets.token_hex(32)
    truth = protocol.read_truth(source)
    protocol.event_codes(truth)
    outcomes = truth.ids.assign(time=truth.time, event=truth.event, primary=truth.primary)
    staged = TruthFile(
        round=round,
        file=storage.store("truth", source.data),
        ids_file=storage.store("ids", protocol.write_template(truth.ids)),
        subjects=len(truth),
        digests={"": _digest(outcomes)} | {name: _digest(truth.covariates[[name]]) for name in truth.covariates},
        salt=salt,
        commitment=commitment(salt, source.data),
    )
    with organising(round.challenge, by):
        abandoned = list(round.truth_files.filter(confirmed_at=None).values_list("file", "ids_file"))
        round.truth_files.filter(confirmed_at=None).delete()
        staged.save()
        record(round.challenge, by, f"Uploaded a truth file for the {round}, to be confirmed.")
    for name in (name for pair in abandoned for name in pair):
        transaction.on_commit(partial(default_storage.delete, name))
    return staged


def _digest(frame: pd.DataFrame) -> str:
    """Of the values, and so the same however the file was saved."""
    digest = pd.util.hash_pandas_object(frame, index=False, categorize=False)
    return sha256(digest.to_numpy().tobytes())


def load(file: TruthFile) -> Truth:
    return _load(file.round.challenge.kind, file.file)


@lru_cache(maxsize=2)
def _load(kind: str, name: str) -> Truth:
    return KINDS[kind].read_truth(Source("truth.csv", storage.fetch(name)))


def roster(kind: str, file: TruthFile, other: TruthFile | None = None) -> Roster:
    return _roster(kind, file.ids_file, other.ids_file if other else None)


@lru_cache(maxsize=12)
def _roster(kind: str, name: str, other: str | None) -> Roster:
    if other:
        return Roster(_roster(kind, name, None).ids, _roster(kind, other, None).ids)
    return Roster(KINDS[kind].read_template(Source("template.csv", storage.fetch(name))))


def template(round: Round, file: TruthFile) -> bytes:
    challenge = round.challenge
    protocol = challenge.protocol
    horizons = tuple(years for each in challenge.analyses.all() for years in each.analysis.wanted_horizons(protocol))
    return protocol.write_template(roster(challenge.kind, file).ids, horizons)


def result_limit(slug: str) -> int:
    """The largest result.zip. It fits either round, so that the wrong round's file is refused as such."""
    return upload_bytes(Round.objects.filter(challenge__slug=slug).aggregate(n=Max("truth__subjects"))["n"] or 0)
