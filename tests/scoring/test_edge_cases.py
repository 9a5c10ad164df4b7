"""Each gives the right value, or null with its reason. `score` also checks that no report holds NaN."""

import numpy as np
import pytest

from scoring.api import risk_round
from scoring.refusal import Refusal
from tests.cohorts import calibrated, cohort, truth_of, with_horizons
from tests.scoring import definitions
from tests.scoring.helpers import estimates, score

FRAME = cohort(200)
IS_CASE = (FRAME["event"] == 1) & (FRAME["time"] <= 5)
ROW = np.arange(200)

WITH_ALL_VALUES = {
    "risks of exactly 0 and 1": FRAME.assign(risk=np.select([ROW < 10, ROW < 20], [0, 1], FRAME["risk"])),
    "only 0 and 1": FRAME.assign(risk=(FRAME["risk"] > 0.3).astype(float)),
    "three distinct risks": FRAME.assign(risk=np.array([0.1, 0.25, 0.5])[np.digitize(FRAME["risk"], [0.2, 0.4])]),
    "events tied with censorings": cohort(200, decimals=0),
    "subjects at time 0": FRAME.assign(time=np.where(ROW < 9, 0, FRAME["time"])),
    "everyone cut at the horizon": FRAME.assign(
        time=FRAME["time"].clip(upper=5), event=FRAME["event"] * (FRAME["time"] <= 5)
    ),
    "40 subjects with 3 cases": FRAME[:40].assign(
        event=(ROW[:40] < 3).astype(int), time=[1, 2, 3, *FRAME["time"][3:40]]
    ),
    "vanishing risks": FRAME.assign(risk=np.where(ROW < 60, ROW * 5e-324, FRAME["risk"])),
}


@pytest.mark.parametrize("name", WITH_ALL_VALUES)
def test_odd_inputs_equal_the_definitions(name):
    frame = WITH_ALL_VALUES[name]
    result, expected = score(frame, 200), definitions.of_frame(frame)
    assert estimates(result, expected) == pytest.approx(expected, abs=1e-8)
    for values in result.report["metrics"].values():
        assert ("reason" in values) == (values["lower"] is None)


def test_a_fractional_horizon():
    expected = definitions.of_frame(FRAME, horizon=2.5)
    assert estimates(score(FRAME, horizon=2.5), expected) == pytest.approx(expected, abs=1e-8)


def test_a_constant_prediction():
    result = score(FRAME.assign(risk=0.2))
    values = estimates(result)
    assert (values["tauc"], values["uno_c"]) == pytest.approx((0.5, 0.5))
    assert values["ici"] == pytest.approx(abs(values["observed_risk"] - 0.2))
    assert values["calibration_slope"] is None
    assert "constant" in result.report["metrics"]["calibration_slope"]["reason"]


def test_all_risks_zero():
    metrics = score(FRAME.assign(risk=0.0)).report["metrics"]
    assert metrics["oe_ratio"] == {
        "estimate": None,
        "lower": None,
        "upper": None,
        "reason": "Every predicted risk is 0, or next to it.",
    }
    assert metrics["brier"]["estimate"] == pytest.approx(metrics["observed_risk"]["estimate"])


@pytest.mark.parametrize("tied", [False, True])
def test_perfect_separation(tied):
    risk = np.where(IS_CASE, 0.5 + FRAME["risk"] / 2, FRAME["risk"] / 2)
    if tied:  # a case and a control share the value between the classes
        risk[[IS_CASE.argmax(), (FRAME["time"] > 5).argmax()]] = 0.5
    metrics = score(FRAME.assign(risk=risk)).report["metrics"]
    assert metrics["tauc"]["estimate"] == pytest.approx(1, abs=1e-3 if tied else 0)
    assert metrics["calibration_slope"]["estimate"] is None
    assert "separate" in metrics["calibration_slope"]["reason"]
    assert metrics["calibration_intercept"]["lower"] is not None


def test_three_distinct_risks_give_each_its_mean_pseudo_value():
    frame = WITH_ALL_VALUES["three distinct risks"]
    pseudo = definitions.pseudo_values(frame["time"].to_numpy(), frame["event"].to_numpy(), 5)
    means = frame.assign(pseudo=pseudo).groupby("risk")["pseudo"].transform("mean")
    assert estimates(score(frame))["ici"] == pytest.approx((means - frame["risk"]).abs().mean())


def test_a_risk_on_a_threshold_is_treated():
    curves = score(FRAME.assign(risk=0.029), max_threshold=0.05).report["curves"]
    assert curves["net_benefit"]["y"][29] == pytest.approx(curves["treat_all"]["y"][29])
    assert curves["net_benefit"]["y"][30] == 0


def test_day_1826_completes_five_years():
    days = FRAME[:6].assign(time=[100, 1825, 1826, 1826, 1827, 3000], event=[1, 0, 1, 0, 1, 0])
    assert estimates(score(days, time_unit="days"))["observed_risk"] == pytest.approx((1 + 5 / 4) / 6)
    assert (
        score(FRAME.assign(time=FRAME["time"] * 12), time_unit="months").report["metrics"]
        == score(FRAME).report["metrics"]
    )


