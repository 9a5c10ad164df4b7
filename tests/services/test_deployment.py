import json
import os
import subprocess

import boto3
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox
from moto.server import ThreadedMotoServer

from tests.cohorts import cohort
from tests.harness.servers import free_port, wait_for
from tests.harness.site import PARTS, PASSWORD, SERVICES, Site, zipped
from tests.needs import ROOT, program

SECRETS = {"RISKBOARD_URL": "https://challenges.example.org", "RISKBOARD_SECRET_KEY": "a", "POSTGRES_PASSWORD": "b"}


def compose_config(settings):
    command = [program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True)


def test_the_compose_file_is_valid_and_publishes_only_the_web_port_on_loopback():
    services = json.loads(compose_config(SECRETS).stdout)["services"]
    assert [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])] == [
        ("web", "127.0.0.1")
    ]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]


@pytest.mark.parametrize("absent", SECRETS)
def test_the_compose_file_has_no_default_secret(absent):
    assert absent in compose_config(SECRETS | {absent: ""}).stderr


@pytest.fixture
def s3(monkeypatch):
    made_up = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}
    for name, value in (made_up | {"AWS_EC2_METADATA_DISABLED": "true", "NO_PROXY": "127.0.0.1"}).items():
        monkeypatch.setenv(name, value)
    server = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    server.start()
    client = boto3.client("s3", endpoint_url=f"http://127.0.0.1:{port}")
    for bucket in ("site", "restored"):
        client.create_bucket(Bucket=bucket)
    yield client
    server.stop()


@pytest.fixture
def smtp(tmp_path):
    server = Controller(Mailbox(tmp_path / "inbox"), "127.0.0.1", free_port())
    server.start()
    yield server
    server.stop()


def test_workers_elsewhere_with_s3_and_smtp_and_a_backup_of_it_all(
    postgres, redis_server, s3, smtp, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", os.pathsep.join([program("pg_dump").removesuffix("pg_dump"), os.environ["PATH"]]))
    shared = {
        "DATABASE_URL": postgres.new_database(),
        "REDIS_URL": redis_server.url,
        "S3_BUCKET": "site",
        "S3_ENDPOINT": s3.meta.endpoint_url,
        "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}",
    }
    frame = cohort()
    with Site(tmp_path / "web", **shared) as site, Site(tmp_path / "workers", **shared) as elsewhere:
        site.run(*SERVICES["migrate"]["command"])
        for name in PARTS:
            (site if name == "web" else elsewhere).start(name)
        wait_for(site.populate(frame).health)
        key = site.upload(zipped(frame)).json()["id"]
        site.wait_until(key)
        site.http.post(
            "/api/v1/challenges/trial/team/invitations/", data={"email": "new@example.org"}, headers=site.as_team(1)
        )
        assert "new@example.org" in wait_for(lambda: list(tmp_path.glob("inbox/new/*")))[0].read_text()
        assert not list(tmp_path.glob("*/data/files/*/*"))
        for stored in s3.list_objects_v2(Bucket="site")["Contents"]:
            assert site.http.get(f"{s3.meta.endpoint_url}/site/{stored['Key']}").status_code == 403
        site.run("riskboard", "backup", tmp_path / "backup.zip")
        expected = site.leaderboard()

    with Site(
        tmp_path / "restored", **shared | {"DATABASE_URL": postgres.new_database(), "S3_BUCKET": "restored"}
    ) as restored:
        restored.run("riskboard", "restore", tmp_path / "backup.zip")
        restored.round = site.round
        restored.start("web")
        wait_for(restored.health)
        assert restored.leaderboard() == expected
        assert restored.http.get(f"/api/v1/submissions/{key}/result/", headers=site.as_team(1)).content == zipped(frame)


def test_sign_up_works_while_the_mail_server_is_down_and_its_mail_waits_for_no_analysis(tmp_path):
    endless_analysis = """
import time
from riskboard import cli, startup
startup.start_django()
from leaderboard import analyses
analyses.analyse_next = lambda: print("analysing", flush=True) or time.sleep(600)
cli.app(["worker", "--background"])
"""
    server = Controller(Mailbox(tmp_path / "inbox"), "127.0.0.1", free_port())
    with Site(tmp_path / "site", EMAIL_URL=f"smtp://127.0.0.1:{server.port}") as site:
        site.run("riskboard", "migrate")
        for name, command in (("web", None), ("scheduler", None), ("background", ["python", "-c", endless_analysis])):
            site.start(name, command)
        wait_for(lambda: site.health() and "analysing" in site.log)
        site.http.get("/accounts/signup/")
        fields = {"email": "new@example.org", "password1": PASSWORD, "name": "New"}
        fields["csrfmiddlewaretoken"] = site.http.cookies["csrftoken"]
        assert "is on its way" in site.http.post("/accounts/signup/", data=fields, follow_redirects=True).text
        wait_for(lambda: "was not sent" in site.log)
        server.start()
        try:
            (message,) = wait_for(lambda: list(tmp_path.glob("inbox/new/*")))
        finally:
            server.stop()
        assert f"{site.url}/accounts/confirm-email/" in message.read_text()
