"""A kind from another package, examples/yes-no-kind, on a real site."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskboard.demo.files import result_zip
from tests.harness.servers import wait_for
from tests.harness.site import PDF, Site
from tests.needs import ROOT

CHALLENGE = """
slug = "own"
kind = "yes-no"
title = "Synthetic responses"
overview = "About it"
terms = "Be fair"
organisers = ["organiser@example.org"]
published = true
needs_approval = false
protocol = { replicates = 200, outcome = "a response" }
[rounds.final]
opens_at = 2020-01-01T00:00:00
closes_at = 2120-01-01T00:00:00
truth = "truth.csv"
"""
FINAL = "/api/v1/challenges/own/rounds/final/"

random = np.random.default_rng(0)
TRUTH = pd.DataFrame({"id": range(600), "outcome": (random.random(600) < 0.3).astype(int)})
SHARP = (0.3 + 0.3 * TRUTH["outcome"] + random.normal(0, 0.2, 600)).clip(0, 1).round(4)
TIMID = (0.3 + 0.05 * TRUTH["outcome"] + random.normal(0, 0.01, 600)).round(4)  # the better AUC


def separation(probability):
    return probability[TRUTH["outcome"] == 1].mean() - probability[TRUTH["outcome"] == 0].mean()


def zipped(probability):
    return result_zip(TRUTH[["id"]].assign(probability=probability), "probability.csv").data


@pytest.fixture
def site(tmp_path):
    install = ["pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", tmp_path / "packages"]
    subprocess.run([Path(sys.executable).with_name("uv"), *install, ROOT / "examples/yes-no-kind"], check=True)
    with Site(tmp_path / "site") as site:
        site.environment["PYTHONPATH"] = str(tmp_path / "packages")
        TRUTH.to_csv(site.folder / "truth.csv", index=False)
        yield site


def test_it_goes_from_upload_to_release_and_verify(site):
    site.serve().load(CHALLENGE)
    organiser = site.as_team(0)
    keys = []
    for team, probability in ((1, TIMID), (2, SHARP)):
        files = {"result": ("result.zip", zipped(probability)), "description": (PDF.name, PDF.data)}
        keys.append(site.http.post(f"{FINAL}submissions/", files=files, headers=site.as_team(team)).json()["id"])
    assert site.http.get(f"{FINAL}leaderboard/").json()["results"] == []

    site.http.post(f"{FINAL}close/", headers=organiser).raise_for_status()
    wait_for(lambda: site.http.post(f"{FINAL}release/", headers=organiser).is_success)

    first, second = site.http.get(f"{FINAL}leaderboard/").json()["results"]
    assert (first["team"], second["team"]) == ("Team 2", "Team 1")
    assert first["metrics"]["separation"]["estimate"] == float(f"{separation(SHARP):.4g}")
    assert site.http.get(f"{FINAL}leaderboard/?rank_by=auc").json()["results"][0]["team"] == "Team 1"
    for page in ("own/final/", "own/final/compare/", "own/evaluation/", "own/final/charts/"):
        assert "Separation" in site.http.get(f"/challenges/{page}").text, page
    assert "a response" in site.http.get(f"/submissions/{keys[0]}/").text
    assert "separation_lower" in site.http.get("/challenges/own/final/leaderboard.csv").text

    (site.folder / "export.zip").write_bytes(site.http.get(f"{FINAL}export/", headers=organiser).content)
    assert "all 2 entries’ hashes, metrics and ranks agree" in site.run("riskboard", "verify", "export.zip").stdout


def test_it_has_the_offline_commands(site):
    (site.folder / "result.zip").write_bytes(zipped(SHARP))
    (site.folder / "challenge.toml").write_text(CHALLENGE)
    TRUTH[["id"]].assign(probability="").to_csv(site.folder / "template.csv", index=False)

    options = ["--truth", "truth.csv", "result.zip"]
    scored = site.run("riskboard", "score", "yes-no", "--outcome", "a relapse", "--json", "--html", "r.html", *options)
    (entry,) = json.loads(scored.stdout)["entries"]
    assert entry["setting"]["outcome"] == "a relapse"
    assert entry["metrics"]["separation"]["estimate"] == pytest.approx(separation(SHARP), abs=1e-12)
    assert "passes" in site.run("riskboard", "check", "--template", "template.csv", "result.zip").stdout
    site.run("riskboard", "analyse", "challenge.toml", *options)
    assert "separation" in (site.folder / "analyses/results.csv").read_text()
