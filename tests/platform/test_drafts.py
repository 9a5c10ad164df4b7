"""Mistakes made while setting a challenge up can be undone, or are asked about."""

from datetime import UTC, datetime

import pytest
from django.conf import settings

from riskboard.challenges import lifecycle
from riskboard.challenges.content import declare_analysis, offer_download
from riskboard.challenges.models import Challenge
from riskboard.challenges.truths import stage_truth
from riskboard.submissions.uploads import add_reference
from scoring.kinds.risk.analysis import RiskAnalysis
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from tests.cast import browser_of, work
from tests.cohorts import truth_of
from tests.forms import Tab


@pytest.fixture
def draft(cast):
    cast.published, cast.challenge = cast.challenge, Challenge.objects.get(slug="trial-other")
    cast.organiser = cast.outsider
    return cast


def tab(cast, page, action=None):
    return Tab(browser_of(cast.organiser), cast.page(f"organise/{page}"), action and cast.page(f"organise/{action}"))


def test_swapped_truths_can_be_swapped_back(draft):
    validation, final = draft.frames.values()
    draft.supply_truth("validation", final)
    draft.supply_truth("final", validation)
    with pytest.raises(Refusal, match="remove the other round’s first"):
        draft.supply_truth("final", final)
    tab(draft, "validation/truth/", "validation/truth/remove/").send()
    draft.supply_truth("final", final)
    draft.supply_truth("validation", validation)
    assert [draft.round(name).version.truth.subjects for name in draft.frames] == [300, 400]


def test_a_draft_is_deleted_with_its_files_and_a_published_challenge_never(draft, django_capture_on_commit_callbacks):
    before = set(settings.DATA_DIR.glob("files/*/*"))
    draft.supply_truth("final", draft.frames["final"])
    add_reference(draft.round(), draft.organiser, "Baseline", draft.result())
    offer_download(draft.challenge, draft.organiser, "Notes", "", InputFile("notes.txt", b"Text"))
    work()
    with django_capture_on_commit_callbacks(execute=True):
        assert "is deleted" in tab(draft, "", "delete/").send()
    assert (list(Challenge.objects.all()), set(settings.DATA_DIR.glob("files/*/*"))) == ([draft.published], before)
    owner = browser_of(draft.published.organisers.get().user)
    for page in ("delete/", "final/truth/remove/"):
        assert owner.post(f"/challenges/trial/organise/{page}").status_code == 409


def test_an_opening_time_long_past_is_asked_about(draft):
    dates = tab(draft, "final/dates/")
    assert "has passed" in dates.send(opens_at="2020-03-01T09:00", closes_at="2120-01-01T09:00")
    assert draft.round().opens_at is None
    dates.send(opens_at_once="on")
    assert draft.round().opens_at == datetime(2020, 3, 1, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"results_due_at": "2100-01-01T09:00"}, "cannot be due before"),
        ({"closes_at": "9999-12-31T23:59"}, "out of range"),
        ({"opens_at": "0001-01-01T00:00", "opens_at_once": "on"}, "out of range"),
    ],
)
@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Asia/Tokyo"])
def test_impossible_dates_are_refused(draft, zone, fields, cause):
    Challenge.objects.update(time_zone=zone)
    assert cause in tab(draft, "final/dates/").send(
        **{"opens_at": "2110-01-01T09:00", "closes_at": "2120-01-01T09:00"} | fields
    )


@pytest.mark.parametrize("terms", ["", " <!-- to do --> "])
def test_terms_are_never_published_empty(cast, terms):
    assert "A published challenge needs this" in tab(cast, "details/").send(terms=terms)
    draft = Challenge.objects.get(slug="trial-other")
    lifecycle.edit_details(draft, None, terms=terms)
    assert "Write the terms that participants accept." in lifecycle.missing_to_publish(draft)


def test_an_unconfirmed_truth_shows_and_says_which_analyses_it_would_break(cast):
    declare_analysis(cast.task, cast.organiser, RiskAnalysis(name="By site", group_by="site"))
    file = InputFile.from_frame(truth_of(cast.frames["final"]).drop(columns="site"), "truth.csv")
    address = cast.page(f"organise/final/truth/{stage_truth(cast.round(), cast.organiser, file).pk}/")
    client = browser_of(cast.organiser)
    assert all(
        address in client.get(cast.page(page)).content.decode() for page in ("organise/", "organise/final/truth/")
    )
    assert "The analysis “By site” cannot run on this file" in client.get(address).content.decode()
