"""A challenge as TOML, and back."""

import tomllib

import pytest

from leaderboard.analyses import is_post_hoc
from riskboard.challenges import lifecycle
from riskboard.challenges.content import declare_analysis, offer_download, save_content
from riskboard.challenges.models import Challenge, Page
from riskboard.organise.toml_export import challenge_as_toml
from riskboard.organise.toml_import import load_challenge
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from tests.cast import body, browser_of, work
from tests.cohorts import truth_of


@pytest.fixture
def file(shaped, tmp_path):
    challenge, by = shaped.challenge, shaped.organiser
    save_content(Page(challenge=challenge, title="Data", body='A "quoted" \\ line,\r\n"""and Zoë’s'), by)
    offer_download(challenge, by, "Images", "https://example.org/images", None)
    offer_download(challenge, by, "Notes", "", InputFile("notes.txt", b"notes"))
    declare_analysis(shaped.task, by, shaped.task.get_kind().analysis({"name": "By site", "group_by": "site"}))
    lifecycle.edit_details(challenge, by, time_zone="Europe/Stockholm")
    shaped.change_protocol(event_names={1: "cancer"}, brier_grid=[2.5])
    path = tmp_path / "trial.toml"
    path.write_bytes(body(browser_of(by).get(shaped.page("organise/challenge.toml"))))
    return path


def load(file, *edits, reason=""):
    text, said = file.read_text(), []
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    file.with_name("edited.toml").write_text(text)
    return load_challenge(file.with_name("edited.toml"), said.append, reason).changes + said


def test_the_download_changes_nothing_and_makes_the_same_challenge_anew(shaped, file):
    assert load(file) == load(file, 'uploads_by = "organisers"', "") == []
    load(file, 'slug = "trial"', 'slug = "again"')
    again = Challenge.objects.get(slug="again")
    assert tomllib.loads(challenge_as_toml(again)) == tomllib.loads(file.read_text()) | {"slug": "again"}
    assert not again.is_published and again.rounds.get(name="benchmark").follows.name == "final"


def test_a_change_to_an_open_round_needs_a_reason_and_else_nothing_is_done(shaped, file):
    edits = "horizon = 5.0", "horizon = 4.0", 'title = "Trial"', 'title = "Renamed"'
    with pytest.raises(Refusal, match="has opened, so this change needs a reason"):
        load(file, *edits)
    assert (shaped.round().challenge.title, shaped.task.protocol.horizon) == ("Trial", 5)
    assert "Changed: title." in load(file, *edits, reason="A shorter follow-up")
    assert shaped.round().public_changes.first().reason == "A shorter follow-up"
    assert shaped.round().version.protocol.horizon == 4


def test_a_protocol_and_the_truths_that_it_needs_come_together(shaped, file):
    edits = ["[protocol]", '[protocol]\nweight_column = "w"']
    for name in ("validation", "final", "external"):
        truth_of(shaped.frames[name]).assign(w=2).to_csv(file.with_name(f"{name}.csv"))
        edits += [f"[rounds.{name}]", f'[rounds.{name}]\ntruth = "{name}.csv"']
    said = load(file, *edits, reason="Weights")
    assert sum("one determined team" in line for line in said) == 2  # validation, and the benchmark's truth
    assert load(file, *edits) == []


def test_an_old_file_does_not_reopen_a_round_or_move_a_benchmark(shaped, file):
    shaped.submit(shaped.member)
    shaped.close_and_release()
    assert load(file) == ["The final round was closed before the deadline in the file, and stays closed."]
    assert shaped.round("benchmark").phase == "open"


def test_what_the_file_leaves_out_stays_and_a_changed_analysis_is_declared_anew(shaped, file):
    shaped.submit(shaped.member)
    work()
    assert not is_post_hoc(shaped.task.analyses.get())
    load(file, 'group_by = "site"', 'group_by = "age", cuts = [60]')
    assert is_post_hoc(shaped.task.analyses.get()) and not is_post_hoc(
        shaped.task.analyses.get(), shaped.round("external")
    )
    file.write_text(
        """
        slug = "trial"
        title = "Trial"
        organisers = ["organiser@example.org"]
        tasks.response = { kind = "binary", title = "Response", protocol = { replicates = 100 } }
        """
    )
    kept = [line for line in load(file) if "which stays" in line]
    assert len(kept) == 1 + 5 + 1 + 1 and (shaped.challenge.rounds.count(), shaped.round().challenge.terms) == (
        5,
        "Be fair",
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('scores = "sealed"', 'scores = "live"', "has opened, so its scores stay sealed"),
        ("[rounds.external]", "[rounds.more]\n[rounds.external]", 'rounds.more: Say scores = "live" or'),
        ('follows = "final"', 'follows = "last"', "no sealed round “last”"),
        ('task = "response"', 'task = "main"', "It is response, and cannot change"),
        ('task = "response"', 'task = "third"', "no task “third”"),
        ('kind = "binary"', 'kind = "detection"', "cannot change|outcome_name"),
        ("[rounds.external]", "[rounds.team]", "addresses use that word"),
        ('"organiser@example.org"', '"organiser@example.org", "member@example.org"', "competes"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(file, old, new, cause):
    with pytest.raises(Refusal, match=cause):
        load(file, old, new, reason="A reason")
