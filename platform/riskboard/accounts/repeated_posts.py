"""Makes a repeated POST harmless: after a double click or a resend, a form gets its first answer again."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError
from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from riskboard.accounts.models import RecentPost
from riskboard.support.errors import Conflict
from riskboard.support.middleware import refusal_response
from riskboard.support.responses import RedirectAfterRefusal

View = TypeVar("View", bound=Callable[..., Any])

REMEMBERED = timedelta(minutes=5)
WAIT_SECONDS = 60  # for the first to finish
CLAIM = "riskboard.recent_post"


def handles_repeats(view: View) -> View:
    """For a view that knows better what a repeat is."""
    view.handles_repeats = True  # type: ignore[attr-defined]
    return view


class RepeatedPostMiddleware(MiddlewareMixin):
    """A form that worked ends in a redirect, and only that is cached. Any other form in between forgets it."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponseBase | None:
        cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME) or request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        is_api = getattr(view, "csrf_exempt", False)
        if request.method != "POST" or not cookie or is_api or hasattr(view, "handles_repeats"):
            return None
        try:
            return _claim_or_repeat(request, _digest(cookie))
        except (Conflict, OperationalError, InterfaceError) as error:
            return refusal_response(request, error)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if CLAIM in request.META:
            claim = RecentPost.objects.filter(pk=request.META[CLAIM])
            with suppress(Error):  # the form's own answer matters more
                if isinstance(response, HttpResponseRedirect) and not isinstance(response, RedirectAfterRefusal):
                    claim.update(location=response.url, cookies=response.cookies.output(header="", sep="\n"))
                else:
                    claim.delete()
        return response


def forget_old_posts() -> None:
    RecentPost.objects.filter(at__lt=timezone.now() - REMEMBERED).delete()


def _claim_or_repeat(request: HttpRequest, browser: str) -> HttpResponseBase | None:
    # The CSRF token differs each time that a page is shown, so a form that is filled in anew is no repeat.
    page = request.POST.get("csrfmiddlewaretoken") or browser
    digest = _digest([page, request.get_full_path(), sorted(request.POST.lists()), _file_hashes(request)])
    RecentPost.objects.filter(Q(at__lt=timezone.now() - REMEMBERED) | Q(browser=browser) & ~Q(pk=digest)).delete()
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        first, is_new = RecentPost.objects.get_or_create(pk=digest, defaults={"browser": browser})
        if is_new:
            request.META[CLAIM] = digest
            return None
        if first.location:
            response = HttpResponseRedirect(first.location)
            if first.browser == browser:  # it dropped the first answer, which may have signed it in
                for line in first.cookies.splitlines():
                    response.cookies.load(line)
            return response
        time.sleep(0.05)
    raise Conflict("This form was sent before, and it is not known yet how that ended. Look before you send it again.")


def _file_hashes(request: HttpRequest) -> list[str]:
    hashes = []
    for _, files in sorted(request.FILES.lists()):
        for file in files:
            hashes.append(hashlib.sha256(file.read()).hexdigest())
            file.seek(0)
    return hashes


def _digest(value: object) -> str:
    return salted_hmac(CLAIM, json.dumps(value), algorithm="sha256").hexdigest()  # keyed: it may be of a password
