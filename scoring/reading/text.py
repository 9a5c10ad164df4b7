"""From a file's bytes to plain UTF-8 lines."""

from charset_normalizer import from_bytes

from scoring.reading.limits import CsvLimits
from scoring.reading.size_checks import check_limits
from scoring.refusal import Refusal

SAVE_AS_CSV = 'Open it in a spreadsheet and choose Save As, "CSV UTF-8".'
OFFICE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls


def workbook_refusal(name: str) -> Refusal:
    return Refusal(f"{name} is a workbook, not a CSV; renaming does not convert it. {SAVE_AS_CSV}")


def plain_lines(name: str, data: bytes, allowance: CsvLimits) -> bytes:
    """The text in UTF-8, with every line ended by a line feed."""
    if data.startswith(OFFICE_SIGNATURES):
        raise Refusal(f"{name} is a workbook or an archive, not a CSV; renaming does not convert it. {SAVE_AS_CSV}")
    check_limits(name, data, allowance)
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    decoded = max(readings, key=lambda each: each.multi_byte_usage, default=None)  # best() reads ≥ as â‰¥
    if decoded is None or "\0" in str(decoded):
        raise Refusal(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS_CSV}")
    text = str(decoded).encode()
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"
