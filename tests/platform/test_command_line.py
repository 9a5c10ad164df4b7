import json
import os
import pty
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from riskboard.cli import app
from riskboard.demo.files import result_zip
from tests.cast import body, browser_of, work
from tests.cohorts import blurred, cohort, predictions_of, truth_of, with_horizons

FRAME = cohort()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    truth_of(FRAME).to_csv("truth.csv", index=False)
    predictions_of(with_horizons(FRAME)).to_csv("a.csv", index=False)
    predictions_of(blurred(FRAME, 2)).to_csv("[b] <i>.csv", index=False)


def run(command):
    return CliRunner().invoke(app, shlex.split(command))


def test_several_files_give_entries_in_order_and_comparisons():
    output = json.loads(run("score risk --truth truth.csv --horizon 5 --json a.csv '[b] <i>.csv'").stdout)
    a, b = output["entries"]
    gap = output["comparisons"][0]
    assert (a["name"], gap["a"], gap["b"], gap["metric"]) == ("a.csv", "a.csv", b["name"], "tauc")
    assert gap["estimate"] == pytest.approx(a["metrics"]["tauc"]["estimate"] - b["metrics"]["tauc"]["estimate"])
    assert [entry["metrics"]["integrated_brier"]["estimate"] for entry in (a, b)] == [None, None]  # b has one horizon


def test_the_terminal_and_the_report_state_the_grid_and_the_range_of_thresholds(tmp_path):
    printed = run("score risk --truth truth.csv --html report.html a.csv").stdout
    for text in (printed, (tmp_path / "report.html").read_text()):
        assert "over 1, 2, 3, 4 and 5 years" in text and "to 50%" in text


def test_the_table_and_the_report_keep_names_as_text(tmp_path):
    printed = run("score risk --truth truth.csv --html report.html a.csv '[b] <i>.csv'").stdout
    assert "[b] <i>.csv" in printed and "Paired differences" in printed
    report = (tmp_path / "report.html").read_text()
    assert "[b] &lt;i&gt;.csv" in report and "[b] <i>" not in report


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("absent.csv", "cannot be opened"),
        ("truth.csv", "truth.csv is refused"),
        ("--horizon 20 a.csv", "Nobody is followed"),
        ("--horizon 6 a.csv", "no risk at 6 years"),
        ("--cause 1.5 a.csv", "causes"),
        ("--time-unit weeks a.csv", "time_unit"),
        ("--html absent/report.html a.csv", "No such file"),
    ],
)
def test_a_refusal_goes_to_standard_error(options, cause):
    ended = run(f"score risk --truth truth.csv --json --replicates 9 {options}")
    assert (ended.exit_code, ended.stdout) == (1, "") and cause in ended.stderr


def test_the_command_on_the_evaluation_page_reproduces_the_site(each_kind, tmp_path):
    cast = each_kind
    if cast.task.kind == "risk":
        cast.change_protocol(seed=7, censor_codes=(2,), landmark=0.5, censoring_strata="site", brier_grid=(5,))
    key = cast.submit(cast.member).key
    work()
    truth_of(cast.frames["final"]).to_csv("truth.csv")
    (tmp_path / "result.zip").write_bytes(cast.result().data)
    command = browser_of(None).get(cast.page("evaluation/")).context["command"].removeprefix("riskboard")
    (entry,) = json.loads(run(f"{command} --seed {cast.round().version.seed} --json").stdout)["entries"]
    assert entry["metrics"] == browser_of(cast.organiser).get(f"/api/v1/submissions/{key}/").json()["metrics"]


def test_check_agrees_with_the_site(each_kind, tmp_path):
    cast = each_kind
    (tmp_path / "template.csv").write_bytes(body(browser_of(cast.member).get(cast.page("final/template.csv"))))
    (tmp_path / "result.zip").write_bytes(cast.result().data)
    assert "passes the checks" in run("check result.zip --template template.csv").stdout
    short = result_zip(predictions_of(cast.frames["final"])[2:], cast.task.get_kind().prediction_file)
    (tmp_path / "result.zip").write_bytes(short.data)
    assert (
        run("check result.zip --template template.csv").stderr.splitlines()
        == cast.post_files(cast.member, result=short).json()["errors"]
    )


def test_analyse_writes_the_report_offline(tmp_path):
    (tmp_path / "plan.toml").write_text(
        'kind = "risk"\nprotocol.replicates = 50\n[[analyses]]\nname = "Short"\nhorizon = 2'
    )
    assert run("analyse plan.toml --truth truth.csv a.csv '[b] <i>.csv'").exit_code == 0
    assert "Left out: [b]" in (tmp_path / "analyses/report.html").read_text()
    assert "Short,False,,The primary analysis,event 1 within 2 years" in (tmp_path / "analyses/results.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [("--help", {"numpy", "django"}), ("score risk --truth truth.csv --html a.html a.csv", {"django", "lifelines"})],
)
def test_offline_commands_import_only_what_they_need(arguments, unwanted):
    ended = subprocess.run(
        [sys.executable, "-Ximporttime", "-m", "riskboard.cli", *arguments.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert "typer" in imported and not imported & unwanted


def test_progress_shows_on_a_terminal_alone_and_stays_out_of_the_output():
    command = [sys.executable, "-m", "riskboard.cli", "score", "risk", "--truth", "truth.csv", "--json", "a.csv"]
    screen, terminal = pty.openpty()
    try:
        on_terminal = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
        )
        assert b"Reading" in os.read(screen, 1 << 16)
    finally:
        os.close(screen)
        os.close(terminal)
    piped = subprocess.run(command, capture_output=True)
    assert json.loads(on_terminal.stdout) == json.loads(piped.stdout) and b"Reading" not in piped.stderr
