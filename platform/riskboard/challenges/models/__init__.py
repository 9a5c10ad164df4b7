from riskboard.challenges.models.challenge import (
    Announcement,
    Challenge,
    Download,
    Image,
    Organiser,
    Page,
)
from riskboard.challenges.models.log import LogEntry
from riskboard.challenges.models.round import FINAL, VALIDATION, Round, RoundVersion, TruthFile
from riskboard.challenges.models.task import DeclaredAnalysis, Task

__all__ = [
    "FINAL",
    "VALIDATION",
    "Announcement",
    "Challenge",
    "DeclaredAnalysis",
    "Download",
    "Image",
    "LogEntry",
    "Organiser",
    "Page",
    "Round",
    "RoundVersion",
    "Task",
    "TruthFile",
]
