"""Sampling weights, and several rows for a person."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lifelines import CoxPHFitter

from scoring.analyses.diagnostics import diagnose
from scoring.analyses.entries import Entry
from scoring.analyses.results import run_analysis
from scoring.api import compare, prepare_round
from scoring.estimators.cox import fit_cox
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import least_pool_size, pool_bounds
from scoring.estimators.sample import Clusters, Sample
from scoring.kinds.base import load_kind
from scoring.overlap import shared_people
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from scoring.reports.report import independent_cases
from tests.cohorts import (
    blurred,
    breasts,
    calibrated,
    cohort,
    predictions_of,
    prognoses,
    repeated,
    responses,
    truth_of,
    with_horizons,
)
from tests.scoring.helpers import publishable

STUDIES = {
    "risk": ("risk", lambda seed: with_horizons(cohort(200, seed)), {"max_threshold": 0.5}),
    "strata": ("risk", lambda seed: cohort(300, seed), {"censoring_strata": "site", "max_threshold": 0.5}),
    "landmark": ("risk", lambda seed: cohort(200, seed), {"landmark": 1, "horizon": 4, "max_threshold": 0.5}),
    "prognosis": ("prognosis", lambda seed: prognoses(200, seed), {"auc_grid": [2, 4]}),
    "binary": ("binary", lambda seed: responses(200, seed), {"max_threshold": 0.5}),
    "detection": ("detection", lambda seed: breasts(60, seed), {}),
}
studies = pytest.mark.parametrize(("kind", "make", "protocol"), STUDIES.values(), ids=STUDIES)
few = settings(max_examples=6)


def scored(kind, frame, replicates=0, **protocol):
    return prepare_round(kind, truth_of(frame), replicates=replicates, **protocol).score(predictions_of(frame))


def estimates(result, keys=None):
    """Those that exist: an entry with one horizon has no integrated Brier score."""
    return {key: draws[0] for key, draws in result.draws.items() if key in (keys or [key]) and np.isfinite(draws[0])}


def with_weights(frame, seed=0):
    return frame.assign(w=np.random.default_rng(seed).integers(1, 5, len(frame)))


def read(kind, frame):
    return kind.read_truth(InputFile.from_frame(truth_of(frame), "truth.csv"))


def analysed(frame, analysis, **protocol):
    prepared = prepare_round("risk", truth_of(frame), replicates=300, **protocol)
    entry = Entry("A", lambda: prepared.read(predictions_of(frame)))
    result = run_analysis(prepared.kind.analysis({"name": "It"} | analysis), prepared.kind, prepared.truth, [entry])
    return [group["entries"][0] for group in result["groups"]]


@studies
@few
@given(seed=st.integers(0, 1000))
def test_whole_weights_equal_repeated_rows(kind, make, protocol, seed):
    frame = with_weights(make(seed), seed)
    weighted, plain = (
        scored(kind, frame, weight_column="w", **protocol),
        scored(kind, repeated(frame, frame["w"]), **protocol),
    )
    assert estimates(weighted) == pytest.approx(estimates(plain), abs=1e-8)
    assert weighted.report["setting"]["subjects"] <= len(frame)
    for key, curve in plain.report["curves"].items():
        own = weighted.report["curves"][key]
        if key.startswith("density"):  # the bandwidth goes by the rows
            assert np.trapezoid(np.multiply(own["x"], own["y"]), own["x"]) == pytest.approx(
                np.trapezoid(np.multiply(curve["x"], curve["y"]), curve["x"]), rel=0.08
            )
        else:
            assert own["x"] == pytest.approx(curve["x"]) and own["y"] == pytest.approx(curve["y"], abs=1e-7), key


@studies
@pytest.mark.parametrize("factor", [1e-4, 0.37, 1e5])
def test_the_scale_of_the_weights_changes_nothing(kind, make, protocol, factor):
    frame = make(1).assign(w=lambda f: np.random.default_rng(0).uniform(1, 20, len(f)))
    first, second = (
        scored(kind, f, 20, weight_column="w", **protocol) for f in (frame, frame.assign(w=frame["w"] * factor))
    )
    for key, draws in first.draws.items():
        assert second.draws[key] == pytest.approx(draws, abs=1e-9, nan_ok=True), key
    for key, curve in first.report["curves"].items():
        assert second.report["curves"][key]["y"] == pytest.approx(curve["y"], abs=1e-8), key


@studies
def test_equal_weights_are_no_weights(kind, make, protocol):
    frame = make(2).assign(w=2.5)
    weighted, plain = scored(kind, frame, 70, weight_column="w", **protocol), scored(kind, frame, 70, **protocol)
    for key, draws in plain.draws.items():
        assert weighted.draws[key] == pytest.approx(draws, abs=1e-10, nan_ok=True), key


def test_a_resample_draws_rows_which_keep_their_weights():
    frame = with_weights(with_horizons(cohort(200)))
    drawn = Sample(range(200), 10, 0).block(0).counts.drawn[:, 7]
    resampled = {
        key: draws[7] for key, draws in scored("risk", frame, 10, weight_column="w").draws.items() if key != "ici"
    }
    assert resampled == pytest.approx(
        estimates(scored("risk", repeated(frame, drawn * frame["w"])), resampled), abs=1e-8
    )


def test_weights_carry_through_a_cox_model_of_censoring():
    """Only nearly: repeated rows are ties, which Efron's method treats otherwise."""
    frame, model = with_weights(cohort(600, decimals=9)), {"censoring_covariates": ["age"]}
    frame["time"] = np.where(frame["event"] == 0, frame["time"] * np.where(frame["age"] > 60, 0.6, 1), frame["time"])
    expected = estimates(scored("risk", repeated(frame, frame["w"]), **model))
    assert estimates(scored("risk", frame, weight_column="w", **model)) == pytest.approx(expected, rel=2e-3, abs=2e-4)


