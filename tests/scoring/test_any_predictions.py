"""Whatever a reader accepts can be scored, published, ranked and drawn."""

import json
import sys

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from leaderboard.figures.chart import Series
from leaderboard.figures.comparisons import forest
from leaderboard.figures.curves import curve_charts
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.reports.comparison import compare
from scoring.reports.disclosure import MOST_POOLS_LIVE
from scoring.reports.ranking import stability
from tests.cohorts import breasts, cohort, truth_of
from tests.kinds import detection_kind, risk_kind

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LARGEST, TINY = sys.float_info.max, [0, 5e-324, 1e-323]
sizes = st.sampled_from([60, 1200])  # the second is enough for binned nodes


def values_in(low, high):
    return st.lists(st.floats(low, high), min_size=1, max_size=6)


def spread_over(values, n, seed):
    """These values; for an odd seed, many more between 0 and each."""
    random = np.random.default_rng(seed)
    return random.choice(np.array(values, float), n) * (np.minimum(2 * random.random(n), 1) if seed % 2 else 1)


def check(protocol, frame, table):
    truth = protocol.read_truth(InputFile.from_frame(truth_of(frame), "truth"))
    predictions = protocol.read_predictions(InputFile.from_frame(table, "entry"), SubjectIndex(truth.ids))
    result = protocol.prepare(truth).score(predictions, MOST_POOLS_LIVE)
    series = [Series("entry", protocol.publish(result.report))]
    metrics = [metric for metric in protocol.rankings if metric.key in result.draws]
    charts = [*curve_charts(protocol, series), *(forest(metric, series) for metric in metrics)]
    json.dumps(
        [result.report, compare(metrics, result.draws, result.draws), [c.for_browser() for c in charts]],
        allow_nan=False,
    )
    for metric in metrics:
        stability(metric, np.array([result.draws[metric.key]] * 2), 20)
    assert 0 <= result.report["metrics"][protocol.tradeoff[0]]["estimate"] <= 1
    for key in ("roc", "density_cases", "density_controls"):
        assert None not in result.report["curves"][key]["y"] + series[0].report["curves"][key]["y"], key


@given(values_in(0, 1), sizes, st.integers(0, 3))
@example(TINY, 60, 0)
@example([1e-305], 1200, 1)
@example([1, 1 - 2**-53], 1200, 0)
def test_any_risks(values, n, seed):
    frame = cohort(n)
    check(risk_kind(replicates=20), frame, frame[["id"]].assign(risk=spread_over(values, n, seed)))


@given(values_in(-LARGEST, LARGEST), sizes, st.integers(0, 3))
@example([-LARGEST, LARGEST], 60, 0)
@example([-LARGEST, LARGEST, *TINY], 1200, 1)
@example([LARGEST], 60, 0)
def test_any_scores(values, n, seed):
    frame = cohort(n)
    check(risk_kind(replicates=20), frame, frame[["id"]].assign(score=spread_over(values, n, seed)))


@given(values_in(0, 100), sizes, st.integers(0, 3))
@example(TINY, 60, 0)
def test_any_likelihoods(values, n, seed):
    frame = breasts(n // 2)
    table = frame[["exam", "laterality"]].assign(likelihood=spread_over(values, n, seed))
    check(detection_kind(replicates=20), frame, table)
