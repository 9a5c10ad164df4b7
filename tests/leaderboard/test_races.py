"""Threads on connections of their own. CI runs them on PostgreSQL as well as on SQLite."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from leaderboard import entries
from leaderboard.models import Release
from leaderboard.releases import release_round
from riskboard.accounts.rate_limits import count_attempt
from riskboard.challenges.schedule import close_round, schedule_round
from riskboard.jobs import leases
from riskboard.organise.destruction import destroy_data
from riskboard.privacy.erasure import delete_account
from riskboard.submissions import evaluations, uploads
from riskboard.submissions.models import Evaluation, Submission
from riskboard.submissions.versions import update_versions
from riskboard.teams import invitations
from riskboard.teams.moderation import remove_organiser
from scoring.refusal import Refusal
from tests.cast import Cast, browser_of, person, sent_mail, work
from tests.harness.servers import wait_for


@pytest.fixture
def cast(transactional_db, empty_caches):
    return Cast("risk")


def in_thread(action, barrier=None):
    try:
        if barrier:
            barrier.wait()
        return action()
    except Refusal as refusal:
        return refusal
    finally:
        connection.close()


def at_once(*actions):
    barrier = threading.Barrier(len(actions))
    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(lambda action: in_thread(action, barrier), actions))


@contextmanager
def held_at(module, name, action):
    """Runs `action` in a thread, and holds it on reaching that function until the block ends."""
    reached, go_on, original = threading.Event(), threading.Event(), getattr(module, name)

    def pause(*args, **kwargs):
        setattr(module, name, original)
        reached.set()
        assert go_on.wait(60)
        return original(*args, **kwargs)

    setattr(module, name, pause)
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(in_thread, action)
        try:
            assert reached.wait(60)
            yield outcome
        finally:
            go_on.set()


def test_an_upload_received_before_the_deadline_counts_however_long_its_checks_take(cast):
    deadline = cast.round().closes_at
    with time_machine.travel(deadline - timedelta(microseconds=1), tick=False) as clock:
        with held_at(uploads, "check_upload", lambda: cast.submit(cast.member)) as upload:
            clock.move_to(deadline)
            with pytest.raises(Refusal, match="closed on"):
                cast.submit(cast.rival)
        assert list(Submission.objects.counted()) == [upload.result()]


def test_a_release_waits_for_an_upload_that_arrived_before_the_close(cast):
    cast.submit(cast.rival)
    with held_at(uploads, "check_upload", lambda: cast.submit(cast.member)), pytest.raises(Refusal, match="checked"):
        cast.close_and_release()
    assert cast.close_and_release().evaluations.count() == 2


def test_a_again_counts_though_b_is_still_being_checked(cast):
    a = cast.submit(cast.member)
    with held_at(uploads, "check_upload", lambda: cast.submit(cast.member, noise=1)):
        cast.submit(cast.member)
    assert (Submission.objects.count(), list(Submission.objects.counted())) == (2, [a])


def test_of_two_uploads_at_once_the_later_received_counts_though_it_is_stored_first(cast):
    with held_at(uploads, "check_upload", lambda: cast.submit(cast.member, noise=1)) as earlier:
        later = cast.submit(cast.member)
    assert earlier.result().pk > later.pk
    assert list(Submission.objects.counted()) == [later]


def test_uploads_at_once_cannot_pass_the_daily_limit_or_be_stored_twice(cast):
    assert len(set(at_once(*[lambda: cast.submit(cast.member)] * 4))) == 1
    schedule_round(cast.round(), cast.organiser, "Fairness", daily_limit=2)
    at_once(*(lambda noise=noise: cast.submit(cast.member, noise=noise) for noise in (1, 2, 3, 4)))
    assert Submission.objects.count() == Evaluation.objects.count() == 2


def test_an_older_submission_scored_after_a_newer_one_does_not_replace_it(cast):
    cast.submit(cast.member, "validation", noise=1)
    with held_at(evaluations, "_conclude", evaluations.score_next):
        newer = cast.submit(cast.member, "validation")
        work()
    assert Evaluation.objects.filter(state="done").count() == 2
    assert cast.listed("validation") == [str(newer.key)]


def test_a_release_while_scoring_waits_for_the_score(cast):
    cast.submit(cast.rival)
    work()
    cast.submit(cast.member)
    close_round(cast.round(), cast.organiser)
    with held_at(evaluations, "_conclude", evaluations.score_next), pytest.raises(Refusal, match="still to be scored"):
        release_round(cast.round(), cast.organiser)
    assert release_round(cast.round(), cast.organiser).evaluations.count() == 2


def test_an_upload_during_a_correction_is_scored_under_the_new_version(cast):
    with held_at(uploads, "check_upload", lambda: cast.submit(cast.member)) as upload:
        cast.change_protocol(seed=3)
    assert upload.result().evaluations.get().version.number == 2


def test_an_entrys_page_agrees_with_a_score_that_lands_while_it_is_built(cast):
    upload = cast.submit(cast.member, "validation")
    assert "No scores yet" in browser_of(cast.member).get(cast.page("validation/")).content.decode()  # now cached
    with held_at(entries, "entries_of", lambda: browser_of(cast.member).get(upload.get_absolute_url())) as page:
        work()
    assert "Rank 1 of 1" in page.result().content.decode()


def test_two_releases_at_once_make_one(cast):
    cast.submit(cast.member)
    work()
    close_round(cast.round(), cast.organiser)
    outcomes = at_once(*[lambda: release_round(cast.round(), cast.organiser, "Go")] * 3)
    assert sum(isinstance(outcome, Release) for outcome in outcomes) == Release.objects.count() == len(sent_mail()) == 1


def test_workers_at_once_score_each_submission_once(cast):
    for noise in range(6):
        cast.submit(cast.member, noise=noise)
    at_once(work, work, work)
    assert list(Evaluation.objects.values_list("state", "attempts")) == [("done", 1)] * 6


def test_a_long_job_keeps_its_lease(cast, monkeypatch):
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.01)
    cast.submit(cast.member)
    with held_at(evaluations, "_conclude", evaluations.score_next):
        Evaluation.objects.update(free_at=timezone.now())
        wait_for(lambda: not leases.unclaimed(Evaluation.objects.all()).exists())
        assert not evaluations.score_next()


def test_two_invitations_accepted_at_once_give_one_team(cast):
    user = person("third")
    keys = [invitations.invite_to_team(cast.challenge, by).key for by in (cast.member, cast.rival)]
    outcomes = at_once(*(lambda key=key: invitations.accept(key, user, True) for key in keys))
    assert sum(isinstance(outcome, Refusal) for outcome in outcomes) == 1
    assert cast.team.members.count() + cast.rival_team.members.count() == 3


def test_parallel_attempts_do_not_pass_the_rate_limit(cast):
    def attempts():
        return [in_thread(lambda: count_attempt("uploads", cast.member, 60, 600)) for _ in range(6)]

    assert sum(answers.count(None) for answers in at_once(*[attempts] * 16)) == 60


@pytest.fixture
def colleague(cast):
    invitations.become_organiser(cast.challenge, user := person("colleague"))
    return user


def test_two_organisers_who_remove_each_other_or_themselves_leave_one(cast, colleague):
    first, second = cast.challenge.organisers.order_by("pk")
    at_once(lambda: remove_organiser(first, colleague), lambda: remove_organiser(second, cast.organiser))
    assert len(cast.challenge.organiser_addresses()) == 1
    cast.challenge.organisers.update(is_active=True)
    at_once(lambda: delete_account(colleague), lambda: delete_account(cast.organiser))
    assert len(cast.challenge.organiser_addresses()) == 1


def test_two_organisers_who_change_the_protocol_at_once_leave_every_round_on_the_same(cast, colleague):
    def change(by, task, replicates):
        return lambda: update_versions(task, by, task.get_kind().with_settings(replicates=replicates), reason="More")

    outcomes = at_once(change(cast.organiser, cast.task, 200), change(colleague, cast.task, 300))
    assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Conflict", "bool"]
    used = {cast.round(name).version.protocol.replicates for name in ("validation", "final")}
    assert used == {cast.task.protocol.replicates} == {(200, 300)[outcomes.index(True)]}


def test_of_reopening_and_destroying_at_once_only_one_happens(cast, colleague):
    for name in ("validation", "final"):
        close_round(cast.round(name), cast.organiser)
    tomorrow = timezone.now() + timedelta(1)
    at_once(
        lambda: schedule_round(cast.round(), colleague, "More time", closes_at=tomorrow),
        lambda: destroy_data(cast.round().challenge, cast.organiser, "Ended"),
    )
    assert (cast.round().phase == "open") != bool(cast.round().challenge.destroyed_at)
