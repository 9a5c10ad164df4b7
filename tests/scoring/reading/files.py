"""Small files, and the ways in which people save them."""

import io
import zipfile

import pandas as pd
import pytest

from scoring.kinds.detection import files as detection
from scoring.kinds.risk import files as risk
from scoring.reading.input_file import InputFile
from scoring.reading.subject_index import SubjectIndex
from scoring.refusal import Refusal

RISKS = "id,risk_1,risk_5\n007,0.011,0.25\n17,0.001,0.015\nNA,0.5,0.75\nZoë,0.02,0.125\n"
EXPECTED_RISKS = {1: [0.011, 0.001, 0.5, 0.02], 5: [0.25, 0.015, 0.75, 0.125]}
BREASTS = "001,l,12.5\n001,r,70\n120,l,0\n"
EXPECTED_LIKELIHOODS = [12.5, 70, 0]


def id_roster(*ids, other=None):
    return SubjectIndex(pd.DataFrame({"id": sorted(ids)}), other and pd.DataFrame({"id": other}))


SUBJECTS = id_roster("007", "17", "NA", "Zoë", other=["F1", "F2"])
EXAMS = SubjectIndex(
    pd.DataFrame({"exam": ["001", "001", "120"], "laterality": ["l", "r", "l"]}),
    pd.DataFrame({"exam": ["000001", "654321"], "laterality": ["l", "l"]}),
)


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def each_field(change):
    return each_line(lambda line: ",".join(map(change, line.split(","))))


def rows_reversed(text):
    header, *rows = text.splitlines(keepends=True)
    return "".join([header, *reversed(rows)])


# These apply to every kind of file.
SAVED_AS = {
    "clean": lambda text: text,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big end first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "csv.writer on Windows": lambda text: text.replace("\n", "\r\r\n"),
    "no last line break": str.rstrip,
    "semicolons": lambda text: text.replace(",", ";"),
    "semicolons, decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "tabs, decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "Excel's Unicode text": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Excel's separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "quotes": each_field(lambda field: f'"{field}"'),
    "quoted decimal commas": each_field(lambda field: f'"{field.replace(".", ",")}"'),
    "padding": each_field(lambda field: f"  {field}\xa0"),
    "padded quotes": each_field(lambda field: f' " {field}" '),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n  \n"),
    "separator-only rows": lambda text: ",,\n" + text.replace("\n", '\n,"",\n'),
    "trailing empty columns": each_line(lambda line: line + ",,"),
    "trailing separator on one line": lambda text: text.replace("\n", ",\n", 1),
    "rows in another order": rows_reversed,
}

# These apply to files whose columns go by heading.
HEADED_AS = {
    "upper case": lambda text: text.replace(header := text.partition("\n")[0], header.upper(), 1),
    "columns in another order": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "a title": lambda text: "Model A, second try; final\n\n" + text,
    "titles with commas, over semicolons": lambda text: "A, B\nC, D\n" + text.replace(",", ";"),
    "pandas' index": lambda text: _indexed(text, ""),
    "pandas' index, read back in": lambda text: _indexed(text, "Unnamed: 0"),
    "R's index": lambda text: each_field(lambda field: f'"{field}"')(_indexed(text, "")),
}


def _indexed(text, heading):
    return "".join(f"{number or heading},{line}\n" for number, line in enumerate(text.splitlines()))


def source(content, name="file.csv"):
    return InputFile(name, content.encode() if isinstance(content, str) else content)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return InputFile("result.zip", buffer.getvalue())


def read_risks(content, index=SUBJECTS, horizon=5):
    file = content if isinstance(content, InputFile) else source(content, "risk.csv")
    return risk.read_predictions(file, index, horizon)


def read_breasts(content, findings=None):
    members = {"breast.csv": content} | ({} if findings is None else {"finding.csv": findings})
    return detection.read_predictions(zipped(members), EXAMS)


def as_lists(predictions):
    return {years: values.tolist() for years, values in predictions.risks.items()}


def causes(read, *arguments):
    with pytest.raises(Refusal) as raised:
        read(*arguments)
    return raised.value.causes


def cause(read, *arguments):
    (only,) = causes(read, *arguments)
    return only
