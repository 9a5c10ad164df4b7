"""/healthz"""

from collections.abc import Callable

from django.http import HttpRequest, JsonResponse

from riskboard.jobs.dispatch import broker
from riskboard.jobs.models import Heartbeat
from riskboard.jobs.queues import SCORING
from riskboard.support import storage


def _database() -> None:
    Heartbeat.objects.exists()


def _broker() -> None:
    with broker() as connection:
        connection.default_channel.queue_declare(SCORING)


def _state(check: Callable[[], None]) -> str:
    try:
        check()
    except Exception:  # each client library has errors of its own, and their text may hold addresses
        return "failing"
    return "ok"


def healthz(request: HttpRequest) -> JsonResponse:
    states = {"database": _state(_database), "broker": _state(_broker), "storage": _state(storage.probe)}
    return JsonResponse(states, status=200 if set(states.values()) == {"ok"} else 503)
