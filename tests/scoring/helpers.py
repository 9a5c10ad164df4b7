import json

from scoring.api import risk_round
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.reports.disclosure import MOST_POOLS_LIVE
from tests.cohorts import predictions_of, truth_of


def score(frame, replicates=63, **protocol):
    result = risk_round(truth_of(frame), replicates=replicates, **protocol).score(predictions_of(frame))
    json.dumps(result.report, allow_nan=False)  # no report may hold NaN or infinity
    return result


def publishable(frame, protocol, most_pools=MOST_POOLS_LIVE):
    """The report as a worker stores it."""
    truth = protocol.read_truth(InputFile.from_frame(truth_of(frame), "truth"))
    predictions = protocol.read_predictions(
        InputFile.from_frame(predictions_of(frame), "entry"), SubjectIndex(truth.ids)
    )
    return protocol.prepare(truth).score(predictions, most_pools).report


def estimates(result, keys=None):
    metrics = result.report["metrics"]
    return {key: metrics[key]["estimate"] for key in keys or metrics}
