"""Runs the parts of the embedded site, and starts again any that stops."""

import fcntl
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from scoring.refusal import Refusal

STOP_SECONDS = 8
LOCK_SECONDS = 3  # for the parts of a site that was just killed to end
LOOPBACKS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # by the address that stands for all


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def local_url(host: str, port: int) -> str:
    return f"http://{host_and_port(LOOPBACKS.get(host, host), port)}"


def require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise Refusal(
            f"Cannot listen on {host_and_port(host, port)}: {error.strerror}. Choose another with --port."
        ) from None


def is_healthy(host: str, port: int) -> bool:
    try:
        # A site always knows itself as localhost, whatever address it listens on.
        reply = httpx.get(f"{local_url(host, port)}/healthz", headers={"Host": "localhost"}, trust_env=False)
    except httpx.TransportError:
        return False
    return reply.status_code == 200


@contextmanager
def folder_lock(folder: Path) -> Iterator[int]:
    """Gives its file descriptor. The lock lasts until every process that has a copy has ended, however it ends."""
    deadline = time.monotonic() + LOCK_SECONDS
    with (folder / "site.lock").open("a") as file:
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise Refusal(f"A site is running in {folder}. Stop it, or choose another --data-dir.") from None
                time.sleep(0.1)
        yield file.fileno()


@contextmanager
def running(host: str, port: int, lock: int) -> Iterator[None]:
    """Ctrl-C and SIGTERM end the block, and all the parts with it."""
    parts = (
        ["web", "--host", host, "--port", str(port)],
        ["worker"],
        ["worker", "--background"],
        ["scheduler"],
    )
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep_running, args=(part, lock, stopping)) for part in parts]
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup stays in force
            signal.signal(number, signal.default_int_handler)
    try:
        for keeper in keepers:
            keeper.start()
        yield
    except KeyboardInterrupt:
        pass
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_running(part: list[str], lock: int, stopping: threading.Event) -> None:
    command = [sys.executable, "-m", "riskboard.supervised", *part]
    while not stopping.is_set():
        with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[lock]) as process:
            while process.poll() is None and not stopping.wait(0.2):
                pass
            process.terminate()
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()  # its job's lease runs out, and the job is taken up again
        stopping.wait(1)
