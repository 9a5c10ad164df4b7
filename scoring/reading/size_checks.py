"""Holds a CSV to its limits before it is decoded and parsed, which takes several times its size in memory."""

import re
from itertools import islice
from typing import NoReturn

import numpy as np

from scoring.reading.limits import LINE_BYTES, TOP_ROWS, CsvLimits, check_shape, check_size
from scoring.refusal import Refusal

PIECE_BYTES = 256 * 1024
SEPARATORS = ",;\t"
FILLER = f'{SEPARATORS} "\r\n\0'.encode()  # all that an empty row is made of


def check_limits(name: str, data: bytes, allowance: CsvLimits) -> None:
    """On raw bytes: line breaks and separators have the same codes in every accepted encoding."""
    check_size(name, len(data), allowance.size)
    codes = np.frombuffer(data, np.uint8)
    feeds = returns = separators = rows = line_start = 0
    for start in range(0, len(data), PIECE_BYTES):
        piece = codes[start : start + PIECE_BYTES]
        is_feed, is_return = piece == ord("\n"), piece == ord("\r")
        breaks = np.flatnonzero(is_feed | is_return) + start
        starts = np.append(line_start, breaks + 1)
        if (long := np.append(breaks, start + len(piece)) - starts > LINE_BYTES).any():
            _refuse(name, f"a line, from byte {starts[long.argmax()]:,}, of more than {LINE_BYTES:,} bytes")
        line_start = int(starts[-1])
        feeds += int(np.count_nonzero(is_feed))
        returns += int(np.count_nonzero(is_return))
        separators += sum(int(np.count_nonzero(piece == ord(each))) for each in SEPARATORS)
        rows += len(codes[starts[:-1]].tobytes().translate(None, FILLER))
        if max(feeds, returns) > allowance.lines:
            _refuse(name, f"more than {allowance.lines:,} lines")
        if max(feeds, returns) + separators > allowance.fields:
            _refuse(name, f"more than {allowance.fields:,} fields")
    commonest = (max(line.rstrip(FILLER).count(ord(each)) for each in SEPARATORS) for line in top_lines(data))
    check_shape(name, max(commonest, default=0) + 1, rows, allowance)


def top_lines(data: bytes) -> list[bytes]:
    """The first lines that hold anything, each from its first value on."""
    return [found[0] for found in islice(re.finditer(rb"[^%b][^\r\n]*" % FILLER, data), TOP_ROWS)]


def _refuse(name: str, excess: str) -> NoReturn:
    raise Refusal(
        f"{name} has {excess}, which is the limit. "
        "Save it as a CSV with one subject on each line and only the columns that are asked for."
    )
