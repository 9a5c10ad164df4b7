from datetime import UTC, datetime

import pytest
from django.db import transaction

from riskboard.challenges.content import offer_download
from riskboard.challenges.models import Challenge, LogEntry
from riskboard.organise.toml_import import load_challenge
from riskboard.submissions.models import Evaluation
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from tests.cast import as_upload, body, browser_of, person, sent_mail, work
from tests.cohorts import cohort, predictions_of, truth_of, with_horizons

TOML = """
slug = "loaded"
kind = "risk"
title = "Loaded"
organisers = ["organiser@example.org"]
overview = "About"
terms = "Terms"
time_zone = "Europe/Stockholm"
published = true
protocol = { horizon = 4, replicates = 100 }
pages = [{ title = "Data", body = "Text" }]
downloads = [{ title = "Images", url = "https://example.org/images" }]
analyses = [{ name = "By site", group_by = "site" }]

[rounds.final]
opens_at = 2020-07-01T12:00:00
closes_at = 2120-07-01T12:00:00Z
truth = "truth.csv"
references = { "Age only" = "age.csv" }
"""


@pytest.fixture
def toml(db, empty_caches, tmp_path):
    person("organiser")
    truth_of(cohort()).to_csv(tmp_path / "truth.csv")
    predictions_of(cohort()).to_csv(tmp_path / "age.csv")
    (tmp_path / "challenge.toml").write_text(TOML)
    return tmp_path / "challenge.toml"


def test_a_challenge_loads_from_toml(toml):
    challenge = load_challenge(toml).challenge
    final = challenge.rounds.get(name="final")
    assert (final.phase, final.opens_at, final.version.protocol.horizon) == (
        "open",
        datetime(2020, 7, 1, 10, tzinfo=UTC),
        4,
    )
    assert [
        each.count() for each in (challenge.pages, challenge.downloads, final.task.analyses, final.submissions)
    ] == [1] * 4
    assert challenge.needs_approval
    assert load_challenge(toml).changes == []
    person("stranger")
    toml.write_text(TOML.replace("organiser@", "stranger@"))
    with pytest.raises(Refusal, match="already exists, and has other organisers"):
        load_challenge(toml)


def test_loading_says_what_a_live_round_gives_away(toml, capsys):
    toml.write_text(TOML.replace("rounds.final", "rounds.validation") + "total_limit = 1")
    load_challenge(toml)
    assert "its 1 upload, one determined team could learn about 73 of the 300" in capsys.readouterr().out


def test_loading_refuses_a_truth_coded_1_and_2_unless_the_cause_is_stated(toml):
    truth_of(cohort()).assign(event=lambda f: (f["event"] == 1) + 1).to_csv(toml.with_name("truth.csv"))
    with pytest.raises(Refusal, match=r"censor_codes = \[1\] and causes = \[2\]"):
        load_challenge(toml)
    toml.write_text(TOML.replace("horizon = 4", "horizon = 4, censor_codes = [1], causes = [2]"))
    assert load_challenge(toml).challenge.tasks.get().protocol.causes == (2,)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("horizon", "horizn", "horizn"),
        ("closes_at", "closes", "rounds.final.closes"),
        ("Stockholm", "Atlantis", "time_zone"),
        ('"site"', '"centre"', "no column"),
        ("https://", "javascript://", "valid URL"),
        ("organiser@", "nobody@", "no account"),
        ("truth.csv", "absent.csv", "cannot be opened"),
        ('"Loaded"', "Loaded", "not valid TOML"),
    ],
)
def test_a_faulty_file_loads_nothing(toml, old, new, cause):
    toml.write_text(TOML.replace(old, new))
    with pytest.raises(Refusal, match=cause):
        load_challenge(toml)
    assert not Challenge.objects.exists()


def test_a_draft_is_seen_by_its_organisers_alone(cast):
    for address in ("/challenges/trial-other/", "/challenges/trial-other/final/", "/api/v1/challenges/trial-other/"):
        assert [browser_of(user).get(address).status_code for user in (None, cast.organiser, cast.outsider)] == [
            404,
            404,
            200,
        ]
    assert browser_of(cast.outsider).post("/challenges/trial-other/organise/publish/").status_code == 409


def test_truth_changes_nothing_until_what_was_understood_is_confirmed(cast):
    client, frame = browser_of(cast.organiser), cast.frames["final"]
    file = as_upload(InputFile.from_frame(truth_of(frame.assign(time=frame["time"] + 0.1)), "truth.csv"))
    address = client.post(cast.page("organise/final/truth/"), {"truth": file}).url
    seen = client.get(address).context["seen"]
    fields = {
        "time_unit": "years",
        "name_1": "cancer",
        "name_2": "death",
        "role_1": "outcome",
        "role_2": "censoring",
        "confirm": "",
    }
    changed = client.post(address, fields | {"seen": seen, "reason": "Dates mended"})
    assert "the summary is new" in changed.content.decode() and "Kaplan–Meier incidence" in changed.content.decode()
    assert "needs a reason" in client.post(address, fields | {"seen": changed.context["seen"]}).content.decode()
    assert (
        "Say what this code means"
        in client.post(address, fields | {"seen": changed.context["seen"], "name_2": ""}).content.decode()
    )
    assert cast.round().version.number == 1
    client.post(address, fields | {"seen": changed.context["seen"], "reason": "Dates mended"})
    protocol = cast.round().version.protocol
    assert (cast.round().version.number, protocol.censor_codes, protocol.event_names) == (
        2,
        (2,),
        {1: "cancer", 2: "death"},
    )


