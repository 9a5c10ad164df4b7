"""Prognosis and binary challenges, and the metrics that they brought."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score
from sksurv.metrics import concordance_index_censored

from scoring.api import binary_round, detection_round, prognosis_round, risk_round
from scoring.kinds.base import load_kind
from scoring.kinds.registry import installed_kinds
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from scoring.upload_checks import kind_of_template
from tests.cohorts import breasts, cohort, predictions_of, prognoses, responses, truth_of
from tests.scoring.helpers import estimates

seeds = st.integers(0, 10_000)


def prognosis(frame, predictions=None, **protocol):
    prepared = prognosis_round(truth_of(frame), replicates=20, **protocol)
    return prepared.score(predictions_of(frame) if predictions is None else predictions)


@given(
    seeds,
    st.sampled_from([0, 1, 8]),
    st.sampled_from([0, 1, 8]),
    st.sampled_from([0.06, 0.3]),
    st.sampled_from([150, 1500]),
)
def test_harrells_c_agrees_with_scikit_survival(seed, time_decimals, score_decimals, rate, n):
    frame = cohort(n, seed, rate=rate, decimals=time_decimals).rename(columns={"risk": "score"})
    frame["score"] = (5 * frame["score"]).round(score_decimals)
    expected = concordance_index_censored(frame["event"] == 1, frame["time"], frame["score"], tied_tol=0)[0]
    assert estimates(prognosis(frame, horizon=2))["harrell_c"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("protocol", [{"horizon": 2}, {"censoring_strata": "site"}, {"censoring_covariates": ["age"]}])
def test_harrells_c_needs_neither_the_horizon_nor_a_censoring_model(protocol):
    frame = prognoses()
    assert prognosis(frame, **protocol).draws["harrell_c"] == pytest.approx(
        prognosis(frame).draws["harrell_c"], abs=1e-14
    )


def test_a_score_a_time_and_a_risk_in_one_order_score_alike():
    frame = cohort()
    ids, risk = frame[["id"]], frame["risk"]
    expected = risk_round(truth_of(frame), replicates=20).score(predictions_of(frame)).draws
    forms = [
        {"score": 40 * risk - 7},
        {"Predicted Time": 1 / risk},
        {"risk": risk},
        {"risk_2": 0.01, "risk_5": risk},
        {"score": None, "predicted_time": -risk},
    ]
    for columns in forms:
        result = prognosis(frame, ids.assign(**columns))
        assert result.draws.keys() == {"harrell_c", "uno_c", "tauc"}
        assert all(np.array_equal(draws, expected[key]) for key, draws in result.draws.items())
    assert "A shorter time is taken to mean an earlier outcome." in result.notes


@pytest.mark.parametrize("headings", [("score", "predicted_time"), ("score", "risk"), ("risk_1", "risk_2")])
def test_two_columns_that_could_order_the_patients_are_refused(headings):
    frame = prognoses()
    with pytest.raises(Refusal, match='more than one column could order the patients: "{}", "{}"'.format(*headings)):
        prognosis(frame, frame[["id"]].assign(**dict.fromkeys(headings, 0.5)))


def test_the_mean_tauc_is_the_trapezoid_mean_over_its_grid():
    frame = prognoses()
    one, two, six = (prognosis(frame, horizon=years).draws["tauc"] for years in (1, 2, 6))
    result = prognosis(frame, auc_grid=[6, 1, 2], rank_by="mean_tauc")
    assert result.draws["mean_tauc"] == pytest.approx(((one + two) / 2 + 4 * (two + six) / 2) / 5)
    assert result.report["metrics"]["mean_tauc"]["grid"] == [1, 2, 6]
    assert result.report["curves"]["tauc_by_horizon"]["y"] == pytest.approx([one[0], two[0], six[0]])


@pytest.mark.parametrize(
    ("protocol", "cause"),
    [
        ({"auc_grid": [2]}, "two or more horizons"),
        ({"rank_by": "mean_tauc"}, "two or more horizons"),
        ({"auc_grid": [2, 9]}, "cannot use auc_grid. Nobody is followed event-free to 9 years"),
        ({"rank_by": "brier"}, "rank_by must be one of harrell_c, uno_c, tauc."),
        ({"max_threshold": 0.1}, "max_threshold"),
    ],
)
def test_a_prognosis_refuses_what_it_cannot_do(protocol, cause):
    with pytest.raises(Refusal, match=cause):
        prognosis(prognoses(), **protocol)


@given(seeds, st.sampled_from([1, 2, 9]))
def test_auc_and_average_precision_agree_with_scikit_learn(seed, decimals):
    frame = responses(150, seed).round({"risk": decimals}).assign(w=np.random.default_rng(seed).uniform(1, 9, 150))
    result = binary_round(truth_of(frame), replicates=0, weight_column="w").score(predictions_of(frame))
    expected = {
        key: measure(frame["outcome"], frame["risk"], sample_weight=frame["w"])
        for key, measure in (("auc", roc_auc_score), ("average_precision", average_precision_score))
    }
    assert estimates(result, expected) == pytest.approx(expected, abs=1e-10)


def test_a_detection_has_average_precision_and_its_curve():
    frame = breasts(100).assign(likelihood=lambda f: f["likelihood"] * 0.99 + np.arange(200) / 1000)
    result = detection_round(truth_of(frame), replicates=0).score(predictions_of(frame))
    assert estimates(result)["average_precision"] == pytest.approx(
        average_precision_score(frame["cancer"], frame["likelihood"])
    )
    precision, recall, _ = precision_recall_curve(frame["cancer"], frame["likelihood"])
    curve = result.report["curves"]["precision_recall"]
    assert curve["x"][-1] == 1 and curve["y"][-1] == pytest.approx(precision[recall == 1].max())
    assert np.mean(curve["y"]) == pytest.approx(estimates(result)["average_precision"], abs=0.01)


def test_a_binary_report_is_that_of_a_risk_without_censoring():
    frame = responses(1500)
    binary = binary_round(truth_of(frame), replicates=70).score(predictions_of(frame))
    timed = frame.assign(time=np.where(frame["outcome"], 1, 9), event=frame["outcome"])
    risk = risk_round(truth_of(timed), replicates=70).score(predictions_of(frame))
    for key in binary.draws.keys() - {"average_precision"}:
        assert binary.draws[key] == pytest.approx(risk.draws["tauc" if key == "auc" else key], abs=1e-9), key
    for key, curve in risk.report["curves"].items():
        assert binary.report["curves"][key]["upper"] == pytest.approx(curve["upper"], abs=1e-9), key


def test_bare_arrays_need_no_ids():
    frame = responses().assign(w=lambda f: f["age"])
    expected = binary_round(truth_of(frame), replicates=0, weight_column="w").score(predictions_of(frame))
    bare = binary_round({"outcome": frame["outcome"], "w": frame["w"]}, replicates=0, weight_column="w")
    assert estimates(bare.score(frame["risk"].to_numpy())) == pytest.approx(estimates(expected))


@pytest.mark.parametrize("name", installed_kinds())
def test_a_template_tells_its_kind(name):
    ids = breasts(2)[["exam", "laterality"]] if name == "detection" else cohort(2)[["id"]]
    assert kind_of_template(InputFile("template.csv", load_kind(name, {}).write_template(ids))).name == name
