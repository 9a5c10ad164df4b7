"""CSV files that are safe to open in a spreadsheet."""

import io
from collections.abc import Iterable

from defusedcsv import csv


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents
