from datetime import timedelta

import pytest
import time_machine
from django.core.files.storage import default_storage
from django.utils import timezone

from riskboard.jobs import leases
from riskboard.jobs.models import Job
from riskboard.submissions import evaluations
from riskboard.submissions.models import Evaluation
from riskboard.support.errors import StorageFailure
from riskboard.support.logs import RedactingFormatter
from tests.cast import browser_of, sent_mail, work


def work_for_a_while(rounds=6):
    for minutes in range(rounds):
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            work()


def test_only_the_holder_of_the_lease_writes(cast):
    cast.submit(cast.member)
    first = leases.claim(Evaluation.objects.all())
    assert leases.claim(Evaluation.objects.all()) is None
    with time_machine.travel(timezone.now() + leases.LEASE + timedelta(seconds=1)):
        second = leases.claim(Evaluation.objects.all())
    assert [leases.finish(job, Job.State.DONE) for job in (first, second, second)] == [False, True, False]


def test_one_teams_flood_does_not_starve_another(cast):
    flood = [cast.submit(cast.member, noise=noise) for noise in range(5)]
    other = cast.submit(cast.rival)
    cast.submit(cast.member, noise=9)
    evaluations.score_next()
    assert Evaluation.objects.get(state=Job.State.DONE).submission == other
    work()
    assert all(each.evaluations.get().state == Job.State.DONE for each in flood)


def test_a_job_that_keeps_failing_stops_tells_the_organisers_and_can_be_retried(cast):
    broken, fine = cast.submit(cast.member), cast.submit(cast.rival)
    with default_storage.open(broken.result_file, "r+b") as file:
        whole = file.read()
        file.truncate(10)
    work_for_a_while()
    assert [(e.state, e.attempts) for e in (broken.evaluations.get(), fine.evaluations.get())] == [
        ("failed", 3),
        ("done", 1),
    ]
    with time_machine.travel(timezone.now() + timedelta(minutes=10)):
        assert [message.to for message in sent_mail()] == [[cast.organiser.email]]
        client = browser_of(cast.organiser)
        assert "Scoring failed for" in client.get(cast.page("organise/")).content.decode()
        with default_storage.open(broken.result_file, "wb") as file:
            file.write(whole)
        client.post(cast.page("organise/final/submissions/retry/"))
        work()
    assert broken.evaluations.get().state == Job.State.DONE


@pytest.mark.parametrize(("everything", "expected"), [(True, ("queued", 0)), (False, ("failed", 3))])
def test_an_outage_uses_up_no_attempt_but_one_unreadable_file_does(cast, monkeypatch, everything, expected):
    submission = cast.submit(cast.member)

    def unreachable(*name):
        raise StorageFailure

    monkeypatch.setattr(evaluations.storage, "fetch", unreachable)
    if everything:
        monkeypatch.setattr(evaluations.storage, "probe", unreachable)
    work_for_a_while()
    assert submission.evaluations.values_list("state", "attempts").get() == expected


def test_logs_name_the_submission_and_none_of_its_contents(cast, monkeypatch, caplog):
    submission = cast.submit(cast.member)

    def crash(*arguments):
        raise ValueError(cast.frames["final"].to_string())

    monkeypatch.setattr(evaluations, "_scorer", crash)
    caplog.handler.setFormatter(RedactingFormatter())
    work()
    assert str(submission.key) in caplog.text and "ValueError" in caplog.text and "f000000" not in caplog.text
    assert submission.evaluations.get().problem == "ValueError"
