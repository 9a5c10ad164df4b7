import csv
import io

import pandas as pd
import pytest

from scoring.kinds.detection import files as detection
from scoring.kinds.risk import files as risk
from scoring.reading.cells import as_cells, positions
from scoring.reading.subject_index import SubjectIndex
from tests.kinds import RISK
from tests.scoring.reading.files import EXAMS, as_lists, cause, causes, id_roster, read_risks, source

AWKWARD = sorted(["=1+1", "+44", "-5", "@x", "a,b", "a;=b", 'say "hi"', "Zoë", "NA", "007", "'plain"])


@pytest.mark.parametrize(
    ("written", "meant"),
    [("7", "007"), ("17.0", "17"), ("7.0", "007"), ("17,0", "17"), ("17", "17.0"), ("0", "000"),
     ("Zoe\u0308", "Zoë"), ("Zoë", "Zoe\u0308")],
)  # fmt: skip
def test_an_id_that_a_spreadsheet_changed_is_matched(written, meant):
    assert as_lists(read_risks(f"id;risk\nzz;0.9\n{written};0.2", id_roster(meant, "zz"))) == {5: [0.2, 0.9]}


def test_an_exact_id_wins_over_a_padded_one():
    assert as_lists(read_risks("id,risk\n7,0.2\n07,0.1", id_roster("07", "7"))) == {5: [0.1, 0.2]}


def test_an_id_that_could_be_two_is_unknown():
    unknown, missing = causes(read_risks, "id,risk\n7,0.2\n07,0.1", id_roster("07", "007"))
    assert 'unknown ids, 1 in all: line 2, id "7"' in unknown
    assert 'missing subjects, 1 in all: "007"' in missing


def test_two_spellings_of_one_id_are_a_repeat():
    assert 'line 3, "007" (first on line 2)' in cause(read_risks, "id,risk\n007,0.1\n7,0.1", id_roster("007"))


def test_long_ids_rounded_by_a_spreadsheet_get_a_hint():
    unknown, _ = causes(read_risks, "id,risk\n1.23457E+11,0.1", id_roster("123456789012"))
    assert "import that column as text" in unknown


def test_templates_list_the_ids_with_nothing_filled_in():
    assert risk.write_template(pd.DataFrame({"id": ["01", "b"]}), [2.5, 5.0]) == b"id,risk_2.5,risk_5\n01,,\nb,,\n"
    assert detection.write_template(EXAMS.ids) == b"exam,laterality,likelihood\n001,l,\n001,r,\n120,l,\n"


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_of_a_template_is_a_formula(separator):
    text = risk.write_template(pd.DataFrame({"id": AWKWARD}), [5]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert len(cells) > len(AWKWARD)
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_templates_read_back():
    ids = pd.DataFrame({"id": sorted([*AWKWARD, "'=1+1"])})
    pd.testing.assert_frame_equal(RISK.read_template(source(risk.write_template(ids, [5]))), ids)
    pd.testing.assert_frame_equal(detection.read_template(source(detection.write_template(EXAMS.ids))), EXAMS.ids)


@pytest.mark.parametrize("apostrophe", ["'", ""])
def test_a_filled_in_template_matches_whether_or_not_the_apostrophe_survives(apostrophe):
    ids = pd.DataFrame({"id": AWKWARD})
    header, *rows = risk.write_template(ids, [5]).decode().replace("'=", apostrophe + "=").splitlines()
    text = "\n".join([header, *(f"{row}{number}%" for number, row in enumerate(rows))])
    assert as_lists(read_risks(text, SubjectIndex(ids))) == {5: [number / 100 for number in range(len(ids))]}


@pytest.mark.parametrize("known", [50, 5000])
def test_a_few_cells_are_found_among_few_or_many(known):
    among = as_cells([f"n{number}" for number in range(known)])
    assert positions(as_cells(["n49", "other", "n3", "n49"]), among).tolist() == [49, -1, 3, 49]
    assert positions(as_cells(["other"]), among).tolist() == [-1]
    assert positions(as_cells([]), among).tolist() == []
