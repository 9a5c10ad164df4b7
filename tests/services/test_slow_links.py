"""`riskboard serve` with no proxy in front, and clients that are slow, stalled or silent."""

import json
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from http.client import HTTPResponse
from pathlib import Path

import httpx
import pytest

from tests.cohorts import blurred, cohort
from tests.harness.servers import wait_for
from tests.harness.site import PASSWORD, PDF, Site, zipped

FRAME = cohort(2000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("slow"), SILENT_SECONDS=10) as site:
        yield site.serve().populate(FRAME, teams=8, replicates=100)
        assert "ERROR" not in site.log


def connect(site):
    return socket.create_connection(("127.0.0.1", site.port), timeout=60)


def upload_bytes(site, team, noise=0, **headers):
    files = {"result": ("result.zip", zipped(blurred(FRAME, noise))), "description": (PDF.name, PDF.data)}
    request = httpx.Request(
        "POST", f"{site.url}{site.round}submissions/", files=files, headers=site.as_team(team) | headers
    )
    lines = [f"POST {request.url.path} HTTP/1.1", *(f"{name}: {value}" for name, value in request.headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + request.read()


def answer(connection):
    with closing(HTTPResponse(connection)) as response:
        response.begin()
        return response.status, json.loads(response.read())


def test_with_200_stalled_uploads_all_else_is_answered_and_they_are_closed(site):
    data = upload_bytes(site, 1)
    with ExitStack() as stack:
        stalled = [stack.enter_context(connect(site)) for _ in range(200)]
        for number, connection in enumerate(stalled):  # silent, within the headers, or within the body
            connection.sendall(data[: (0, 40, len(data) // 2)[min(number % 10, 2)]])
        assert site.http.get("/challenges/trial/validation/").status_code == 200
        assert site.upload(zipped(FRAME), team=2).status_code == 201
        stalled[2].sendall(data[len(data) // 2 :])  # so all that came before any was closed
        assert answer(stalled.pop(2))[0] == 201
        assert {connection.recv(1) for connection in stalled} == {b""}


def test_a_chunked_upload_is_accepted(site):
    request = site.http.build_request(
        "POST", "/", files={"result": ("result.zip", zipped(FRAME)), "description": (PDF.name, PDF.data)}
    )
    headers = site.as_team(3) | {"Content-Type": request.headers["Content-Type"]}
    reply = site.http.post(f"{site.round}submissions/", content=iter([request.read()]), headers=headers)
    assert (reply.request.headers["Transfer-Encoding"], reply.status_code) == ("chunked", 201)


@pytest.mark.parametrize("path", ["submissions/", "close/"])
def test_a_body_past_its_addresss_limit_is_refused_before_it_is_sent(site, path):
    with connect(site) as connection:
        connection.sendall(
            f"POST {site.round}{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50000000\r\n\r\n".encode()
        )
        status, reply = answer(connection)
    assert status == 413 and "too large" in reply["errors"][0]


def test_a_double_click_on_sign_up_makes_one_account_and_signs_it_in(site):
    with httpx.Client(base_url=site.url, trust_env=False) as browser:
        browser.get("/accounts/signup/")
        token = browser.cookies["csrftoken"]
    fields = {"email": "new@example.org", "password1": PASSWORD, "name": "New", "csrfmiddlewaretoken": token}

    def click(_):
        return httpx.post(f"{site.url}/accounts/signup/", data=fields, cookies={"csrftoken": token}, trust_env=False)

    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(click, range(3)))
    assert {reply.status_code for reply in replies} == {302} and len({r.cookies["sessionid"] for r in replies}) == 1


@pytest.mark.skipif(not Path("/proc").exists(), reason="it watches the sockets through /proc")
def test_an_upload_is_stamped_when_its_last_byte_arrives_however_long_it_then_waits(site):
    """Last, since it closes the round. A lock on the database keeps every thread for uploads waiting."""
    database = sqlite3.connect(site.folder / "data" / "riskboard.sqlite3", isolation_level=None, timeout=60)
    with closing(database), ExitStack() as stack:
        late, *in_time = (stack.enter_context(connect(site)) for _ in range(25))
        forged = upload_bytes(site, 1, 9, **{"Riskboard.received-at": "2020-06-01T00:00:00Z"})
        late.sendall(forged[:-1])
        database.execute("BEGIN IMMEDIATE")
        for number, connection in enumerate(in_time):
            connection.sendall(upload_bytes(site, 1 + number % 8, 1 + number / 10))
        wait_for(lambda: not has_unread_bytes(site.port))
        assert site.http.get("/challenges/trial/validation/").status_code == 200  # readers do not queue behind them
        deadline = datetime.now(UTC).replace(tzinfo=None)
        database.execute("UPDATE challenges_round SET closes_at = ? WHERE name = 'validation'", [str(deadline)])
        database.execute("COMMIT")
        late.sendall(forged[-1:])
        assert [answer(connection)[0] for connection in in_time] == [201] * 24
        assert "closed on" in answer(late)[1]["errors"][0]


def has_unread_bytes(port):
    sockets = map(str.split, Path("/proc/net/tcp").read_text().splitlines()[1:])
    return any(
        int(local.split(":")[1], 16) == port and int(queues.split(":")[1], 16) for _, local, _, _, queues, *_ in sockets
    )
