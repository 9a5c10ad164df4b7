"""Leases. A worker claims a job for a short time and keeps renewing; only the holder may finish it."""

import logging
import os
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from riskboard.jobs.models import UNFINISHED, Heartbeat, Job
from riskboard.support import storage
from riskboard.support.errors import StorageFailure

AnyJob = TypeVar("AnyJob", bound=Job)

LEASE = timedelta(seconds=20)
RENEW_SECONDS = 4
PAUSE = timedelta(seconds=3)
LONGEST_SECONDS = 3600  # after this a job counts as hung
MOST_ATTEMPTS = 3
ALIVE = timedelta(seconds=45)

log = logging.getLogger(__name__)


def record_heartbeat(queue: str) -> None:
    now = timezone.now()
    if not Heartbeat.objects.filter(queue=queue, at__gt=now - PAUSE).exists():
        Heartbeat.objects.update_or_create(queue=queue, defaults={"at": now})


def is_alive(queue: str) -> bool:
    return Heartbeat.objects.filter(queue=queue, at__gt=timezone.now() - ALIVE).exists()


def unclaimed(jobs: QuerySet[AnyJob]) -> QuerySet[AnyJob]:
    return jobs.filter(state__in=UNFINISHED, free_at__lte=timezone.now())


def _same(job: Job) -> QuerySet[Any]:
    """The job, if nobody has claimed or finished it since it was read."""
    return type(job)._default_manager.filter(pk=job.pk, lease=job.lease, state__in=UNFINISHED)


def claim(in_order: QuerySet[AnyJob]) -> AnyJob | None:
    """One conditional UPDATE, so that it needs no row lock and is the same on SQLite."""
    for job in unclaimed(in_order).filter(attempts__lt=MOST_ATTEMPTS)[:20]:
        lease, until = uuid.uuid4(), timezone.now() + LEASE
        if unclaimed(_same(job)).update(
            state=Job.State.RUNNING, lease=lease, free_at=until, attempts=F("attempts") + 1
        ):
            job.lease = lease
            return job
    return None


def finish(job: Job, state: Job.State, **results: Any) -> bool:
    """False if the lease has passed to another worker."""
    return bool(_same(job).update(state=state, finished_at=timezone.now(), **results))


def exhausted(jobs: QuerySet[AnyJob]) -> QuerySet[AnyJob]:
    return unclaimed(jobs).filter(attempts__gte=MOST_ATTEMPTS)


def give_up(job: Job) -> bool:
    return finish(job, Job.State.FAILED, problem=job.problem or "The worker stopped each time, perhaps out of memory.")


def run(job: AnyJob, queue: str, work: Callable[[AnyJob], None]) -> None:
    try:
        with _renewing(job, queue):
            work(job)
    except Exception as error:
        log.exception("Work on %s failed", job)
        if isinstance(error, Error):
            connection.close()
        again = {
            "state": Job.State.QUEUED,
            "free_at": timezone.now() + PAUSE,
            "problem": type(error).__name__,
        }
        _same(job).update(**again, attempts=F("attempts") - int(_is_outage(error)))


def _is_outage(error: Exception) -> bool:
    """Then it is not the job's fault. One file that cannot be read is no outage."""
    if isinstance(error, StorageFailure):
        try:
            storage.probe()
        except StorageFailure:
            return True
    return isinstance(error, OperationalError | InterfaceError)


@contextmanager
def _renewing(job: Job, queue: str) -> Iterator[None]:
    done, give_up_at = threading.Event(), time.monotonic() + LONGEST_SECONDS

    def renew() -> None:
        while not done.wait(RENEW_SECONDS):
            if time.monotonic() > give_up_at:
                log.error("Work on %s hangs, so this worker ends", job)
                os._exit(1)  # compiled code cannot be interrupted; whatever runs the worker starts another
            with suppress(Error):  # the database may be back for the next renewal
                _same(job).update(free_at=timezone.now() + LEASE)
                record_heartbeat(queue)
            connection.close()

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
