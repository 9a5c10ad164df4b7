"""Wakes the workers. Failing to is harmless: the work is in the database, and the sweep finds it."""

import logging
from typing import Any

from django.db import transaction

from riskboard.jobs.celery import app
from riskboard.jobs.queues import TASKS

# A request must not wait for a broker that is down.
IMPATIENT = {"max_retries": 0, "socket_connect_timeout": 0.5, "socket_timeout": 0.5}

log = logging.getLogger(__name__)


def broker() -> Any:

    return app.connection_for_write(transport_options=IMPATIENT)


def wake(queue: str) -> None:
    """Once the present transaction has committed, so that the worker sees its work."""
    transaction.on_commit(lambda: _send(queue))


def _send(queue: str) -> None:

    try:
        with broker() as connection:
            app.send_task(TASKS[queue], queue=queue, connection=connection, retry=False, ignore_result=True)
    except Exception as error:
        log.warning("The broker is out of reach (%s); the sweep will find the work", type(error).__name__)
