"""What a released version stored must open, whole, in this one."""

import json
import os
import sqlite3
import time
from contextlib import closing

import pytest
from allauth.mfa.totp.internal import auth as totp
from typer.testing import CliRunner

from riskboard.cli import app
from scoring.reports.manifest import sha256
from tests.harness.servers import Postgres, wait_for
from tests.harness.site import Site
from tests.needs import ROOT, program

FORMAT_1 = ROOT / "tests" / "formats" / "1"


class Restored(Site):
    def query(self, sql):
        if url := self.environment.get("RISKBOARD_DATABASE_URL"):
            return Postgres.query(url, sql)
        with closing(sqlite3.connect(self.folder / "data" / "riskboard.sqlite3")) as connection:
            return connection.execute(sql).fetchall()

    def get(self, path, role=None):
        token = {"Authorization": f"Bearer {self.contents['tokens'][f'{role}@example.org']}"} if role else {}
        return self.http.get(path, headers=token).raise_for_status()

    def send(self, path, **fields):
        self.http.get(path)
        return self.http.post(path, data=fields | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]})

    def sign_in(self, email):
        self.http.cookies.clear()
        return self.send("/accounts/login/", login=email, password=self.contents["password"])


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request, tmp_path_factory):
    settings = {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if request.param != "sqlite" else {}
    with Restored(tmp_path_factory.mktemp("format"), **settings) as site:
        if settings:
            site.environment["PATH"] = os.pathsep.join(
                [program("pg_restore").removesuffix("pg_restore"), os.environ["PATH"]]
            )
        site.contents = json.loads((FORMAT_1 / request.param / "contents.json").read_text())
        site.run("riskboard", "restore", FORMAT_1 / request.param / "backup.zip")
        site.serve()
        wait_for(lambda: site.query("SELECT DISTINCT state FROM submissions_evaluation") == [("done",)])
        yield site
        assert "ERROR" not in site.log


def test_every_account_upload_and_log_line_is_there(site):
    contents = site.contents
    assert [name for (name,) in site.query("SELECT name FROM accounts_user ORDER BY id")] == contents["accounts"]
    for key, digest in contents["uploads"].items():
        assert sha256(site.get(f"/api/v1/submissions/{key}/result/", "organiser").content) == digest
    joined = "challenges_logentry l JOIN challenges_challenge c ON c.id = challenge_id"
    log = site.query(f"SELECT slug, text FROM {joined} ORDER BY l.id")
    assert list(map(list, log[: len(contents["log"])])) == contents["log"]


def test_the_token_and_the_second_factor_work(site):
    assert site.get("/api/v1/challenges/risk/team/", "member").json()["name"] == "Members"
    assert "/2fa/" in site.sign_in("member@example.org").headers["Location"]
    code = totp.format_hotp_value(totp.hotp_value(site.contents["totp_secret"], int(time.time()) // 30))
    site.send("/accounts/2fa/authenticate/", code=code)
    assert "Synthetic member" in site.get("/accounts/profile/").text


@pytest.mark.parametrize("kind", ["risk", "detection"])
def test_a_release_stays_as_it_was(site, kind):
    site.http.cookies.clear()
    then, api = site.contents["releases"][kind], f"/api/v1/challenges/{kind}/rounds/final/"
    assert site.get(f"{api}manifest/").json() == then["manifest"]
    board = site.get(f"{api}leaderboard/").json()
    assert (board["release"], board["scoring_version"]) == (1, "1")
    for row, entry in zip(board["results"] + board["references"], then["manifest"]["entries"], strict=True):
        assert (row["submission"], row["rank"], row["post_hoc"]) == (
            entry["submission"],
            entry["rank"],
            entry["team"] == "Late model",
        )
        for key, values in entry["metrics"].items():
            for end in ("estimate", "lower", "upper"):
                assert row["metrics"][key][end] == (values[end] and pytest.approx(values[end], rel=5.1e-4))
    curves = site.get(f"/api/v1/submissions/{then['leader']}/report/").json()["curves"]
    for end in ("x", "y", "lower", "upper"):
        assert {key: curve[end] for key, curve in curves.items()} == {
            key: curve[end] for key, curve in then["curves"].items()
        }
    for page in ("", "charts/", "compare/", "record/", "leaderboard.csv"):
        site.get(f"/challenges/{kind}/final/{page}")
    (site.folder / "export.zip").write_bytes(site.get(f"{api}export/", "organiser").content)
    assert "Verified release 1" in CliRunner().invoke(app, ["verify", str(site.folder / "export.zip")]).stdout


def test_an_open_round_gets_a_budget_from_the_upgrade_larger_pools_and_a_secret_seed(site):
    site.http.cookies.clear()
    latest, replaced = site.get("/api/v1/challenges/risk/rounds/validation/submissions/", "member").json()
    assert latest["receipt"]["uploads_left"] == 20
    assert not replaced["receipt"]["description_is_public"]  # it was sent again as private
    report = site.get(f"/api/v1/submissions/{latest['id']}/report/").json()
    assert (report["scoring_version"], report["setting"]["seed"]) == ("2", None)
    assert report["curves"]["net_benefit"]["pool_size"] > 10
    assert site.get(f"/api/v1/submissions/{latest['id']}/report/", "organiser").json()["setting"]["seed"] > 10**9
    assert (
        "20 scored uploads in the validation round, counted from now"
        in site.get("/challenges/risk/validation/record/").text
    )


def test_an_account_that_lost_its_address_has_the_one_it_asked_for(site):
    site.sign_in("moved@example.org")
    assert "You sign in as moved@example.org" in site.get("/accounts/email/").text


def test_the_operator_can_remove_a_second_factor(site):
    assert "password alone" in site.run("riskboard", "reset-two-factor", "member@example.org").stdout
    assert site.sign_in("member@example.org").headers["Location"] == "/"


def test_the_stored_analyses_open(site):
    site.sign_in("organiser@example.org")
    for slug, pk, name in site.contents["analyses"]:
        page = site.get(f"/challenges/{slug}/organise/final/analyses/{pk}/").text
        assert name in page and "out of date" in page


@pytest.mark.parametrize(("kind", "unchecked"), [("risk", True), ("detection", False)])
def test_an_export_verifies_and_what_cannot_be_checked_is_named(kind, unchecked, tmp_path):
    def verify(manifest):
        (tmp_path / "manifest.json").write_text(json.dumps(manifest))
        export = FORMAT_1 / "sqlite" / f"{kind}-export.zip"
        return CliRunner().invoke(app, ["verify", str(export), "--manifest", str(tmp_path / "manifest.json")])

    manifest = json.loads((FORMAT_1 / "sqlite" / "contents.json").read_text())["releases"][kind]["manifest"]
    ended = verify(manifest)
    assert ended.exit_code == 0 and ("since scoring version 1: the ICI’s interval." in ended.stdout) == unchecked
    key = "ici" if kind == "risk" else "auc"
    manifest["entries"][0]["metrics"][key]["estimate"] += 0.001
    assert f"{key} estimate is" in verify(manifest).stderr
    assert "Install a newer one" in verify(manifest | {"scoring_version": "99"}).stderr
