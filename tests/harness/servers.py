"""Real PostgreSQL, Redis, S3 and proxy servers, on free loopback ports."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import boto3
import psycopg2
import redis

from tests.needs import ROOT, program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=90, every=0.1):
    """The limit only keeps a broken run from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(every)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="riskboard-server-"))
        self.create()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def create(self):
        """Prepares the folder, for a server that needs it."""


class Postgres(Server):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def create(self):
        shutil.chown(self.folder, self.user or os.geteuid())
        self._run("initdb", "--username=riskboard", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, name, *arguments):
        command = [program(name), "--pgdata", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def new_database(self):
        name = f"site_{uuid.uuid4().hex}"
        self.query(f"postgresql://riskboard@127.0.0.1:{self.port}/postgres", f"CREATE DATABASE {name}")
        return f"postgresql://riskboard@127.0.0.1:{self.port}/{name}"

    @staticmethod
    def query(url, sql, *parameters):
        connection = psycopg2.connect(url)
        try:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(sql, parameters)
            return cursor.fetchall() if cursor.description else None
        finally:
            connection.close()


class Foreground(Server):
    def run(self, name, *arguments, **environment):
        with (self.folder / "log").open("a") as log:
            command, environment = [program(name), *map(str, arguments)], os.environ | environment
            self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        wait_for(lambda: is_listening(self.port) or self.process.poll() is not None)
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.kill()
        self.process.wait()


class S3(Foreground):
    """SeaweedFS."""

    credentials = {"AWS_ACCESS_KEY_ID": "site", "AWS_SECRET_ACCESS_KEY": "made up", "AWS_DEFAULT_REGION": "us-east-1"}

    def start(self):
        identity = {
            "name": "site",
            "credentials": [{"accessKey": "site", "secretKey": "made up"}],
            "actions": ["Admin"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        ports = [f"-{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        self.run(
            "weed",
            *("server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-master.raftHashicorp", "-master.volumeSizeLimitMB=200", "-volume.max=50", "-volume.minFreeSpace=0"),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
            *(f"{option}={self.port if option == '-s3.port' else free_port()}" for option in ports),
        )
        self.url = f"http://127.0.0.1:{self.port}"
        keys = {"aws_access_key_id": "site", "aws_secret_access_key": "made up", "region_name": "us-east-1"}
        self.client = boto3.client("s3", endpoint_url=self.url, **keys)

    def new_bucket(self):
        self.client.create_bucket(Bucket=(name := uuid.uuid4().hex))
        self.client.put_object(Bucket=name, Key="first", Body=b"it takes a while to make a volume")
        self.client.delete_object(Bucket=name, Key="first")
        return {"S3_BUCKET": name, "S3_ENDPOINT": self.url}

    def objects(self, bucket):
        listed = self.client.list_objects_v2(Bucket=bucket["S3_BUCKET"]).get("Contents", [])
        return {each["Key"]: each["LastModified"] for each in listed}


class Proxy(Foreground):
    """The project's Caddyfile. For the name localhost, Caddy makes the certificate itself."""

    def __init__(self, upstream_port):
        self.upstream = f"127.0.0.1:{upstream_port}"

    def start(self):
        self.url = f"https://localhost:{self.port}"
        only_here = f"admin off\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {free_port()}"
        (self.folder / "Caddyfile").write_text(f"{{\n{only_here}\n}}\nimport {ROOT / 'Caddyfile'}\n")
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        self.run("caddy", "run", RISKBOARD_URL=self.url, UPSTREAM=self.upstream, **homes)
        wait_for(lambda: "certificate obtained successfully" in (self.folder / "log").read_text())
        self.authority = self.folder / "caddy/pki/authorities/local/root.crt"


class Redis(Foreground):
    """It saves nothing, so it always starts empty."""

    def start(self):
        self.run("redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "")

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url)
