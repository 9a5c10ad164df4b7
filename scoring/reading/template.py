"""Writes the file that teams fill in, so that a spreadsheet shows every id as text."""

from collections.abc import Sequence

import pandas as pd
import pyarrow.compute as pc

from scoring.reading.cells import Cells, as_cells, matching, rewritten


def guarded(ids: Cells) -> Cells:
    """An apostrophe goes before whatever would start a formula."""
    return pc.replace_substring_regex(ids, r"^('*[=+\-@])", r"'\1")


def unguarded(ids: Cells) -> Cells:
    return pc.replace_substring_regex(ids, r"^'('*[=+\-@])", r"\1")


def blank_csv(ids: pd.DataFrame, empty_columns: Sequence[str]) -> bytes:
    columns = [_enclosed(guarded(as_cells(ids[name].to_numpy()))) for name in ids.columns]
    rows = pc.binary_join_element_wise(*columns, *[""] * len(empty_columns), ",")
    text = "\n".join([",".join([*ids.columns, *empty_columns]), *rows.to_pylist(), ""])
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark to read UTF-8


def _enclosed(ids: Cells) -> Cells:
    """Quotes around any separator, since a spreadsheet may split at semicolons or tabs too."""

    def enclose(cells: Cells) -> Cells:
        return pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")

    return rewritten(ids, matching(ids, r'[,;\t\n"]'), enclose)
