"""The Python API and the command line."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import cohorts, peers
from benchmarks.measuring import heading, median_seconds, row, whole_process
from riskboard import demo
from riskboard.demo import screening
from riskboard.demo.files import csv_file, result_zip
from scoring.api import PreparedRound, binary_round, detection_round, prognosis_round, risk_round
from scoring.kinds.base import load_kind
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.reports.disclosure import MOST_POOLS_LIVE
from scoring.reports.ranking import stability
from tests.cohorts import breasts, predictions_of, truth_of

RISKBOARD = Path(sys.executable).with_name("riskboard")
LIBRARIES_ALONE = """
import gc, os
gc.disable()
import pandas, numba.core.registry
numba.core.registry.cpu_target.target_context.refresh()
os._exit(0)
"""


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        columns = ("S", "one horizon", "five horizons", "five, as the site scores it", "whole process", "memory")
        heading("One more entry", "cohort", *columns)
        for label, make in cohorts.SHAPES.items():
            _full_report(label, make(), folder)
        heading("By design and kind", "entry", "time", "÷ a plain risk entry", "ten times the subjects")
        _designs(folder)
        s = peers.yardstick(cohorts.screening())
        heading(f"Other offline work (S = {s:.1f} s)", "what", "time", "memory")
        _commands(folder, s)
        _analyses(folder, s)
        draws = np.random.default_rng(0).normal(1, 0.05, (500, 1001))
        for metric in map(load_kind("risk", {}).ranking_metric, ("tauc", "calibration_slope")):
            taken = median_seconds(partial(stability, metric, draws, 1400), 3)
            row(f"rank stability of 500 entries by {metric.label}", _beside(s, taken), "")


def _beside(s: float, taken: float) -> str:
    ratio = s / taken
    return f"{taken:.2f} s, S/{ratio:.{0 if ratio >= 10 else 1}f}"


def _write(frame: pd.DataFrame, folder: Path, member: str = "risk.csv") -> tuple[Path, Path]:
    (folder / "truth.csv").write_bytes(csv_file(truth_of(frame)).data)
    (folder / member).write_bytes(csv_file(predictions_of(frame)).data)
    (folder / "result.zip").write_bytes(result_zip(predictions_of(frame), member).data)
    return folder / "truth.csv", folder / "result.zip"


def _with_one_horizon(frame: pd.DataFrame, folder: Path) -> Path:
    (folder / "one.zip").write_bytes(result_zip(frame[["id", "risk_5"]], "risk.csv").data)
    return folder / "one.zip"


def _once_prepared(score: Callable[[], object]) -> float:
    score()
    return median_seconds(score, 9)


def _full_report(label: str, frame: pd.DataFrame, folder: Path) -> None:
    (truth, five), one = _write(frame, folder), _with_one_horizon(frame, folder)
    entries = [*_through_python(truth, one, five), _as_the_site(truth, five)]
    s = peers.yardstick(frame)
    whole, memory = whole_process([RISKBOARD, "score", "risk", "--truth", truth, "--json", one])
    row(label, f"{s:.1f} s", *(_beside(s, taken) for taken in (*entries, whole)), f"{memory:.0f} MB")


def _through_python(truth: Path, *files: Path) -> list[float]:
    prepared = risk_round(truth)
    return [_once_prepared(partial(prepared.score, file)) for file in files]


def _as_the_site(truth_file: Path, file: Path) -> float:
    """What a worker does: it reads the zip, and also computes the pooled curves that are published."""
    kind = load_kind("risk", {})
    truth = kind.read_truth(InputFile.from_path(truth_file))
    scorer, index = kind.prepare(truth), SubjectIndex(truth.ids)
    return _once_prepared(
        lambda: scorer.score(kind.read_predictions(InputFile.from_path(file), index), MOST_POOLS_LIVE)
    )


def _designs(folder: Path) -> None:
    usual, large = (dict(_times_by_design(n, folder)) for n in (cohorts.SCREENING, 10 * cohorts.SCREENING))
    for label, taken in usual.items():
        row(label, f"{taken:.2f} s", f"{taken / usual['risk']:.2f}", f"× {large[label] / taken:.1f}")


def _times_by_design(subjects: int, folder: Path) -> Iterator[tuple[str, float]]:
    frame, random = cohorts.screening(subjects), np.random.default_rng(0)
    design = {"w": random.uniform(1, 9, len(frame)), "person": np.arange(len(frame)) // 3}
    truth, risks = truth_of(frame).assign(**design), frame[["id", "risk_5"]]
    yes_or_no = truth[["id"]].assign(outcome=((frame["event"] == 1) & (frame["time"] <= 5)).astype(int))
    exams = breasts(subjects // 2)
    entries: dict[str, tuple[Callable[[], PreparedRound], pd.DataFrame]] = {
        "risk": (partial(risk_round, truth), risks),
        "with weights": (partial(risk_round, truth, weight_column="w"), risks),
        "with clusters": (partial(risk_round, truth, cluster_column="person"), risks),
        "with both": (partial(risk_round, truth, weight_column="w", cluster_column="person"), risks),
        "prognosis": (partial(prognosis_round, truth), risks.set_axis(["id", "score"], axis=1)),
        "binary": (partial(binary_round, yes_or_no), risks.set_axis(["id", "risk"], axis=1)),
        "detection": (partial(detection_round, truth_of(exams)), predictions_of(exams)),
    }
    for label, (prepare, table) in entries.items():
        (folder / "entry.csv").write_bytes(csv_file(table).data)
        yield label, _once_prepared(partial(prepare().score, folder / "entry.csv"))


def _timed(s: float, label: str, *arguments: object, repeats: int = 3) -> None:
    taken, memory = whole_process([RISKBOARD, *arguments], repeats)
    row(label, _beside(s, taken), f"{memory:.0f} MB")


def _commands(folder: Path, s: float) -> None:
    taken, memory = whole_process([sys.executable, "-c", LIBRARIES_ALONE])
    row("importing pandas and Numba, and starting Numba", _beside(s, taken), f"{memory:.0f} MB")
    _timed(s, "`--help`", "--help", repeats=9)
    truth, result = _write(breasts(150), folder, "breast.csv")
    _timed(s, "`score detection`, 300 breasts", "score", "detection", "--truth", truth, result)
    frame = cohorts.screening()
    frame["dose"] = np.random.default_rng(0).normal(size=len(frame))
    (truth, five), one = _write(frame, folder), _with_one_horizon(frame, folder)
    (folder / "template.csv").write_bytes(csv_file(frame[["id"]].assign(risk_5=None)).data)
    score = ("score", "risk", "--truth", truth)
    _timed(s, "`check`", "check", five, "--template", folder / "template.csv")
    _timed(s, "`score risk --html`", *score, five, "--html", folder / "report.html")
    _timed(s, "`score risk --censoring-strata`", *score, five, "--censoring-strata", "site")
    by_covariates = (*score, "--censoring-covariates")
    _timed(s, "`score risk --censoring-covariates`: age and site, one horizon", *by_covariates, "age,site", one)
    _timed(s, "the same with five horizons", *by_covariates, "age,site", five)
    _timed(s, "a covariate that no two subjects share, one horizon", *by_covariates, "dose,site", one)
    _timed(s, "the same with five horizons", *by_covariates, "dose,site", five)
    if in_r := peers.r_packages(folder):
        row("most of the full report in R", f"{in_r:,.0f} s", "")


def _analyses(folder: Path, s: float) -> None:
    example, files = screening.example("B", seed=5), []
    (folder / "truth.csv").write_bytes(csv_file(example.truth).data)
    for team, table in example.uploads[:8]:
        files.append(folder / f"{team}.zip")
        files[-1].write_bytes(result_zip(table, "risk.csv").data)
    plan = Path(demo.__file__).with_name("risk.toml")
    arguments = ("analyse", plan, "--truth", folder / "truth.csv", "--out", folder, *files)
    _timed(s, "`analyse`: the demo’s 15 analyses for 8 entries", *arguments, repeats=1)
