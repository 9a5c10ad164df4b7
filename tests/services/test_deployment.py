"""The parts of docker-compose.yml, as real processes: the proxy, PostgreSQL, Redis, S3 and SMTP."""

import json
import os
import random
import re
import signal
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox

from riskboard.accounts import mail
from riskboard.accounts.models import OutgoingMail
from tests.cohorts import blurred, cohort, truth_of
from tests.forms import FormParser
from tests.harness.servers import S3, Postgres, Proxy, Redis, free_port, wait_for
from tests.harness.site import CHALLENGE, PARTS, PASSWORD, PDF, SERVICES, Site, zipped
from tests.needs import ROOT, program

SECRETS = {"RISKBOARD_URL": "https://challenges.example.org", "RISKBOARD_SECRET_KEY": "a", "POSTGRES_PASSWORD": "b"}


def compose_config(settings):
    command = [program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True)


def test_the_compose_file_is_valid_and_only_its_proxy_is_public():
    services = json.loads(compose_config(SECRETS).stdout)["services"]
    ports = [
        (name, port.get("host_ip"), port["target"]) for name in services for port in services[name].get("ports", [])
    ]
    assert ports == [("proxy", None, 80), ("proxy", None, 443), ("web", "127.0.0.1", 8000)]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]


def test_the_compose_file_passes_on_every_documented_setting():
    table = (ROOT / "docs/operations.md").read_text().partition("## Settings")[2].partition("\n## ")[0]
    documented = {name for row in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for name in re.findall(r"\w+", row)}
    read = set(re.findall(r'env\("(\w+)"', (ROOT / "platform/riskboard/settings.py").read_text()))
    assert len(read) > 10 and read <= documented
    given = {f"RISKBOARD_{name}": name for name in documented - {"DATA_DIR", "HOST", "PORT"}}  # the image's own
    services = json.loads(compose_config(SECRETS | given).stdout)["services"]
    for name in PARTS:
        assert given.items() <= services[name]["environment"].items()


@pytest.mark.parametrize("absent", SECRETS)
def test_the_compose_file_has_no_default_secret(absent):
    assert absent in compose_config(SECRETS | {absent: ""}).stderr


@pytest.fixture(scope="module")
def s3():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (S3.credentials | {"AWS_EC2_METADATA_DISABLED": "true", "NO_PROXY": "127.0.0.1"}).items():
            patch.setenv(name, value)
        with S3() as server:
            yield server


@pytest.fixture
def smtp(tmp_path):
    server = Controller(Mailbox(tmp_path / "inbox"), "127.0.0.1", free_port())
    server.start()
    yield server
    server.stop()


def behind(proxy, site):
    site.http.close()
    site.url = site.environment["RISKBOARD_URL"] = proxy.url
    trusted = ssl.create_default_context(cafile=proxy.authority)
    site.http = httpx.Client(base_url=proxy.url, verify=trusted, timeout=120, trust_env=False)


def send_form(site, page, action=None, **fields):
    parser = FormParser(page)
    parser.feed(site.http.get(page).text)
    form = next(form for form in parser.forms if form.action == (action or page))
    return site.http.post(form.action, data=form.fields | fields, headers={"Origin": site.url})


