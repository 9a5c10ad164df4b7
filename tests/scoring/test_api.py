import pytest

from scoring.api import risk_round
from scoring.refusal import Refusal
from tests.cohorts import cohort, predictions_of, truth_of
from tests.scoring.helpers import estimates, score

FRAME = cohort()


def test_arrays_frames_and_files_agree(tmp_path):
    shuffled, expected = FRAME.sample(frac=1, random_state=0), score(FRAME).report
    assert risk_round(truth_of(shuffled), replicates=63).score(shuffled["risk"].to_numpy()).report == expected
    truth_of(FRAME).to_csv(tmp_path / "truth.csv")
    predictions_of(shuffled).to_csv(tmp_path / "risk.csv")
    assert risk_round(tmp_path / "truth.csv", replicates=63).score(tmp_path / "risk.csv").report == expected
    bare = risk_round({"time": FRAME["time"].to_numpy(), "event": FRAME["event"].to_numpy()}, replicates=0)
    assert estimates(bare.score(list(FRAME["risk"]))) == pytest.approx(estimates(score(FRAME)))


@pytest.mark.parametrize(
    ("risks", "cause"),
    [
        (FRAME["risk"].to_numpy()[1:], "shape"),
        (FRAME["risk"][::-1], "different indexes"),
        (100 * FRAME["risk"], "percentages"),
    ],
)
def test_arrays_that_may_be_misread_are_refused(risks, cause):
    with pytest.raises(Refusal, match=cause):
        risk_round(truth_of(FRAME)).score(risks)


def test_a_mistyped_setting_is_refused():
    with pytest.raises(Refusal, match="horizn"):
        risk_round(truth_of(FRAME), horizn=3)
