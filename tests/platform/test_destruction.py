"""Destroying a finished challenge's truths and predictions."""

import re

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from riskboard.challenges.schedule import close_round, schedule_round
from riskboard.organise.destruction import destroy_data
from riskboard.stored_files import named_files, sweep
from riskboard.submissions import versions
from riskboard.submissions.models import Evaluation
from riskboard.support import storage
from riskboard.support.errors import Conflict, Destroyed
from scoring.reports.report import POOLED
from tests.cast import browser_of
from tests.cohorts import cohort
from tests.forms import Tab
from tests.leaderboard.walking import walk

pytestmark = pytest.mark.django_db(transaction=True)  # files are deleted on commit


@pytest.fixture
def finished(cast):
    for name in ("validation", "final"):
        cast.submit(cast.member, name)
        cast.submit(cast.rival, name, noise=1.0)
    cast.close_and_release()
    close_round(cast.round("validation"), cast.organiser)
    return cast


def published(cast):
    replies = walk(cast, None, "^(?!.*(leaderboard|charts|manifest|api.*compare))")
    return {address: reply for (method, address), reply in replies.items() if method == "get"}


def test_the_files_go_and_every_published_result_stays(finished, monkeypatch):
    files, before = named_files(), published(finished)
    tab = Tab(browser_of(finished.organiser), finished.page("organise/destroy/"))
    page = tab.send(reason="The agreement ended", understood="on", password="a long password")
    assert "destroyed the truths and predictions on" in page
    kept = {name for name in files if default_storage.exists(name)}
    assert kept == named_files() == {name for name in files if name.startswith("descriptions/")} != files
    assert len(before) > 20 and published(finished) == before
    assert {each.curves["roc"]["x"] == each.curves["roc" + POOLED]["x"] for each in Evaluation.objects.all()} == {True}
    for name in ("validation", "final"):
        assert "The agreement ended" in browser_of(None).get(finished.page(f"{name}/record/")).text
    for user in (finished.member, finished.organiser):
        gone = {address for (_, address), reply in walk(finished, user).items() if reply.startswith("410")}
        assert (
            gone
            and [each for each in gone if not re.search("template|result|export|organise/.|release/|close/", each)]
            == []
        )

    monkeypatch.setattr(versions, "SCORING_VERSION", "99")
    versions.adopt_scoring_version()
    assert finished.round().version.number == 1
    with pytest.raises(Destroyed):
        schedule_round(finished.round("validation"), finished.organiser, "Again", closes_at=None)
    with pytest.raises(Destroyed):
        finished.supply_truth("validation", cohort(300, 5, "v"), "Again")


def test_a_challenge_that_still_runs_or_scores_keeps_its_data(cast):
    cast.submit(cast.member)
    with pytest.raises(Conflict, match=r"(?s)Close the validation round.*Close the final round.*are scored"):
        destroy_data(cast.challenge, cast.organiser, "Too early")
    assert storage.fetch(cast.round().truth.file)


def test_a_storage_that_deletes_nothing_leaves_no_record_of_a_destruction(finished, monkeypatch):
    monkeypatch.setattr(storage.DurableStorage, "delete", lambda *_: 1 / 0)
    with pytest.raises(Conflict, match="nothing was destroyed"):
        destroy_data(finished.challenge, finished.organiser, "Ended")
    assert "estroyed" not in browser_of(None).get(finished.page("final/record/")).text
    assert storage.fetch(finished.round().truth.file)


def test_files_that_the_storage_keeps_are_reported_and_swept_later(finished, monkeypatch):
    truth, delete = finished.round().truth.file, storage.DurableStorage.delete
    with monkeypatch.context() as patch:
        patch.setattr(storage.DurableStorage, "delete", lambda *each: delete(*each) if "health" in each[1] else 1 / 0)
        assert destroy_data(finished.challenge, finished.organiser, "Ended") == 8
    assert "failed to delete 8 of those files" in browser_of(None).get(finished.page("final/record/")).text
    assert default_storage.exists(truth)
    sweep()
    assert not default_storage.exists(truth)


def test_the_page_of_a_destroyed_truth_offers_no_repair(finished):
    destroy_data(finished.challenge, finished.organiser, "Ended")
    reply = browser_of(finished.organiser).get(reverse("truth", args=finished.round().url_args))
    assert reply.status_code == 410 and "repairs" not in reply.text
