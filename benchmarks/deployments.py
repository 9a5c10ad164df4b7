"""The two deployments, as real processes on loopback."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Page, sync_playwright

from tests.harness.servers import Postgres, Redis
from tests.harness.site import PASSWORD, QUIET_BROWSER, Site
from tests.needs import program

EMBEDDED, PRODUCTION = "embedded", "PostgreSQL and Redis"


@contextmanager
def deployed(name: str) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        if name == EMBEDDED:
            with Site(folder) as site:
                yield site.serve()
            return
        with (
            Postgres() as postgres,
            Redis() as redis,
            Site(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url) as site,
        ):
            yield site.compose()


@contextmanager
def browser_on(site: Any, signed_in: bool) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET_BROWSER)
        page = browser.new_page(base_url=site.url, viewport={"width": 1440, "height": 900})
        if signed_in:
            page.goto("/accounts/login/")
            page.fill("[name=login]", "member1@example.org")
            page.fill("[name=password]", PASSWORD)
            page.click("main button")
            page.wait_for_url("/")
        yield page
