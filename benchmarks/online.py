"""From sending an upload to its score: in the browser, and through the API."""

import statistics
from functools import partial
from typing import Any

import pandas as pd
from playwright.sync_api import Page

from benchmarks import cohorts, peers
from benchmarks.deployments import EMBEDDED, PRODUCTION, browser_on, deployed
from benchmarks.measuring import heading, row, seconds
from tests.cohorts import breasts
from tests.harness.site import PDF, zipped

UPLOADS = 5


def run() -> None:
    risk = cohorts.screening()
    columns = ("a round’s first", "accepted (API)", "scored (API)", "score on the page")
    heading(
        f"Upload to score, medians of {UPLOADS} (S = {peers.yardstick(risk):.1f} s)", "deployment", "cohort", *columns
    )
    for name in (EMBEDDED, PRODUCTION):
        with deployed(name) as site:
            for slug, label, frame in (("small", "40 breasts", breasts(20)), ("large", "72,076 subjects", risk)):
                site.populate(frame, slug=slug)
                files = iter([zipped(shuffled(frame, seed)) for seed in range(2 * UPLOADS + 1)])
                first = sum(_through_api(site, next(files)))
                accepted, waited = zip(*(_through_api(site, next(files)) for _ in range(UPLOADS)), strict=True)
                with browser_on(site, signed_in=True) as page:
                    shown = [_in_browser(page, slug, file) for file in files]
                times = [first], accepted, [a + w for a, w in zip(accepted, waited, strict=True)], shown
                row(name, label, *(f"{statistics.median(each):.2f} s" for each in times))


def shuffled(frame: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Another file, so that it is no repeat."""
    return frame.sample(frac=1, random_state=seed)


def _through_api(site: Any, data: bytes) -> tuple[float, float]:
    reply = site.upload(data)
    return reply.elapsed.total_seconds(), seconds(partial(site.wait_until, reply.json()["id"], every=0.05))


def _in_browser(page: Page, slug: str, data: bytes) -> float:
    page.goto(f"/challenges/{slug}/validation/submit/")
    for field, name, content in (("result", "result.zip", data), ("description", PDF.name, PDF.data)):
        page.set_input_files(
            f"[name={field}]", {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        )

    def upload() -> None:
        page.click("main button")
        page.wait_for_function("() => document.querySelector('.metrics .big')", polling=20)

    return seconds(upload)
