"""The Python API and the command line."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import cohorts, peers
from benchmarks.measuring import heading, median_seconds, row, whole_process
from riskboard import demo
from riskboard.demo import screening
from riskboard.demo.files import csv_file, result_zip
from scoring.api import binary_round, prognosis_round, risk_round
from scoring.kinds.base import load_kind
from scoring.reports.ranking import stability
from tests.cohorts import breasts, predictions_of, truth_of

RISKBOARD = Path(sys.executable).with_name("riskboard")


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        heading("The full report", "cohort", "S", "one more entry", "S ÷ that", "whole process", "S ÷ that", "memory")
        for label, make in cohorts.SHAPES.items():
            _full_report(label, make(), folder)
        heading("One more entry, by design and kind", "entry", "time", "÷ a plain risk entry")
        _designs(folder)
        heading("Other offline work, for 72,076 subjects unless stated", "what", "time", "memory")
        _commands(folder)
        _analyses(folder)
        draws = np.random.default_rng(0).normal(1, 0.05, (500, 1001))
        for metric in map(load_kind("risk", {}).ranking_metric, ("tauc", "calibration_slope")):
            taken = median_seconds(partial(stability, metric, draws, 1400), 3)
            row(f"rank stability of 500 entries by {metric.label}", f"{taken:.2f} s", "")


def _write(frame: pd.DataFrame, folder: Path, member: str = "risk.csv") -> tuple[Path, Path]:
    (folder / "truth.csv").write_bytes(csv_file(truth_of(frame)).data)
    (folder / member).write_bytes(csv_file(predictions_of(frame)).data)
    (folder / "result.zip").write_bytes(result_zip(predictions_of(frame), member).data)
    return folder / "truth.csv", folder / "result.zip"


def _full_report(label: str, frame: pd.DataFrame, folder: Path) -> None:
    truth, result = _write(frame, folder)
    prepared = risk_round(truth)
    prepared.score(result)
    entry, s = median_seconds(partial(prepared.score, result)), peers.yardstick(frame)
    del prepared
    whole, memory = whole_process([RISKBOARD, "score", "risk", "--truth", truth, "--json", result])
    row(
        label,
        f"{s:.1f} s",
        f"{entry:.2f} s",
        f"{s / entry:.0f}",
        f"{whole:.1f} s",
        f"{s / whole:.1f}",
        f"{memory:.0f} MB",
    )


def _designs(folder: Path) -> None:
    frame, random = cohorts.screening(), np.random.default_rng(0)
    design = {"w": random.uniform(1, 9, len(frame)), "person": np.arange(len(frame)) // 3}
    truth, risks = truth_of(frame).assign(**design), frame[["id", "risk_5"]]
    yes_or_no = truth[["id"]].assign(outcome=((frame["event"] == 1) & (frame["time"] <= 5)).astype(int))
    entries = {
        "risk": (risk_round(truth), risks),
        "with weights": (risk_round(truth, weight_column="w"), risks),
        "with clusters": (risk_round(truth, cluster_column="person"), risks),
        "with both": (risk_round(truth, weight_column="w", cluster_column="person"), risks),
        "prognosis": (prognosis_round(truth), risks.set_axis(["id", "score"], axis=1)),
        "binary": (binary_round(yes_or_no), risks.set_axis(["id", "risk"], axis=1)),
    }
    times = {}
    for label, (prepared, table) in entries.items():
        (folder / "risk.csv").write_bytes(csv_file(table).data)
        score = partial(prepared.score, folder / "risk.csv")
        score()
        times[label] = median_seconds(score, 9)
        row(label, f"{times[label]:.2f} s", f"{times[label] / times['risk']:.2f}")


def _timed(label: str, *arguments: object, repeats: int = 3) -> None:
    taken, memory = whole_process([RISKBOARD, *arguments], repeats)
    row(label, f"{taken:.2f} s", f"{memory:.0f} MB")


def _commands(folder: Path) -> None:
    _timed("`--help`", "--help", repeats=9)
    truth, result = _write(breasts(150), folder, "breast.csv")
    _timed("`score detection`, 300 breasts", "score", "detection", "--truth", truth, result)
    frame = cohorts.screening()
    truth, result = _write(frame, folder)
    (folder / "template.csv").write_bytes(csv_file(frame[["id"]].assign(risk_5=None)).data)
    score = ("score", "risk", "--truth", truth, result)
    _timed("`check`", "check", result, "--template", folder / "template.csv")
    _timed("`score risk --html`", *score, "--html", folder / "report.html")
    _timed("`score risk --censoring-strata`", *score, "--censoring-strata", "site")
    _timed("`score risk --censoring-covariates`", *score, "--censoring-covariates", "age,site", repeats=1)
    if taken := peers.r_packages(folder):
        row("most of the full report in R", f"{taken:,.0f} s", "")


def _analyses(folder: Path) -> None:
    example, files = screening.example("B", seed=5), []
    (folder / "truth.csv").write_bytes(csv_file(example.truth).data)
    for team, table in example.uploads[:8]:
        files.append(folder / f"{team}.zip")
        files[-1].write_bytes(result_zip(table, "risk.csv").data)
    plan = Path(demo.__file__).with_name("risk.toml")
    arguments = ("analyse", plan, "--truth", folder / "truth.csv", "--out", folder, *files)
    _timed("`analyse`: the demo’s 15 analyses for 8 entries", *arguments, repeats=1)
