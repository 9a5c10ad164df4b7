from scoring.kinds.base import load_kind


def risk_kind(**settings):
    return load_kind("risk", settings)


def detection_kind(**settings):
    return load_kind("detection", settings)


RISK, DETECTION = risk_kind(), detection_kind()
METRICS = RISK.metric | DETECTION.metric