def upload_slowly(site, result, pdf):
    """In 20 parts over four seconds. Gives the reply, and when the last part was sent."""
    files = {"result": ("result.zip", result), "description": (PDF.name, pdf)}
    request = site.http.build_request("POST", f"{site.round}submissions/", files=files, headers=site.as_team(1))
    data, times = request.read(), []

    def parts():
        for start in range(0, len(data), size := len(data) // 20 + 1):
            time.sleep(0.2)
            times.append(datetime.now(UTC))
            yield data[start : start + size]

    return site.http.post(request.url, content=parts(), headers=request.headers), times[-1]


def test_a_challenge_from_sign_in_to_restore_behind_the_proxy(postgres, redis_server, s3, smtp, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([program("pg_dump").removesuffix("pg_dump"), os.environ["PATH"]]))
    bucket, frame = s3.new_bucket(), cohort()
    shared = bucket | {
        "DATABASE_URL": postgres.new_database(),
        "REDIS_URL": redis_server.url,
        "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}",
        "SECRET_KEY": "$starts like a variable",
        "SITE_NAME": "$Trials",
        "SILENT_SECONDS": 2,
    }
    with (
        Site(tmp_path / "web", **shared) as site,
        Site(tmp_path / "workers", **shared) as elsewhere,
        Proxy(site.port) as proxy,
    ):
        behind(proxy, site)
        site.run(*SERVICES["migrate"]["command"])
        for name in PARTS:
            (site if name == "web" else elsewhere).start(name)
        truth_of(frame).to_csv(site.folder / "truth.csv", index=False)
        site.load(CHALLENGE.format(slug="trial", kind="risk", replicates=200).replace("validation", "final"))
        site.round = "/api/v1/challenges/trial/rounds/final/"
        wait_for(site.health)

        signed_in = send_form(site, "/accounts/login/", login="organiser@example.org", password=PASSWORD)
        assert signed_in.status_code == 302 and "Secure" in signed_in.headers["Set-Cookie"]
        assert "$Trials" in site.http.get("/").text and "max-age" in signed_in.headers["Strict-Transport-Security"]

        large = PDF.data + b"%" + random.Random(0).randbytes(9_000_000).hex().encode() + b"\n" + PDF.data[-60:]
        reply, last_part_at = upload_slowly(site, zipped(frame), large)
        assert reply.status_code == 201, reply.text
        assert datetime.fromisoformat(reply.json()["receipt"]["received_at"]) >= last_part_at
        site.wait_until(key := reply.json()["id"])
        assert {site.http.post("/accounts/profile/", content=bytes(5_000_000)).status_code for _ in range(10)} == {413}

        invitation = {"email": "new@example.org"}
        site.http.post("/api/v1/challenges/trial/team/invitations/", data=invitation, headers=site.as_team(1))
        assert proxy.url in wait_for(lambda: list(tmp_path.glob("inbox/new/*")))[0].read_text()
        assert not list(tmp_path.glob("*/data/files/*/*"))
        stored = s3.objects(bucket)
        public = {httpx.get(f"{s3.url}/{bucket['S3_BUCKET']}/{name}").status_code for name in stored}
        assert public == {403}

        organise = "/challenges/trial/organise/"
        assert send_form(site, organise, f"{organise}final/close/").status_code == 302
        assert send_form(site, f"{organise}final/release/", confirmed="on").status_code == 302
        site.http.cookies.clear()
        expected = site.leaderboard()
        assert [row["submission"] for row in expected] == [key]
        Postgres.query(shared["DATABASE_URL"], "INSERT INTO submissions_arrival (round_id, at) VALUES (1, now())")
        site.run("riskboard", "backup", tmp_path / "backup.zip")

    for target in (bucket, s3.new_bucket()):
        database = postgres.new_database()
        with Site(tmp_path / target["S3_BUCKET"], **shared | target | {"DATABASE_URL": database}) as restored:
            restored.run("riskboard", "restore", tmp_path / "backup.zip")
            restored.round = site.round
            restored.start("web")
            wait_for(restored.health)
            assert [row["metrics"] for row in restored.leaderboard()] == [row["metrics"] for row in expected]
            assert (
                restored.http.get(f"/api/v1/submissions/{key}/description/", headers=site.as_team(1)).content == large
            )
            assert Postgres.query(database, "SELECT * FROM submissions_arrival") == []
    assert s3.objects(bucket) == stored  # the live files were not touched


def test_storage_that_refuses_or_falls_silent(s3, tmp_path):
    bucket, frame = s3.new_bucket(), cohort()
    with Site(tmp_path, **bucket) as site:
        site.environment["AWS_SECRET_ACCESS_KEY"] = "wrong"
        assert "SignatureDoesNotMatch" in site.run("riskboard", "serve", check=False).stderr
        site.environment |= S3.credentials
        site.run("riskboard", "migrate")
        site.start("web", ["riskboard", "web", "--processes", "1"])
        wait_for(site.populate(frame).health)
        assert site.upload(zipped(frame)).status_code == 201
        s3.process.send_signal(signal.SIGSTOP)
        try:
            assert site.health()["storage"] == "ok"  # from a moment ago: visitors cannot make the site write
            reply = site.upload(zipped(blurred(frame, 0.5)))  # this client waits as long as a release does
        finally:
            s3.process.send_signal(signal.SIGCONT)
        assert reply.status_code == 507 and "nothing was saved" in reply.text


def test_many_web_processes_stay_within_the_connections_of_postgresql(postgres, tmp_path):
    with Site(tmp_path, DATABASE_URL=(database := postgres.new_database())) as site:
        site.run("riskboard", "migrate")
        assert "connections for 13 web" in site.run("riskboard", "web", "--processes", "14", check=False).stderr
        site.start("web", ["riskboard", "web", "--processes", "9"])
        wait_for(site.health)

        def visit(number):
            return (site.http.get("/") if number % 2 else site.upload(b"")).status_code

        site.round, site.tokens = "/api/v1/challenges/none/rounds/none/", ["", "unknown"]
        with ThreadPoolExecutor(150) as pool:
            assert set(pool.map(visit, range(900))) == {200, 401}
        assert Postgres.query(database, "SELECT count(*) FROM pg_stat_activity WHERE usename != ''")[0][0] <= 80


def test_a_backup_connects_with_the_options_in_the_databases_address(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([program("pg_dump").removesuffix("pg_dump"), os.environ["PATH"]]))
    database = postgres.new_database()
    with Site(tmp_path, DATABASE_URL=f"{database}?target_session_attrs=any") as site:
        site.environment["PGTARGETSESSIONATTRS"] = "standby"  # which this server is not
        site.run("riskboard", "migrate")
        assert "Saved" in site.run("riskboard", "backup", "backup.zip").stdout


class RedisWithTls(Redis):
    def start(self):
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
        command = [program("openssl"), *request.split(), "-keyout", "key", "-out", "certificate"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        tls = ("--tls-cert-file", "certificate", "--tls-key-file", "key", "--tls-auth-clients", "no")
        self.run("redis-server", "--bind", "127.0.0.1", "--port", 0, "--tls-port", self.port, *tls)


@pytest.mark.parametrize(
    ("host", "is_trusted", "state"),
    [("localhost", True, "ok"), ("localhost", False, "failing"), ("127.0.0.1", True, "failing")],
)
def test_the_certificate_of_redis_is_checked(host, is_trusted, state, tmp_path):
    with RedisWithTls() as redis:
        query = f"?ssl_ca_certs={redis.folder}/certificate" * is_trusted
        with Site(tmp_path, REDIS_URL=f"rediss://{host}:{redis.port}/0{query}") as site:
            check = "from riskboard import startup; startup.start_django(); from riskboard import health as h"
            assert site.run("python", "-c", f"{check}; print(h._state(h._broker))").stdout.strip() == state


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


class RefusingMailbox(Mailbox):
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("unknown"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"


@pytest.mark.django_db
def test_mail_outlasts_a_server_that_hangs_and_passes_an_address_that_is_refused(settings, tmp_path, time_machine):
    settings.EMAIL_BACKEND, settings.EMAIL_TIMEOUT = "django.core.mail.backends.smtp.EmailBackend", 0.3
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    time_machine.move_to(start := datetime.now(UTC))
    mail.enqueue(["unknown@example.org", "known@example.org"], "Hello", "Text")
    with socket.create_server(("127.0.0.1", settings.EMAIL_PORT)):  # it never answers
        mail.deliver()
        mail.deliver()
    assert list(OutgoingMail.objects.values_list("attempts", flat=True)) == [1, 1]
    server = Controller(RefusingMailbox(tmp_path / "inbox"), "127.0.0.1", settings.EMAIL_PORT)
    server.start()
    try:
        while waiting := OutgoingMail.objects.order_by("due_at").first():
            time_machine.move_to(waiting.due_at + timedelta(milliseconds=1))
            mail.deliver()
    finally:
        server.stop()
    (message,) = tmp_path.glob("inbox/new/*")
    assert "To: known@example.org" in message.read_text() and (datetime.now(UTC) - start).days == 3
