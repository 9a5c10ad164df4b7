"""The demo's study of 72,076 women, from its truth to a verified release, and then every page of the demo."""

import html
import json
import re
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urljoin

from playwright.sync_api import Page

from benchmarks.deployments import browser_on
from benchmarks.measuring import heading, row, seconds
from riskboard.demo import screening
from riskboard.demo.files import csv_file
from tests.harness.servers import wait_for
from tests.harness.site import Site

RISK, FINAL = "/challenges/risk/", "/api/v1/challenges/risk/rounds/final/"
LINK = re.compile(r'(?:href|data-charts)="([/?][^"#]*)"')
SLOWEST = 5


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        heading("The demo’s study", "what", "through", "time")
        _timed("starting a new demo, with all its entries scored", "command", partial(_start_demo, site))
        organiser = json.loads((site.folder / "data/demo.json").read_text())["organiser"]
        with browser_on(site, signed_in=False) as page:
            page.set_default_timeout(300_000)
            page.goto("/accounts/login/")
            page.fill("[name=login]", organiser["email"])
            page.fill("[name=password]", organiser["password"])
            page.click("main button")
            _organise(site, page)
            _release(site, {"Authorization": f"Bearer {organiser['token']}"})
            session = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in page.context.cookies())
        _every_page(site, {"Cookie": session})


def _timed(what: str, through: str, action: Callable[[], object]) -> None:
    row(what, through, f"{seconds(action):.2f} s")


def _start_demo(site: Any) -> None:
    site.start("demo", ["riskboard", "demo", "--data-dir", "data"])
    wait_for((site.folder / "data/demo.json").exists, seconds=300)


def _organise(site: Any, page: Page) -> None:
    def press(button: str, until: str, within: str = "main") -> None:
        page.locator(within).get_by_role("button", name=button).first.click()
        page.locator(within).get_by_text(until).first.wait_for()

    page.goto(f"{RISK}organise/final/truth/")
    truth = csv_file(screening.example("B", seed=5).truth).data
    page.set_input_files("[name=truth]", {"name": "truth.csv", "mimeType": "text/csv", "buffer": truth})
    _timed(
        "a truth, until the page says what was understood", "page", partial(press, "Upload and check", "Observed risk")
    )
    page.goto(f"{RISK}organise/analyses/")
    final = "section[aria-label='Final round']"
    _timed("the final round’s 15 analyses", "page", partial(press, "Run", "Report (HTML)", final))


def _release(site: Any, token: dict[str, str]) -> None:
    def export() -> None:
        reply = site.http.get(f"{FINAL}export/", headers=token).raise_for_status()
        (site.folder / "export.zip").write_bytes(reply.content)

    site.http.post(f"{FINAL}close/", json={"reason": "A benchmark"}, headers=token).raise_for_status()
    _timed("its release", "API", lambda: site.http.post(f"{FINAL}release/", headers=token).raise_for_status())
    _timed("its export", "API", export)
    _timed("`verify`", "command", partial(site.run, "riskboard", "verify", "export.zip"))
    _timed("`backup` of the whole demo", "command", partial(site.run, "riskboard", "backup", "backup.zip"))
    _timed("`restore`", "command", partial(site.run, "riskboard", "restore", "backup.zip", "--data-dir", "restored"))


def _every_page(site: Any, session: dict[str, str]) -> None:
    """All that an organiser can reach by links, downloads and charts' data too, each at its first request."""
    waiting, taken = ["/"], {}
    while waiting:
        path = waiting.pop()
        reply = site.http.get(path, headers=session)
        if reply.is_server_error:
            raise RuntimeError(f"{path} answered {reply.status_code}")
        taken[path] = reply.elapsed.total_seconds()
        if reply.headers.get("Content-Type", "").startswith("text/html") and "Content-Disposition" not in reply.headers:
            found = {urljoin(path, html.unescape(link)) for link in LINK.findall(reply.text)}
            waiting += sorted(found - taken.keys() - set(waiting))
    heading(f"All {len(taken):,} addresses of the demo", "which", "time")
    row("median", f"{1000 * statistics.median(taken.values()):.0f} ms")
    row("99th percentile", f"{1000 * statistics.quantiles(taken.values(), n=100)[-1]:.0f} ms")
    for path in sorted(taken, key=taken.__getitem__, reverse=True)[:SLOWEST]:
        row(f"`{path}`", f"{1000 * taken[path]:.0f} ms")
