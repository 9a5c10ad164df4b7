"""Waitress in each of gunicorn's processes.

Waitress takes in whole requests on one thread, so a slow or stalled upload holds none of those that answer. These
classes add what a deadline needs: the time of the last byte, an early refusal, and threads of their own for uploads.
"""

import os
import resource
import socket
import threading
import time
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.urls import Resolver404, resolve
from django.utils import timezone
from gunicorn.workers.base import Worker
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher, WSGITask

from riskboard.stored_files import sweep_forever
from riskboard.support.memory import return_free_memory
from riskboard.support.uploads import BODY_WAS_LOST, FORM_BYTES, RECEIVED_AT, body_limit
from scoring.refusal import Refusal

FEWEST_THREADS, MOST_THREADS = 5, 10  # of one process. Each keeps a connection to the database
MOST_CONNECTIONS = 2000  # from clients, to one process
TRIM_SECONDS, LINGER_SECONDS = 3, 1
USUAL_DATABASE_CONNECTIONS = 100  # PostgreSQL's default
SPARE_DATABASE_CONNECTIONS = 20  # for workers, backups and the database's own administrator


def threads_of_each(processes: int) -> int:
    """As many as the database has connections for. A process needs one more, now and then, outside its threads."""
    needed = processes * (MOST_THREADS + 1) + SPARE_DATABASE_CONNECTIONS
    if connection.vendor != "postgresql" or needed <= USUAL_DATABASE_CONNECTIONS:
        return MOST_THREADS
    with connection.cursor() as cursor:
        cursor.execute("SHOW max_connections")
        available = int(cursor.fetchone()[0]) - SPARE_DATABASE_CONNECTIONS
    connection.close()  # or the processes would share it
    if (threads := available // processes - 1) < FEWEST_THREADS:
        most = available // (FEWEST_THREADS + 1)
        raise Refusal(f"PostgreSQL has connections for {most} web processes. Run fewer, or raise its max_connections.")
    return min(threads, MOST_THREADS)


class Request(HTTPRequestParser):  # type: ignore[misc]
    body_rcv: Any
    completed: bool
    received_at: datetime
    body_was_lost = was_cut_short = False

    def received(self, data: bytes) -> int:
        try:
            used: int = super().received(data)
        except OSError:  # a large body waits on the disk, which is full
            used, self.body_was_lost = 0, True
        self.received_at = timezone.now()
        size = len(self.body_rcv) if self.chunked else self.content_length
        if self.body_was_lost or (size > FORM_BYTES and size > self._limit):
            self._stop_reading(size)
            return len(data)
        return used

    @cached_property
    def _limit(self) -> float:
        try:
            match = resolve(self.path)
            return body_limit(match.func, match.kwargs)
        except Resolver404:
            return FORM_BYTES
        except Error:  # the site will say so, once the body is in
            return float("inf")
        finally:
            connection.close()  # this thread is outside Django's cycle of requests

    def _stop_reading(self, size: int) -> None:
        """The site then refuses the request in its own words, and the connection ends."""
        with suppress(OSError):
            self.close()
        self.body_rcv, self.completed, self.expect_continue = None, True, False
        self.was_cut_short = True
        self.headers |= {"CONTENT_LENGTH": str(size), "CONNECTION": "close"}


class Task(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> dict[str, Any]:
        environ: dict[str, Any] = super().get_environment()
        environ[RECEIVED_AT], environ[BODY_WAS_LOST] = self.request.received_at, self.request.body_was_lost
        self.channel.has_unread_body = self.request.was_cut_short
        return environ


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class, task_class = Request, Task
    has_unread_body = False

    def handle_close(self) -> None:
        """Closing on unread bytes resets the connection, and a proxy would then report that in place of the refusal."""
        if self.has_unread_body and self.socket:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                threading.Timer(LINGER_SECONDS, self.socket.dup().close).start()
        super().handle_close()


class Dispatcher(ThreadedTaskDispatcher):  # type: ignore[misc]
    """Files queue by themselves, so that a rush at the deadline keeps no reader waiting."""

    def __init__(self, threads: int) -> None:
        super().__init__()
        for_uploads = max(3, 2 * threads // 5)  # more than check files at once; see submissions/uploads.py
        self._uploads = ThreadedTaskDispatcher()
        self._uploads.set_thread_count(for_uploads)
        self.set_thread_count(threads - for_uploads)

    def add_task(self, channel: Channel) -> None:
        if channel.requests[0].headers.get("CONTENT_TYPE", "").startswith("multipart/"):
            self._uploads.add_task(channel)
        else:
            super().add_task(channel)

    @property
    def is_busy(self) -> bool:
        return any(each.queue or each.active_count for each in (self, self._uploads))


class WaitressWorker(Worker):  # type: ignore[misc]
    def run(self) -> None:
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 3 * MOST_CONNECTIONS  # each may have a socket and two buffers open
        files = wanted if most_files == resource.RLIM_INFINITY else min(wanted, most_files)
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, most_files))
        dispatcher = Dispatcher(self.cfg.threads)
        server = create_server(
            self.wsgi,
            _dispatcher=dispatcher,
            sockets=[listener.sock for listener in self.sockets],
            connection_limit=files // 3,
            asyncore_use_poll=True,
            channel_timeout=settings.SILENT_SECONDS,
            cleanup_interval=1,
            recv_bytes=1 << 17,
            outbuf_overflow=1 << 25,  # above the 16 MB that it holds of a reply, so an export never waits on the disk
            max_request_body_size=1 << 60,  # Request holds each address to its own limit
            clear_untrusted_proxy_headers=False,  # the settings say which proxies Django trusts
            log_socket_errors=False,
            ident="",
        )
        server.channel_class = Channel
        serving = threading.Thread(target=server.run, daemon=True)
        serving.start()
        threading.Thread(target=sweep_forever, daemon=True).start()  # here, since each web server has its own folder
        next_trim = 0.0
        while self.alive and serving.is_alive() and os.getppid() == self.ppid:
            self.notify()
            time.sleep(0.2)
            if time.monotonic() > next_trim:
                return_free_memory()
                next_trim = time.monotonic() + TRIM_SECONDS
        server.accepting = False
        deadline = time.monotonic() + self.cfg.graceful_timeout
        while dispatcher.is_busy and time.monotonic() < deadline:
            time.sleep(0.05)
