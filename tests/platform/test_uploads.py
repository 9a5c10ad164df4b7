import errno
import os
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.conf import settings
from django.test import Client
from django.utils import timezone

from riskboard.accounts.tokens import issue_token
from riskboard.challenges.schedule import close_round, schedule_round
from riskboard.submissions import uploads
from riskboard.submissions.models import Evaluation, Submission
from riskboard.submissions.uploads import add_reference
from riskboard.teams.moderation import set_disqualified
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from scoring.reports.manifest import sha256
from tests.cast import PDF, as_upload, body, browser_of, person, work
from tests.cohorts import with_horizons


def stored_files():
    return {path for path in (settings.DATA_DIR / "files").rglob("*") if path.is_file()}


def test_an_upload_with_a_token_gets_a_receipt_and_then_a_score(each_kind):
    cast, result = each_kind, each_kind.result("validation")
    client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {issue_token(cast.member, 'test')}"})
    reply = client.post(
        cast.api("validation", "submissions/"), {"result": as_upload(result), "description": as_upload(PDF)}
    )
    first = reply.json()
    assert (reply.status_code, first["status"], first["metrics"]) == (201, "queued", None)
    assert first["receipt"]["sha256"] == sha256(result.data)
    work()
    (second,) = client.get(cast.api("validation", "submissions/")).json()
    assert second["status"] == "scored" and second["metrics"][cast.task.protocol.rank_by]["lower"] > 0.5
    assert body(client.get(f"/api/v1/submissions/{first['id']}/result/")) == result.data


def test_a_refusal_lists_every_cause_and_changes_nothing(cast):
    schedule_round(cast.round(), cast.organiser, "Fairness", daily_limit=2)
    accepted, before = cast.submit(cast.member), stored_files()
    table = cast.frames["final"][["id", "risk"]][1:].assign(risk=lambda f: 100 * f["risk"])
    reply = cast.post_files(
        cast.member,
        result=InputFile("mine.zip", cast.result(table=table).data),
        description=InputFile("a.pdf", b"text"),
    )
    causes = " ".join(reply.json()["errors"])
    assert reply.status_code == 400
    assert all(part in causes for part in ("must be named result.zip", "f000000", "percentages", "is not a PDF"))
    assert (list(Submission.objects.counted()), stored_files()) == ([accepted], before)
    assert cast.post_files(cast.member, result=cast.result(noise=1)).status_code == 201


def test_the_other_rounds_file_is_named_as_such(cast):
    assert "other round" in " ".join(cast.post_files(cast.member, result=cast.result("validation")).json()["errors"])


def test_a_template_filled_in_for_the_main_horizon_alone_is_accepted(cast):
    cast.change_protocol(brier_grid=(1, 3))
    heading, *lines = body(browser_of(cast.member).get(cast.page("final/template.csv"))).decode("utf-8-sig").split()
    assert heading == "id,risk_1,risk_3,risk_5"
    filled = InputFile("result.zip", "\n".join([heading, *(f"{line}0.1" for line in lines)]).encode())
    reply = cast.post_files(cast.member, result=uploads.as_zip(InputFile("risk.csv", filled.data), "risk.csv"))
    assert reply.status_code == 201, reply.json()


def test_a_repeat_does_no_harm_and_a_b_a_makes_a_count(cast):
    a, again, b, a_again = (cast.submit(cast.member, noise=noise) for noise in (0, 0, 1, 0))
    assert again == a and len({a, b, a_again}) == 3
    assert list(Submission.objects.counted()) == [a_again]
    assert b.sha256[:8] in a_again.notes[-1]
    close_round(cast.round(), cast.organiser)
    assert cast.submit(cast.member) == a_again  # a retry after the deadline
    assert browser_of(cast.member).get(cast.page("final/history/")).content.decode().count(">Counts<") == 1


def test_other_tracks_never_remove_the_leaderboard_entry(cast):
    frame = with_horizons(cast.frames["validation"])
    main = cast.submit(cast.member, "validation")
    others = [
        cast.submit(cast.member, "validation", table=t)
        for t in (frame[["id", "risk_3"]], frame[["id"]].assign(score=frame["age"]))
    ]
    work()
    assert cast.listed("validation") == [str(main.key)]
    assert Submission.objects.counted().count() == 3 and Evaluation.objects.count() == 1
    for other in others:
        assert "secondary analyses alone" in other.notes[-1] and "replaces nothing" in other.notes[-1]


