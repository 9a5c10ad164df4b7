"""How the site and the commands start and end, on machines that are not like ours."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

from riskboard import processes
from riskboard.cli.client import Client
from scoring.refusal import Refusal
from tests.cohorts import blurred, cohort, truth_of
from tests.harness.servers import free_port, is_listening, wait_for
from tests.harness.site import CHALLENGE, Site, zipped
from tests.needs import ROOT


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_folder_serves_one_site_whose_parts_end_when_it_is_killed(tmp_path):
    with Site(tmp_path) as site:
        site.serve()
        assert "A site is running in" in site.run("riskboard", "serve", "--port", free_port(), check=False).stderr
        parts = [pid for last in (site.port, "worker", "--background", "scheduler") for pid in site.children(last)]
        assert len(parts) == 4
        site.processes["serve"].kill()
        wait_for(lambda: not any(map(is_running, parts)) and not is_listening(site.port))
        site.kill("serve")
        assert site.serve().health()["database"] == "ok"


def test_an_ipv6_address(tmp_path):
    with Site(tmp_path, URL="", HOST="::1") as site:
        del site.environment["RISKBOARD_URL"]
        site.start("serve", ["riskboard", "serve"])
        wait_for(lambda: f"is at http://[::1]:{site.port}/" in site.log)
        assert httpx.get(f"http://[::1]:{site.port}/", trust_env=False).status_code == 200


@pytest.fixture
def gateway():
    """It answers everything with its `status` and `body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(server.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(server.body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_refusal_is_not_healthy(gateway):
    gateway.status, gateway.body = 400, ""
    assert not processes.is_healthy(*gateway.server_address)


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (413, "<html>", "too large"),
        (500, json.dumps({"message": "Internal"}), "Try again"),
        (403, json.dumps({"errors": [{"code": 1}]}), "Check the address"),
        (200, "[]", "Check the address"),
    ],
)
def test_submit_explains_a_gateways_answer(gateway, status, body, advice):
    gateway.status, gateway.body = status, body
    with Client(f"http://127.0.0.1:{gateway.server_port}", "token") as client, pytest.raises(Refusal, match=advice):
        client.upload("trial", "final", Path("result.zip"), None, {}, False)


def test_scores_can_be_redirected_under_a_windows_code_page(tmp_path):
    truth_of(cohort()).to_csv(tmp_path / "truth.csv")
    for name, noise in (("Łódź.zip", 0), ("b.zip", 1)):
        (tmp_path / name).write_bytes(zipped(blurred(cohort(), noise)))
    with Site(tmp_path) as site:
        site.environment["PYTHONIOENCODING"] = "cp1252"
        assert "Łódź" in site.run("riskboard", "score", "risk", "--truth", "truth.csv", "Łódź.zip", "b.zip").stdout


def test_the_loops_run_where_no_cache_can_be_written(tmp_path):
    shutil.copytree(ROOT / "scoring", tmp_path / "scoring", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "scoring/estimators/__pycache__").touch()  # a file, where Numba wants a folder
    with Site(tmp_path) as site:
        site.environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), os.devnull)
        program = "from scoring.estimators import sample; print(sample.__file__, sample._draw(5, 1, 0)[:, 0].sum())"
        assert site.run("python", "-c", program).stdout == f"{tmp_path}/scoring/estimators/sample.py 5\n"


def test_an_organiser_submits_for_a_team(tmp_path):
    truth_of(cohort()).to_csv(tmp_path / "truth.csv")
    (tmp_path / "result.zip").write_bytes(zipped(cohort()))
    with Site(tmp_path) as site:
        site.serve().load(CHALLENGE.format(slug="trial", kind="risk", replicates=100) + 'uploads_by = "organisers"')
        where = ("--site", site.url, "--challenge", "trial", "--round", "validation")
        shown = site.run("riskboard", "submit", "result.zip", *where, "--team", "Team 2", "--token", site.tokens[0])
        assert "tAUC" in shown.stdout and "Team 2" in site.http.get("/challenges/trial/validation/").text
