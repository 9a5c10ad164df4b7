import pytest

from tests.scoring.reading.files import (
    EXPECTED_RISKS,
    HEADED_AS,
    RISKS,
    SAVED_AS,
    as_lists,
    cause,
    causes,
    each_line,
    id_roster,
    read_risks,
)

ONE = id_roster("a")


@pytest.mark.parametrize("form", SAVED_AS | HEADED_AS)
def test_ordinary_forms_read_as_the_clean_file(form):
    assert as_lists(read_risks((SAVED_AS | HEADED_AS)[form](RISKS))) == EXPECTED_RISKS


@pytest.mark.parametrize(
    ("heading", "years"),
    [("risk", 5), ("Year 5", 5), ("Year.5", 5), ("RISK 5", 5), ("risk5", 5), ("5_year_risk", 5),
     ("risk_5.0", 5), ("risk_2.5", 2.5), ("Year 0.5", 0.5), ("risk_3", 3)],
)  # fmt: skip
def test_headings_name_the_horizon(heading, years):
    assert as_lists(read_risks(f"id,{heading}\na,0.2", ONE)) == {years: [0.2]}


def test_a_longer_horizon_is_kept_beside_the_rounds():
    assert as_lists(read_risks("id,risk_10,risk\na,0.3,0.2", ONE)) == {5: [0.2], 10: [0.3]}


def test_a_score_may_be_on_any_scale():
    predictions = read_risks("id,score\nb,-3\na,1e6", id_roster("a", "b"))
    assert (predictions.risks, predictions.score.tolist()) == ({}, [1e6, -3])


def test_a_score_beside_risks_is_an_extra_column():
    predictions = read_risks("id,score,risk\na,high,0.2", ONE)
    assert (as_lists(predictions), predictions.score) == ({5: [0.2]}, None)
    assert 'Ignored 1 other column: "score".' in predictions.notes


def test_extra_columns_may_hold_anything():
    text = each_line(lambda line: line + ',"a, ""b""\nc",5\'10"')(RISKS)
    assert as_lists(read_risks(text)) == EXPECTED_RISKS


def test_the_receipt_says_what_was_read():
    notes = read_risks("Title\n,id,risk\n0,1,0\n1,b,50%\n2,c,1.00\n3,d,0", id_roster("01", "b", "c", "d")).notes
    assert notes[:2] == ("Read 4 rows from risk.csv.", "5-year risk: mean 0.375, from 0 to 1.")
    for part in (
        "2 risks of exactly 0 and 1 of exactly 1",
        "calibration slope",
        "1 value with a percent sign",
        "Matched 1 id",
        "1 line above the headings",
        "1 column without a heading",
    ):
        assert part in " ".join(notes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,risk\na,", 'empty values, 1 in all: line 2, risk ""'),
        ("id,risk\na", "empty values"),
        ("id,risk\na,NaN", 'NaN or infinite values, 1 in all: line 2, risk "NaN"'),
        ("id,score\na,-Inf", "NaN or infinite"),
        ("id,score\na,1e999", "NaN or infinite"),
        ("id,risk\na,#DIV/0!", 'not numbers, 1 in all: line 2, risk "#DIV/0!"'),
        ("id,risk\na,1.5", 'look like percentages, 1 in all: line 2, risk "1.5"'),
        ("id,risk\na,-0.1", "negative risks"),
        ("id,risk_5,risk_1\na,0.1,0.2", 'line 2, risk_1 "0.2" then risk_5 "0.1"'),
        ("id,risk\na,0,5", 'too many fields (more than 2), 1 in all: line 2, "a,0,5"'),
        ("id,risk,\na,0,5", "too many fields"),
        ("id,risk_10\na,0.2", "only longer ones"),
        ("id,risk,Year 5\na,0.2,0.2", "two columns hold the 5-year risk"),
        ("id,id,risk\na,a,0.2", 'more than one column is headed "id"'),
        ("id,risk (%)\na,0.2", 'line 1 has "id", "risk (%)"'),
        ("b,0.2", "no line has the headings id and one of risk, risk_5 or score"),
        ('id,risk\n\na,"0.2\n', "opens on line 3 and is never closed"),
        ("id,risk\n", "no rows"),
        ("", "is empty"),
        (b"id,risk\0\0", "is not text"),
    ],
)
def test_a_fault_is_named(text, expected):
    message = cause(read_risks, text, ONE)
    assert message.startswith("risk.csv")
    assert expected in message


def test_all_kinds_of_fault_come_at_once():
    text = "id,risk\n007,\n007,2\nF1,0.1\nwho,x\n,0.1\n17,0,1\n"
    assert [message.partition(",")[0].removeprefix("risk.csv: ") for message in causes(read_risks, text)] == [
        "too many fields (more than 2)",
        "rows with no id",
        "ids that belong to another round",
        "unknown ids",
        "repeated subjects",
        "missing subjects",
        "empty values",
        "values that are not numbers",
        "risks above 1",
    ]


def test_one_cause_gives_the_first_few_and_a_count_over_all_columns():
    text = "id,risk_1,risk_5\n" + "".join(f"{number},2,3\n" for number in range(600))
    message = cause(read_risks, text, id_roster(*map(str, range(600))))
    assert '1,200 in all: line 2, risk_1 "2"; line 2, risk_5 "3"; line 3' in message
    assert "and 1,195 more" in message


def test_lines_are_numbered_as_in_the_file():
    text = 'Title\r\n\r\nid,note,risk\r\na,"two\r\nlines",0.1\r\n,,\r\nb,,7\r\n'
    assert "line 7," in cause(read_risks, text, id_roster("a", "b"))


def test_values_in_messages_are_short_and_free_of_control_characters():
    message = cause(read_risks, "id,risk\na,\x1b[31m" + "x" * 5000, ONE)
    assert message.isprintable()
    assert len(message) < 300
