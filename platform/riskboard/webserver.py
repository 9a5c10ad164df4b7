"""Waitress in each of gunicorn's processes.

Waitress takes in whole requests on one thread, so a slow or stalled upload holds none of those that answer. These
classes add what a deadline needs: the time of the last byte, an early refusal, and threads of their own for uploads.
"""

import os
import resource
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

from riskboard.support.uploads import BODY_WAS_LOST, FORM_BYTES, RECEIVED_AT, body_limit

PAGE_THREADS, UPLOAD_THREADS = 6, 4
MOST_CONNECTIONS = 2000  # of one process


class Request(HTTPRequestParser):  # type: ignore[misc]
    body_rcv: Any
    completed: bool
    received_at: datetime
    body_was_lost = False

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
        self.headers |= {"CONTENT_LENGTH": str(size), "CONNECTION": "close"}


class Task(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> dict[str, Any]:
        environ: dict[str, Any] = super().get_environment()
        environ[RECEIVED_AT], environ[BODY_WAS_LOST] = self.request.received_at, self.request.body_was_lost
        return environ


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class, task_class = Request, Task


class Dispatcher(ThreadedTaskDispatcher):  # type: ignore[misc]
    """Files queue by themselves, so that a rush at the deadline keeps no reader waiting."""

    def __init__(self) -> None:
        super().__init__()
        self._uploads = ThreadedTaskDispatcher()
        self._uploads.set_thread_count(UPLOAD_THREADS)
        self.set_thread_count(PAGE_THREADS)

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
        dispatcher = Dispatcher()
        server = create_server(
            self.wsgi,
            _dispatcher=dispatcher,
            sockets=[listener.sock for listener in self.sockets],
            connection_limit=files // 3,
            asyncore_use_poll=True,
            channel_timeout=settings.SILENT_SECONDS,
            cleanup_interval=1,
            recv_bytes=1 << 17,
            max_request_body_size=1 << 60,  # Request holds each address to its own limit
            clear_untrusted_proxy_headers=False,  # the settings say which proxies Django trusts
            log_socket_errors=False,
            ident="",
        )
        server.channel_class = Channel
        serving = threading.Thread(target=server.run, daemon=True)
        serving.start()
        while self.alive and serving.is_alive() and os.getppid() == self.ppid:
            self.notify()
            time.sleep(0.2)
        server.accepting = False
        deadline = time.monotonic() + self.cfg.graceful_timeout
        while dispatcher.is_busy and time.monotonic() < deadline:
            time.sleep(0.05)
