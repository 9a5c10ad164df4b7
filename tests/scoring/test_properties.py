import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, roc_auc_score, roc_curve

from scoring.api import detection_round
from tests.cohorts import breasts, cohort, predictions_of, truth_of
from tests.scoring import definitions
from tests.scoring.helpers import estimates, score

seeds = st.integers(0, 10_000)


@st.composite
def cohorts(draw, **fixed):
    frame = cohort(draw(st.integers(80, 200)), draw(seeds), decimals=draw(st.sampled_from([0, 1, 8])), **fixed)
    return frame.assign(risk=frame["risk"].round(draw(st.sampled_from([1, 2, 10]))))


@given(cohorts())
def test_metrics_equal_their_definitions(frame):
    expected = definitions.of_frame(frame)
    assert estimates(score(frame, 0), expected) == pytest.approx(expected, abs=1e-8)


@given(cohorts())
def test_a_monotone_transform_leaves_discrimination_alone(frame):
    plain, squared = score(frame), score(frame.assign(risk=frame["risk"] ** 2))
    for key in ("tauc", "uno_c", "harrell_c"):
        assert np.array_equal(plain.draws[key], squared.draws[key])


@given(cohorts())
def test_a_reversed_marker_is_not_flipped_back(frame):
    reverse = score(frame.assign(risk=1 - frame["risk"]), 0)
    assert estimates(reverse)["tauc"] == pytest.approx(1 - estimates(score(frame, 0))["tauc"])


@given(cohorts(censoring=0))
def test_without_censoring_metrics_are_the_plain_binary_ones(frame):
    y = (frame["event"] == 1) & (frame["time"] <= 5)
    expected = {
        "tauc": roc_auc_score(y, frame["risk"]),
        "brier": brier_score_loss(y, frame["risk"]),
        "observed_risk": y.mean(),
        "oe_ratio": y.sum() / frame["risk"].sum(),
    }
    assert estimates(score(frame, 0), expected) == pytest.approx(expected)


@given(cohorts())
def test_net_benefit_at_zero_is_the_observed_risk(frame):
    report = score(frame).report
    observed, curve = report["metrics"]["observed_risk"], report["curves"]["net_benefit"]
    assert observed["estimate"] == pytest.approx(
        definitions.incidence(frame["time"].to_numpy(), frame["event"].to_numpy(), 5)
    )
    assert [curve[end][0] for end in ("y", "lower", "upper")] == pytest.approx(
        [observed[e] for e in ("estimate", "lower", "upper")]
    )


@given(seeds, st.sampled_from([0.5, 0.8, 0.9, 1.0]), st.sampled_from([0, -1]))
def test_roc_and_specificity_follow_the_empirical_curve(seed, sensitivity, decimals):
    frame = breasts(25, seed).round({"likelihood": decimals})
    result = detection_round(truth_of(frame), sensitivity=sensitivity, replicates=0).score(predictions_of(frame))
    false, true, _ = roc_curve(frame["cancer"], frame["likelihood"], drop_intermediate=False)
    assert estimates(result)["specificity"] == pytest.approx(1 - np.interp(sensitivity - 1e-11, true, false), abs=1e-8)
    curve = result.report["curves"]["roc"]
    assert curve["y"] == pytest.approx(np.interp(np.array(curve["x"]) + 1e-11, false, true), abs=1e-8)


@pytest.mark.parametrize(
    "shape",
    [
        lambda r: r,
        lambda r: r**6,
        lambda r: 1 - r**4,
        lambda r: np.where(r.index < 5, r, 0.1 + r / 1000),
        lambda r: np.where(r.index % 2, 0.1, 0.6) + r / 1000,
    ],
)
def test_binned_smoothers_match_the_subject_by_subject_ones(shape):
    frame = cohort(2000, decimals=0).assign(risk=lambda f: shape(f["risk"]))
    time, event, risk = (frame[name].to_numpy() for name in ("time", "event", "risk"))
    result, pseudo = score(frame, 0), definitions.pseudo_values(time, event, 5)
    curve = result.report["curves"]["calibration"]
    exact = definitions.loess(risk, pseudo, curve["x"])
    assert np.abs(curve["y"] - exact).max() < 0.005 * np.ptp(exact)
    assert estimates(result)["ici"] == pytest.approx(
        np.abs(definitions.loess(risk, pseudo, risk) - risk).mean(), rel=0.02
    )


@pytest.mark.parametrize("n", [200, 5000])
def test_densities_hold_all_their_mass_within_zero_and_one(n):
    frame = cohort(n, censoring=0)
    curves, is_case = score(frame, 0).report["curves"], (frame["event"] == 1) & (frame["time"] <= 5)
    for name, members in (("density_cases", is_case), ("density_controls", ~is_case)):
        x, y = np.array(curves[name]["x"]), np.array(curves[name]["y"])
        assert x[0] >= 0 and x[-1] <= 1
        assert np.trapezoid(y, x) == pytest.approx(1, abs=0.01)
        assert np.trapezoid(x * y, x) == pytest.approx(frame["risk"][members].mean(), abs=0.015)
