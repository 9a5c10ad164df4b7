import logging
import traceback
from typing import Any


class RedactingFormatter(logging.Formatter):
    """Tracebacks without the errors' own text, which may quote outcomes, predictions or scores."""

    def formatException(self, info: Any) -> str:
        parts: list[str] = []
        error = info[1]
        while error and len(parts) < 5:
            parts.append("".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__)
            error = error.__cause__
        return "\ncaused by\n".join(parts)
