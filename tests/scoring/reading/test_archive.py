import zipfile

import pytest

from scoring.reading.input_file import InputFile
from tests.scoring.reading.files import EXPECTED_RISKS, RISKS, as_lists, cause, read_risks, source, zipped

CLEAN = zipped({"risk.csv": RISKS}).data
WORKBOOK = zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}).data


def with_directory_byte(offset, value):
    data = bytearray(CLEAN)
    data[data.index(b"PK\x01\x02") + offset] = value
    return InputFile("result.zip", bytes(data))


@pytest.mark.parametrize(
    "members",
    [
        {"result/": "", "result/risk.csv": RISKS},
        {"risk.csv": RISKS, "__MACOSX/._risk.csv": b"\0\5", ".DS_Store": b"\0"},
        {"a/risk.csv": RISKS, "__MACOSX/a/risk.csv": b"\0\5"},
        {"result\\RISK.CSV": RISKS, "result\\Thumbs.db": b"\0"},
        {"./risk.csv": RISKS},
        {"../../risk.csv": RISKS},
    ],
)
def test_zips_as_people_make_them(members):
    predictions = read_risks(zipped(members))
    assert as_lists(predictions) == EXPECTED_RISKS
    assert predictions.notes == read_risks(RISKS).notes


def test_a_zip_is_known_by_its_content_and_need_not_be_compressed():
    stored = zipped({"risk.csv": RISKS}, zipfile.ZIP_STORED).data
    assert as_lists(read_risks(InputFile("download", stored))) == EXPECTED_RISKS


def test_other_files_are_named_on_the_receipt():
    notes = read_risks(zipped({"risk.csv": RISKS, "notes.txt": ""})).notes
    assert 'Ignored other files in the zip: "notes.txt".' in notes


@pytest.mark.parametrize(
    ("upload", "expected"),
    [
        (zipped({"risk.csv.csv": RISKS}), 'has no risk.csv; it holds "risk.csv.csv"'),
        (zipped({}), "it holds no files"),
        (zipped({"a/risk.csv": RISKS, "b/Risk.csv": RISKS}), 'more than once: "a/risk.csv", "b/Risk.csv"'),
        (zipped({"risk.csv": WORKBOOK}), "risk.csv is a workbook"),
        (source(WORKBOOK, "risk.csv"), "risk.csv is a workbook"),
        (source(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "risk.csv"), "risk.csv is a workbook"),
        (source(RISKS, "result.zip"), "is not a zip archive"),
        (source(b"", "RESULT.ZIP"), "is not a zip archive"),
        (source(CLEAN[:-30], "result.zip"), "is damaged"),
        (source(CLEAN[:50] + b"???" + CLEAN[53:], "result.zip"), "is damaged"),
        (with_directory_byte(8, 1), "is encrypted"),
        (with_directory_byte(24, 20), "is damaged"),  # understates the unpacked size
        (zipped({"risk.csv": RISKS}, zipfile.ZIP_BZIP2), "other than the usual Deflate"),
    ],
)
def test_a_bad_archive_is_explained(upload, expected):
    assert expected in cause(read_risks, upload)


def test_a_path_is_read_or_refused(tmp_path):
    path = tmp_path / "result.zip"
    assert "cannot be opened" in cause(InputFile.from_path, path)
    assert "cannot be opened" in cause(InputFile.from_path, tmp_path)
    path.write_bytes(CLEAN)
    assert InputFile.from_path(path) == InputFile("result.zip", CLEAN)
