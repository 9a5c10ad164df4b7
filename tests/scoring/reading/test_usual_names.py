"""Predictions under other headings than the template's."""

import pytest

from scoring.kinds.base import load_kind
from scoring.kinds.risk.landmarks import conditional_risks
from tests.scoring.reading.files import SAVED_AS, as_lists, cause, id_roster, read_risks, source

ABC, NUMBERED = id_roster("a", "b", "c"), id_roster("1", "2", "3")
ROWS = "a,0.1\nb,0.2\nc,0.3\n"


@pytest.mark.parametrize("saved", ["clean", "semicolons, decimal commas", "utf-16", "tabs"])
@pytest.mark.parametrize(
    ("headings", "note"),
    [
        ("PatientID,Prediction\n", 'Took the column "patientid" for the id.'),
        ("Subject ID,Predicted probability\n", 'Took the column "predicted_probability" for the risk.'),
        ("case_id,y_pred\n", '"y_pred" for the risk'),
        ("patient,risk\n", '"patient" for the id'),
        ('"","X5_year_risk"\n', "Took the column without a heading for the id."),
        ("", "Found no headings"),
    ],
)
def test_usual_names_give_the_clean_result_and_the_receipt_says_how(headings, note, saved):
    predictions = read_risks(SAVED_AS[saved](headings + ROWS), ABC)
    assert as_lists(predictions) == {5: [0.1, 0.2, 0.3]} and note in " ".join(predictions.notes)


@pytest.mark.parametrize(
    "text",
    [
        '"id" "risk"\n"1" "a" 0.1\n"2" "b" 0.2\n"3" "c" 0.3\n',
        '"id" "risk" "a note"\n"a" 0.1 "x, y"\n"b" 0.2 ""\n"c" 0.3 "z z"\n',
        '"risk"\n"a" 0.1\n"b" 0.2\n"c" 0.3\n',
        "id risk\na 0.1\nb 0.2\nc 0.3\n",
        '"id","risk"\n"7","a",0.1\n"8","b",0.2\n"9","c",0.3\n',
        "id\trisk\n1\ta\t0.1\n2\tb\t0.2\n3\tc\t0.3\n",
        "model_id,patient_id,probability\nm,a,0.1\nm,b,0.2\nm,c,0.3\n",
        "Patient,Prediction\nid,risk\n" + ROWS,
        "id,prediction,risk\na,1,0.1\nb,1,0.2\nc,1,0.3\n",
    ],
)
def test_write_table_and_columns_beside_the_needed_ones(text):
    assert as_lists(read_risks(text, ABC)) == {5: [0.1, 0.2, 0.3]}


def test_row_numbers_give_way_to_a_named_column_of_ids():
    assert as_lists(read_risks('"","pid","risk"\n"1",3,0.3\n"2",1,0.1\n"3",2,0.2\n', NUMBERED)) == {5: [0.1, 0.2, 0.3]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",risk\n1,0.1\n2,0.2\n3,0.3\n", "could be either row numbers or the ids"),
        ("exam_id,patient_id,risk\n1,3,0.1\n2,1,0.2\n3,2,0.3\n", 'both the column "exam" and the column "patient_id"'),
        ("id,prediction,probability\n1,0,0.1\n", 'could hold the risk: "prediction", "probability"'),
        ("id,survival\n1,0.9\n", "risk = 1 − survival"),
        ("id,surv_5y\n1,0.9\n", "risk = 1 − survival"),
        ("id,risk_1,risk_5\n1,0.9,0.8\n2,0.9,0.7\n3,0.5,0.5\n", "survival or yearly risks"),
        ("id,risk\n1,1.00001\n2,0\n3,0\n", "above 1"),
    ],
)
def test_two_readings_are_refused_and_named(text, expected):
    assert expected in cause(read_risks, text, NUMBERED)


def test_rounding_errors_and_small_falls_are_accepted_and_counted():
    predictions = read_risks("id,risk_1,risk_5\na,-2e-16,1.000001\nb,0.21,0.2\nc,0.1,0.3\n", ABC)
    assert as_lists(predictions) == {1: [0, 0.21, 0.1], 5: [1, 0.2, 0.3]}
    assert "For 1 subject the risk falls as the horizon grows, by at most 0.01" in " ".join(predictions.notes)
    assert conditional_risks(predictions.risks, 1)[4][1] == 0


@pytest.mark.parametrize("headings", ["PatientID,Prediction\n", ""])
def test_a_prognosis_never_guesses_between_a_score_and_a_time(headings):
    read = load_kind("prognosis", {}).read_predictions
    assert read(source(headings + ROWS), ABC).score.tolist() == [0.1, 0.2, 0.3]
    assert "could be scores or times" in cause(read, source(headings + "a,120\nb,800\nc,40\n"), ABC)
