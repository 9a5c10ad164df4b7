"""The leaderboard as JSON and CSV, and the organisers' export of a whole round."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.standings import Board, Row, board_of, ranking_metric
from leaderboard.visibility import Sight
from riskboard.submissions.models import Evaluation, Submission, Submissions
from riskboard.submissions.standing import with_standings
from riskboard.support import storage
from scoring import manifest
from scoring.data import Track
from scoring.display import show_grid
from scoring.metrics import Metric
from scoring.report import ENDS, FORMAT

STABILITY = ("best_rank", "worst_rank", "first_share", "level_with_leader")
CONDITIONS = ("grid", "sensitivity")


def board_json(sight: Sight, board: Board) -> dict[str, Any]:
    return {
        "format": FORMAT,
        **_origin(sight, board),
        "scoring_version": sight.version.scoring_version if sight.version else None,
        "results": [_row_json(row) for row in board.ranked],
        "references": [_row_json(row) for row in board.references],
    }


def _row_json(row: Row) -> dict[str, Any]:
    steadiness = row.stability and {key: getattr(row.stability, key) for key in STABILITY}
    return {
        "rank": row.rank,
        "team": row.name,
        "submission": row.submission,
        "algorithm": row.product,
        "received_at": row.received_at.isoformat(),
        "post_hoc": row.is_post_hoc,
        "stability": steadiness,
        "metrics": row.report["metrics"],
    }


def board_csv(sight: Sight, board: Board) -> bytes:
    """Every row says what it is ranked by and from which release, since a file's name is soon lost."""
    metrics, plain = _metrics(sight), ("rank", "team", "submission", "algorithm", "received_at")
    origin = _origin(sight, board)
    headings = [*plain, "reference", *STABILITY, *_headings(metrics), "scoring_version", "format"]
    rows: list[list[Any]] = [[*headings, "post_hoc", *CONDITIONS, *origin]]
    for row in board.rows:
        values, estimates = _row_json(row), row.report["metrics"]
        steadiness = (values["stability"] and values["stability"][key] for key in STABILITY)
        cells = [*map(values.get, plain), not row.team_id, *steadiness, *_figures(metrics, estimates)]
        cells += [row.report["scoring_version"], FORMAT, row.is_post_hoc, *_conditions(estimates), *origin.values()]
        rows.append(cells)
    return csv_bytes(rows)


def board_file_stem(sight: Sight, metric: Metric) -> str:
    return sight.file_stem if metric == ranking_metric(sight, None) else f"{sight.file_stem}-by-{metric.key}"


def _origin(sight: Sight, board: Board) -> dict[str, Any]:
    number = sight.release.number if sight.release else None
    latest = sight.latest_release_number() if number else None
    is_current = number == latest and not (sight.is_sealed or sight.is_rescoring)
    return {
        "rank_by": board.metric.key,
        "official": is_current and board.metric == ranking_metric(sight, None),
        "release": number,
        "latest_release": latest,
        "sealed": sight.is_sealed,
        "rescoring": sight.is_rescoring,
    }


def _metrics(sight: Sight) -> list[Metric]:
    return sight.version.protocol.metrics if sight.version else []


def _headings(metrics: list[Metric]) -> list[str]:
    return [metric.key + suffix for metric in metrics for suffix in ("", "_lower", "_upper")]


def _figures(metrics: list[Metric], values: Mapping[str, Any]) -> list[Any]:
    return [values.get(metric.key, {}).get(end) for metric in metrics for end in ENDS]


def _conditions(values: Mapping[str, Any]) -> list[Any]:
    stated = {name: value for estimate in values.values() for name, value in estimate.items()}
    return [show_grid(stated), stated.get("sensitivity")]


def missing_files(sight: Sight) -> list[str]:
    """Names in the export whose stored files are gone."""
    wanted = dict(_stored_files(sight))
    present = storage.existing(wanted.values())
    return [name for name, stored in wanted.items() if stored not in present]


def round_archive(sight: Sight) -> Iterator[bytes]:
    """A zip, made as it is sent. It holds the truth: for organisers only."""
    buffer, lost = _Pipe(), []
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in _written_files(sight):
            archive.writestr(name, data)
        for name, stored in _stored_files(sight):
            try:
                archive.writestr(name, storage.fetch(stored))
            except (FileNotFoundError, storage.Damaged):
                lost.append(name)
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


def _written_files(sight: Sight) -> Iterator[tuple[str, bytes]]:
    if sight.release:
        yield manifest.MANIFEST, manifest_bytes(sight.release.manifest)
    if version := sight.version:
        yield manifest.SALT, version.truth.salt.encode()
        yield manifest.SEED, str(version.seed).encode()
    yield "leaderboard.csv", board_csv(sight, board_of(sight, ranking_metric(sight, None)))
    yield "submissions.csv", csv_bytes(_all_submissions(sight))


def _stored_files(sight: Sight) -> Iterator[tuple[str, str]]:
    """Each one's name in the export, and in the storage."""
    round, version = sight.round, sight.version
    if version:
        yield manifest.TRUTH, version.truth.file
    if version and round.truth and round.truth != version.truth:
        yield "truth-latest.csv", round.truth.file
    for each in round.versions.select_related("truth"):
        yield manifest.TEMPLATE.format(each.number), each.truth.ids_file
    for key, result, description in _submissions(sight).values_list("key", "result_file", "description_file"):
        yield manifest.RESULT.format(key), result
        if description:
            yield f"submissions/{key}/description.pdf", description


def _submissions(sight: Sight) -> Submissions:
    every = Submission.objects.filter(round=sight.round).order_by("received_at")
    return every.filter(received_at__lte=sight.release.at) if sight.release else every


def manifest_bytes(values: dict[str, Any]) -> bytes:
    return json.dumps(values, indent=1, sort_keys=True).encode()


def _all_submissions(sight: Sight) -> Iterator[list[Any]]:
    """For a release, `counts` says what counted in it."""
    metrics = _metrics(sight)
    summaries = dict(Evaluation.objects.filter(version=sight.version).values_list("submission", "summary"))
    released = set(sight.release.evaluations.values_list("submission", flat=True)) if sight.release else None
    about = ("submission", "team", "sender", "algorithm", "received_at", "sha256", "track", "counts", "set_aside_for")
    yield [*about, *_headings(metrics), "format", "post_hoc", *CONDITIONS]
    for each, standing in with_standings(list(_submissions(sight).select_related("team", "sender"))):
        counts = standing.counts if released is None or each.track != Track.PRIMARY else each.pk in released
        who = [each.key, each, each.sender and each.sender.email, each.product]
        what = [each.received_at.isoformat(), each.sha256, each.track, counts, "" if counts else each.set_aside_for]
        values = summaries.get(each.pk, {}).get("metrics", {})
        yield [*who, *what, *_figures(metrics, values), FORMAT, each.is_post_hoc, *_conditions(values)]
