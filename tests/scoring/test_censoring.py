"""Landmarks, and censoring that depends on covariates."""

import json
from pathlib import Path

import numpy as np
import pytest
from lifelines import CoxPHFitter

from scoring.estimators.sample import Sample
from scoring.refusal import Refusal
from tests.cohorts import cohort
from tests.scoring import definitions
from tests.scoring.helpers import estimates, score


def dependent(n, seed=0):
    """The older half have the higher risks, and leave far sooner. Also the cohort had nobody left."""
    random = np.random.default_rng(seed)
    complete = cohort(n, seed, censoring=0, decimals=9)
    older = complete["risk"] + random.normal(0, 0.05, n) > 0.3
    complete = complete.assign(older=older.astype(int), age=complete["age"] + 10 * older)
    leaves = random.exponential(1 / np.where(older, 0.35, 0.02)).round(9)
    return complete.assign(
        time=np.minimum(complete["time"], leaves), event=complete["event"] * (complete["time"] <= leaves)
    ), complete


def test_a_landmark_equals_filtering_and_shifting_by_hand():
    frame = cohort(400)
    by_hand = frame[frame["time"] > 1.1].assign(time=lambda f: (f["time"] - 1.1).round(1))
    result = score(frame, landmark=1.1)
    assert result.report["metrics"] == score(by_hand).report["metrics"]
    assert (result.report["setting"]["landmark"], result.report["setting"]["subjects"]) == (1.1, len(by_hand))


@pytest.mark.parametrize("decimals", [0, 9])
def test_strata_equal_the_definitions(decimals):
    frame = cohort(150, decimals=decimals)
    time, event, site = (frame[name].to_numpy() for name in ("time", "event", "site"))
    members = [site == name for name in set(site)]

    def g(at, subjects):
        return sum(each[subjects] * definitions.uncensored(time[each], event[each], at) for each in members)

    result, expected = score(frame, censoring_strata="site"), definitions.of_frame(frame, g=g)
    assert estimates(result, expected) == pytest.approx(expected, abs=1e-9)
    pseudo = np.empty(len(frame))
    for each in members:
        pseudo[each] = definitions.pseudo_values(time[each], event[each], 5)
    curve = result.report["curves"]["calibration"]
    assert curve["y"] == pytest.approx(definitions.loess(frame["risk"].to_numpy(), pseudo, curve["x"]), abs=1e-8)


@pytest.mark.parametrize("strength", [0, 12])
@pytest.mark.parametrize("decimals", [1, -1], ids=["many patterns", "few patterns"])
def test_cox_weights_equal_the_definitions(strength, decimals):
    frame, _ = dependent(200)
    frame["age"] = frame["age"].round(decimals)
    frame["age"] += strength * ((frame["event"] == 0) & (frame["time"] < 5)) * (frame.index % 2)
    left = frame.assign(left=(frame["event"] == 0) & (frame["time"] < 5))
    model = CoxPHFitter().fit(left[["time", "left", "age"]], "time", "left", fit_options={"r_precision": 1e-15})
    hazard = model.baseline_cumulative_hazard_.iloc[:, 0]
    relative = model.predict_partial_hazard(frame).to_numpy()

    def g(at, subjects):
        return np.exp(-np.append(0, hazard)[np.searchsorted(hazard.index, at)] * relative[subjects])

    expected = definitions.of_frame(frame, g=g)
    assert estimates(score(frame, censoring_covariates=("age",)), expected) == pytest.approx(expected, abs=1e-6)


def test_cox_weights_agree_with_riskregression():
    expected = json.loads((Path(__file__).parent / "data" / "cox_censoring.json").read_text())
    del expected["riskRegression"]
    result = score(dependent(1500)[0], censoring_covariates=("age", "site"))
    assert estimates(result, expected) == pytest.approx(expected, abs=1e-6)


def test_one_step_in_a_resample_is_near_a_full_refit():
    """The step's error is of second order, so it vanishes beside the spread as the cohort grows."""
    n = 20_000
    frame = dependent(n)[0].round({"time": 2})
    draws = score(frame, censoring_covariates=("age",)).draws["brier"]
    for resample in (1, 2):
        rows = frame.loc[frame.index.repeat(Sample(range(n), 63, 0).block(0).counts.drawn[:, resample])].assign(
            id=np.arange(n)
        )
        refit = estimates(score(rows, 0, censoring_covariates=("age",)))["brier"]
        assert abs(draws[resample] - refit) < 0.02 * draws.std()


@pytest.mark.parametrize("model", [{"censoring_strata": "older"}, {"censoring_covariates": ("older",)}])
def test_conditional_weights_recover_the_complete_data_and_marginal_ones_do_not(model):
    """On average over cohorts: in any one, who happened to leave is noise."""
    trials = []
    for seed in range(12):
        seen, complete = (frame.round({"time": 2}) for frame in dependent(8000, seed))
        results = [score(frame, 0, **options) for frame, options in ((complete, {}), (seen, model), (seen, {}))]
        middle_tenths = [result.report["curves"]["calibration_groups"]["y"][4] for result in results]
        trials.append(
            [
                [*estimates(r, ["brier", "tauc", "observed_risk"]).values(), y]
                for r, y in zip(results, middle_tenths, strict=True)
            ]
        )
    wanted, conditional, marginal = np.mean(trials, axis=0)
    assert conditional == pytest.approx(wanted, abs=0.004)
    assert (np.abs(marginal - wanted)[:3] > 0.008).all()


@pytest.mark.parametrize(
    ("protocol", "cause"),
    [
        ({"censoring_strata": "centre"}, "no column “centre”"),
        ({"censoring_strata": "age"}, "different values"),
        ({"censoring_strata": "early"}, "Nobody with early “1” is followed"),
        ({"censoring_covariates": ("entry",)}, "next to no chance"),
        ({"censoring_covariates": ("gaps",)}, "values are missing"),
    ],
)
def test_unusable_censoring_models_are_refused(protocol, cause):
    frame = cohort().assign(
        entry=lambda f: f["age"] / 20 - f["time"],
        early=lambda f: (f["time"] < 2).astype(int),
        gaps=lambda f: f["age"].where(f["age"] > 51),
    )
    with pytest.raises(Refusal, match=cause):
        score(frame, **protocol)
