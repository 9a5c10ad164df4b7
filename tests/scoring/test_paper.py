"""Operating points, comparisons with a baseline and of all pairs, ensembles, and the width to expect."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.analyses.entries import Entry
from scoring.analyses.precision import expected_precision
from scoring.analyses.results import run_analysis
from scoring.api import prepare_round
from scoring.reports.simultaneous import simultaneous_differences
from tests.cohorts import blurred, breasts, cohort, predictions_of, prognoses, repeated, responses, truth_of
from tests.kinds import METRICS
from tests.scoring import definitions
from tests.scoring.helpers import estimates, score

FRAME = cohort(600)
TABLES = {
    name: predictions_of(blurred(FRAME, noise, seed))
    for seed, (name, noise) in enumerate({"b": 0.6, "a": 0.3, "c": 1.2, "age": 4}.items())
}


def analysed(analysis=None, kind="risk", frame=FRAME, tables=TABLES, post_hoc=False, **protocol):
    prepared = prepare_round(kind, truth_of(frame), replicates=400, **protocol)
    entries = [
        Entry(name, lambda table=table: prepared.read(table), is_reference=name == "age")
        for name, table in tables.items()
    ]
    declared = prepared.kind.analysis({"name": "It"} | (analysis or {}))
    result = run_analysis(declared, prepared.kind, prepared.truth, entries, post_hoc)
    return result, {entry["name"]: entry for entry in result["groups"][0]["entries"]}


@given(st.integers(0, 1000), st.sampled_from([1, 2, 9]))
def test_operating_points_equal_their_definitions(seed, decimals):
    frame = cohort(200, seed).round({"risk": decimals})
    time, event, risk = (frame[name].to_numpy() for name in ("time", "event", "risk"))
    y = (event == 1) & (time <= 5)
    w = ((time >= 5) | (event > 0)) / definitions.uncensored(time, event, np.minimum(time, 5))
    flagged, last = risk >= 0.3, np.sort(risk)[-50]
    top = (risk > last) + (risk == last) * (50 - (risk > last).sum()) / (risk == last).sum()
    expected = {
        "sensitivity_at_0.3": np.average(flagged, weights=w * y),
        "specificity_at_0.3": np.average(~flagged, weights=w * ~y),
        "ppv_at_0.3": np.average(y, weights=w * flagged),
        "flagged_at_0.3": flagged.mean(),
        "net_benefit_at_0.3": (w * flagged * (y - ~y * 0.3 / 0.7)).mean(),
        "sensitivity_in_top_0.25": np.average(top, weights=w * y),
        "ppv_in_top_0.25": np.average(y, weights=w * top),
    }
    assert estimates(score(frame, 0, thresholds=[0.3, 0.05], top_shares=[0.5, 0.25]), expected) == pytest.approx(
        expected
    )


def test_operating_points_carry_the_design_and_agree_with_the_decision_curve():
    frame, points = (
        cohort().assign(w=lambda f: 1 + f.index % 3),
        {"thresholds": [0.2], "top_shares": [0.1], "max_threshold": 0.5},
    )
    weighted = score(frame, weight_column="w", **points)
    assert estimates(weighted) == pytest.approx(estimates(score(repeated(frame, frame["w"]), 0, **points)))
    curve, benefit = weighted.report["curves"]["net_benefit"], weighted.report["metrics"]["net_benefit_at_0.2"]
    assert [curve[end][20] for end in ("y", "lower", "upper")] == pytest.approx(list(benefit.values()))
    thrice = score(repeated(frame, 3), cluster_column="person", **points)
    assert thrice.draws["ppv_in_top_0.1"] == pytest.approx(score(frame, **points).draws["ppv_in_top_0.1"])


def test_every_entry_is_compared_with_the_baseline_and_with_each_other():
    result, entries = analysed(baseline="AGE")
    assert result["baseline"] == "age" and "less_baseline" not in entries["age"]
    tauc = {name: entry["report"]["metrics"]["tauc"]["estimate"] for name, entry in entries.items()}
    gap = entries["c"]["less_baseline"][0]
    assert (gap["metric"], gap["estimate"]) == ("tauc", pytest.approx(tauc["c"] - tauc["age"]))
    pairs = {(pair["a"], pair["b"]): pair for pair in result["groups"][0]["pairs"]}
    alone, together = entries["c"]["behind"], pairs["c", next(iter(entries))]
    assert len(pairs) == 6 and together["lower"] < alone["lower"] and together["upper"] > alone["upper"]
    assert all((each["p"] < 0.05) == (each["lower"] * each["upper"] > 0) for each in pairs.values())
    assert "No entry is called “Gail”" in analysed(baseline="Gail")[0]["notes"][0]


@pytest.mark.parametrize("key", ["tauc", "calibration_slope"])
def test_simultaneous_intervals_hold_together(key):
    """Ten entries that equal the baseline, with normal errors. Their slope is 1, where |slope − 1| is irregular."""
    random, missed, missed_alone = np.random.default_rng(0), 0, 0
    for _ in range(400):
        estimate = 1 + random.normal(0, 0.01, (11, 1))
        draws = estimate + np.column_stack([np.zeros(11), random.normal(0, 0.01, (11, 300))])
        gaps = simultaneous_differences(METRICS[key], list(draws), [slice(1, None)], 10_000).values()
        missed += any(gap["lower"] * gap["upper"] > 0 for gap in gaps)
        missed_alone += (np.abs(estimate[1:] - estimate[0]) > 1.96 * 0.01 * 2**0.5).any()
    assert missed / 400 < 0.08 < 0.2 < missed_alone / 400
    assert key != "tauc" or missed / 400 > 0.025


def test_an_ensemble_is_the_mean_of_risks_or_of_ranks():
    result, entries = analysed({"ensemble_best": 2})
    mean = FRAME.assign(risk=(TABLES["a"]["risk"] + TABLES["b"]["risk"]) / 2)
    assert entries["Ensemble of 2"]["report"]["metrics"] == score(mean, 400).report["metrics"]
    assert result["notes"] == [
        "The ensemble is the mean of: b, a. They were chosen on these outcomes, which flatters it."
    ]
    frame = prognoses()
    tables = {
        "x": predictions_of(frame),
        "y": predictions_of(blurred(frame, 2)).assign(score=lambda f: 1000 * f["score"]),
    }
    ranks = frame.assign(score=tables["x"]["score"].rank() + tables["y"]["score"].rank())
    expected = estimates(prepare_round("prognosis", truth_of(frame), replicates=0).score(predictions_of(ranks)))
    found = analysed({"ensemble": ["x", "y"]}, "prognosis", frame, tables)[1]["Ensemble of 2"]["report"]["metrics"]
    assert {key: each["estimate"] for key, each in found.items()} == pytest.approx(expected, abs=1e-12)


def test_an_ensemble_declared_late_is_post_hoc_and_one_that_cannot_be_made_says_why():
    for late in (False, True):
        assert analysed({"ensemble": ["a", "b"]}, post_hoc=late)[1]["Ensemble of 2"]["post_hoc"] == late
    assert analysed({"ensemble": ["a", "z"]})[0]["left_out"] == {"Ensemble": "No entry is called “z”."}
    assert analysed({"ensemble_best": 4})[0]["left_out"] == {"Ensemble": "It needs 4 ranked entries, and there are 3."}


@pytest.mark.parametrize(
    ("kind", "frame"),
    [
        ("risk", cohort(200)),
        ("risk", cohort(4000)),
        ("prognosis", prognoses(800)),
        ("binary", responses(800)),
        ("detection", breasts(400)),
    ],
)
def test_the_expected_width_is_near_that_of_a_real_model(kind, frame):
    prepared = prepare_round(kind, truth_of(frame))
    real = prepared.score(predictions_of(frame)).report["metrics"][prepared.kind.ranking.key]
    margin = float(re.search(r"±([\d.]*\d)", expected_precision(prepared.kind, prepared.truth))[1])
    assert margin == pytest.approx((real["upper"] - real["lower"]) / 2, rel=0.3)
