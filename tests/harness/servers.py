"""Real PostgreSQL and Redis servers, on free loopback ports."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg2
import redis

from tests.needs import program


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


class Redis(Server):
    """It saves nothing, so it always starts empty."""

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url)
