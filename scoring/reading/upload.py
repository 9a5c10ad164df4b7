"""Checks on an upload that do not look at the predictions."""

import io

from pypdf import PasswordType, PdfReader

from scoring.reading.limits import PDF_BYTES, PDF_OBJECTS, PDF_PAGES, check_size
from scoring.reading.source import Source
from scoring.reading.wording import printable, quoted
from scoring.refusal import Refusal

RESULT_NAME = "result.zip"
EXPORT = "Export the description as a PDF again"
MARGIN = 2048  # bytes that PDF viewers overlook before the first marker and after the last


def check_result_name(name: str) -> None:
    if name.lower() == RESULT_NAME:
        return
    fix = "Rename it" if name.lower().endswith(".zip") else "Put the predictions in a zip of that name"
    raise Refusal(f"The upload is named {quoted(name)}, but must be named {RESULT_NAME}. {fix}.")


def check_description(source: Source) -> None:
    name = printable(source.name)
    check_size(name, len(source.data), PDF_BYTES)
    if b"%PDF-" not in source.data[:MARGIN]:
        raise Refusal(f"{name} is not a PDF; renaming does not convert it. Export or print it to PDF.")
    damaged = Refusal(f"{name} is not a readable PDF: it is damaged or was cut short. {EXPORT}.")
    if b"%%EOF" not in source.data[-MARGIN:]:
        raise damaged
    if source.data.count(b" obj") > PDF_OBJECTS:  # pypdf parses every one to repair a broken index
        raise Refusal(f"{name} has more than {PDF_OBJECTS:,} objects, which is the limit. Print it to a new PDF.")
    try:
        pages = _count_pages(source.data)
    except Exception as error:  # pypdf raises many built-in errors, besides its own, on a broken file
        raise damaged from error
    if pages is None:
        raise Refusal(f"{name} needs a password to open. {EXPORT}, without one.")
    if not 1 <= pages <= PDF_PAGES:
        raise Refusal(f"{name} has {pages:,} pages, and must have from 1 to {PDF_PAGES}. {EXPORT}.")


def _count_pages(data: bytes) -> int | None:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        return None
    return len(reader.pages)
