"""A leaderboard of 500 teams with 10,000 submissions."""

import http.client
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import cohorts
from benchmarks.deployments import EMBEDDED, PRODUCTION, browser_on, deployed
from benchmarks.measuring import heading, row, seconds
from benchmarks.online import shuffled
from tests.harness.site import zipped

BOARD = "/challenges/trial/validation/"
CONNECTIONS, REQUESTS_EACH = 8, 500


def run() -> None:
    frame = cohorts.screening(5000, rate=0.01)
    results = []
    for name in (EMBEDDED, PRODUCTION):
        with deployed(name) as site:
            site.populate(frame, teams=500)
            site.wait_until(site.upload(zipped(frame)).json()["id"])
            site.run("python", Path(__file__).with_name("crowding.py"))
            uploads = [zipped(shuffled(frame, seed)) for seed in range(1, 6)]
            results.append(_pages(site, uploads) | _in_browser(site))
    heading("500 teams with 10,000 submissions", "what", EMBEDDED, PRODUCTION)
    for what in results[0]:
        row(what, *(result[what] for result in results))


def _get(site: Any, path: str, headers: dict[str, str], times: int = 1) -> list[float]:
    """With the plainest client, since it shares the cores with the site."""
    connection, taken = http.client.HTTPConnection("127.0.0.1", site.port), []
    for _ in range(times):
        start = time.perf_counter()
        connection.request("GET", path, headers={"Accept-Encoding": "gzip", **headers})
        response = connection.getresponse()
        while response.read(1 << 20):  # an export is over a gigabyte, and keeping it would be most of the time
            pass
        taken.append(time.perf_counter() - start)
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
    connection.close()
    return taken


def _pages(site: Any, uploads: list[bytes]) -> dict[str, str]:
    with browser_on(site, signed_in=True) as page:
        session = {"Cookie": "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in page.context.cookies())}

    def p95(path: str, headers: dict[str, str] = session) -> str:
        return f"{1000 * statistics.quantiles(_get(site, path, headers, 60), n=20)[-1]:.0f} ms"

    def flood() -> None:
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            list(pool.map(partial(_get, site, BOARD, {}), [REQUESTS_EACH] * CONNECTIONS))

    _get(site, BOARD, {})
    waits = []
    for upload in uploads:
        key = site.upload(upload).json()["id"]
        waits.append((seconds(partial(site.wait_until, key, every=0.05)), _get(site, BOARD, {})[0]))
        if key not in site.http.get(BOARD).text:
            raise RuntimeError("The page is stale.")
    to_score, first = map(statistics.median, zip(*waits, strict=True))
    return {
        "one more upload, accepted to scored": f"{to_score:.2f} s",
        "the first view after it": f"{first:.2f} s",
        "visitors’ requests a second": f"{CONNECTIONS * REQUESTS_EACH / seconds(flood):,.0f}",
        "leaderboard, signed in (p95)": p95(BOARD),
        "its charts’ data (p95)": p95(f"{BOARD}charts/"),
        "an entry’s page (p95)": p95(f"/submissions/{key}/"),
        "a comparison (p95)": p95(f"{BOARD}compare/"),
        "a team’s history (p95)": p95(f"{BOARD}history/"),
        "API leaderboard (p95)": p95(f"{site.round}leaderboard/", site.as_team(1)),
        "CSV export (p95)": p95(f"{BOARD}leaderboard.csv"),
        "the organisers’ export of all files": f"{_get(site, f'{site.round}export/', site.as_team(0))[0]:.1f} s",
    }


def _in_browser(site: Any) -> dict[str, str]:
    """A first visit, with nothing in the browser's cache."""
    with browser_on(site, signed_in=False) as page:
        page.wait_for_timeout(2000)  # until the browser itself has started
        page.goto(BOARD, wait_until="commit")
        moments = [
            page.wait_for_function(
                f"() => document.querySelector('{drawn}') && performance.now()", polling=20
            ).json_value()
            for drawn in ("[data-chart=roc] .js-line", "[data-chart=tradeoff] .point")
        ]
        painted = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        sizes = page.evaluate(
            "performance.getEntries().filter(e => !e.name.includes('plotly.min')).map(e => e.transferSize ?? 0)"
        )
    return {
        "browser: table, first chart, all charts": ", ".join(f"{each / 1000:.2f} s" for each in (painted, *moments)),
        "browser: bytes besides plotly.js": f"{sum(sizes) / 1000:.0f} kB",
    }