def test_the_daily_limit_starts_again_at_the_challenges_midnight(cast):
    type(cast.challenge).objects.update(time_zone="Asia/Tokyo")
    schedule_round(cast.round(), cast.organiser, "Fairness", daily_limit=1)
    midnight = (datetime.now(UTC) + timedelta(2)).replace(hour=15, minute=0, second=0, microsecond=0)
    replies = []
    for noise, minutes in enumerate((-2, -1, 1)):
        with time_machine.travel(midnight + timedelta(minutes=minutes)):
            replies.append(cast.post_files(cast.member, result=cast.result(noise=noise)).status_code)
    assert replies == [201, 400, 201]


@pytest.mark.parametrize(("days", "cause"), [(-2, "opens on"), (10, "closed on")])
def test_uploads_outside_the_dates_are_refused(cast, days, cause):
    with time_machine.travel(datetime.now(UTC) + timedelta(days)):
        assert cause in cast.post_files(cast.member).json()["errors"][0]


def test_only_a_team_in_good_standing_uploads(cast):
    set_disqualified(cast.rival_team, cast.organiser, True, "Two accounts")
    people = (cast.visitor, cast.organiser, person("stranger"), cast.rival)
    assert [cast.post_files(user).status_code for user in people] == [401, 403, 403, 403]


def test_the_description_is_private_until_the_team_shares_it(cast):
    key = cast.submit(cast.member, "validation").key
    work()

    def readers(name):
        replies = {
            r: browser_of(getattr(cast, r)).get(f"/submissions/{key}/{name}")
            for r in ("visitor", "rival", "member", "organiser")
        }
        return [
            role for role, reply in replies.items() if reply.get("Content-Disposition", "").startswith("attachment")
        ]

    def share(user):
        return browser_of(user).patch(
            f"/api/v1/submissions/{key}/", {"description_is_public": True}, "application/json"
        )

    assert readers("description.pdf") == ["member", "organiser"]
    assert [share(user).status_code for user in (cast.rival, cast.organiser, cast.member)] == [403, 403, 200]
    assert (len(readers("description.pdf")), readers("result.zip")) == (4, ["member", "organiser"])


@pytest.mark.parametrize(
    "address",
    ["/api/v1/challenges/trial/rounds/final/submissions/", "/challenges/trial/final/submit/", "/accounts/login/"],
)
def test_a_huge_body_is_refused_unread(cast, address):
    reply = browser_of(cast.member).post(address, {"result": "x"}, CONTENT_LENGTH=str(10**9))
    assert (reply.status_code, b"too large" in reply.content) == (413, True)


def test_attempts_are_limited_by_person(cast, monkeypatch):
    monkeypatch.setattr(uploads, "ATTEMPTS_A_MINUTE", 2)
    bad = InputFile("result.zip", b"not a zip")
    assert [cast.post_files(user, result=bad).status_code for user in (*[cast.member] * 3, cast.rival)] == [
        400,
        400,
        429,
        400,
    ]


def test_a_disk_that_fills_between_the_two_files_leaves_no_half_submission(cast, monkeypatch):
    before, sync = stored_files(), os.fsync

    def fail_on_the_pdf(descriptor):
        if os.fstat(descriptor).st_size == len(PDF.data):
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", fail_on_the_pdf)
    reply = cast.post_files(cast.member)
    assert (reply.status_code, Submission.objects.count(), stored_files()) == (507, 0, before)


def test_two_reference_entries_cannot_share_a_name(cast):
    add_reference(cast.round(), cast.organiser, "Age only", cast.result())
    with pytest.raises(Refusal, match="has a reference entry called"):
        add_reference(cast.round(), cast.organiser, "age only", cast.result(noise=1))


def test_an_upload_that_a_later_one_overtook_does_not_claim_to_replace_anything(cast):
    before = timezone.now()
    cast.submit(cast.member)
    assert "already replaced it" in cast.submit(cast.member, noise=1, received_at=before).notes[-1]


@pytest.mark.parametrize("query", ["organise/protocol/?task=%00", "evaluation/?round=a%00"])
def test_a_null_character_in_an_address_is_refused(cast, query):
    assert browser_of(cast.organiser).get(cast.page(query)).status_code == 400
