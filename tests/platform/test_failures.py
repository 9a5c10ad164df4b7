"""Failures leave nothing behind, and replies say what happened."""

import os
import sqlite3
import time
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import OperationalError, connection

from riskboard.stored_files import named_files, sweep
from riskboard.submissions.models import Arrival, Submission
from riskboard.support import storage
from riskboard.support.memory import SubjectCache

pytestmark = pytest.mark.django_db(transaction=True)


def stored():
    return storage.existing(["results/", "descriptions/"])


def disk_full(*args, **kwargs):
    """SQLite's own error, from a database that may not grow."""
    small = sqlite3.connect(":memory:")
    small.execute("PRAGMA max_page_count = 1")
    try:
        small.execute("CREATE TABLE t (x)")
    except sqlite3.Error as error:
        raise OperationalError from error


def test_a_commit_that_finds_the_disk_full_gives_507_and_keeps_no_file(cast, monkeypatch):
    before, commit = stored(), connection.commit
    monkeypatch.setattr(connection, "commit", lambda: disk_full() if Submission.objects.exists() else commit())
    assert cast.post_files(cast.member).status_code == 507
    assert (stored(), Submission.objects.count()) == (before, 0)


def test_an_upload_that_was_saved_is_acknowledged_whatever_fails_next(cast, monkeypatch):
    monkeypatch.setattr(Arrival, "delete", disk_full)
    assert cast.post_files(cast.member).status_code == 201


def test_files_stay_while_it_is_unknown_whether_the_commit_arrived(cast, monkeypatch):
    commit = connection.commit

    def lose_the_reply():
        is_the_upload = Submission.objects.exists()
        commit()
        if is_the_upload:
            monkeypatch.undo()
            raise OperationalError

    monkeypatch.setattr(connection, "commit", lose_the_reply)
    assert cast.post_files(cast.member).status_code == 503
    assert storage.fetch(Submission.objects.get().result_file)


def test_storage_that_fails_between_the_two_files_is_swept_once_it_is_back(cast, monkeypatch):
    before, save = stored(), storage.DurableStorage._save
    with monkeypatch.context() as patch:
        patch.setattr(storage.DurableStorage, "delete", lambda *_: 1 / 0)
        patch.setattr(storage.DurableStorage, "_save", lambda *given: save(*given) if "results/" in given[1] else 1 / 0)
        assert cast.post_files(cast.member).status_code == 507
    (left,) = stored() - before
    sweep()
    assert not default_storage.exists(left)


def test_the_sweep_takes_only_what_this_site_left_behind(cast, time_machine):
    cast.submit(cast.member)
    orphan, of_another_site = storage.store("results", b"killed"), storage.store("results", b"since the backup")
    storage.unmark(of_another_site)
    sweep()
    assert default_storage.exists(orphan)  # its upload might still be going on
    old, recent = (Path(settings.DATA_DIR, "tmp", name) for name in ("old", "recent"))
    old.touch(), recent.touch(), os.utime(old, (0, 0))
    time_machine.move_to(time.time() + 3700)
    sweep()
    assert all(map(default_storage.exists, [*named_files(), of_another_site])) and not storage.pending()
    assert (default_storage.exists(orphan), old.exists(), recent.exists()) == (False, False, True)


def test_sign_in_works_behind_fewer_proxies_than_the_settings_say(cast, client, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 3
    fields = {"login": "member@example.org", "password": "a long password"}
    assert client.post("/accounts/login/", fields, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 302


def test_a_large_round_is_dropped_before_the_next_is_loaded():
    cache, loads = SubjectCache(most_subjects=100, most_items=3), []
    for key, subjects in [("a", 40), ("b", 40), ("a", 40), ("c", 40), ("large", 500), ("large", 500), ("a", 40)]:
        cache.get(key, subjects, lambda key=key: loads.append((key, list(cache._kept))))
    assert loads == [("a", []), ("b", ["a"]), ("c", ["a"]), ("large", []), ("a", [])]
