"""The leaderboard as JSON and CSV, and the organisers' export of a whole round."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.standings import Board, Row, board_of, ranking_metric
from leaderboard.visibility import Sight
from riskboard.submissions.models import Evaluation
from riskboard.submissions.standing import with_standings
from riskboard.support import storage
from scoring import manifest
from scoring.display import show_grid
from scoring.metrics import Metric
from scoring.report import ENDS, FORMAT

STABILITY = ("best_rank", "worst_rank", "first_share", "level_with_leader")
CONDITIONS = ("grid", "sensitivity")


def board_json(sight: Sight, board: Board) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "sealed": sight.is_sealed,
        "release": sight.release.number if sight.release else None,
        "scoring_version": sight.version.scoring_version if sight.version else None,
        "rank_by": board.metric.key,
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
    metrics, plain = _metrics(sight), ("rank", "team", "submission", "algorithm", "received_at")
    rows: list[list[Any]] = [[*plain, "reference", *STABILITY, *_headings(metrics), "scoring_version", "format"]]
    rows[0] += ["post_hoc", *CONDITIONS]
    for row in board.rows:
        values = _row_json(row)
        steadiness = (values["stability"] and values["stability"][key] for key in STABILITY)
        figures = _figures(metrics, row.report["metrics"])
        rows.append(
            [
                *map(values.get, plain),
                not row.team_id,
                *steadiness,
                *figures,
                row.report["scoring_version"],
                FORMAT,
                row.is_post_hoc,
                *_conditions(row.report["metrics"]),
            ]
        )
    return csv_bytes(rows)


def _metrics(sight: Sight) -> list[Metric]:
    return sight.version.protocol.metrics if sight.version else []


def _headings(metrics: list[Metric]) -> list[str]:
    return [metric.key + suffix for metric in metrics for suffix in ("", "_lower", "_upper")]


def _figures(metrics: list[Metric], values: Mapping[str, Any]) -> list[Any]:
    return [values.get(metric.key, {}).get(end) for metric in metrics for end in ENDS]


def _conditions(values: Mapping[str, Any]) -> list[Any]:
    stated = {name: value for estimate in values.values() for name, value in estimate.items()}
    return [show_grid(stated), stated.get("sensitivity")]


def round_archive(sight: Sight) -> Iterator[bytes]:
    """A zip, made as it is sent. It holds the truth: for organisers only."""
    buffer = _Pipe()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in _round_files(sight):
            archive.writestr(name, data)
            yield buffer.drain()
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


def _round_files(sight: Sight) -> Iterable[tuple[str, bytes]]:
    round, version = sight.round, sight.version
    if sight.release:
        yield manifest.MANIFEST, manifest_bytes(sight.release.manifest)
    if version:
        yield manifest.TRUTH, storage.fetch(version.truth.file)
        yield manifest.SALT, version.truth.salt.encode()
        yield manifest.SEED, str(version.seed).encode()
    if version and round.truth and round.truth != version.truth:
        yield "truth-latest.csv", storage.fetch(round.truth.file)
    yield "leaderboard.csv", board_csv(sight, board_of(sight, ranking_metric(sight, None)))
    yield "submissions.csv", csv_bytes(_all_submissions(sight))
    for each in round.versions.select_related("truth"):
        yield manifest.TEMPLATE.format(each.number), storage.fetch(each.truth.ids_file)
    for submission in round.submissions.all():
        yield manifest.RESULT.format(submission.key), storage.fetch(submission.result_file)
        if submission.description_file:
            yield f"submissions/{submission.key}/description.pdf", storage.fetch(submission.description_file)


def manifest_bytes(values: dict[str, Any]) -> bytes:
    return json.dumps(values, indent=1, sort_keys=True).encode()


def _all_submissions(sight: Sight) -> Iterator[list[Any]]:
    metrics, submissions = _metrics(sight), sight.round.submissions
    summaries = dict(Evaluation.objects.filter(version=sight.version).values_list("submission", "summary"))
    about = [
        "submission",
        "team",
        "sender",
        "algorithm",
        "received_at",
        "sha256",
        "track",
        "counts",
        "set_aside_for",
    ]
    yield [*about, *_headings(metrics), "format", "post_hoc", *CONDITIONS]
    for each, standing in with_standings(list(submissions.select_related("team", "sender").order_by("received_at"))):
        who = [each.key, each, each.sender and each.sender.email, each.product]
        what = [each.received_at.isoformat(), each.sha256, each.track, standing.counts, each.set_aside_for]
        values = summaries.get(each.pk, {}).get("metrics", {})
        yield [*who, *what, *_figures(metrics, values), FORMAT, each.is_post_hoc, *_conditions(values)]
