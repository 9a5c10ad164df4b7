from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.reading.input_file import InputFile
from tests.kinds import RISK
from tests.scoring.reading.files import as_lists, cause, id_roster, read_risks, source

ONE = id_roster("a")


@pytest.mark.parametrize(
    "written",
    ["0.011", ".011", "+0.011", "0,011", "1.1%", "1,1 %", "1.1\xa0%", "1.1e-2", "1,1E-02", "11e-1%"],
)
def test_every_spelling_gives_the_same_double(written):
    assert 1.1 / 100 != 0.011
    assert as_lists(read_risks(f"id;risk\na;{written}", ONE)) == {5: [0.011]}


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.floats(0, 1))
def test_any_risk_is_read_exactly(value):
    percent = f"{Decimal(repr(value)).scaleb(2)}%"
    text = f"id;risk_1;risk_2;risk_3\na;{value!r};{percent};{value:.17e}"
    assert as_lists(read_risks(text, ONE)) == {1: [value], 2: [value], 3: [value]}


def test_a_typographic_minus_is_a_minus():
    assert read_risks("id,score\na,−2.5".encode(), ONE).score.tolist() == [-2.5]


@pytest.mark.parametrize("written", ["%", "1%%", "e5", "1e", "1_0", "0x1", "1 000", "1.000,5", "1..2", "½"])
def test_near_numbers_are_refused(written):
    assert "not numbers" in cause(read_risks, f"id;score\na;{written}", ONE)


@pytest.mark.parametrize(
    "text",
    [
        'id,time,event\na,"1,826",0',
        "id\ttime\tevent\na\t1,826\t0\nb\t365\t1",
        "id;time;event\na;1.826;0\nb;365;1",
    ],
)
def test_a_mark_that_may_group_thousands_is_refused(text):
    assert "decimals or thousands, 1 in all: line 2, time" in cause(RISK.read_truth, source(text))


@pytest.mark.parametrize(("other", "value"), [("5", 5), ("0,512", 0.512), ("365,5", 365.5)])
def test_three_decimals_after_a_comma_are_otherwise_decimals(other, value):
    assert RISK.read_truth(source(f"id;time;event\na;1,826;0\nb;{other};1")).time.tolist() == [1.826, value]


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float32"])
def test_a_frames_floats_arrive_exactly(dtype):
    ids = [f"{number:03}" for number in range(500)]
    frame = pd.DataFrame({"id": ids, "risk": np.random.default_rng(0).random(500) ** 8}).astype({"risk": dtype})
    predictions = read_risks(InputFile.from_frame(frame, "model"), id_roster(*ids))
    assert predictions.risks[5].tolist() == frame["risk"].to_numpy(np.float64).tolist()


def test_a_frame_may_keep_its_ids_in_the_index():
    frame = pd.DataFrame({"id": ["a"], "risk": [0.2]}).set_index("id")
    assert as_lists(read_risks(InputFile.from_frame(frame, "model"), ONE)) == {5: [0.2]}


def test_a_frame_meets_the_same_checks():
    frame = pd.DataFrame({"id": ["a"], "risk": [np.nan]})
    assert cause(read_risks, InputFile.from_frame(frame, "model"), ONE).startswith("model: empty values")
