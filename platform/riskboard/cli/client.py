"""The API as `riskboard submit` uses it."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx
from rich.console import Console
from rich.progress import Progress

from scoring.refusal import Refusal

TRIES = 4
WAIT_SECONDS = 600

Reply = dict[str, Any]


class Client:
    def __init__(self, site: str, token: str) -> None:
        self._site = site.rstrip("/")
        self._http = httpx.Client(headers={"Authorization": f"Bearer {quote(token.strip())}"}, timeout=120)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    def upload(
        self, challenge: str, round_name: str, result: Path, pdf: Path | None, details: dict[str, str], check_only: bool
    ) -> Reply:
        path = f"challenges/{quote(challenge, safe='')}/rounds/{quote(round_name, safe='')}/"
        limits = self._request("GET", path)["limits"]  # a site that refuses a huge body early just hangs up
        for file, limit in ((result, limits["result_bytes"]), (pdf, limits["description_bytes"])):
            if file and limit and file.stat().st_size > limit:
                raise Refusal(f"{file} is too large: the limit is {limit:,} bytes.")
        with Progress(console=Console(stderr=True), transient=True) as progress:
            files = {
                field: (file.name, progress.open(file, "rb", description=f"Uploading the {field}"))
                for field, file in (("result", result), ("description", pdf))
                if file
            }
            try:
                return self._request(
                    "POST", path + ("check/" if check_only else "submissions/"), files=files, data=details
                )
            finally:
                for _, opened in files.values():
                    opened.close()

    def wait(self, submission: Reply) -> Reply:
        deadline, pause = time.monotonic() + WAIT_SECONDS, 0.1
        while submission["status"] in ("queued", "scoring") and time.monotonic() < deadline:
            time.sleep(pause)
            pause = min(1.3 * pause, 3)
            submission = self._request("GET", f"submissions/{submission['id']}/")
        return submission

    def _request(self, method: str, path: str, **content: Any) -> Reply:
        """Retries are safe: the site answers a repeated upload with the first one's receipt."""
        for attempt in range(TRIES):
            time.sleep(attempt)
            try:
                response = self._http.request(method, f"{self._site}/api/v1/{path}", **content)
            except (httpx.UnsupportedProtocol, httpx.InvalidURL):
                raise Refusal(f"{self._site} is not a site’s address. Start it with https://.") from None
            except httpx.TransportError as error:
                problem = str(error)
                continue
            if response.status_code not in (502, 503, 504):
                return self._read(response)
            problem = response.reason_phrase
        raise Refusal(f"{self._site} does not answer ({problem}). Try again: a repeated upload does no harm.")

    def _read(self, response: httpx.Response) -> Reply:
        reply: Any = None
        with suppress(ValueError):
            reply = response.json()
        if isinstance(reply, dict) and response.is_success:
            return reply
        match reply:
            case {"errors": [str(), *_] as causes}:
                raise Refusal(*causes)
        # The site words its own refusals as above, so this is from something in front of it, or from another site.
        answered = f"{response.url} answered {response.status_code} {response.reason_phrase}."
        if response.status_code == 413:
            raise Refusal(f"{answered} A proxy in front of the site finds the upload too large. Tell the organisers.")
        if response.status_code == 429 or response.is_server_error:
            raise Refusal(f"{answered} Try again: a repeated upload does no harm.")
        raise Refusal(f"{answered} Check the address.")
