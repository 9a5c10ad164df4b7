import numpy as np
import pytest

from scoring.api import compare
from scoring.engine.pools import FEWEST
from scoring.kinds import DetectionProtocol, RiskProtocol
from scoring.publishing import publish, publish_difference, share_withheld
from tests.cohorts import breasts, cohort
from tests.scoring.helpers import publishable, score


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
    report = publishable(frame, RiskProtocol.checked({"replicates": 0}))
    sizes, cases = cases_between(report["curves"]["net_benefit"], frame)
    assert (sizes == 1).all()
    assert cases.round().tolist() == ((frame["event"] == 1) & (frame["time"] <= 5))[:50].tolist()

    sizes, _ = cases_between(publish(report)["curves"]["net_benefit"], frame)
    assert len(sizes) == 5 and sizes.min() >= FEWEST
    assert share_withheld(publish(report)) > 0.8


def published(frame, replicates=0):
    kind = DetectionProtocol if "exam" in frame else RiskProtocol
    return publish(publishable(frame, kind.checked({"replicates": replicates})))["curves"]


def between_ties(n):
    """A lone subject between each two large blocks of ties."""
    return np.where(np.arange(n) % 201 == 200, np.arange(n) // 201 + 1.5, np.arange(n) // 201 + 1) / 100


def in_small_clusters(n):
    """Most packed tightly, and then clusters of twelve, far apart and with slightly different values."""
    place = np.arange(n)
    return np.where(place < 96, 0.1 + place // 12 / 10 + place % 12 / 1000, 0.05 + place * 1e-8)


@pytest.mark.parametrize(
    ("markers", "pair"),
    [(probe()["risk"], [3, 6]), (between_ties(2000), [401, 402]), (in_small_clusters(2000), [91, 94])],
)
@pytest.mark.parametrize("kind", ["risk", "detection"])
def test_no_published_curve_tells_which_of_two_neighbours_is_the_case(kind, markers, pair):
    frames = []
    for outcomes in ([1, 0], [0, 1]):
        frame = (
            cohort(2000, censoring=0).assign(risk=markers)
            if kind == "risk"
            else breasts(1000).assign(likelihood=100 * markers)
        )
        frame.loc[pair, "event" if kind == "risk" else "cancer"] = outcomes
        if kind == "risk":
            frame.loc[pair, "time"] = np.where(outcomes, 1.0, 8.0)
        frames.append(frame)
    assert published(frames[0]) == published(frames[1])


def test_a_threshold_beside_a_group_bound_is_left_out():
    frame = cohort(1000).assign(risk=np.concatenate([np.linspace(0.001, 0.0199, 101), np.linspace(0.2, 0.9, 899)]))
    assert 0.02 not in published(frame)["net_benefit"]["x"]


def test_a_small_group_cannot_be_had_by_subtraction():
    frame = cohort(101).assign(risk=np.repeat([0.1, 0.2, 0.3, 0.4], [30, 1, 30, 40]))
    frame.loc[[0, 100], "risk"] = [0.097, 0.35]
    full = score(frame, 0).report["curves"]["calibration_groups"]["x"]
    assert full[:3] == pytest.approx([0.0999, 0.2, 0.3])
    assert published(frame)["calibration_groups"]["x"] == [0.0999, pytest.approx(full[3], abs=1e-4)]


def test_an_ordinary_entry_is_published_whole_and_near_its_exact_curves():
    frame = cohort(20_000, rate=0.01)
    exact, curves = score(frame).report["curves"], published(frame, 63)
    assert curves["calibration_groups"]["withheld"] == 0
    for key in ("roc", "calibration", "density_cases", "density_controls"):
        assert np.abs(np.subtract(curves[key]["y"], exact[key]["y"])).max() < 0.02 * np.ptp(exact[key]["y"]), key
    for curve in curves.values():
        assert set(curve) == {"x", "y", "lower", "upper", "withheld", "pooled"}
        assert all(value == float(f"{value:.4g}") for end in ("x", "y", "lower", "upper") for value in curve[end])


def test_a_private_report_cannot_be_published_by_mistake():
    with pytest.raises(KeyError):
        publish(score(cohort()).report)


def test_a_difference_adds_no_digit_to_the_published_values():
    frame = cohort(2000)
    nudged = frame.assign(risk=frame["risk"] + 1e-4 * (frame["event"] == 1).cumsum().eq(1))
    brier = compare(score(frame), score(nudged))[-1]
    assert brier["estimate"] != 0
    assert publish_difference(brier, 0.15)["estimate"] == 0
