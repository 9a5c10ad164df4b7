"""One stored file that is lost takes nothing else with it."""

import zipfile

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from riskboard.backups import write_backup
from riskboard.challenges import truths
from riskboard.stored_files import sweep
from riskboard.submissions import versions
from riskboard.support import storage
from riskboard.support.memory import SubjectCache
from scoring.progress import unseen
from scoring.refusal import Refusal
from tests.cast import browser_of, sent_mail, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def lost_truth(cast, monkeypatch):
    default_storage.delete(cast.round().truth.file)
    monkeypatch.setattr(truths, "_truths", SubjectCache(10_000, 2))  # as after a restart


def test_a_lost_truth_can_be_uploaded_again(cast, lost_truth):
    page = browser_of(cast.organiser).get(reverse("truth", args=cast.round().url_args))
    assert page.status_code == 200 and "missing or damaged" in page.text and 'type="file"' in page.text
    cast.supply_truth("final", cast.frames["final"], "It was lost")
    entry = cast.submit(cast.member)
    work()
    assert cast.listed(user=cast.organiser) == [str(entry.key)]


def test_a_lost_truth_does_not_stop_an_upgrade_and_its_organisers_are_told_once(cast, lost_truth, monkeypatch):
    monkeypatch.setattr(versions, "SCORING_VERSION", "99")
    versions.adopt_scoring_version()
    versions.adopt_scoring_version()
    assert [each.to for each in sent_mail() if "Scoring has stopped" in each.subject] == [[cast.organiser.email]]
    cast.supply_truth("final", cast.frames["final"], "It was lost")
    assert {cast.round(name).version.scoring_version for name in cast.frames} == {"99"}


def test_a_lost_description_says_so_and_leaves_the_rest_a_backup(cast, tmp_path):
    entry = cast.submit(cast.member)
    default_storage.delete(entry.description_file)
    reply = browser_of(cast.member).get(f"/submissions/{entry.key}/description.pdf")
    assert reply.status_code == 500 and "missing or damaged" in reply.text
    with pytest.raises(Refusal, match=f"(?s)was written.*{entry.description_file}"):
        write_backup(tmp_path / "backup.zip", unseen)
    assert f"files/{entry.result_file}" in zipfile.ZipFile(tmp_path / "backup.zip").namelist()


def test_the_sweep_finishes_a_deletion_that_was_committed_and_no_other(cast, monkeypatch):
    in_use, let_go = cast.submit(cast.member).result_file, storage.store("results", b"No row names it any more")
    monkeypatch.setattr(storage.transaction, "on_commit", lambda callback: None)  # the process dies
    storage.delete_on_commit([in_use, let_go])
    sweep()
    assert default_storage.exists(in_use) and not default_storage.exists(let_go)


def test_a_truth_that_an_upgrade_refuses_is_quoted_on_its_page_and_in_no_mail_or_log(cast, monkeypatch):
    def refuse(*_):
        raise Refusal('line 2, id "qzx17", event "1"')

    monkeypatch.setattr(versions, "SCORING_VERSION", "99")
    monkeypatch.setattr(truths, "load", refuse)
    versions.adopt_scoring_version()
    told = [each.body for each in sent_mail()] + [each.text for each in cast.challenge.log.all()]
    assert sum("not being scored" in text for text in told) == 2 and not any("qzx17" in text for text in told)
    assert "qzx17" in browser_of(cast.organiser).get(reverse("truth", args=cast.round().url_args)).text
