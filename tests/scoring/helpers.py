import json

from scoring.api import risk_round
from tests.cohorts import predictions_of, truth_of


def score(frame, replicates=63, **protocol):
    result = risk_round(truth_of(frame), replicates=replicates, **protocol).score(predictions_of(frame))
    json.dumps(result.report, allow_nan=False)  # no report may hold NaN or infinity
    return result


def estimates(result, keys=None):
    metrics = result.report["metrics"]
    return {key: metrics[key]["estimate"] for key in keys or metrics}
