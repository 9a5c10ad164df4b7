"""Runs the parts of the embedded site, and starts again any that stops."""

import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

from scoring.refusal import Refusal

STOP_SECONDS = 8


def require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise Refusal(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port.") from None


def answers(host: str, port: int) -> bool:
    local = "127.0.0.1" if host == "0.0.0.0" else host
    try:
        with build_opener(ProxyHandler({})).open(f"http://{local}:{port}/healthz", timeout=5):
            return True
    except (URLError, OSError) as error:
        return getattr(error, "code", None) == 400  # it is up, but does not know itself by this name


@contextmanager
def running(host: str, port: int) -> Iterator[None]:
    """Ctrl-C and SIGTERM end the block, and all the parts with it."""
    parts = (
        ["web", "--host", host, "--port", str(port)],
        ["worker"],
        ["worker", "--background"],
        ["scheduler"],
    )
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep_running, args=(part, stopping)) for part in parts]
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


def _keep_running(part: list[str], stopping: threading.Event) -> None:
    while not stopping.is_set():
        process = subprocess.Popen([sys.executable, "-m", "riskboard.cli", *part], stdin=subprocess.DEVNULL)
        while process.poll() is None and not stopping.wait(0.2):
            pass
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()  # its job's lease runs out, and the job is taken up again
            process.wait()
        stopping.wait(1)
