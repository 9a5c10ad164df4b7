import shlex
import subprocess
import sys

import numpy as np
import pytest
from lifelines import KaplanMeierFitter
from sksurv.metrics import concordance_index_ipcw, cumulative_dynamic_auc
from sksurv.util import Surv

from tests.cohorts import cohort
from tests.needs import reference
from tests.scoring.helpers import estimates, score


@pytest.mark.parametrize(
    "case", ["gbsg", "recurrence", "screening", "detection", "case_cohort", "two_eyes", "prognosis", "binary"]
)
def test_agrees_with_r(case):
    command = shlex.join([sys.executable, "-m", "riskboard.cli"])
    ended = subprocess.run(
        [sys.executable, reference("check.py"), command, reference(case)], capture_output=True, text=True
    )
    assert ended.stdout.strip() == "0 disagreements in 1 cases", ended.stdout + ended.stderr


def test_agrees_with_scikit_survival_and_lifelines():
    frame = cohort(500, competing=0, decimals=9)
    outcome = Surv.from_arrays(frame["event"] == 1, frame["time"])
    expected = {
        "tauc": cumulative_dynamic_auc(outcome, outcome, frame["risk"], [5])[0][0],
        "uno_c": concordance_index_ipcw(outcome, outcome, frame["risk"], tau=5)[0],
        "observed_risk": 1 - KaplanMeierFitter().fit(frame["time"], frame["event"]).predict(5),
    }
    assert estimates(score(frame), expected) == pytest.approx(expected, abs=1e-12)


def test_a_case_worked_by_hand():
    """Censoring at 2 leaves G = 3/4, so the weights are 1, 0, 4/3, 4/3, 4/3."""
    frame = cohort(5).assign(time=[1, 2, 3, 4, 5], event=[1, 0, 2, 1, 0], risk=[0.8, 0.5, 0.4, 0.4, 0.1])
    result = score(frame, max_threshold=0.5)
    expected = {
        "observed_risk": 7 / 15,
        "oe_ratio": 7 / 15 / 0.44,
        "tauc": (1 * 2 + 4 / 3 * 1.5) / (7 / 3 * 2),
        "uno_c": (4 + 16 / 9 * 1.5) / (4 + 16 / 9 * 2),
        "brier": (0.04 + 4 / 3 * (0.16 + 0.36 + 0.01)) / 5,
    }
    assert estimates(result, expected) == pytest.approx(expected)
    benefit = result.report["curves"]["net_benefit"]
    assert np.interp(0.4, benefit["x"], benefit["y"]) == pytest.approx((7 / 3 - 4 / 3 * 0.4 / 0.6) / 5)
    assert result.report["setting"]["estimator"].startswith("Aalen–Johansen")
