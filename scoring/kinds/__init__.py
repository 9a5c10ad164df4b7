"""The kinds of challenge, by name."""

from scoring.kinds.base import Protocol
from scoring.kinds.detection import DetectionProtocol
from scoring.kinds.risk import RiskProtocol

__all__ = ["KINDS", "DetectionProtocol", "Protocol", "RiskProtocol"]

KINDS: dict[str, type[Protocol]] = {"risk": RiskProtocol, "detection": DetectionProtocol}
