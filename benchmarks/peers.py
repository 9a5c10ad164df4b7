"""What the field's own tools take, timed in the same run."""

import json
import os
import subprocess
from pathlib import Path

import pandas as pd
from sksurv.metrics import cumulative_dynamic_auc
from sksurv.util import Surv

from benchmarks.measuring import median_seconds


def yardstick(frame: pd.DataFrame) -> float:
    """S: 1,000 calls of scikit-survival's tAUC, from the median of a few."""
    outcome, risk = Surv.from_arrays(frame["event"] == 1, frame["time"].clip(upper=6)), frame["risk_5"].to_numpy()
    outcome["event"] &= frame["time"].to_numpy() < 6  # it refuses an event at the last time
    return 1000 * median_seconds(lambda: cumulative_dynamic_auc(outcome, outcome, risk, [5]), 9)


def r_packages(folder: Path) -> float | None:
    """1,000 resamples in R, from three. R_ORACLE is a command that takes `time FOLDER HORIZON RESAMPLES`."""
    if not (command := os.environ.get("R_ORACLE")):
        return None
    output = subprocess.check_output([*command.split(), "time", folder, "5", "3"])
    return 1000 * float(json.loads(output)["seconds_per_replicate"])
