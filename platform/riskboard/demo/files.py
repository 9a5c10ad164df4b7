"""Files as a team would upload them."""

import io
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from pypdf import PdfWriter
from pypdf.annotations import FreeText

from scoring.reading.archive import as_zip
from scoring.reading.input_file import InputFile


@dataclass(frozen=True)
class Example:
    """One round's data: its truth, and predictions by team and by reference entry."""

    truth: pd.DataFrame
    uploads: list[tuple[str, pd.DataFrame]]
    references: dict[str, pd.DataFrame] = field(default_factory=dict)
    sample: pd.DataFrame | None = None  # for a person to upload


def csv_file(table: pd.DataFrame) -> InputFile:
    file = io.BytesIO()
    pyarrow.csv.write_csv(
        pa.Table.from_pandas(table, preserve_index=False),
        file,
        pyarrow.csv.WriteOptions(quoting_style="none"),
    )
    return InputFile("table.csv", file.getvalue())


def result_zip(table: pd.DataFrame, member: str) -> InputFile:
    return as_zip(csv_file(table), member)


def description_pdf(
    text: str = "A made-up description of a made-up algorithm, for the Riskboard demo.",
) -> InputFile:
    writer, file = PdfWriter(), io.BytesIO()
    writer.add_blank_page(595, 842)
    writer.add_annotation(0, FreeText(text=text, rect=(60, 700, 535, 780), border_color=None))
    writer.write(file)
    return InputFile("description.pdf", file.getvalue())
