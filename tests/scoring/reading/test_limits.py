import struct
import tracemalloc

import pytest

from scoring.reading import limits
from scoring.reading.input_file import InputFile
from scoring.reading.size_checks import PIECE_BYTES, check_limits
from tests.scoring.reading.files import (
    EXPECTED_RISKS,
    RISKS,
    SUBJECTS,
    as_lists,
    cause,
    id_roster,
    read_risks,
    source,
    zipped,
)

ALLOWED = SUBJECTS.allowance


def refusal_and_memory(upload):
    tracemalloc.start()
    try:
        return cause(read_risks, upload), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_limit_grows_with_the_cohort_and_fits_two_million_subjects():
    row = ",".join(["f" * 36, *["0.012345678901234567"] * 5]) + "\r\n"
    assert limits.upload_bytes(100) < limits.upload_bytes(100_000) < limits.upload_bytes(2_000_000)
    assert limits.upload_bytes(2_000_000) > 2_000_000 * len(row)


def test_the_other_rounds_file_fits():
    assert id_roster("a", other=list("bcd")).allowance == limits.allowance(3)


def test_a_size_at_the_limit_passes_and_one_more_byte_does_not():
    limits.check_size("a.pdf", limits.PDF_BYTES, limits.PDF_BYTES)
    assert "the limit is 20 MB" in cause(limits.check_size, "a.pdf", limits.PDF_BYTES + 1, limits.PDF_BYTES)


def test_a_large_file_is_refused_by_its_stated_size(tmp_path):
    path = tmp_path / "truth.csv"
    with path.open("wb") as file:
        file.truncate(limits.TRUTH_BYTES + 1)
    assert "truth.csv is too large" in cause(InputFile.from_path, path)


@pytest.mark.parametrize(
    ("unit", "count", "expected"),
    [
        (b"a,0.123456789012345\n", ALLOWED.size // 10, "once unpacked, is too large"),
        (b"0", ALLOWED.size, "of more than 64,000 bytes"),
        (b"\n", ALLOWED.size, "lines, which is the limit"),
        (b"\r", ALLOWED.size, "lines, which is the limit"),
    ],
)
def test_a_bomb_is_refused_before_it_is_parsed(unit, count, expected):
    message, peak = refusal_and_memory(zipped({"risk.csv": unit * count}))
    assert expected in message
    assert peak < 2 * ALLOWED.size


def test_a_long_line_is_seen_across_pieces():
    data = b"\n" * (PIECE_BYTES - 100) + b"x" * (limits.LINE_BYTES + 1) + b"\n"
    assert "of more than 64,000 bytes" in cause(check_limits, "risk.csv", data, ALLOWED)


def test_too_many_bytes_fields_columns_or_members():
    assert "too large" in cause(read_risks, source(b"0" * (ALLOWED.size + 1)))
    assert "fields, which is the limit" in cause(read_risks, (b"," * 999 + b"\n") * 8000)
    assert "has 1,003 columns" in cause(read_risks, "x," * 1000 + RISKS)
    assert "fields in all" in cause(read_risks, "x," * 900 + RISKS + "a\n" * 10_000)
    members = {str(number): "" for number in range(limits.ZIP_MEMBERS)}
    assert "more than 2,000 files" in cause(read_risks, zipped(members | {"risk.csv": RISKS}))


def test_a_whole_sheet_of_empty_rows_fits():
    assert as_lists(read_risks(RISKS + ",,\r\n" * 1_048_571)) == EXPECTED_RISKS


@pytest.mark.parametrize(
    "data",
    [b"\n\n" + b"x;" * 1001 + b"\n1;2\n", b"x," * 900 + b"\n" + b"a\n" * 10_000],
    ids=["wide", "padded"],
)
def test_columns_are_counted_before_parsing(data):
    assert "columns, and the limit is" in cause(check_limits, "risk.csv", data, ALLOWED)


def test_line_breaks_in_quotes_hide_no_columns():
    assert "has 1,003 columns" in cause(read_risks, '"x\n",' * 1000 + RISKS)


def test_a_wide_title_does_not_count_against_empty_rows():
    assert as_lists(read_risks("a,b,c,d,e,f,g,h,i\n" + RISKS + ",,\r\n" * 1_048_570)) == EXPECTED_RISKS


def test_a_zip_that_understates_its_size_is_not_unpacked():
    size = 5 * ALLOWED.size
    data = zipped({"risk.csv": b"0\n" * (size // 2)}).data.replace(struct.pack("<I", size), struct.pack("<I", 100))
    message, peak = refusal_and_memory(source(data, "result.zip"))
    assert "damaged" in message
    assert peak < ALLOWED.size
