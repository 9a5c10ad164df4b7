"""The leaderboard as CSV."""

from collections.abc import Mapping
from typing import Any

from leaderboard.boards import Board
from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.visibility import VisibleScores
from scoring.reports.display import show_grid
from scoring.reports.metrics import Metric
from scoring.reports.report import ENDS, FORMAT

STABILITY = ("best_rank", "worst_rank", "first_share", "level_with_leader")
CONDITIONS = ("grid", "sensitivity")


def board_csv(visible: VisibleScores, board: Board) -> bytes:
    """Every row says what it is ranked by and from which release, since a file's name is soon lost."""
    metrics, plain = exported_metrics(visible), ("rank", "team", "submission", "algorithm", "received_at")
    origin = board_origin(visible, board)
    headings = [*plain, "reference", *STABILITY, *metric_headings(metrics), "scoring_version", "format"]
    rows: list[list[Any]] = [[*headings, "post_hoc", *CONDITIONS, *origin, "released", "uploaded_by"]]
    for row in board.rows:
        estimates = row.report["metrics"]
        about = row.rank, row.name, row.submission, row.product, row.received_at.isoformat()
        rank_stability = (row.stability and getattr(row.stability, key) for key in STABILITY)
        cells = [*about, not row.team_id, *rank_stability, *metric_cells(metrics, estimates)]
        cells += [row.report["scoring_version"], FORMAT, row.is_post_hoc, *condition_cells(estimates), *origin.values()]
        rows.append([*cells, row.is_released, row.uploaded_by])
    return csv_bytes(rows)


def board_file_stem(visible: VisibleScores, metric: Metric) -> str:
    return visible.file_stem if metric == visible.kind.ranking else f"{visible.file_stem}-by-{metric.key}"


def board_origin(visible: VisibleScores, board: Board) -> dict[str, Any]:
    """What it is ranked by, and whether it is the official result."""
    number = visible.release.number if visible.release else None
    latest = visible.latest_release_number() if number else None
    is_current = number == latest and not (visible.is_sealed or visible.is_rescoring)
    return {
        "rank_by": board.metric.key,
        "official": is_current and board.metric == visible.kind.ranking,
        "release": number,
        "latest_release": latest,
        "sealed": visible.is_sealed,
        "rescoring": visible.is_rescoring,
    }


def exported_metrics(visible: VisibleScores) -> list[Metric]:
    return visible.kind.metrics if visible.version else []


def metric_headings(metrics: list[Metric]) -> list[str]:
    return [metric.key + suffix for metric in metrics for suffix in ("", "_lower", "_upper")]


def metric_cells(metrics: list[Metric], values: Mapping[str, Any]) -> list[Any]:
    return [values.get(metric.key, {}).get(end) for metric in metrics for end in ENDS]


def condition_cells(values: Mapping[str, Any]) -> list[Any]:
    stated = {name: value for estimate in values.values() for name, value in estimate.items()}
    return [show_grid(stated), stated.get("sensitivity")]
