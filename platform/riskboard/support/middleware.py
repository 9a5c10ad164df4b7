"""What holds for every request: limits on its size, clear refusals, no caching and compression."""

import logging
from itertools import chain
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.gzip import GZipMiddleware
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from riskboard.support.errors import StorageFailure, TooLarge, Unavailable, is_database_outage, is_disk_full, status_of
from riskboard.support.responses import RedirectAfterRefusal
from riskboard.support.uploads import BODY_WAS_LOST, body_limit
from scoring.refusal import Refusal

log = logging.getLogger(__name__)


def refusal_response(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """None for an error that is neither a refusal nor an outage."""
    if is_database_outage(error):
        log.error("The database failed", exc_info=error)
        error = Unavailable()
    elif is_disk_full(error):
        log.error("The disk is full", exc_info=error)
        error = StorageFailure()
    if not isinstance(error, Refusal):
        return None
    status = status_of(error)
    if request.path.startswith("/api/"):
        return JsonResponse({"errors": error.causes}, status=status)
    came_from = request.headers.get("Referer")
    pressed_button = request.method == "POST" and status in (400, 403, 409)
    if pressed_button and came_from and url_has_allowed_host_and_scheme(came_from, request.get_host()):
        messages.error(request, " ".join(error.causes))
        return RedirectAfterRefusal(came_from)
    # The page's header asks the database who is signed in, which must not be tried while it is down.
    page = render_to_string("refused.html", {"causes": error.causes}, request if status < 500 else None)
    return HttpResponse(page, status=status)


class RefusalMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        if any("\0" in text for text in (request.path, *chain(*dict(request.GET.lists()).values()))):
            return refusal_response(request, Refusal("The address holds a null character."))  # PostgreSQL takes none
        stated = request.META.get("CONTENT_LENGTH") or "0"
        if not stated.isdecimal() or int(stated) == 0:
            return None
        try:
            if request.META.get(BODY_WAS_LOST):
                raise StorageFailure
            limit = body_limit(view, kwargs)
            if int(stated) > limit:
                raise TooLarge(f"The upload is too large: {int(stated):,} bytes, and the limit is {limit:,} in all.")
            if hasattr(view, "file_limit") and not getattr(view, "csrf_exempt", False):
                request.FILES.keys()  # read here, where a full disk is caught
        except Exception as error:
            if response := refusal_response(request, error):
                return response
            raise
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal_response(request, error)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code == 404 and request.path.startswith("/api/") and not request.resolver_match:
            response = JsonResponse({"errors": ["There is no such address. See /api/schema/."]}, status=404)
        # What a page shows depends on who asks, so no proxy may keep it.
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response


class GZipUnlessStreaming(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return response if response.streaming else super().process_response(request, response)
