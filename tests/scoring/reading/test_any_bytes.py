import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.kinds.detection import files as detection
from scoring.predictions import Predictions
from scoring.reading.fields import split_fields
from scoring.refusal import Refusal
from tests.kinds import DETECTION, RISK
from tests.scoring.reading.files import BREASTS, EXAMS, RISKS, read_breasts, read_risks, source, zipped

SEEDED = settings(derandomize=True, deadline=None, max_examples=120, database=None)
PIECES = st.sampled_from([*(bytes([code]) for code in b',;\t\n\r" %e-.019l\0\xff'), b"id", b"1e999", b""])
READERS = {
    "risk.csv": (RISKS.encode(), read_risks),
    "result.zip": (zipped({"risk.csv": RISKS}).data, lambda data: read_risks(source(data, "result.zip"))),
    "breast.csv": (BREASTS.encode(), lambda data: detection.read_predictions(source(data), EXAMS)),
    "finding.csv": (b"001,l,cc,1,2,3\n", lambda data: read_breasts(BREASTS, data)),
    "risk truth": (b"id,time,event,age\na,1.5,1,50\nb,2,0,\n", lambda data: RISK.read_truth(source(data))),
    "detection truth": (
        b"exam,laterality,cancer\n1,l,0\n1,r,1\n",
        lambda data: DETECTION.read_truth(source(data)),
    ),
}


@st.composite
def edited(draw, original):
    data = bytearray(original)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        new = draw(PIECES | st.binary(max_size=3))
        data[start : start + draw(st.sampled_from([0, len(new), 5]))] = new
    return bytes(data)


@pytest.mark.parametrize("kind", READERS)
@SEEDED
@given(st.data())
def test_any_bytes_end_in_a_sound_result_or_a_clear_refusal(kind, data):
    original, read = READERS[kind]
    try:
        result = read(data.draw(edited(original) | st.binary() | st.lists(PIECES).map(b"".join)))
    except Refusal as refusal:
        assert refusal.causes
        assert all(cause.isprintable() and cause.endswith(".") for cause in refusal.causes)
        return
    if not isinstance(result, Predictions):
        assert np.isfinite(result.outcomes.to_numpy()).all() and result.outcomes.to_numpy().min() >= 0
        assert not result.ids.duplicated().any()
    elif getattr(result, "risks", None):
        assert all(len(risks) == 4 and ((risks >= 0) & (risks <= 1)).all() for risks in result.risks.values())
    else:
        assert len(result.score) == 3 and ((result.score >= 0) & (result.score <= 100)).all()


def split(text):
    fields, starts, _ = split_fields("file.csv", text.encode(), ",")
    return [row.tolist() for row in np.split(np.asarray(fields), starts[1:])]


@SEEDED
@given(st.lists(st.lists(st.text('aé,"\n ;', max_size=6), min_size=1, max_size=4), min_size=1, max_size=4))
def test_fields_written_by_the_csv_module_come_back(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    assert split(text.getvalue()) == [[field.strip() for field in row] for row in rows]


@pytest.mark.parametrize("text", ['5" by 7",b\n"c,d",e"\n', 'a,  "b,c",d\n', '"a,""b"",",""\n', '"""",a""b\n'])
def test_stray_and_padded_quotes_split_as_in_the_csv_module(text):
    assert split(text) == list(csv.reader(io.StringIO(text), skipinitialspace=True))
