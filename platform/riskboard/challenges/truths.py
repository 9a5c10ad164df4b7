"""Truth files: taking them in, and opening them again."""

import json
import secrets
from collections.abc import Iterable
from functools import lru_cache, partial

import pandas as pd
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_change
from riskboard.challenges.models import Round, TruthFile
from riskboard.support import storage
from scoring.kinds.base import AnyKind, load_kind
from scoring.reading.input_file import InputFile
from scoring.reading.limits import upload_bytes
from scoring.reading.subject_index import SubjectIndex
from scoring.refusal import Refusal
from scoring.reports.manifest import commitment, sha256
from scoring.truth import Truth


def stage_truth(round: Round, by: User | None, source: InputFile) -> TruthFile:
    """Reads and stores the file. It counts for nothing until it is confirmed, with its study design."""
    if round.follows:
        raise Refusal(f"The {round} has the truth of the {round.follows}, and takes none of its own.")
    kind, salt = round.get_kind().without_design(), secrets.token_hex(32)
    truth = kind.read_truth(source)
    kind.event_codes(truth)
    staged = TruthFile(
        round=round,
        file=storage.store("truth", source.data),
        ids_file=storage.store("ids", kind.write_template(truth.ids)),
        subjects=len(truth),
        digests={name: _digest(truth.covariates[[name]]) for name in truth.covariates},
        salt=salt,
        commitment=commitment(salt, source.data),
    )
    with as_organiser(round.challenge, by):
        abandoned = list(round.truth_files.filter(confirmed_at=None).values_list("file", "ids_file"))
        round.truth_files.filter(confirmed_at=None).delete()
        staged.save()
        log_change(round.challenge, by, f"Uploaded a truth file for the {round}, to be confirmed.")
    for name in (name for pair in abandoned for name in pair):
        transaction.on_commit(partial(default_storage.delete, name))
    return staged


def _digest(frame: pd.DataFrame) -> str:
    """Of the values, and so the same however the file was saved."""
    digest = pd.util.hash_pandas_object(frame, index=False, categorize=False)
    return sha256(digest.to_numpy().tobytes())


def load(file: TruthFile, kind: AnyKind) -> Truth:
    """As the kind's settings read it. That can refuse a file which other settings accept."""
    reading = kind.settings.model_dump_json(include=set(kind.settings.reading))
    return _load(kind.name, reading, file.file)


@lru_cache(maxsize=2)
def _load(kind: str, reading: str, name: str) -> Truth:
    truth: Truth = load_kind(kind, json.loads(reading)).read_truth(InputFile("truth.csv", storage.fetch(name)))
    return truth


def have_same_outcomes(first: TruthFile, second: TruthFile, kind: AnyKind) -> bool:
    """A stored file that is lost equals no other, so that uploading the truth again repairs the round."""
    try:
        return load(first, kind).has_outcomes_of(load(second, kind))
    except (FileNotFoundError, storage.Damaged, Refusal):
        return False


def subject_index(kind: str, file: TruthFile, others: Iterable[TruthFile] = ()) -> SubjectIndex:
    """With the `others` of its task, an upload that was meant for one of those is refused as such."""
    return _subject_index(kind, file.ids_file, frozenset(other.ids_file for other in others) - {file.ids_file})


@lru_cache(maxsize=12)
def _subject_index(kind: str, name: str, others: frozenset[str]) -> SubjectIndex:
    if others:
        own, *elsewhere = (_subject_index(kind, each, frozenset()).ids for each in (name, *sorted(others)))
        return SubjectIndex(own, pd.concat(elsewhere, ignore_index=True))
    return SubjectIndex(load_kind(kind, {}).read_template(InputFile("template.csv", storage.fetch(name))))


def template(round: Round, file: TruthFile) -> bytes:
    kind, analyses = round.get_kind(), [declared.analysis for declared in round.task.analyses.all()]
    return kind.write_template(subject_index(kind.name, file).ids, analyses)


def result_limit(slug: str) -> int:
    """The largest result.zip. It fits any round, so that the wrong round's file is refused as such."""
    return upload_bytes(Round.objects.filter(challenge__slug=slug).aggregate(n=Max("truth__subjects"))["n"] or 0)