def test_codes_and_the_primary_column_equal_recoding_by_hand():
    coded = FRAME.assign(event=np.where(FRAME["event"] == 1, 1 + 2 * (ROW % 2), FRAME["event"]), primary=ROW % 5 > 0)
    by_hand = FRAME.assign(event=(FRAME["event"] == 1).astype(int))[ROW % 5 > 0]
    result = score(coded, causes=(1, 3), censor_codes=(2,))
    assert result.report["metrics"] == score(by_hand).report["metrics"]
    assert result.report["setting"]["estimator"].startswith("Kaplan–Meier")


def test_integrated_brier_is_null_without_a_horizon_of_its_grid():
    metrics = score(with_horizons(FRAME).drop(columns="risk_2"), brier_grid=(2, 5)).report["metrics"]
    assert metrics["integrated_brier"]["estimate"] is None
    assert metrics["integrated_brier"]["grid"] == [2, 5]


@pytest.mark.parametrize("scale", [1e-300, 1, -1e3, 1e300])
def test_a_score_on_any_scale_gets_discrimination_only(scale):
    result = risk_round(truth_of(FRAME), replicates=63).score(
        FRAME[["id"]].assign(score=FRAME["risk"] * abs(scale) + scale)
    )
    assert estimates(result) == estimates(score(FRAME), ["tauc", "uno_c", "harrell_c"])
    assert None not in result.report["curves"]["density_cases"]["y"]


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        (FRAME.assign(event=0), "There is no case"),
        (FRAME.assign(event=1, time=1), "Nobody is followed"),
        (FRAME.assign(time=FRAME["time"] / 2), "Nobody is followed"),
        (FRAME.assign(time=FRAME["time"] * 365), "does not look like years"),
        (FRAME.assign(time=FRAME["time"] * 12), "does not look like years"),
        (FRAME.assign(primary=0), "No subject"),
    ],
)
def test_truth_that_cannot_be_evaluated_is_refused(truth, cause):
    with pytest.raises(Refusal, match=cause):
        risk_round(truth_of(truth))


def test_a_truth_without_the_code_0_must_say_what_its_codes_mean():
    plain = FRAME.assign(event=(FRAME["event"] == 1).astype(int))
    as_in_r = plain.assign(event=plain["event"] + 1)
    for frame in (as_in_r, FRAME.assign(event=FRAME["event"] + 1)):
        with pytest.raises(Refusal, match="--censor-codes 1 --cause 2"):
            score(frame)
    assert score(as_in_r, censor_codes=[1], causes=[2]).report["metrics"] == score(plain).report["metrics"]
    assert score(as_in_r, causes=[1]).report["setting"]["cases"] == ((plain["event"] == 0) & (plain["time"] <= 5)).sum()


@pytest.mark.parametrize(("cases", "expected"), [(4, 0.05), (5, 0.05), (6, 0.1), (30, 0.3), (102, 0.8), (199, 0.99)])
def test_the_decision_curve_suits_the_observed_risk_unless_its_end_is_given(cases, expected):
    frame = FRAME.assign(event=(cases > ROW).astype(int), time=np.where(cases > ROW, 1, 6))
    for report, end in ((score(frame, 0).report, expected), (score(frame, 0, max_threshold=0.05).report, 0.05)):
        assert report["curves"]["net_benefit"]["x"][-1] == report["setting"]["max_threshold"] == end


def test_entries_side_by_side_share_one_grid_of_at_least_two_horizons():
    frame, round = with_horizons(FRAME), risk_round(truth_of(FRAME), replicates=0)

    def integrated(*entries):
        results = round.score_together(frame[["id", *(f"risk_{years}" for years in entry)]] for entry in entries)
        return [(each["estimate"], each["grid"]) for each in (r.report["metrics"]["integrated_brier"] for r in results)]

    at_2, at_5 = (definitions.of_frame(frame.assign(risk=frame[f"risk_{t}"]), horizon=t)["brier"] for t in (2, 5))
    by_hand = pytest.approx((2 * at_2 / 2 + 3 * (at_2 + at_5) / 2) / 5)
    assert integrated([1, 2, 5], [2, 4, 5]) == [(by_hand, [2, 5])] * 2
    assert integrated([2, 5], [5]) == [(None, [5])] * 2


@pytest.mark.parametrize(("factor", "reaches_zero"), [(1, True), (0.5, False)])
def test_the_icis_interval_holds_its_estimate_and_can_reach_zero(factor, reaches_zero):
    frame = calibrated(5000)
    ici = score(frame[["id", "time", "event"]].assign(risk=factor * frame["risk_5"]), 200).report["metrics"]["ici"]
    assert ici["lower"] <= ici["estimate"] < ici["upper"] and (ici["lower"] == 0) == reaches_zero
    assert ici["lower"] <= (1 - factor) * frame["risk_5"].mean() <= ici["upper"]
