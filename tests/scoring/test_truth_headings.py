"""A truth as a registry exports it: any headings, and events as words."""

import pytest

from scoring.api import prepare_round
from scoring.refusal import Refusal
from tests.cohorts import breasts, cohort, predictions_of, prognoses, responses, truth_of
from tests.scoring.helpers import estimates

FRAME = cohort()
HEADINGS = {"id_column": "Patient ID", "time_column": "OS_YEARS", "event_column": "OS_STATUS"}
WORDS = {"causes": ["Relapse"], "censor_codes": ["alive"]}


def as_registry(frame, words=("Alive", "Relapse", "Dead")):
    renamed = truth_of(frame).assign(event=frame["event"].map(dict(enumerate(words))))
    return renamed.rename(columns={"id": "Patient ID", "time": "OS_YEARS", "event": "OS_STATUS"})


def scored(kind, truth, frame, **protocol):
    return prepare_round(kind, truth, replicates=20, **protocol).score(predictions_of(frame))


@pytest.mark.parametrize(("kind", "frame"), [("risk", FRAME), ("prognosis", prognoses())])
def test_headings_and_words_give_the_clean_result(kind, frame):
    registry = as_registry(frame).assign(time=99, event="ignored")
    registry.loc[::2, "OS_STATUS"] = registry["OS_STATUS"].str.upper()
    result = scored(kind, registry, frame, **HEADINGS, **WORDS)
    assert result.report["metrics"] == scored(kind, truth_of(frame), frame).report["metrics"]
    assert result.report["setting"]["outcome"] == "Relapse within 5 years"


@pytest.mark.parametrize(
    ("kind", "frame", "renamed", "protocol"),
    [
        ("binary", responses(), {"id": "MRN", "outcome": "pCR"}, {"id_column": "MRN", "event_column": "pCR"}),
        (
            "detection",
            breasts(),
            {"exam": "Accession", "laterality": "Side", "cancer": "pCR"},
            {
                "id_column": "Accession",
                "laterality_column": "Side",
                "event_column": "pCR",
                "cluster_column": "Accession",
            },
        ),
    ],
)
def test_a_yes_or_no_outcome_takes_the_same_keys(kind, frame, renamed, protocol):
    truth = truth_of(frame).rename(columns=renamed).replace({"pCR": {0: "Benign", 1: "Malignant"}})
    expected = estimates(scored(kind, truth_of(frame), frame))
    assert estimates(scored(kind, truth, frame, causes=["malignant"], **protocol)) == expected
    with pytest.raises(Refusal, match=r'values other than 0 and 1: "(Benign|Malignant)", first on line'):
        scored(kind, truth, frame, **protocol)
    truth.loc[truth["pCR"].eq("Benign").idxmax(), "pCR"] = "Normal"
    with pytest.raises(Refusal, match='"Normal", first on line'):
        scored(kind, truth, frame, causes=["Malignant"], **protocol)
    assert (
        estimates(scored(kind, truth, frame, causes=["Malignant"], control_codes=["Benign", "Normal"], **protocol))
        == expected
    )


def test_an_outcome_coded_1_and_2_is_not_guessed():
    frame = responses()
    with pytest.raises(Refusal, match='values other than 0 and 1: "2"'):
        scored("binary", truth_of(frame).assign(outcome=frame["outcome"] + 1), frame)


def test_an_array_follows_the_named_column_of_ids():
    prepared = prepare_round("risk", as_registry(FRAME)[::-1], replicates=0, **HEADINGS, **WORDS)
    assert estimates(prepared.score(FRAME["risk"].to_numpy()[::-1])) == estimates(prepared.score(predictions_of(FRAME)))


def test_a_column_headed_censored_is_read_as_stated():
    frame = cohort(competing=0)
    truth = truth_of(frame).assign(censored=1 - frame["event"]).drop(columns="event")
    with pytest.raises(Refusal, match="1 could mean censored or the event"):
        scored("risk", truth, frame, event_column="censored")
    stated = scored("risk", truth, frame, event_column="censored", causes=[0], censor_codes=[1])
    assert estimates(stated) == estimates(scored("risk", truth_of(frame), frame))


@pytest.mark.parametrize(
    ("truth", "protocol", "cause"),
    [
        (
            truth_of(FRAME).rename(columns={"event": "status"}),
            {},
            'score: --event-column "status". In a TOML protocol or Python: event_column',
        ),
        (as_registry(FRAME), HEADINGS | {"time_column": "OS_YEAR"}, '--time-column "os_years"'),
        (as_registry(FRAME), HEADINGS | {"time_column": "OS_STATUS"}, "One column cannot serve twice"),
        (as_registry(FRAME, ("Alive", "Dead", "Dead")), HEADINGS, "such as --cause Dead --censor-codes Alive"),
        (as_registry(FRAME), HEADINGS | {"causes": ["Relapse"]}, "which is censoring"),
        (
            as_registry(FRAME, ("Alive", "Relapse", "Relapes")),
            HEADINGS | WORDS,
            'like a slip or like censoring: "Relapes", first on line',
        ),
        (as_registry(FRAME, ("Alive", "Relapse", "Lost to follow-up")), HEADINGS | WORDS, '"Lost to follow-up"'),
        (as_registry(FRAME, (0, 1, "1x")), HEADINGS, '"1x"'),
        (as_registry(FRAME, ("Alive", "Relapse", "NA")), HEADINGS | WORDS, "empty or unknown"),
        (truth_of(FRAME).assign(time="2020-01-31"), {}, "dates, 300 in all.*count from the start of follow-up"),
        (truth_of(FRAME).assign(time="long"), {}, r"not numbers.* Write a number in each\.$"),
    ],
)
def test_a_refusal_fits_the_case(truth, protocol, cause):
    with pytest.raises(Refusal, match=cause):
        scored("risk", truth, FRAME, **protocol)


def test_a_word_that_looks_like_a_slip_can_be_named_as_competing():
    truth = as_registry(FRAME, ("Alive", "Relapse", "Relapse2"))
    named = scored("risk", truth, FRAME, competing_codes=["Relapse2"], **HEADINGS, **WORDS)
    assert estimates(named) == estimates(scored("risk", truth_of(FRAME), FRAME))
