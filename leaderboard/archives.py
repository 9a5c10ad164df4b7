"""The organisers' export of a whole round, from which `riskboard verify` recomputes a release."""

import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any

from leaderboard.boards import board_of
from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.exports import CONDITIONS, board_csv, condition_cells, exported_metrics, metric_cells, metric_headings
from leaderboard.visibility import VisibleScores
from riskboard.submissions.models import Evaluation, Submission, SubmissionQuerySet
from riskboard.submissions.status import with_counting_status
from riskboard.support import storage
from riskboard.support.errors import MissingFile
from scoring.predictions import PRIMARY_TRACK
from scoring.reports import manifest
from scoring.reports.report import FORMAT

CHUNK_BYTES = 1 << 19


def missing_files(visible: VisibleScores) -> list[str]:
    """Names in the export whose stored files are gone."""
    wanted = dict(_stored_files(visible))
    present = storage.existing(wanted.values())
    return [name for name, stored in wanted.items() if stored not in present]


def round_archive(visible: VisibleScores) -> Iterator[bytes]:
    """A zip, made as it is sent. It holds the truth: for organisers only."""
    buffer, lost = _Pipe(), []
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in _written_files(visible):
            archive.writestr(name, data)
            yield buffer.drain()  # so that the download starts at once
        for name, stored in _stored_files(visible):
            try:
                archive.writestr(name, storage.fetch(stored))
            except MissingFile:
                lost.append(name)
            if buffer.getbuffer().nbytes > CHUNK_BYTES:
                yield buffer.drain()
        if lost:
            archive.writestr("INCOMPLETE.txt", "\n".join(["These stored files are missing or damaged:", *lost, ""]))
    yield buffer.drain()


class _Pipe(io.BytesIO):
    """Cannot seek, which makes zipfile write straight through."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def _written_files(visible: VisibleScores) -> Iterator[tuple[str, bytes]]:
    if visible.release:
        yield manifest.MANIFEST, manifest_bytes(visible.release.manifest)
    if version := visible.version:
        yield manifest.SALT, version.truth.salt.encode()
        yield manifest.SEED, str(version.seed).encode()
    yield "leaderboard.csv", board_csv(visible, board_of(visible, visible.kind.ranking))
    yield "submissions.csv", csv_bytes(_all_submissions(visible))


def _stored_files(visible: VisibleScores) -> Iterator[tuple[str, str]]:
    """Each one's name in the export, and in the storage."""
    round, version = visible.round, visible.version
    if version:
        yield manifest.TRUTH, version.truth.file
    if version and round.truth and round.truth != version.truth:
        yield "truth-latest.csv", round.truth.file
    for each in round.versions.select_related("truth"):
        yield manifest.TEMPLATE.format(each.number), each.truth.ids_file
    for key, result, description in _submissions(visible).values_list("key", "result_file", "description_file"):
        yield manifest.RESULT.format(key), result
        if description:
            yield f"submissions/{key}/description.pdf", description


def _submissions(visible: VisibleScores) -> SubmissionQuerySet:
    every = Submission.objects.filter(round=visible.round).order_by("received_at")
    return every.filter(received_at__lte=visible.release.at) if visible.release else every


def manifest_bytes(values: dict[str, Any]) -> bytes:
    return json.dumps(values, indent=1, sort_keys=True).encode()


def _all_submissions(visible: VisibleScores) -> Iterator[list[Any]]:
    """For a release, `counts` says what counted in it."""
    metrics = exported_metrics(visible)
    scored = Evaluation.objects.filter(version=visible.version, submission__in=_submissions(visible))
    summaries = dict(scored.values_list("submission", "summary"))
    released = set(visible.release.evaluations.values_list("submission", flat=True)) if visible.release else None
    about = ("submission", "team", "sender", "algorithm", "received_at", "sha256", "track", "counts", "set_aside_for")
    yield [*about, *metric_headings(metrics), "format", "post_hoc", *CONDITIONS, "uploaded_by"]
    for each, counting in with_counting_status(
        list(_submissions(visible).defer("notes").prefetch_related("team", "sender"))
    ):
        counts = counting.counts if released is None or each.track != PRIMARY_TRACK.key else each.pk in released
        who = [each.key, each, each.sender and each.sender.email, each.product]
        what = [each.received_at.isoformat(), each.sha256, each.track, counts, "" if counts else each.set_aside_for]
        values = summaries.get(each.pk, {}).get("metrics", {})
        yield [
            *who,
            *what,
            *metric_cells(metrics, values),
            FORMAT,
            each.is_post_hoc,
            *condition_cells(values),
            each.uploaded_by,
        ]
