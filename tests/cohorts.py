"""Small synthetic cohorts."""

import numpy as np
import pandas as pd


def cohort(n=300, seed=0, prefix="s", rate=0.06, censoring=0.08, competing=0.03, decimals=1):
    """Truth and predictions in one frame, in the order of the ids. Times are tied unless `decimals` is large."""
    random = np.random.default_rng(seed)
    signal = random.normal(size=n)
    hazard = rate * np.exp(0.8 * signal)
    times = [random.exponential(1 / np.maximum(each, 1e-12), n) for each in (censoring, hazard, competing)]
    time = np.min(times, axis=0)
    return pd.DataFrame(
        {
            "id": [f"{prefix}{number:06d}" for number in range(n)],
            "time": np.minimum(time, 8).round(decimals),
            "event": np.where(time < 8, np.argmin(times, axis=0), 0),
            "age": random.uniform(50, 70, n).round(1),
            "site": random.choice(["north", "south", "west"], n),
            "risk": 1 - np.exp(-5 * rate * np.exp(0.7 * signal + 0.3 * random.normal(size=n))),
        }
    )


def calibrated(n, seed=0):
    """Without competing events, and with each subject's true risk at 1 to 5 years."""
    random = np.random.default_rng(seed)
    hazard = 0.05 * np.exp(0.6 * random.normal(size=n))
    outcome, leaves = random.exponential(1 / hazard), random.uniform(2, 9, n)
    risks = {f"risk_{years}": 1 - np.exp(-hazard * years) for years in range(1, 6)}
    columns = {"time": np.minimum(outcome, leaves).round(4), "event": (outcome <= leaves).astype(int), **risks}
    return pd.DataFrame({"id": [f"c{number:06d}" for number in range(n)], **columns})


def prognoses(n=300, seed=0, prefix="s"):
    frame = cohort(n, seed, prefix)
    return frame.assign(score=np.log(frame["risk"])).drop(columns="risk")


def responses(n=300, seed=0, prefix="s"):
    """A yes-or-no outcome."""
    frame = cohort(n, seed, prefix, censoring=0, competing=0)
    return frame.assign(outcome=(frame["time"] <= 5).astype(int)).drop(columns=["time", "event"])


def repeated(frame, times):
    """Each row so many times, under new ids that keep the order. `person` tells whose a row is."""
    rows = frame.loc[frame.index.repeat(times)]
    key = "id" if "id" in frame else "exam"
    copy = rows.groupby(level=0).cumcount().map("{:02d}".format)
    return rows.assign(person=rows[key], **{key: rows[key] + "-" + copy}).reset_index(drop=True)


def truth_of(frame):
    return frame.drop(columns=[name for name in frame if name.startswith(("risk", "score", "likelihood"))])


def predictions_of(frame):
    return frame[
        [name for name in frame if name.startswith(("id", "risk", "score", "exam", "laterality", "likelihood"))]
    ]


def with_horizons(frame):
    shorter = {f"risk_{years}": 1 - (1 - frame["risk"]) ** (years / 5) for years in range(1, 5)}
    return frame.assign(**shorter).rename(columns={"risk": "risk_5"})


def blurred(frame, noise, seed=0):
    """The same subjects, with worse predictions."""
    if not noise:
        return frame
    factor = np.exp(noise * np.random.default_rng(seed).normal(size=len(frame)))
    if "risk" in frame:
        return frame.assign(risk=1 - (1 - frame["risk"]) ** factor)
    if "score" in frame:
        return frame.assign(score=frame["score"] + np.log(factor))
    return frame.assign(likelihood=100 * (frame["likelihood"] / 100) ** factor)


def breasts(exams=60, seed=0, digits=6):
    random = np.random.default_rng(seed)
    cancer = (random.random(2 * exams) < 0.3).astype(int)
    return pd.DataFrame(
        {
            "exam": np.repeat([f"{number:0{digits}d}" for number in range(exams)], 2),
            "laterality": ["l", "r"] * exams,
            "cancer": cancer,
            "vendor": np.repeat(random.choice(["A", "B"], exams), 2),
            "likelihood": (100 / (1 + np.exp(1 - 1.5 * cancer - random.normal(size=2 * exams)))).round(),
        }
    )
