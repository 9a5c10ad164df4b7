import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskboard.demo import detection, gbsg, screening
from scoring.api import compare
from scoring.estimators.ordering import Ordering
from scoring.estimators.pools import pool_bounds
from scoring.reports.disclosure import MOST_POOLS_LIVE, MOST_POOLS_SEALED, learnable_outcomes, least_pool_size
from scoring.reports.display import show_difference
from scoring.reports.published import publish, publish_difference
from scoring.reports.report import ENDS, POOLED
from tests.cohorts import breasts, cohort
from tests.kinds import METRICS, RISK, detection_kind, risk_kind
from tests.scoring.helpers import publishable, score


def published(frame, most_pools=MOST_POOLS_LIVE, **settings):
    kind = detection_kind if "exam" in frame else risk_kind
    made = kind(**{"replicates": 0} | settings)
    return made.publish(publishable(frame, made, most_pools))["curves"]


def bounds_of(marker, is_case, most=MOST_POOLS_LIVE):
    least = least_pool_size(len(marker), is_case.sum(), (~is_case).sum())
    return pool_bounds(Ordering(np.asarray(marker)), least, most)


def with_cases(frame, is_case):
    if "exam" in frame:
        return frame.assign(cancer=is_case.astype(int))
    return frame.assign(event=is_case.astype(int), time=np.where(is_case, 1.0, 8.0))


