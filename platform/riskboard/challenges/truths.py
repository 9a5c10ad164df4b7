"""Truth files: taking them in, and opening them again."""

import json
import secrets
from collections.abc import Iterable, Mapping
from functools import lru_cache

import pandas as pd
from django.db.models import Max

from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_change, require_data
from riskboard.challenges.models import Round, TruthFile
from riskboard.support import storage
from riskboard.support.memory import SubjectCache
from scoring.kinds.base import AnyKind, load_kind
from scoring.reading.headings import propose_columns
from scoring.reading.input_file import InputFile
from scoring.reading.limits import upload_bytes
from scoring.reading.subject_index import SubjectIndex
from scoring.reading.table import Table, heading_key
from scoring.reading.truth import read_any_table
from scoring.refusal import Refusal
from scoring.reports.manifest import commitment, sha256
from scoring.truth import Truth

_truths: SubjectCache[Truth] = SubjectCache(most_subjects=1_000_000, most_items=2)
_indexes: SubjectCache[SubjectIndex] = SubjectCache(most_subjects=1_600_000, most_items=12)


def stage_truth(
    round: Round, by: User | None, source: InputFile, columns: Mapping[str, str] | None = None
) -> TruthFile:
    """Stores the file, which counts for nothing until it is confirmed.

    `columns` are settings that name its headings. Without them, those are proposed, and may be chosen on confirming.
    """
    if round.follows:
        raise Refusal(f"The {round} has the truth of the {round.follows}, and takes none of its own.")
    kind, salt = round.get_kind().without_design(), secrets.token_hex(32)
    table = any_table(kind, source)
    if columns is None:
        columns = proposed_columns(kind, table)
        if not columns or len(table.others()) < len(kind.settings.headings):  # no choice would help, so refuse now
            kind = with_columns(kind, {})
            kind.event_codes(kind.read_truth(source))
    staged = TruthFile(
        round=round,
        file=storage.store("truth", source.data),
        columns=dict(columns),
        subjects=len(table),
        digests={},
        salt=salt,
        commitment=commitment(salt, source.data),
    )
    with as_organiser(round.challenge, by):
        require_data(round.challenge)
        abandoned = list(round.truth_files.filter(confirmed_at=None).values_list("file", "ids_file"))
        round.truth_files.filter(confirmed_at=None).delete()
        staged.save()
        log_change(round.challenge, by, f"Uploaded a truth file for the {round}, to be confirmed.")
    storage.delete_on_commit(name for pair in abandoned for name in pair)
    return staged


def any_table(kind: AnyKind, source: InputFile) -> Table:
    return read_any_table(source, *kind.settings.headings.values())


def proposed_columns(kind: AnyKind, table: Table) -> dict[str, str]:
    """For each heading that is not the usual one. It is empty where no column seems to fit."""
    settings = kind.settings
    stated = {usual: heading_key(heading) for usual, heading in settings.named_columns.items()}
    proposed = propose_columns(table, settings.headings.values(), stated)
    return {name: proposed[usual] for name, usual in settings.headings.items() if proposed[usual] != usual}


def with_columns(kind: AnyKind, columns: Mapping[str, str]) -> AnyKind:
    """With these headings, and the usual ones for the rest."""
    return kind.with_settings(**dict.fromkeys(kind.settings.headings, "") | dict(columns))


def headings_of(file: TruthFile) -> list[str]:
    return _headings(file.round.task.kind, file.file)


@lru_cache(maxsize=20)
def _headings(kind: str, name: str) -> list[str]:
    return any_table(load_kind(kind, {}), InputFile("truth.csv", storage.fetch(name))).headings


def covariate_digests(truth: Truth) -> dict[str, str]:
    return {str(name): _digest(truth.covariates[[name]]) for name in truth.covariates}


def _digest(frame: pd.DataFrame) -> str:
    """Of the values, and so the same however the file was saved."""
    digest = pd.util.hash_pandas_object(frame, index=False, categorize=False)
    return sha256(digest.to_numpy().tobytes())


def load(file: TruthFile, kind: AnyKind) -> Truth:
    """By its own headings, as the kind's settings read it. That can refuse a file which other settings accept."""
    reading = kind.settings.model_dump(mode="json", include=set(kind.settings.reading)) | file.columns

    def read() -> Truth:
        truth: Truth = load_kind(kind.name, reading).read_truth(InputFile("truth.csv", storage.fetch(file.file)))
        return truth

    return _truths.get((kind.name, json.dumps(reading, sort_keys=True), file.file), file.subjects, read)


def have_same_outcomes(first: TruthFile, second: TruthFile, kind: AnyKind) -> bool:
    """A stored file that is lost equals no other, so that uploading the truth again repairs the round."""
    try:
        return load(first, kind).has_outcomes_of(load(second, kind))
    except Refusal:
        return False


def subject_index(kind: str, file: TruthFile, others: Iterable[TruthFile] = ()) -> SubjectIndex:
    """With the `others` of its task, an upload that was meant for one of those is refused as such."""
    elsewhere = {other.ids_file: other for other in others if other.ids_file != file.ids_file}

    def read() -> SubjectIndex:
        if elsewhere:
            own, *rest = (_read_ids(kind, name) for name in (file.ids_file, *sorted(elsewhere)))
            return SubjectIndex(own, pd.concat(rest, ignore_index=True))
        return SubjectIndex(_read_ids(kind, file.ids_file))

    subjects = sum(each.subjects for each in (file, *elsewhere.values()))
    return _indexes.get((kind, file.ids_file, frozenset(elsewhere)), subjects, read)


def _read_ids(kind: str, name: str) -> pd.DataFrame:
    return load_kind(kind, {}).read_template(InputFile("template.csv", storage.fetch(name)))


def template(round: Round, file: TruthFile) -> bytes:
    kind, analyses = round.get_kind(), [declared.analysis for declared in round.task.analyses.all()]
    return kind.write_template(subject_index(kind.name, file).ids, analyses)


def result_limit(slug: str) -> int:
    """The largest result.zip. It fits any round, so that the wrong round's file is refused as such."""
    return upload_bytes(Round.objects.filter(challenge__slug=slug).aggregate(n=Max("truth__subjects"))["n"] or 0)
