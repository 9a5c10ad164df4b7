"""Refusals by HTTP status, and the one form that the API gives them."""

import errno
from typing import TYPE_CHECKING, Any

from django.db import InterfaceError, OperationalError
from psycopg2.errorcodes import DISK_FULL

from scoring.refusal import Refusal

if TYPE_CHECKING:
    from rest_framework.response import Response


class Forbidden(Refusal):
    status = 403


class Conflict(Refusal):
    """The request is sound, but comes too early or too late."""

    status = 409


class Destroyed(Refusal):
    status = 410

    def __init__(self) -> None:
        super().__init__("The organisers have destroyed this challenge’s truths and predictions. Its results stay.")


class TooLarge(Refusal):
    status = 413


class TooOften(Refusal):
    status = 429


class MissingFile(Refusal):
    status = 500

    def __init__(self) -> None:
        super().__init__("Its stored file is missing or damaged. Whoever runs this site may have it in a backup.")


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


def is_disk_full(error: Exception) -> bool:
    """Of the site's own disk, or the database's. A transaction that meets it is not committed."""
    cause = error.__cause__
    return (
        (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
        or getattr(cause, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
        or getattr(cause, "pgcode", None) == DISK_FULL
    )


def is_database_outage(error: Exception) -> bool:
    return isinstance(error, OperationalError | InterfaceError) and not is_disk_full(error)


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
