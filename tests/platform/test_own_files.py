"""From a registry's export to the paper's tables, on the site."""

import csv
import io
import shlex
import zipfile

import pytest
from typer.testing import CliRunner

from leaderboard.analyses import start_analyses
from riskboard.challenges.content import declare_analysis, offer_download
from riskboard.cli import app
from riskboard.organise.toml_export import challenge_as_toml
from riskboard.organise.toml_import import load_challenge
from riskboard.submissions.moderation import set_aside
from riskboard.submissions.uploads import add_reference
from riskboard.teams.moderation import set_disqualified
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from tests.cast import Cast, body, browser_of, person, work
from tests.cohorts import blurred, cohort, predictions_of, truth_of
from tests.platform.test_studies import confirm_page
from tests.scoring.test_truth_headings import as_registry


def confirmed(tab, **answers):
    tab.send(preview="", **answers)
    return tab.send(confirm="", reason="The registry’s own export")


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_the_confirm_page_proposes_columns_and_events_and_the_file_stays_as_it_is(db, empty_caches, tmp_path):
    frame = cohort(400, 2, "f", competing=0)
    cast = Cast("risk", final=frame)
    cast.submit(cast.member)
    work()
    before = cast.board(user=cast.organiser)["results"][0]["metrics"]
    registry = as_registry(frame, ("Alive", "Dead, any cause"))
    tab = confirm_page(cast, registry)
    proposed = {name: value for name, value in tab.fields.items() if name.endswith("_column") and value}
    assert proposed == {"id_column": "patient_id", "time_column": "os_years", "event_column": "os_status"}
    assert sorted(value for name, value in tab.fields.items() if name.startswith("role_")) == ["censoring", "outcome"]
    assert "will have a 95% interval of about ±0.0" in tab.send(preview="")
    assert "Saved." in confirmed(tab)
    cast.close_and_release()
    after = cast.board()["results"][0]["metrics"]
    assert {key: each["estimate"] for key, each in after.items()} == pytest.approx(
        {k: e["estimate"] for k, e in before.items()}, rel=1e-3
    )
    assert cast.post_files(cast.member, "validation").status_code == 201  # its truth keeps its own headings

    organiser = browser_of(cast.organiser)
    (tmp_path / "export.zip").write_bytes(body(organiser.get(cast.page("organise/final/export.zip"))))
    assert zipfile.ZipFile(tmp_path / "export.zip").read("truth.csv") == InputFile.from_frame(registry, "").data
    assert "Verified" in CliRunner().invoke(app, ["verify", str(tmp_path / "export.zip")]).stdout
    assert "--event-column os_status" in organiser.get(cast.page("evaluation/")).content.decode()
    for table in (registry, registry.rename(columns={"Patient ID": "Subject", "OS_STATUS": "Vital status"})):
        with pytest.raises(Refusal, match="holds the outcomes"):
            offer_download(
                cast.challenge, cast.organiser, "Labels", "", InputFile("a.csv", InputFile.from_frame(table, "").data)
            )
    (tmp_path / "trial.toml").write_text(challenge_as_toml(cast.round().challenge))
    assert load_challenge(tmp_path / "trial.toml").changes == []


def test_another_column_can_be_chosen_and_an_unclear_one_is_asked_for(cast):
    frame = cast.frames["final"]
    tab = confirm_page(cast, truth_of(frame).assign(relapse=frame["event"].map({0: "A", 1: "B", 2: "C"})))
    assert tab.fields["event_column"] == "event"
    assert "Say what each value counts as" in tab.send(event_column="relapse", preview="")
    roles = {name: "" for name in tab.fields if name.startswith("role_")}
    names = {tab.fields[name.replace("role", "name")]: name for name in roles}
    assert "Saved." in confirmed(tab, **{names["A"]: "censoring", names["B"]: "outcome", names["C"]: "competing"})
    protocol = cast.round().version.protocol
    assert (protocol.event_column, protocol.causes, protocol.censor_codes, protocol.competing_codes) == (
        "relapse",
        (1, "B"),
        ("A",),
        ("C",),
    )


def test_a_binary_truth_in_words(db, empty_caches):
    cast = Cast("binary")
    frame = cast.frames["final"]
    tab = confirm_page(
        cast,
        truth_of(frame)
        .rename(columns={"outcome": "Response"})
        .replace({"Response": {0: "No response", 1: "Complete"}}),
    )
    assert "Saved." in confirmed(tab) and cast.round().version.protocol.causes == (1, "Complete")


