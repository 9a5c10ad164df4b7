"""A site made of real processes: the embedded default, or the commands that docker-compose.yml names."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import yaml

from riskboard.demo.files import csv_file, description_pdf, result_zip
from tests.cohorts import predictions_of, truth_of
from tests.harness.servers import free_port, wait_for
from tests.needs import ROOT

PASSWORD = "a long password"
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PARTS = ("web", "worker", "background", "scheduler")
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PDF = description_pdf()
CHALLENGE = """
slug = "{slug}"
kind = "{kind}"
title = "A trial on synthetic data"
overview = "About it"
terms = "Be fair"
organisers = ["organiser@example.org"]
published = true
needs_approval = false
protocol.replicates = {replicates}

[rounds.validation]
opens_at = 2020-01-01T00:00:00
closes_at = 2120-01-01T00:00:00
truth = "truth.csv"
total_limit = 100
"""


def zipped(frame):
    return result_zip(predictions_of(frame), "breast.csv" if "exam" in frame else "risk.csv").data


class Site:
    def __init__(self, folder, programs=Path(sys.executable).parent, **settings):
        self.folder, self.programs, self.port, self.processes = Path(folder), programs, free_port(), {}
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        settings = {"DATA_DIR": self.folder / "data", "PORT": self.port, "URL": self.url} | settings
        self.environment = os.environ | {f"RISKBOARD_{name}": str(value) for name, value in settings.items()}
        # A connection for each request: among threads, httpx's pool can close an idle one that it has just handed out.
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False, headers={"Connection": "close"})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for name in list(self.processes):
            self.kill(name)
        self.http.close()
        if error[0]:
            print(self.log)

    @property
    def log(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("*.log")))

    def run(self, program, *arguments, check=True):
        command = [self.programs / program, *map(str, arguments)]
        ended = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)
        assert not (check and ended.returncode), ended.stderr
        return ended

    def start(self, name, command=None):
        program, *arguments = command or SERVICES[name]["command"]
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [self.programs / program, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self.processes[name]

    def kill(self, name):
        process = self.processes.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def children(self, last_argument):
        """The ids of the processes that `riskboard serve` started with this argument."""
        listed = " ".join(
            path.read_text() for path in Path(f"/proc/{self.processes['serve'].pid}/task").glob("*/children")
        )
        return [
            int(pid)
            for pid in listed.split()
            if Path(f"/proc/{pid}/cmdline").read_text().endswith(f"{last_argument}\0")
        ]

    def health(self):
        with suppress(httpx.TransportError, ValueError):  # a proxy's own answer is not JSON
            return self.http.get("/healthz").json()

    def serve(self):
        self.start("serve", ["riskboard", "serve"])
        wait_for(self.health)
        return self

    def compose(self):
        self.run(*SERVICES["migrate"]["command"])
        for name in PARTS:
            self.start(name)
        wait_for(self.health)
        return self

    def populate(self, frame, teams=2, replicates=1000, slug="trial"):
        """Token 0 is the organiser's."""
        self.slug, self.round = slug, f"/api/v1/challenges/{slug}/rounds/validation/"
        (self.folder / "truth.csv").write_bytes(csv_file(truth_of(frame)).data)
        kind = "detection" if "exam" in frame else "risk"
        return self.load(CHALLENGE.format(slug=slug, kind=kind, replicates=replicates), teams)

    def load(self, toml, teams=2):
        (self.folder / "challenge.toml").write_text(toml)
        self.tokens = json.loads(
            self.run("python", Path(__file__).with_name("populate.py"), "challenge.toml", teams, PASSWORD).stdout
        )
        return self

    def as_team(self, team):
        return {"Authorization": f"Bearer {self.tokens[team]}"}

    def upload(self, data, team=1):
        files = {"result": ("result.zip", data), "description": (PDF.name, PDF.data)}
        return self.http.post(f"{self.round}submissions/", files=files, headers=self.as_team(team))

    def submission(self, key):
        return self.http.get(f"/api/v1/submissions/{key}/", headers=self.as_team(0)).json()

    def wait_until(self, key, status="scored", every=0.1):
        wait_for(lambda: self.submission(key).get("status") == status, every=every)

    def leaderboard(self):
        return self.http.get(f"{self.round}leaderboard/").json()["results"]
