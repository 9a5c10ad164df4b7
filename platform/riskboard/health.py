"""Whether the site's parts work: /healthz, and the check before a start."""

import threading
from collections.abc import Callable

from django.core.cache import caches
from django.http import HttpRequest, JsonResponse

from riskboard.jobs.dispatch import broker
from riskboard.jobs.models import Heartbeat
from riskboard.jobs.queues import SCORING
from riskboard.support import storage
from riskboard.support.errors import StorageFailure
from scoring.refusal import Refusal

_probing = threading.Lock()


def _database() -> None:
    Heartbeat.objects.exists()


def _broker() -> None:
    with broker() as connection:
        connection.default_channel.queue_declare(SCORING)


def _state(check: Callable[[], object]) -> str:
    try:
        check()
    except Exception:  # each client library has errors of its own, and their text may hold addresses
        return "failing"
    return "ok"


def _storage_state() -> str:
    """Anyone may ask, and finding out means writing to the storage, so an answer serves for a while."""
    with _probing:
        return str(caches["health"].get_or_set("storage", lambda: _state(storage.probe)))


def require_storage() -> None:
    """For the operator, who may see the cause."""
    try:
        storage.probe()
    except StorageFailure as failure:
        raise Refusal(f"The file storage cannot be written to: {failure.__cause__}") from None


def healthz(request: HttpRequest) -> JsonResponse:
    states = {"database": _state(_database), "broker": _state(_broker), "storage": _storage_state()}
    return JsonResponse(states, status=200 if set(states.values()) == {"ok"} else 503)