def test_a_case_cohort_sample_gives_the_cohorts_calibration():
    whole = calibrated(40_000)[["id", "time", "event", "risk_5"]]
    is_case = (whole["event"] == 1) & (whole["time"] <= 5)
    sample = whole.assign(w=np.where(is_case, 1, 5))[is_case | (np.random.default_rng(0).random(len(whole)) < 0.2)]
    weighted = scored("risk", sample, 200, weight_column="w")
    assert estimates(scored("risk", sample))["oe_ratio"] > 2
    for key, value in estimates(scored("risk", whole)).items():
        assert weighted.report["metrics"][key]["lower"] <= value <= weighted.report["metrics"][key]["upper"], key
    for key in ("calibration", "calibration_groups"):
        curve = weighted.report["curves"][key]
        assert curve["y"] == pytest.approx(curve["x"], abs=0.03), key


@pytest.mark.parametrize("kind", ["binary", "risk", "detection"])
def test_published_curves_tell_nothing_of_whose_weight_is_a_cases(kind):
    random, n = np.random.default_rng(0), 2000
    risk = np.sort(random.beta(2, 9, n))
    is_case = random.random(n) < 2 * risk
    bounds = pool_bounds(Ordering(risk), least_pool_size(n, is_case.sum(), n - is_case.sum()), 20)

    def published(cases):
        frame = {
            "binary": responses(n).assign(outcome=cases.astype(int), risk=risk),
            "risk": cohort(n).assign(event=cases.astype(int), time=np.where(cases, 1, 8), risk=risk),
            "detection": breasts(n // 2).assign(cancer=cases.astype(int), likelihood=100 * risk),
        }[kind].assign(w=np.where(cases, 1, 6))
        made = load_kind(kind, {"replicates": 0, "weight_column": "w"})
        return made.publish(publishable(frame, made))["curves"]

    first = published(is_case)
    second = published(np.concatenate([random.permutation(pool) for pool in np.split(is_case, bounds)]))
    for key, curve in first.items():
        assert curve["x"] == second[key]["x"] and curve["y"] == pytest.approx(second[key]["y"], abs=1e-12), key


@pytest.mark.parametrize(
    ("kind", "make", "protocol"), [STUDIES[name] for name in ("risk", "landmark", "prognosis", "binary")]
)
def test_each_person_three_times_gives_the_same_resamples(kind, make, protocol):
    frame = make(3)
    once, thrice = (
        scored(kind, frame, 100, **protocol),
        scored(kind, repeated(frame, 3), 100, cluster_column="person", **protocol),
    )
    for key in once.draws.keys() - {"ici"}:
        assert thrice.draws[key] == pytest.approx(once.draws[key], abs=1e-8, nan_ok=True), key
    setting = thrice.report["setting"]
    assert (setting["subjects"], setting["people"]) == (3 * setting["people"], once.report["setting"]["subjects"])
    assert independent_cases(setting) == once.report["setting"]["cases"]


def test_copies_of_a_person_do_not_shrink_a_p_value():
    def p(frame, **design):
        prepared = prepare_round("risk", truth_of(frame), **design)
        entries = (predictions_of(frame), predictions_of(frame.assign(risk=frame["other"])))
        return compare(*map(prepared.score, entries))[0]["p"]

    frame = cohort(300).assign(other=blurred(cohort(300), 0.5)["risk"])
    assert p(repeated(frame, 3), cluster_column="person") == p(frame) > 3 * p(repeated(frame, 3))


@studies
def test_clusters_change_no_estimate_and_their_labels_no_interval(kind, make, protocol):
    frame = make(4).assign(person=lambda f: np.random.default_rng(0).integers(10**17, 10**17 + 70, len(f)))
    clustered = scored(kind, frame, 50, cluster_column="person", **protocol)
    assert estimates(clustered) == estimates(scored(kind, frame, **protocol))
    assert clustered.report["setting"]["people"] > 40  # labels too long for a float stay apart
    renamed = frame.assign(person=[f"woman {-person}" for person in frame["person"]])
    assert scored(kind, renamed, 50, cluster_column="person", **protocol).report == clustered.report


def test_a_detection_can_resample_exams():
    frame = breasts(80)
    frame[["cancer", "likelihood"]] = frame.groupby("exam")[["cancer", "likelihood"]].transform("first")
    by_exam, one_side = scored("detection", frame, 100, cluster_column="exam"), scored("detection", frame[::2], 100)
    assert by_exam.draws["auc"] == pytest.approx(one_side.draws["auc"])


@given(st.lists(st.integers(0, 60), min_size=1, max_size=400), st.integers(10, 20))
def test_every_pool_has_enough_people(people, least):
    person = np.array(people)
    bounds = pool_bounds(Ordering(np.arange(len(person), dtype=float)), least, 20, Clusters(person, 61))
    assert min(len(set(pool)) for pool in np.split(person, bounds[1:-1])) >= min(least, len(set(people)))


def test_the_size_of_a_pool_is_in_people():
    def pools(frame, **design):
        kind = load_kind("risk", {"replicates": 0, **design})
        roc = kind.publish(publishable(frame, kind, 300))["curves"]["roc"]
        return roc["pools"], roc["pool_size"]

    assert pools(repeated(cohort(400), 3), cluster_column="person") == pools(cohort(400))


def test_subgroups_that_share_people_are_compared_on_shared_resamples():
    frame = repeated(cohort(300), 2).assign(side=["l", "r"] * 300)
    gap = analysed(frame, {"group_by": "side"}, cluster_column="person")[1]["differences"][0]
    assert (gap["lower"], gap["upper"]) == (0, 0)
    assert analysed(frame, {"group_by": "side"})[1]["differences"][0]["upper"] > 0.05


def test_added_value_counts_people():
    frame, analysis = cohort(400, decimals=9).assign(person=lambda f: f["id"]), {"added_covariate": "age"}
    once, thrice = (
        analysed(f, analysis, cluster_column="person")[0]["added_value"] for f in (frame, repeated(frame, 3))
    )
    assert thrice["hazard_ratio"] == pytest.approx(once["hazard_ratio"], rel=0.01)
    assert thrice["p"] == pytest.approx(once["p"], abs=0.02) and "likelihood_ratio" not in thrice
    assert thrice["tauc_with"] == pytest.approx(once["tauc_with"], abs=0.002)  # the same folds, of people


@pytest.mark.parametrize("decimals", [0, 9])
def test_the_cox_model_agrees_with_lifelines(decimals):
    frame = cohort(300, decimals=decimals).assign(w=lambda f: 1 + f.index % 4, event=lambda f: f["event"] == 1)
    frame = frame.assign(person=frame.index // 2, time=frame["time"] + 1)[
        ["time", "event", "age", "risk", "w", "person"]
    ]
    theirs = CoxPHFitter().fit(
        frame,
        "time",
        "event",
        weights_col="w",
        cluster_col="person",
        fit_options={"precision": 1e-12, "r_precision": 1e-15},
    )
    ours = fit_cox(*(frame[name].to_numpy() for name in ("time", "event", ["age", "risk"], "w")))
    assert ours.coefficients == pytest.approx(theirs.params_.to_numpy(), rel=1e-6)
    assert ours.log_likelihood == pytest.approx(theirs.log_likelihood_)
    assert ours.variance == pytest.approx(theirs.variance_matrix_.to_numpy(), rel=1e-5)
    if decimals == 9:  # its residuals ignore ties
        errors = np.sqrt(ours.robust_variance(frame["person"].to_numpy()).diagonal())
        assert errors == pytest.approx(theirs.standard_errors_.to_numpy(), rel=1e-4)


@pytest.mark.parametrize(
    ("column", "cells", "cause"),
    [
        ("weight", ["1", "", "2"], "empty values, 1 in all: line 3"),
        ("weight", ["1", "2", "NA"], "missing, NaN or infinite values, 1 in all: line 4"),
        ("weight", ["0", "2", "-1"], 'zero or negative, 2 in all: line 2, design "0"; line 4'),
        ("weight", ["1", "heavy", "2"], "not numbers, 1 in all: line 3"),
        ("weight", ["1", "1e-9", "2"], "under a 1,000,000th of the largest, 1 in all: line 3"),
        ("cluster", ["p", "", "NA"], "rows that name no person, 2 in all: line 3"),
    ],
)
def test_a_bad_weight_or_person_is_refused_with_its_line(column, cells, cause):
    with pytest.raises(Refusal, match=cause):
        read(load_kind("binary", {f"{column}_column": "Design"}), responses(3).assign(design=cells))


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        (
            {"weight_column": "wt"},
            'no column "wt", which should hold the sampling weights. Its other columns are "age"',
        ),
        ({"cluster_column": "woman"}, 'no column "woman", which should hold each row’s person'),
        ({"weight_column": "time"}, "has another meaning"),
        ({"cluster_column": "event"}, "has another meaning"),
        ({"weight_column": "age", "cluster_column": "age"}, "has another meaning"),
        ({"cluster_column": "site"}, "“site” has 3 different values here, and resampling needs at least 5 people"),
    ],
)
def test_a_column_that_cannot_serve_is_refused_by_name(design, cause):
    with pytest.raises(Refusal, match=cause):
        scored("risk", cohort(), **design)


