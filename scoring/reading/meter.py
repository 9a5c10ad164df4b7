"""Holds a CSV to its limits piece by piece, so that a zip bomb is stopped before it is unpacked."""

from typing import NoReturn

import numpy as np

from scoring.data import Integers
from scoring.reading.limits import LINE_BYTES, Allowance, check_size
from scoring.refusal import Refusal

PIECE_BYTES = 256 * 1024


class Meter:
    """Counts raw bytes: line breaks and separators have the same codes in every accepted encoding."""

    def __init__(self, name: str, allowance: Allowance) -> None:
        self.name = name
        self.allowance = allowance
        self.size = self.feeds = self.returns = self.separators = self.line_start = 0

    @property
    def lines(self) -> int:
        return max(self.feeds, self.returns)

    def count(self, piece: bytes) -> None:
        check_size(self.name, self.size + len(piece), self.allowance.size)
        codes = np.frombuffer(piece, np.uint8)
        feeds, returns = codes == ord("\n"), codes == ord("\r")
        self._check_line_lengths(np.flatnonzero(feeds | returns) + self.size, self.size + len(piece))
        self.size += len(piece)
        self.feeds += int(np.count_nonzero(feeds))
        self.returns += int(np.count_nonzero(returns))
        self.separators += sum(int(np.count_nonzero(codes == code)) for code in b",;\t")
        if self.lines > self.allowance.lines:
            self._refuse(f"more than {self.allowance.lines:,} lines")
        if self.separators + self.lines > self.allowance.fields:
            self._refuse(f"more than {self.allowance.fields:,} fields")

    def _check_line_lengths(self, breaks: Integers, end: int) -> None:
        starts = np.append(self.line_start, breaks + 1)
        long = np.append(breaks, end) - starts > LINE_BYTES
        if long.any():
            self._refuse(f"a line, from byte {starts[long.argmax()]:,}, of more than {LINE_BYTES:,} bytes")
        self.line_start = int(starts[-1])

    def _refuse(self, excess: str) -> NoReturn:
        raise Refusal(
            f"{self.name} has {excess}, which is the limit. "
            "Save it as a CSV with one subject on each line and only the columns that are asked for."
        )


def check_limits(name: str, data: bytes, allowance: Allowance) -> None:
    check_size(name, len(data), allowance.size)
    meter = Meter(name, allowance)
    for start in range(0, len(data), PIECE_BYTES):
        meter.count(data[start : start + PIECE_BYTES])
