"""Installed outside the checkout, from a wheel and from a git address."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from riskboard.scoring_code.archive import NAME, scoring_archive
from tests.cohorts import cohort, truth_of
from tests.harness.servers import wait_for
from tests.harness.site import Site, zipped
from tests.needs import ROOT

pytestmark = pytest.mark.skipif(os.environ.get("CI") != "true", reason="it downloads packages; CI=true runs it")


def uv(*arguments):
    subprocess.run([Path(sys.executable).with_name("uv"), *arguments, "--quiet"], check=True)


def start_demo(site):
    site.start("demo", ["riskboard", "demo", "--data-dir", "demo"])
    wait_for(site.health)
    wait_for((site.folder / "demo/demo.json").exists, seconds=300)
    return json.loads((site.folder / "demo/demo.json").read_text())


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_riskboard_scores_and_runs_the_demo(source, tmp_path):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(["git", "clone", "--quiet", "-c", "core.symlinks=false", ROOT, tmp_path / "copy"], check=True)
        uv("build", "--wheel", "--out-dir", tmp_path, tmp_path / "copy")  # from a checkout as Windows makes it
        (package,) = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv(
        "pip",
        "install",
        "--python",
        tmp_path / "venv/bin/python",
        "--compile-bytecode",
        "--constraint",
        ROOT / "requirements.txt",
        package,
    )

    with Site(tmp_path / "site", programs=tmp_path / "venv/bin") as site:
        truth_of(cohort()).to_csv(site.folder / "truth.csv")
        (site.folder / "result.zip").write_bytes(zipped(cohort()))
        assert (
            "tAUC"
            in site.run("riskboard", "score", "risk", "--truth", "truth.csv", "--html", "a.html", "result.zip").stdout
        )

        demo = start_demo(site)
        page = site.http.get("/challenges/risk/validation/").text
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert "Imaginary Imaging Lab" in page and len(assets) >= 5
        assert {site.http.get(asset).status_code for asset in assets} == {200}
        boards = {
            slug: site.http.get(f"/api/v1/challenges/{slug}/rounds/final/leaderboard/").json()
            for slug in ("risk", "detection", "gbsg")
        }
        assert [(board["sealed"], len(board["results"])) for board in boards.values()] == [
            (True, 0),
            (True, 0),
            (False, 4),
        ]
        site.tokens = [demo[role]["token"] for role in ("organiser", "participant")]
        for name, sample in demo["samples"].items():
            site.round = "/api/v1/challenges/{}/rounds/{}/".format(*name.split("/"))
            site.wait_until(site.upload(Path(sample["result"]).read_bytes()).json()["id"])
        export = site.http.get("/api/v1/challenges/gbsg/rounds/final/export/", headers=site.as_team(0))
        (site.folder / "export.zip").write_bytes(export.content)
        assert "Verified" in site.run("riskboard", "verify", "export.zip").stdout

        before = site.http.get("/challenges/risk/validation/leaderboard.json").json()
        site.processes["demo"].send_signal(signal.SIGINT)
        assert site.processes["demo"].wait() == 0
        (site.folder / "demo/demo.json").unlink()
        assert start_demo(site) == demo
        assert site.http.get("/challenges/risk/validation/leaderboard.json").json() == before


def test_the_scoring_code_installs_and_gives_its_worked_example(tmp_path):
    (tmp_path / "code.zip").write_bytes(scoring_archive())
    zipfile.ZipFile(tmp_path / "code.zip").extractall(tmp_path)
    folder, programs = tmp_path / NAME, tmp_path / "venv/bin"
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv(
        "pip",
        "install",
        "--python",
        programs / "python",
        "--constraint",
        folder / "site-versions.txt",
        tmp_path / "code.zip",
    )
    assert not (programs / "django-admin").exists()
    command = [programs / "riskboard", "score", "risk", "--truth", "truth.csv", "--html", "report.html", "risk.csv"]
    shown = subprocess.check_output(command, cwd=folder / "example", text=True, env={"COLUMNS": "200"})
    worked = re.findall(r"^\| (.+?) \|.*\| (\d\.\d{3,}) \|$", (folder / "README.md").read_text(), re.MULTILINE)
    assert len(worked) == 4 and all(re.search(rf"{label} +{value} ", shown) for label, value in worked)
