"""Splits text into fields.

The csv module is several times too slow for a cohort, and Arrow's reader takes neither rows of unequal
length nor spaces before a quote, and loses line numbers. The tests hold this to the csv module's results.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scoring.arrays import Integers
from scoring.reading.cells import Cells, flags, rewritten
from scoring.refusal import Refusal

Codes = NDArray[np.uint8]
FEED, QUOTE, SPACE = b'\n" '


def split_fields(name: str, text: bytes, separator: str) -> tuple[Cells, Integers, Integers]:
    """All fields, trimmed and unquoted; the index of each row's first field; and each row's line number."""
    codes = np.frombuffer(text, np.uint8)
    marks = np.flatnonzero((codes == ord(separator)) | (codes == FEED))
    is_feed = codes[marks] == FEED
    feeds = np.flatnonzero(is_feed)  # places among the marks
    ends, row_ends, lines = marks, feeds, np.arange(1, len(feeds) + 1)
    if has_quotes := b'"' in text:
        edges = _quote_edges(codes, separator)
        if len(edges) % 2:
            raise Refusal(
                f"{name}: a quotation mark opens on line {np.searchsorted(marks[feeds], edges[-1]) + 1} "
                "and is never closed. Close it or remove it."
            )
        is_outside = np.searchsorted(edges, marks) % 2 == 0
        ends, row_ends = marks[is_outside], np.flatnonzero(is_feed[is_outside])
        lines = np.append(1, lines[is_outside[feeds]][:-1] + 1)
    offsets = np.zeros(len(ends) + 1, np.int32)
    np.add(ends, 1, out=offsets[1:], casting="unsafe")  # a file's size limit keeps them in range

    # Each field keeps the mark that ends it, turned into a space, which trimming then removes.
    spaced = codes.copy()
    spaced[ends] = SPACE
    fields = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(spaced))
    fields = pc.utf8_trim_whitespace(fields)
    if has_quotes:
        fields = rewritten(fields, flags(pc.starts_with(fields, '"')), _unquoted)
    return fields, np.append(0, row_ends[:-1] + 1), lines


def _unquoted(fields: Cells) -> Cells:
    def inside(enclosed: Cells) -> Cells:
        return pc.replace_substring(pc.utf8_slice_codeunits(enclosed, 1, -1), '""', '"')

    return pc.utf8_trim_whitespace(rewritten(fields, flags(pc.ends_with(fields, '"')), inside))


def _quote_edges(codes: Codes, separator: str) -> Integers:
    """Where quoted text opens and closes, in turn."""
    starts, ends = _runs(codes, QUOTE)
    runs = starts[(ends - starts) % 2 == 1]  # doubled quotes change nothing
    before = runs - 1  # before the first byte comes the last, a line feed
    padded = codes[before] == SPACE
    if padded.any() and separator != " ":
        space_starts, space_ends = _runs(codes, SPACE)
        before[padded] = space_starts[np.searchsorted(space_ends, runs[padded])] - 1
    # A quote at the start of a field opens or closes. Any other closes, or is plain text as in 5'10".
    switches = (codes[before] == ord(separator)) | (codes[before] == FEED)
    count = np.cumsum(switches)
    is_open = (count - np.maximum.accumulate(np.where(switches, 0, count))) % 2 == 1
    return np.asarray(runs[np.diff(is_open, prepend=False)])


def _runs(codes: Codes, code: int) -> tuple[Integers, Integers]:
    """Where each unbroken run of one byte starts and ends."""
    found = np.flatnonzero(codes == code)
    return found[codes[found - 1] != code], found[codes[found + 1] != code] + 1
