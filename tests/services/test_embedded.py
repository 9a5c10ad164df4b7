"""`riskboard serve`, with its real broker and workers."""

import os
import signal
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.cohorts import blurred, cohort
from tests.harness.servers import is_listening, wait_for
from tests.harness.site import PDF, Site, zipped

FRAME = cohort(2000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("embedded")) as site:
        yield site.serve().populate(FRAME, teams=20, replicates=100)
        site.processes["serve"].send_signal(signal.SIGINT)
        assert site.processes["serve"].wait() == 0 and not is_listening(site.port)
        with pytest.raises(ProcessLookupError):  # nothing that it started is left
            os.killpg(site.processes["serve"].pid, 0)


def test_a_first_start_makes_a_private_key_and_says_what_to_do_next(site):
    assert wait_for(lambda: "admin you@example.org" in site.log)
    assert [
        (site.folder / "data" / name).stat().st_mode & 0o77 for name in ("", "secret-key", "riskboard.sqlite3")
    ] == [0, 0, 0]
    assert "Nothing is here" in site.http.get("/absent/").text  # and not Django's debug page
    assert "Cannot listen" in site.run("riskboard", "serve", "--data-dir", "other", check=False).stderr


def test_twenty_uploads_at_once(site):
    files = [zipped(blurred(FRAME, team / 10)) for team in range(1, 21)]
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(site.upload, files, range(1, 21)))
    assert {reply.status_code for reply in replies} == {201}
    wait_for(lambda: {row["submission"] for row in site.leaderboard()} == {reply.json()["id"] for reply in replies})
    assert "ERROR" not in site.log


def test_submit_waits_for_the_score(site):
    (site.folder / "result.zip").write_bytes(zipped(FRAME))
    (site.folder / "about.pdf").write_bytes(PDF.data)

    def submit(description="about.pdf", token=site.tokens[1]):
        return site.run(
            "riskboard",
            "submit",
            "result.zip",
            description,
            "--site",
            site.url,
            "--challenge",
            "trial",
            "--token",
            token,
            check=False,
        )

    assert all(part in submit().stdout for part in ("SHA-256", "Read 2,000 rows", "tAUC"))
    assert "is not a PDF" in submit("truth.csv").stderr
    assert "unknown or revoked" in submit(token="wrong").stderr


@pytest.mark.skipif(not Path("/proc").exists(), reason="it finds the worker through /proc")
def test_a_killed_worker_is_started_again(site):
    (worker,) = site.children("worker")
    os.kill(worker, signal.SIGKILL)
    key = site.upload(zipped(blurred(FRAME, 5))).json()["id"]
    site.wait_until(key)
    assert key in [row["submission"] for row in site.leaderboard()]


def test_a_backup_restores_whole_and_a_damaged_one_not_at_all(site, tmp_path):
    data, backup, damaged = zipped(blurred(FRAME, 6)), tmp_path / "backup.zip", tmp_path / "damaged.zip"
    key = site.upload(data).json()["id"]
    site.wait_until(key)
    site.run("riskboard", "backup", backup)
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(damaged, "w") as copy:
        for name in whole.namelist():
            copy.writestr(name, whole.read(name) + b"x" * ("/truth/" in name))
    with Site(tmp_path / "restored") as restored:
        assert "fails its hash" in restored.run("riskboard", "restore", damaged, check=False).stderr
        restored.run("riskboard", "restore", backup)
        assert "not empty" in restored.run("riskboard", "restore", backup, check=False).stderr
        restored.round = site.round
        restored.start("web")
        wait_for(restored.health)
        assert restored.leaderboard() == site.leaderboard()
        assert restored.http.get(f"/api/v1/submissions/{key}/result/", headers=site.as_team(1)).content == data
