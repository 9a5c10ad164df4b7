import numpy as np
import pytest

from scoring.api import compare
from scoring.overlap import shared_subjects
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from scoring.reports.comparison import difference
from scoring.reports.ranking import rank, stability
from tests.cohorts import blurred, cohort, truth_of
from tests.kinds import METRICS, RISK
from tests.scoring.helpers import estimates, score


def test_an_entry_against_itself_is_exactly_zero():
    gaps = compare(score(cohort()), score(cohort()))
    assert [gap["metric"] for gap in gaps] == ["tauc", "uno_c", "harrell_c", "oe_ratio", "calibration_slope", "brier"]
    assert {(gap["estimate"], gap["lower"], gap["upper"], gap["p"]) for gap in gaps} == {(0, 0, 0, 1)}


def test_comparisons_subtract_the_quantity_that_ranks():
    first, second = score(cohort()), score(blurred(cohort(), 1))
    a, b = estimates(first), estimates(second)
    gaps = {gap["metric"]: gap["estimate"] for gap in compare(first, second)}
    assert gaps["tauc"] == pytest.approx(a["tauc"] - b["tauc"])
    assert gaps["oe_ratio"] == pytest.approx(abs(np.log(a["oe_ratio"])) - abs(np.log(b["oe_ratio"])))
    assert gaps["calibration_slope"] == pytest.approx(abs(a["calibration_slope"] - 1) - abs(b["calibration_slope"] - 1))


def test_results_of_different_rounds_are_not_compared():
    with pytest.raises(Refusal, match="different rounds"):
        compare(score(cohort()), score(cohort(), seed=1))


def test_the_p_value_by_hand():
    assert difference("tauc", np.array([1.0, -1, 0, *[1] * 97]), np.zeros(100))["p"] == 2 * 3 / 100


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("tauc", [0.6, 0.7, np.nan, 0.1 + 0.6], [(1, 1), (3, 1), (0, 3), (2, None)]),
        ("brier", [0.2, 0.1], [(1, 1), (0, 2)]),
        ("oe_ratio", [0.6, 1.5, 2, 0.5], [(1, 1), (0, 2), (2, 3), (3, 3)]),
        ("calibration_slope", [1.5, 0.6], [(1, 1), (0, 2)]),
    ],
)
def test_ranks(key, values, expected):
    assert rank(METRICS[key], np.array(values)) == expected


def around(centres, spread, seed=0):
    noise = np.random.default_rng(seed).normal(0, spread, (len(centres), 1001))
    noise[:, 0] = 0
    return np.array(centres)[:, None] + noise


def test_stability_marks_the_close_and_not_the_distant():
    draws = np.vstack([around([0.7, 0.695, 0.6], 0.01), np.full(1001, np.nan)])
    close, near, far, absent = stability(METRICS["tauc"], draws, 1000)
    assert [each.level_with_leader for each in (close, near, far)] == [True, True, False]
    assert [(each.best_rank, each.worst_rank) for each in (close, near, far)] == [(1, 2), (1, 2), (3, 3)]
    assert close.first_share + near.first_share == pytest.approx(1)
    assert absent is None


def test_few_cases_make_the_mark_more_cautious():
    draws = around([0.7, 0.666], 0.01)  # 2.4 standard errors apart; Student's t is 2.23 on 10 degrees, 2.57 on 5
    marks = [stability(METRICS["tauc"], draws, cases)[1].level_with_leader for cases in (1000, 11, 6)]
    assert marks == [False, False, True]


def test_copies_split_first_place():
    draws = around([0.7, 0.5], 0.01)[[0, 0, 1]]
    found = stability(METRICS["tauc"], draws, 1000)
    assert [(each.first_share, each.level_with_leader) for each in found] == [(0.5, True), (0.5, True), (0, False)]


def test_equally_far_on_either_side_of_the_ideal_is_level():
    found = stability(METRICS["calibration_slope"], around([0.8, 1.21, 1.5], 0.02), 1000)
    assert [each.level_with_leader for each in found] == [True, True, False]


@pytest.mark.parametrize(("key", "centre"), [("tauc", 0.7), ("calibration_slope", 1), ("calibration_slope", 1.3)])
def test_equals_are_seldom_told_from_the_leader(key, centre):
    random = np.random.default_rng(0)
    trials = (stability(METRICS[key], around(random.normal(centre, 0.01, 10), 0.01, seed), 1000) for seed in range(300))
    assert np.mean([not all(each.level_with_leader for each in found) for found in trials]) < 0.08


def test_shared_subjects_are_told_from_shared_numbering():
    def truth(frame):
        return RISK.read_truth(InputFile.from_frame(truth_of(frame), "truth"))

    first, other = cohort(3000, decimals=3), cohort(3000, seed=1, decimals=3)
    assert shared_subjects(truth(first), truth(other)) == 0
    assert shared_subjects(truth(first), truth(cohort(3000, prefix="other"))) == 0
    assert shared_subjects(truth(first), truth(first[:2])) == 2
    assert shared_subjects(truth(first), truth(first.assign(time=first["time"] + 0.003))) == 3000
    other[:30] = first[:30]
    assert shared_subjects(truth(first), truth(other)) >= 30