@pytest.fixture
def analysed(db, empty_caches):
    cast = Cast("risk", baseline="Age only", thresholds=[0.3], top_shares=[0.1])
    kind = cast.task.get_kind()
    declare_analysis(cast.task, cast.organiser, kind.analysis({"name": "Early", "ensemble_best": 2}))
    add_reference(cast.round(), cast.organiser, "Age only", cast.result(noise=3))
    cheat = person("cheat")
    cheats = cast.form_team(cheat, "Cheats")
    cast.form_team(person("idle"), "Idle")
    for user, noise in ((cast.member, 0.2), (cast.rival, 0.6), (cheat, 0)):
        cast.submit(user, noise=noise)
    set_aside(cast.submit(cast.member, noise=2), cast.organiser, "The wrong file")
    set_disqualified(cheats, cast.organiser, True, "Two accounts")
    work()
    declare_analysis(cast.task, cast.organiser, kind.analysis({"name": "Late", "ensemble": ["Members", "Age only"]}))
    start_analyses(cast.round(), cast.organiser)
    work()
    return cast


def test_the_report_has_the_papers_tables(analysed):
    client, address = browser_of(analysed.organiser), analysed.page("organise/final/analyses/")
    rows = rows_of(body(client.get(address + "results.csv")))
    members = {
        row["quantity"]: row for row in rows if (row["analysis"], row["entry"]) == ("Primary analysis", "Members")
    }
    for quantity in ("tauc_less_baseline", "brier_less_baseline", "ppv_at_0.3", "sensitivity_in_top_0.1"):
        assert float(members[quantity]["lower"]) < float(members[quantity]["upper"])
    assert members["tauc_less_baseline"]["compared_with"] == "Age only (reference)"
    ensembles = {row["analysis"]: row["post_hoc"] for row in rows if row["entry"] == "Ensemble of 2"}
    assert ensembles == {"Early": "False", "Late": "True"}
    took_part = [row for row in rows if row["analysis"] == "Participation"]
    counts = {row["quantity"]: int(row["estimate"]) for row in took_part if row["quantity"]}
    assert [counts[key] for key in ("people", "teams", "teams_in_round", "teams_ranked", "uploads")] == [4, 4, 3, 2, 4]
    assert {row["entry"]: row["note"] for row in took_part if row["entry"]} == {
        "Members": "Left out. An upload was set aside: The wrong file",
        "Cheats": "Left out. Disqualified: Two accounts",
        "Idle": "Left out. It has no upload in this round.",
    }
    assert {"roc", "calibration"} < {row["curve"] for row in rows_of(body(client.get(address + "curves.csv")))}
    page = client.get(f"{address}{analysed.round().analysis_run.jobs.first().pk}/").content.decode()
    for text in (page, body(client.get(address + "report.html")).decode()):
        assert all(part in text for part in ("Against the baseline", "All pairs", "PPV at 30%", "Two accounts"))


def test_operating_points_are_never_published(analysed):
    analysed.close_and_release()
    stored = analysed.round().releases.get().evaluations.first().summary["metrics"]
    assert not any("_at_" in key or "_top_" in key for key in stored)
    assert "PPV" not in browser_of(None).get(analysed.page("final/")).content.decode()


def test_analyse_takes_a_baseline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    truth_of(cohort()).to_csv("truth.csv")
    for name, noise in (("a", 0), ("b", 0.5), ("age", 3)):
        predictions_of(blurred(cohort(), noise)).to_csv(f"{name}.csv")
    (tmp_path / "plan.toml").write_text('kind = "risk"\nanalyses = [{ name = "Both", ensemble = ["a", "b.csv"] }]')
    ended = CliRunner().invoke(app, shlex.split("analyse plan.toml --truth truth.csv --baseline age.csv a.csv b.csv"))
    rows = rows_of((tmp_path / "analyses/results.csv").read_bytes())
    compared = {row["entry"] for row in rows if row["quantity"] == "tauc_less_baseline"}
    assert (ended.exit_code, compared) == (0, {"a.csv", "b.csv", "Ensemble of 2"})
    assert (tmp_path / "analyses/curves.csv").stat().st_size > 10_000