def ten_between_thresholds(n):
    """Ten subjects between each pair of thresholds, and everyone else above them all."""
    return np.where(np.arange(n) < 500, (np.arange(n) // 10 + 0.5) / 1000, np.linspace(0.06, 0.3, n))


def between_ties(n):
    """A lone subject between each two large blocks of ties."""
    return np.where(np.arange(n) % 201 == 200, np.arange(n) // 201 + 1.5, np.arange(n) // 201 + 1) / 100


def in_small_clusters(n):
    """Clusters of twelve, far apart and with slightly different values, above a tight pack."""
    place = np.arange(n)
    return np.sort(np.where(place < 96, 0.1 + place // 12 / 10 + place % 12 / 1000, 0.05 + place * 1e-8))


def test_the_decision_curve_gives_away_groups_of_ten_in_full_and_not_once_published():
    n = 4000
    is_case = np.random.default_rng(0).random(n) < 0.02
    frame = with_cases(cohort(n), is_case).assign(risk=ten_between_thresholds(n))

    def cases_between(curve):
        p, treated = np.array(curve["x"]), n - 10 * np.arange(51)
        return -np.diff(np.array(curve["y"]) * n * (1 - p) + treated * p)

    in_groups = is_case[:500].reshape(50, 10).sum(axis=1)
    assert cases_between(score(frame, 0).report["curves"]["net_benefit"]) == pytest.approx(in_groups, abs=1e-9)
    guessed = cases_between(published(frame)["net_benefit"])
    assert (in_groups == 0).sum() > 30 and (guessed > 0.005).all() and (guessed < 1).all()  # no group is cleared


@pytest.mark.parametrize("marker", [ten_between_thresholds, between_ties, in_small_clusters])
@pytest.mark.parametrize("kind", ["risk", "detection"])
def test_published_curves_depend_on_the_pools_totals_alone(kind, marker):
    random, values = np.random.default_rng(0), marker(2010)
    frame = cohort(2010).assign(risk=values) if kind == "risk" else breasts(1005).assign(likelihood=100 * values)
    is_case = random.random(2010) < 0.1
    shuffled = np.concatenate([random.permutation(pool) for pool in np.split(is_case, bounds_of(values, is_case))])
    first, second = (published(with_cases(frame, cases)) for cases in (is_case, shuffled))
    assert (shuffled != is_case).sum() > 200 and first.keys() == second.keys()
    for key in first:
        assert first[key]["y"] == pytest.approx(second[key]["y"], abs=1e-12), key
    assert published(with_cases(frame, is_case[::-1]))["roc"] != first["roc"]


@given(st.lists(st.integers(1, 80), min_size=1, max_size=60), st.integers(10, 60), st.integers(1, 25))
def test_pools_are_large_enough_few_enough_and_split_no_tie(ties, least, most):
    ordering = Ordering(np.repeat(np.arange(len(ties), dtype=float), ties))
    bounds = pool_bounds(ordering, least, most)
    assert (bounds[0], bounds[-1]) == (0, sum(ties)) and len(bounds) - 1 <= most
    assert np.diff(bounds).min() >= min(least, sum(ties)) and set(bounds[:-1]) <= set(ordering.firsts)


def test_a_pool_expects_five_of_the_rarer_class():
    assert [least_pool_size(1000, *classes) for classes in ((20, 900), (900, 40), (500, 500))] == [250, 125, 10]
    frame = with_cases(cohort(6000), np.arange(6000) % 10 == 0)
    live, sealed = (published(frame, most)["roc"] for most in (MOST_POOLS_LIVE, MOST_POOLS_SEALED))
    assert (live["pools"], live["pool_size"], sealed["pools"], sealed["pool_size"]) == (20, 50, 120, 50)


def test_within_a_pool_cases_go_with_the_risk_and_controls_against_it():
    risk = np.repeat([0.105, 0.305], 10)
    frame = with_cases(cohort(20), np.arange(20) < 4).assign(risk=risk)  # one pool, and its cases are at low risk
    curves = published(frame, max_threshold=0.5)
    cases, controls = 4 * 0.305 / 0.41, 16 * 0.695 / 1.59
    assert curves["net_benefit"]["y"][20] == pytest.approx((cases - controls * 0.2 / 0.8) / 20, rel=1e-3)
    assert curves["calibration_groups"]["y"] == pytest.approx([(4 - cases) / 10, cases / 10], rel=1e-3)
    assert np.interp(controls / 16 / 2, curves["roc"]["x"], curves["roc"]["y"]) == pytest.approx(cases / 8, rel=1e-3)


DAYS = {"time_unit": "days"}


@pytest.mark.parametrize(
    ("example", "protocol", "most_pools"),
    [
        (lambda: screening.example("V", seed=1), risk_kind(**DAYS | {"causes": [1, 2]}), MOST_POOLS_LIVE),
        (lambda: gbsg.examples()[1], risk_kind(**DAYS), MOST_POOLS_SEALED),
        (lambda: detection.example(5, 60, digits=6, seed=4), detection_kind(), MOST_POOLS_SEALED),
    ],
)
def test_the_demos_published_curves_lie_inside_their_exact_bands(example, protocol, most_pools):
    """Where no case or no control is near a point, its exact band shrinks to nothing, and to stay inside it would
    give that away. Such a point may be out by a fortieth of the chart's height. A precision of exactly 1 says that
    nobody up there is a control, which the published curve must not repeat at all.
    """
    example = example()
    inside = []
    for _, table in example.uploads[:8]:
        frame = example.truth.assign(**{name: table[name] for name in table if name not in example.truth})
        curves = publishable(frame, protocol, most_pools)["curves"]
        for key in (key for key in curves if key + POOLED in curves):
            y, lower, upper = (np.array(curves[key][end]) for end in ("y", "lower", "upper"))
            beyond = np.maximum(curves[key + POOLED]["y"] - upper, lower - curves[key + POOLED]["y"])
            if key == "roc":  # both curves start at the origin; the exact one lists the top of its first step
                beyond[0] = 0
            if key == "precision_recall":
                beyond[y == 1] = 0
            assert beyond.max() <= np.abs(y).max() / 40, key
            inside += list(beyond[upper - lower > np.abs(y).max() / 10] <= np.abs(y).max() / 200)
    assert all(inside) and len(inside) > 300


def test_a_published_report_has_four_digits_and_no_seed():
    report = RISK.publish(publishable(cohort(2000), risk_kind(replicates=63, seed=12345)))
    assert report["setting"]["seed"] is None and not any(key.endswith(POOLED) for key in report["curves"])
    for curve in report["curves"].values():
        assert all(value == float(f"{value:.4g}") for end in ("x", "y", "lower", "upper") for value in curve[end])


def test_a_private_report_cannot_be_published_by_mistake():
    with pytest.raises(KeyError):
        RISK.publish(score(cohort()).report)


def published_value(key, value):
    return publish({"setting": {}, "curves": {}, "metrics": {key: dict.fromkeys(ENDS, value)}}, METRICS, ())["metrics"][
        key
    ]["lower"]


@pytest.mark.parametrize(
    ("exact", "expected"), [(0.68847, 0.68847), (0.688532, 0.68853), (0.68861, 0.6886), (0.6875, 0.6875)]
)
def test_a_published_value_has_a_further_digit_only_where_it_would_mislead(exact, expected):
    assert published_value("tauc", exact) == expected


@given(st.sampled_from(list(METRICS)), st.integers(-200_000, 200_000), st.sampled_from([1e-3, 1e-5, 1e-7]))
def test_rounding_a_published_value_gives_what_the_exact_one_shows(key, steps, unit):
    for exact in (unit * (steps + offset) for offset in np.linspace(0.01, 20, 40).tolist()):
        assert METRICS[key].show(published_value(key, exact)) == METRICS[key].show(exact)


@pytest.mark.parametrize(
    ("ends", "expected"),
    [
        ((0.01249, 0.003, 0.0182), ("0.012", "0.003 to 0.018")),
        ((0.0003, 0.0001, 0.00044), ("0.0003", "0.0001 to 0.0004")),
        ((-0.002, -0.004, -0.00002), ("−0.0020", "−0.0040 to just below 0")),
        ((2e-5, 1e-5, 3e-5), ("less than 0.0001", "above 0 by less than 0.0001")),
        ((0.0, 0.0, 0.0), ("0.000", "0.000 to 0.000")),
    ],
)
def test_a_difference_never_shows_as_zero_unless_it_is(ends, expected):
    assert show_difference(METRICS["tauc"], dict(zip(ENDS, ends, strict=True)), 0.7) == expected


def test_a_difference_adds_no_digit_to_the_published_values():
    frame = cohort(2000)
    nudged = frame.assign(risk=frame["risk"] + 1e-4 * (frame["event"] == 1).cumsum().eq(1))
    brier = compare(score(frame), score(nudged))[-1]
    assert brier["estimate"] != 0
    assert publish_difference(METRICS["brier"], brier, 0.15)["estimate"] == 0


def test_what_a_team_could_learn_grows_with_its_uploads_up_to_the_whole_cohort():
    assert [learnable_outcomes(72_076, 1442, 70_634, uploads) for uploads in (2, 20, 200)] == [1100, 11_000, 72_076]
