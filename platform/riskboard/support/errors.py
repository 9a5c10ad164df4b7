"""Refusals by HTTP status, and the one form that the API gives them."""

from typing import TYPE_CHECKING, Any

from scoring.refusal import Refusal

if TYPE_CHECKING:
    from rest_framework.response import Response


class Forbidden(Refusal):
    status = 403


class Conflict(Refusal):
    """The request is sound, but comes too early or too late."""

    status = 409


class TooLarge(Refusal):
    status = 413


class TooOften(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503

    def __init__(self) -> None:
        super().__init__("The site cannot reach its database just now. Try again in a minute; that does no harm.")


class StorageFailure(Refusal):
    status = 507

    def __init__(self) -> None:
        super().__init__(
            "The site’s file storage is full or out of reach, so nothing was saved. "
            "Try again shortly, and tell the organisers if it lasts."
        )


def status_of(refusal: Refusal) -> int:
    return getattr(refusal, "status", 400)


def api_error(error: Exception, context: dict[str, Any]) -> "Response | None":
    """Every error is {"errors": [sentence, …]}. Refusals go on to the middleware, which does the same."""
    from rest_framework.views import exception_handler  # it reads the settings, which name this module

    response = exception_handler(error, context)
    if response is not None:
        found = response.data if isinstance(response.data, dict) else {"detail": response.data}
        causes = [
            str(cause) if field == "detail" else f"{field}: {cause}"
            for field, given in found.items()
            for cause in (given if isinstance(given, list) else [given])
        ]
        response.data = {"errors": causes}
    return response
