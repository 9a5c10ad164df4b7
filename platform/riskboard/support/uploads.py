"""What the web server and the views agree on about a request's body: its limit, and when it had all arrived."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TypeVar

from django.http import HttpRequest
from django.utils import timezone

View = TypeVar("View", bound=Callable[..., Any])

FORM_BYTES = 1_000_000
# Keys of the WSGI environment. No header can set them.
RECEIVED_AT, BODY_WAS_LOST = "riskboard.received_at", "riskboard.body_was_lost"


def accepts_up_to(limit: Callable[..., int]) -> Callable[[View], View]:
    """Lets a view take files. `limit` gives their bytes, from the arguments in the address."""

    def mark(view: View) -> View:
        view.file_limit = limit  # type: ignore[attr-defined]
        return view

    return mark


def body_limit(view: Any, address: Mapping[str, Any]) -> int:
    return FORM_BYTES + (int(view.file_limit(**address)) if hasattr(view, "file_limit") else 0)


def received_at(request: HttpRequest) -> datetime:
    moment: datetime = request.META.get(RECEIVED_AT) or timezone.now()
    return moment
