"""Checks on an upload that do not look at the predictions."""

import io
import time

from pypdf import PasswordType, PdfReader, apply_configuration
from pypdf.errors import LimitReachedError

from scoring.reading.input_file import InputFile
from scoring.reading.limits import PDF_BYTES, PDF_INDEX_BYTES, PDF_PAGES, PDF_SECONDS, check_size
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


def check_description(source: InputFile) -> None:
    name = printable(source.name)
    check_size(name, len(source.data), PDF_BYTES)
    if b"%PDF-" not in source.data[:MARGIN]:
        raise Refusal(f"{name} is not a PDF; renaming does not convert it. Export or print it to PDF.")
    damaged = Refusal(f"{name} is not a readable PDF: it is damaged or was cut short. {EXPORT}.")
    if b"%%EOF" not in source.data[-MARGIN:]:
        raise damaged
    try:
        pages = _count_pages(source.data)
    except (LimitReachedError, _OutOfTime):
        raise Refusal(f"{name} is too intricate to check within the limits. Print it to a new PDF.") from None
    except Exception as error:  # pypdf raises many built-in errors, besides its own, on a broken file
        raise damaged from error
    if pages is None:
        raise Refusal(f"{name} needs a password to open. {EXPORT}, without one.")
    if not 1 <= pages <= PDF_PAGES:
        raise Refusal(f"{name} has {pages:,} pages, and must have from 1 to {PDF_PAGES}. {EXPORT}.")


class _OutOfTime(BaseException):
    """Not an Exception, which pypdf would take for damage and set out to repair."""


class _TimedFile(io.BytesIO):
    """pypdf has no time limit, but it reads all the while. Only its own thread's time counts."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._deadline = time.thread_time() + PDF_SECONDS

    def read(self, size: int | None = -1, /) -> bytes:
        if time.thread_time() > self._deadline:
            raise _OutOfTime
        return super().read(size)


def _count_pages(data: bytes) -> int | None:
    unpacked = {
        f"{method}_maximum_output_length": PDF_INDEX_BYTES for method in ("zlib", "lzw", "run_length", "brotli")
    }
    with apply_configuration(None, **unpacked):
        reader = PdfReader(_TimedFile(data))
        if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
            return None
        return len(reader.pages)
