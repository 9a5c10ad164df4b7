import numpy as np
import pytest

from scoring.api import compare
from scoring.publishing import FEWEST, publish, publish_difference, share_withheld
from tests.cohorts import cohort
from tests.scoring.helpers import score


def probe(n=2000):
    """One subject between each pair of thresholds, and everyone else above them all."""
    frame = cohort(n, censoring=0, rate=0.1)
    frame["risk"] = frame["risk"].clip(lower=0.06)
    frame.loc[:49, "risk"] = (np.arange(50) + 0.5) / 1000
    return frame


def cases_between(curve, frame):
    """What a team can work out: the subjects between neighbouring published thresholds, and their cases."""
    p, benefit = np.array(curve["x"]), np.array(curve["y"])
    treated = (frame["risk"].to_numpy() >= p[:, None]).sum(axis=1)
    cases = benefit * len(frame) * (1 - p) + treated * p
    return -np.diff(treated), -np.diff(cases)


def test_one_subject_per_threshold_reveals_outcomes_in_full_and_none_once_published():
    frame = probe()
    report = score(frame, 0).report
    sizes, cases = cases_between(report["curves"]["net_benefit"], frame)
    assert (sizes == 1).all()
    assert cases.round().tolist() == ((frame["event"] == 1) & (frame["time"] <= 5))[:50].tolist()

    published = publish(report)
    sizes, _ = cases_between(published["curves"]["net_benefit"], frame)
    assert len(sizes) == 5 and sizes.min() >= FEWEST
    assert share_withheld(published) > 0.8


def test_swapping_two_probed_outcomes_leaves_the_published_decision_curve_alone():
    frame = probe()
    frame.loc[[3, 6], ["time", "event"]] = [[1.0, 1], [8.0, 0]]
    swapped = frame.copy()
    swapped.loc[[3, 6], ["time", "event"]] = [[8.0, 0], [1.0, 1]]
    full = [score(each, 0).report for each in (frame, swapped)]
    assert full[0]["curves"]["net_benefit"] != full[1]["curves"]["net_benefit"]
    assert publish(full[0])["curves"]["net_benefit"] == publish(full[1])["curves"]["net_benefit"]


def test_a_lone_subject_shows_in_no_density():
    frame = cohort(2000, rate=0.005)
    frame.loc[:4, "risk"] = np.linspace(0.5, 0.9, 5)
    published = publish(score(frame, 0).report)["curves"]
    assert max(published["density_cases"]["x"]) < 0.3


def test_a_threshold_beside_a_group_bound_is_left_out():
    frame = cohort(1000).assign(risk=np.concatenate([np.linspace(0.001, 0.0199, 101), np.linspace(0.2, 0.9, 899)]))
    assert 0.02 not in publish(score(frame, 0).report)["curves"]["net_benefit"]["x"]


def test_a_small_group_cannot_be_had_by_subtraction():
    frame = cohort(100).assign(risk=np.repeat([0.1, 0.2, 0.3, 0.4], [30, 1, 29, 40]))
    report = score(frame, 0).report
    sizes = dict(
        zip(
            np.round(report["curves"]["calibration_groups"]["x"], 4),
            np.diff([0, *report["curves"]["calibration_groups"]["position"]]),
            strict=True,
        )
    )
    shown = [sizes[x] for x in publish(report)["curves"]["calibration_groups"]["x"]]
    assert min(shown) >= FEWEST and 100 - sum(shown) not in range(1, FEWEST)
    lone_top = cohort(100).assign(risk=np.repeat([0.1, 0.2, 0.9], [50, 49, 1]))
    assert share_withheld(publish(score(lone_top, 0).report)) > 0


def test_published_numbers_have_four_digits_and_nothing_else_is_kept():
    report = score(cohort(5000)).report
    published = publish(report)
    assert published["metrics"]["tauc"]["estimate"] == pytest.approx(report["metrics"]["tauc"]["estimate"], abs=5e-5)
    for curve in published["curves"].values():
        assert set(curve) == {"x", "y", "lower", "upper", "withheld"}
        assert all(value == float(f"{value:.4g}") for end in ("x", "y", "lower", "upper") for value in curve[end])
    assert published["curves"]["calibration"]["withheld"] == published["curves"]["calibration_groups"]["withheld"] == 0


def test_a_difference_adds_no_digit_to_the_published_values():
    frame = cohort(2000)
    nudged = frame.assign(risk=frame["risk"] + 1e-4 * (frame["event"] == 1).cumsum().eq(1))
    brier = compare(score(frame), score(nudged))[-1]
    assert brier["estimate"] != 0
    assert publish_difference(brier, 0.15)["estimate"] == 0