def test_no_design_is_guessed_from_a_heading():
    frame = cohort()
    named = frame.assign(
        weight=frame["age"], sampling_weight=frame["age"], cluster=frame.index // 3, patient=frame.index // 3
    )
    assert scored("risk", named, 20).report == scored("risk", frame, 20).report


def test_diagnostics_describe_the_cohort_behind_the_sample():
    frame = responses(100).assign(outcome=[1] * 50 + [0] * 50, w=[1] * 50 + [9] * 50, person=np.arange(100) // 4)
    kind = load_kind("binary", {"weight_column": "w", "cluster_column": "person"})
    truth = read(kind, frame.assign(site=["a"] * 50 + ["b"] * 50))
    found = diagnose(kind, truth)
    facts = dict(found["facts"])
    assert (facts["Observed risk"], facts["People"]) == ("0.1000", "25, with up to 4 rows each")
    assert facts["Sampling weights"] == "from 1 to 9, adding up to 500"
    assert ["site: a", "50 (10.0%)", "50 (100.0%)", "0 (0.0%)"] in found["cohort"]
    assert "names only 25 people" in kind.warnings(truth)[0]


def test_people_are_found_in_both_rounds_under_other_ids():
    kind = load_kind("risk", {"cluster_column": "person"})
    first, second = cohort(300, 1, "v"), cohort(300, 2, "f")

    def shared(ours, theirs, later=second):
        return shared_people(read(kind, first.assign(person=ours)), read(kind, later.assign(person=theirs)))

    hospital_numbers, counted = pd.Series(7 * np.arange(600) + 100), np.arange(300) + 1
    assert shared(hospital_numbers[:300].array, hospital_numbers[300:].array) == 0
    assert shared(hospital_numbers[:300].array, hospital_numbers[298:598].array) == 2
    assert shared(counted, counted) == 0  # each round counts its own people from 1
    assert shared(counted, counted, first.assign(id=second["id"])) == 300
