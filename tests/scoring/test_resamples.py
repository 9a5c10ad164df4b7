import numpy as np
import pytest

from scoring.api import detection_round
from scoring.estimators import cohort as cohort_module
from scoring.estimators import sample
from scoring.estimators.sample import Sample
from scoring.estimators.vectors import BLOCK
from scoring.kinds.risk.predictions import RiskPredictions
from scoring.reading.input_file import InputFile
from scoring.reports.report import summarise
from tests.cohorts import breasts, cohort, predictions_of, truth_of, with_horizons
from tests.kinds import risk_kind
from tests.scoring import definitions
from tests.scoring.helpers import estimates, score


def written_out(frame, resample):
    counts = Sample(range(len(frame)), 100, 0).block(resample // BLOCK).counts.drawn[:, resample % BLOCK]
    return frame.loc[frame.index.repeat(counts)].reset_index(drop=True)


def renamed(frame):
    return frame.assign(id=[f"copy{row:06d}" for row in range(len(frame))])


@pytest.mark.parametrize("resample", [1, 70])
@pytest.mark.parametrize(("n", "tolerance"), [(250, 1e-9), (3000, 1e-6)])  # exact nodes, and binned ones
@pytest.mark.parametrize("protocol", [{}, {"censoring_strata": "site"}])
def test_a_resample_equals_the_estimate_on_its_rows(n, tolerance, resample, protocol):
    frame = with_horizons(cohort(n))
    drawn = {key: draws[resample] for key, draws in score(frame, 100, **protocol).draws.items()}
    del drawn["ici"]  # its bandwidths stay fixed; the next test covers it
    on_rows = score(renamed(written_out(frame, resample)), 0, **protocol)
    assert drawn == pytest.approx(estimates(on_rows, drawn), abs=tolerance)


def test_a_resample_of_the_curves_equals_the_definitions_on_its_rows():
    frame, resample = cohort(120), 7
    protocol = risk_kind(replicates=10, max_threshold=0.5)
    scorer = protocol.prepare(protocol.read_truth(InputFile.from_frame(truth_of(frame), "truth")))
    found = scorer.estimate(RiskPredictions({5.0: frame["risk"].to_numpy()}), None)
    values, axes = found.values, found.axes
    rows = written_out(frame, resample)
    time, event, risk = (rows[name].to_numpy() for name in ("time", "event", "risk"))

    def smooth(points):
        return definitions.loess(risk, definitions.pseudo_values(time, event, 5), points, frame["risk"].to_numpy())

    assert values["calibration"][:, resample] == pytest.approx(smooth(axes["calibration"]), abs=1e-8)
    assert values["ici"][resample] == pytest.approx(np.abs(smooth(risk) - risk).mean(), abs=1e-8)
    group = np.searchsorted(np.quantile(frame["risk"], np.arange(1, 10) / 10), risk)
    by_group = [definitions.incidence(time[group == g], event[group == g], 5) for g in range(10)]
    assert values["calibration_groups"][:, resample] == pytest.approx(by_group)
    on_rows = score(renamed(rows), 0, max_threshold=0.5).report["curves"]
    for key in ("roc", "net_benefit", "treat_all"):
        assert values[key][:, resample] == pytest.approx(on_rows[key]["y"], abs=1e-12)


def test_a_detection_resample_equals_the_estimate_on_its_rows():
    frame = breasts()
    rows = written_out(frame, 5).assign(exam=lambda rows: rows.index.astype(str))
    whole, on_rows = (detection_round(truth_of(f), replicates=9).score(predictions_of(f)) for f in (frame, rows))
    assert {key: draws[5] for key, draws in whole.draws.items()} == pytest.approx(estimates(on_rows))


def test_row_order_threads_and_memory_change_no_digit(monkeypatch):
    frame = with_horizons(cohort(2500))
    monkeypatch.setenv("RISKBOARD_THREADS", "1")
    expected = score(frame, 200).report
    assert score(frame.sample(frac=1, random_state=1), 200).report == expected
    monkeypatch.setenv("RISKBOARD_THREADS", "4")
    assert score(frame, 200).report == expected
    monkeypatch.setattr(sample, "KEPT_BYTES", 0)
    monkeypatch.setattr(cohort_module, "KEPT_BYTES", 0)
    assert score(frame, 200).report == expected


def test_the_seed_moves_the_intervals_and_not_the_estimates():
    first, second = (score(cohort(), seed=seed) for seed in (0, 1))
    assert estimates(first) == estimates(second)
    assert first.report["metrics"]["tauc"]["lower"] != second.report["metrics"]["tauc"]["lower"]


def test_counts_are_multinomial():
    counts = np.hstack([Sample(range(50), 2000, 3).block(block).counts.drawn for block in range(1, 31)]).astype(float)
    assert (counts.sum(axis=0) == 50).all()
    assert np.abs(counts.mean(axis=1) - 1).max() < 0.1
    assert counts.var() == pytest.approx(1 - 1 / 50, abs=0.02)


def test_the_random_stream_is_that_of_scoring_version_1():
    """A change here would change every interval, and so needs a new scoring version."""
    assert Sample(range(8), 2, 0).block(0).counts.drawn[:, :3].T.tolist() == [
        [1, 1, 1, 1, 1, 1, 1, 1],
        [1, 1, 2, 2, 1, 0, 0, 1],
        [1, 0, 1, 2, 2, 0, 2, 0],
    ]


@pytest.mark.parametrize(("undefined", "has_interval"), [(50, True), (51, False)])
def test_undefined_resamples_are_counted_and_past_five_percent_end_the_interval(undefined, has_interval):
    summary = summarise(np.concatenate([[0.5], np.full(undefined, np.nan), np.linspace(0, 1, 1000 - undefined)]), "")
    assert summary["undefined_resamples"] == undefined
    assert summary["lower"] == (pytest.approx(0.025) if has_interval else None)
    assert ("reason" in summary) != has_interval


def test_means_divide_by_each_resamples_own_total(monkeypatch):
    """A resample of clusters need not be as large as the sample. Here one holds everyone twice."""

    def everyone_twice(subjects, seed, first):
        counts = np.full((subjects, BLOCK), 2, np.uint8)
        counts[:, 0] = 1
        return counts

    monkeypatch.setattr(sample, "_draw", everyone_twice)
    draws = score(cohort(500), 1).draws
    for key in ("observed_risk", "oe_ratio", "brier", "tauc", "calibration_slope"):
        assert draws[key][1] == pytest.approx(draws[key][0], abs=1e-9), key
