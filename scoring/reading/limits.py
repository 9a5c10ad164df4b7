"""How large a file may be. docs/files.md states the same figures."""

from dataclasses import dataclass

from scoring.reading.wording import printable
from scoring.refusal import Refusal

MB = 1_000_000
PDF_BYTES = 20 * MB
PDF_PAGES = 500
PDF_SECONDS = 1.0  # of processor time; an ordinary description takes a few hundredths
PDF_INDEX_BYTES = 1 * MB  # one compressed list of objects, once unpacked
ZIP_MEMBERS = 2_000
LINE_BYTES = 64_000
COLUMNS = 1_000
TOP_ROWS = 30  # how far down a header is looked for


@dataclass(frozen=True)
class CsvLimits:
    """The most that one CSV may hold. Lines and fields cost memory even when they are empty."""

    size: int
    lines: int
    fields: int


# The size keeps a refusal at a file's very last byte under 500 MB of memory.
LARGEST = CsvLimits(size=300 * MB, lines=10_000_000, fields=60_000_000)
TRUTH_BYTES = LARGEST.size


def allowance(subjects: int) -> CsvLimits:
    """For predictions. The fixed part leaves room for the million empty rows that Excel sometimes saves."""
    return CsvLimits(
        size=min(LARGEST.size, 10 * MB + 500 * subjects),
        lines=min(LARGEST.lines, 1_100_000 + 10 * subjects),
        fields=min(LARGEST.fields, 7_000_000 + 60 * subjects),
    )


def upload_bytes(subjects: int) -> int:
    """The largest result.zip, and the largest CSV in it, for a round with this many subjects."""
    return allowance(subjects).size


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(
            f"{printable(name)} is too large: {size:,} bytes, and the limit is {limit / MB:.4g} MB. "
            "Check that it is the right file and holds only what is asked for."
        )


def check_shape(name: str, columns: int, rows: int, allowed: CsvLimits) -> None:
    """Short rows are padded to the headings, so that is what they cost."""
    if columns > COLUMNS or columns * rows > allowed.fields:
        raise Refusal(
            f"{name} has {columns:,} columns, and the limit is {COLUMNS:,} columns and "
            f"{allowed.fields:,} fields in all. Keep only the columns asked for."
        )
