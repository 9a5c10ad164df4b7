import json

from scoring.api import risk_round
from scoring.pooling import MOST_POOLS_LIVE
from scoring.reading.roster import Roster
from scoring.reading.source import Source
from tests.cohorts import predictions_of, truth_of


def score(frame, replicates=63, **protocol):
    result = risk_round(truth_of(frame), replicates=replicates, **protocol).score(predictions_of(frame))
    json.dumps(result.report, allow_nan=False)  # no report may hold NaN or infinity
    return result


def publishable(frame, protocol, most_pools=MOST_POOLS_LIVE):
    """The report as a worker stores it."""
    truth = protocol.read_truth(Source.from_frame(truth_of(frame), "truth"))
    predictions = protocol.read_predictions(Source.from_frame(predictions_of(frame), "entry"), Roster(truth.ids))
    return protocol.prepare(truth).score_to_publish(predictions, most_pools).report


def estimates(result, keys=None):
    metrics = result.report["metrics"]
    return {key: metrics[key]["estimate"] for key in keys or metrics}
