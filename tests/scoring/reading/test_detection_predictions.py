import pytest

from scoring.kinds.detection import files as detection
from tests.scoring.reading.files import (
    BREASTS,
    EXAMS,
    EXPECTED_LIKELIHOODS,
    HEADED_AS,
    SAVED_AS,
    cause,
    causes,
    each_line,
    read_breasts,
    source,
)

HEADER = "Examid,Laterality,Likelihood\n"
FINDINGS = "001,L,MLO,10.5,2000,70\n001,left,cc,0,5,100\n"


@pytest.mark.parametrize("header", ["", HEADER])
@pytest.mark.parametrize("form", SAVED_AS)
def test_ordinary_forms_read_as_the_clean_file(form, header):
    save = SAVED_AS[form]
    predictions = read_breasts(save(header + BREASTS), save((header and "a,b,c,d,e,f\n") + FINDINGS))
    assert predictions.score.tolist() == EXPECTED_LIKELIHOODS
    assert predictions.notes == (
        "Read 3 rows from breast.csv.",
        "Likelihood: mean 27.5, from 0 to 70.",
        "Checked 2 rows of finding.csv, which is not scored.",
    )


@pytest.mark.parametrize(
    "text",
    [
        "1,L,12.5%\n1.0,Right,7e1\n120,left,0",
        HEADED_AS["pandas' index"](HEADER + BREASTS),
        "0,001,l,12.5\n1,001,r,70\n2,120,l,0\n",
        '"exam" "side" "likelihood"\n"1" "001" "l" 12.5\n"2" "001" "r" 70\n"3" "120" "l" 0\n',
        "1,l,12.5\n1,r,70\n120,l,-1e-9",
        "Likelihood,Laterality,Examid\n" + BREASTS,
        each_line(lambda line: line + ",model A")(BREASTS),
        "exam,side,likelihood,remark\n" + BREASTS.replace("70", "70,unsure"),
    ],
)
def test_other_spellings_headers_and_extra_columns(text):
    assert read_breasts(text).score.tolist() == EXPECTED_LIKELIHOODS


def test_three_decimals_are_never_thousands_in_a_likelihood():
    assert read_breasts("001;l;12,345\n001;r;100\n120;l;0").score.tolist() == [12.345, 100, 0]


def test_a_bare_csv_is_breast_csv():
    assert detection.read_predictions(source(BREASTS), EXAMS).score.tolist() == EXPECTED_LIKELIHOODS


@pytest.mark.parametrize("findings", ["", "exam,laterality,view,x,y,likelihood\n"])
def test_there_may_be_no_findings(findings):
    assert "Checked 0 rows of finding.csv, which is not scored." in read_breasts(BREASTS, findings).notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My model\n" + HEADER + BREASTS, "title above the header. Keep at most one line above line 3"),
        ("001,55,l,5\n001,55,r,6\n", "columns in another order"),
        (HEADER + "l,001,5\n", "columns in another order"),
        ("12.5,l,001\n70,r,001\n0,l,120\n", "columns in another order"),
        ("999,l,5\n" + BREASTS, 'unknown exam numbers, 1 in all: line 1, exam "999"'),
        (BREASTS + "654321,l,5\n", 'belong to another round, 1 in all: line 4, exam "654321"'),
        (BREASTS + "000001,l,5\n", "belong to another round"),
        (BREASTS + "120,r,5\n", 'though their exam is, 1 in all: line 4, exam "120" laterality "r"'),
        (BREASTS + "120,both,5\n", 'other than l and r, 1 in all: line 4, laterality "both"'),
        (BREASTS + "001,R,5\n", 'repeated subjects, 1 in all: line 4, "001" r (first on line 2)'),
        (BREASTS.replace("001,r,70\n", ""), 'missing subjects, 1 in all: "001" r'),
        (BREASTS.replace("70", "101"), 'outside 0 to 100, 1 in all: line 2, likelihood "101"'),
        (BREASTS.replace(".", ","), "too many fields (more than 3), 1 in all: line 1"),
        ("001,l,12,5\n001,r,70,0\n120,l,0,0\n", "too many fields (more than 3), 3 in all"),
        (HEADER, "has no rows"),
    ],
)
def test_a_fault_is_named(text, expected):
    assert expected in cause(read_breasts, text)


def test_a_second_header_is_refused_by_its_line():
    assert 'line 5, exam "Examid"' in causes(read_breasts, HEADER + BREASTS + HEADER)[0]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("999,l,cc,1,1,5", 'line 3, exam "999"'),
        ("001,x,cc,1,1,5", 'line 3, laterality "x"'),
        ("001,l,ml,1,1,5", 'line 3, view "ml"'),
        ("001,l,cc,-1,1,5", 'line 3, x "-1"'),
        ("001,l,cc,1,,5", 'line 3, y ""'),
        ("001,l,cc,1,1,500", 'line 3, likelihood "500"'),
    ],
)
def test_a_fault_in_the_findings_is_named(row, expected):
    message = cause(read_breasts, BREASTS, FINDINGS + row)
    assert message.startswith("finding.csv")
    assert expected in message


def test_faults_of_both_files_come_at_once():
    found = causes(read_breasts, BREASTS.replace("70", "700"), FINDINGS.replace("cc", "up"))
    assert [message.partition(":")[0] for message in found] == ["breast.csv", "finding.csv"]


def test_a_whole_likelihood_is_not_taken_for_an_exam_number():
    assert "belong to another round" in causes(read_breasts, "654321,l,1\n")[0]
