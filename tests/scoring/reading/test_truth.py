import numpy as np
import pytest

from tests.kinds import DETECTION, RISK
from tests.scoring.reading.files import HEADED_AS, SAVED_AS, cause, source, zipped

FORMS = SAVED_AS | HEADED_AS
COHORT = "id,time,event,age,site\nb,0.5,2,61.5,Malmö\nNA,5,0,,Lund\n10,2.25,1,NA,\n9,0,0,40,Lund\n"
BREASTS = "exam,laterality,cancer,vendor\n120,Left,0,GE\n001,R,TRUE,Hologic\n001,l,0.0,Hologic\n"


@pytest.mark.parametrize("form", FORMS)
def test_risk_truth_in_ordinary_forms(form):
    truth = RISK.read_truth(source(FORMS[form](COHORT)))
    assert truth.ids.to_dict("list") == {"id": ["10", "9", "NA", "b"]}
    assert truth.time.tolist() == [2.25, 0, 5, 0.5]
    assert truth.event.tolist() == [1, 0, 0, 2]
    assert truth.primary.all()
    assert sorted(truth.covariates) == ["age", "site"]
    np.testing.assert_array_equal(truth.covariates["age"], [np.nan, 40, np.nan, 61.5])
    assert truth.covariates["site"].tolist() == ["", "Lund", "Lund", "Malmö"]


@pytest.mark.parametrize("form", FORMS)
def test_detection_truth_in_ordinary_forms(form):
    truth = DETECTION.read_truth(source(FORMS[form](BREASTS)))
    assert truth.ids.to_dict("list") == {"exam": ["001", "001", "120"], "laterality": ["l", "r", "l"]}
    assert truth.is_case.tolist() == [False, True, False]
    assert truth.covariates.to_dict("list") == {"vendor": ["Hologic", "Hologic", "GE"]}


def test_event_codes_may_be_decimals_or_words():
    truth = RISK.read_truth(source("id,time,event\na,1,1.0\nb,1,FALSE\nc,1,True\nd,1,2"))
    assert truth.event.tolist() == [1, 0, 1, 2]


def test_primary_selects_subjects_and_is_no_covariate():
    cohort = RISK.read_truth(source("id,time,event,Primary\nb,1,1,0\na,1,0,1"))
    breasts = DETECTION.read_truth(source("exam,laterality,cancer,primary\n1,r,1,FALSE\n1,l,0,TRUE"))
    for truth in (cohort, breasts):
        assert truth.primary.tolist() == [True, False]
        assert truth.covariates.shape == (2, 0)


def test_covariates_get_plain_names_and_one_spelling_of_each_accent():
    text = "id,time,event,Age (years),Dataset  Group\na,1,1,50,é\nb,1,0,>80,e\u0301"
    covariates = RISK.read_truth(source(text)).covariates
    assert covariates.to_dict("list") == {"age_years": ["50", ">80"], "dataset_group": ["é", "é"]}


@pytest.mark.parametrize(("ids", "expected"), [(("1.0", "17.0"), ["1", "17"]), (("1.0", "1.1"), ["1.0", "1.1"])])
def test_ids_lose_a_decimal_only_if_all_became_floats(ids, expected):
    truth = RISK.read_truth(source("id,time,event\n{},1,0\n{},1,0".format(*ids)))
    assert truth.ids["id"].tolist() == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,-1,0", 'negative times, 1 in all: line 2, time "-1"'),
        ("a,inf,0", "NaN or infinite"),
        ("a,5%,0", "not numbers"),
        ("a,,0", "empty values"),
        ("a,1,1.5", 'not whole numbers from 0, 1 in all: line 2, event "1.5"'),
        ("a,1,-1", "not whole numbers from 0"),
        ("a,1,1e30", "not whole numbers from 0"),
        ("a,1,0\na,2,1", 'line 3, id "a" (first on line 2)'),
        (",1,0", "rows with no id"),
        ("a,1,1\nTotal,1,1", "rows of totals"),
        ("a,1,1,0", "too many fields"),
    ],
)
def test_a_fault_in_risk_truth_is_named(rows, expected):
    assert expected in cause(RISK.read_truth, source("id,time,event\n" + rows))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,both,0", 'laterality "both"'),
        ("1,l,0\n1,LEFT,1", "repeated subjects"),
    ],
)
def test_a_fault_in_detection_truth_is_named(rows, expected):
    assert expected in cause(DETECTION.read_truth, source("exam,laterality,cancer\n" + rows))


def test_truth_needs_its_headings_once_each_in_a_csv():
    assert "headings id, time, event" in cause(RISK.read_truth, source("id,time,status\na,1,0"))
    assert 'headed "age"' in cause(RISK.read_truth, source("id,time,event,Age,age\na,1,0,5,6"))
    assert "not a CSV" in cause(RISK.read_truth, zipped({"truth.csv": COHORT}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("label", ["≥50", "−", "→", "½", "é"])
def test_a_lone_sign_is_read_as_written(label, encoding):
    text = f"id,time,event,age\na,1,0,{label}\nb,2,1,<50\n"
    assert RISK.read_truth(source(text.encode(encoding))).covariates["age"].tolist() == [label, "<50"]