def test_a_final_truth_with_validation_subjects_is_refused(cast):
    with pytest.raises(Refusal, match="share subjects: 100 ids"):
        cast.supply_truth("final", cast.frames["validation"][:100], "More subjects")
    cast.submit(cast.member, "validation")
    work()
    cast.supply_truth("validation", cohort(prefix="new"), "Other subjects")
    with pytest.raises(Refusal, match="share subjects"):
        cast.supply_truth("final", cast.frames["validation"], "The former validation set")


def test_a_protocol_that_the_truth_cannot_meet_is_refused(cast):
    with pytest.raises(Refusal, match="Nobody is followed"):
        cast.change_protocol(horizon=10)
    assert cast.task.protocol.horizon == 5


def test_a_new_horizon_never_reuses_a_risk_given_for_the_old_one(cast):
    bare = cast.submit(cast.member, "validation")
    by_year = cast.submit(cast.rival, "validation", table=predictions_of(with_horizons(cast.frames["validation"])))
    cast.change_protocol(horizon=4)
    work()
    assert cast.listed("validation") == [str(by_year.key)]
    assert browser_of(cast.member).get(f"/api/v1/submissions/{bare.key}/").json()["status"] == "outdated"
    assert [message.to for message in sent_mail()] == [[cast.member.email]]
    assert cast.submit(cast.member, "validation") != bare  # the same file now means the new horizon


def test_saving_the_protocol_unchanged_scores_nothing_again(cast):
    cast.submit(cast.member)
    client = browser_of(cast.organiser)
    form = client.get(cast.page("organise/protocol/")).context["form"]
    assert (
        client.post(
            cast.page("organise/protocol/"),
            {field.name: "" if field.value() is None else field.value() for field in form},
        ).status_code
        == 302
    )
    assert (cast.round().version.number, Evaluation.objects.count()) == (1, 1)


def test_dates_are_typed_in_the_challenges_zone(cast):
    Challenge.objects.update(time_zone="America/New_York")
    browser_of(cast.organiser).post(
        cast.page("organise/final/dates/"), {"closes_at": "2120-01-15T18:00", "reason": "More time"}
    )
    assert cast.round().closes_at == datetime(2120, 1, 15, 23, tzinfo=UTC)


def test_a_first_deadline_in_the_past_is_taken_for_a_slip(cast):
    fields = {"opens_at": "2020-01-01T09:00", "closes_at": "2020-02-01T09:00"}
    reply = browser_of(cast.outsider).post("/challenges/trial-other/organise/final/dates/", fields)
    assert "Check the year" in reply.content.decode()


def test_downloads_are_for_participants_and_never_the_final_truth(cast):
    offer_download(cast.challenge, cast.organiser, "Images", "", InputFile("images.html", b"<b>"))
    address = cast.page(f"downloads/{cast.challenge.downloads.get().pk}/")
    assert [browser_of(user).get(address).status_code for user in (None, cast.outsider)] == [403, 403]
    reply = browser_of(cast.member).get(address)
    assert body(reply) == b"<b>" and reply["Content-Disposition"].startswith("attachment")
    truth = InputFile.from_frame(truth_of(cast.frames["final"]), "data.csv")
    with pytest.raises(Refusal, match="must never get"):
        offer_download(
            cast.challenge, cast.organiser, "Data", "", InputFile(truth.name, truth.data.replace(b",", b";"))
        )


def test_markdown_is_cleaned(cast):
    text = "*Hello* <script>alert(1)</script> <a href='javascript:alert(1)' onclick='x()'>link</a>"
    browser_of(cast.organiser).post(cast.page("organise/pages/new/"), {"title": "Rules", "body": text})
    page = browser_of(None).get(cast.page(f"pages/{cast.challenge.pages.get().pk}/")).content.decode()
    assert "<em>Hello</em>" in page and "alert" not in page and "onclick" not in page


def test_the_audit_log_is_append_only(cast):
    entry = cast.challenge.log.first()
    for change in (entry.save, entry.delete, cast.challenge.log.all().delete, lambda: LogEntry.objects.update(text="")):
        with pytest.raises(TypeError, match="append-only"), transaction.atomic():
            change()
    assert "Published the challenge" in browser_of(cast.organiser).get(cast.page("organise/log/")).content.decode()
