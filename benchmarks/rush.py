"""The deadline: 200 uploads of 72,076 rows from 50 teams in a minute, with readers, a flood and a killed worker."""

import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks import cohorts
from benchmarks.deployments import PRODUCTION, deployed
from benchmarks.measuring import heading, row
from benchmarks.online import shuffled
from tests.harness.servers import Postgres, wait_for
from tests.harness.site import SERVICES, zipped

TEAMS, SECONDS = 50, 58
# Team 1 floods: it sends 53 of the uploads, and each other team 3.
SENDERS = [team for turn in range(147) for team in ([1] if turn % 2 == 0 and turn < 106 else []) + [2 + turn % 49]]


def run() -> None:
    frame = cohorts.screening()
    files = [zipped(shuffled(frame, seed)) for seed in range(53)]
    with deployed(PRODUCTION) as site, ThreadPoolExecutor(60) as pool:
        site.start("second", SERVICES["worker"]["command"])
        site.populate(frame, teams=TEAMS)
        start = time.monotonic()

        def send(place: int) -> Any:
            time.sleep(max(0, start + place * SECONDS / len(SENDERS) - time.monotonic()))
            return site.upload(files[SENDERS[:place].count(SENDERS[place])], SENDERS[place])

        readings, killed = pool.submit(_read, site), pool.submit(_kill_a_worker, site)
        replies = list(pool.map(send, range(len(SENDERS))))
        all_sent = time.monotonic() - start
        accepted = sorted(
            (reply.json() for reply in replies if reply.is_success), key=lambda r: r["receipt"]["received_at"]
        )
        latest = {reply["team"]: reply["id"] for reply in accepted}
        wait_for(lambda: {r["team"]: r["submission"] for r in site.leaderboard()} == latest, 600, every=1)
        all_counted = time.monotonic() - start
        wait_for(lambda: _query(site, "state = 'done'") == len(accepted), 600, every=1)
        all_scored = time.monotonic() - start
        killed.result()

        heading("Deadline rush on PostgreSQL and Redis, with two workers", "what", "result")
        row("replies to uploads", dict(Counter(reply.status_code for reply in replies)))
        row("replies to readers", dict(Counter(reply.status_code for reply in readings.result())))
        for label, group in (("an upload", replies), ("a reader", readings.result())):
            waits = [reply.elapsed.total_seconds() for reply in group]
            row(f"wait of {label}: median, longest", f"{statistics.median(waits):.2f} s, {max(waits):.2f} s")
        row("last upload answered, from the start", f"{all_sent:.0f} s")
        row("every team’s latest on the leaderboard", f"{all_counted:.0f} s")
        row("all scored", f"{all_scored:.0f} s")
        row(
            "scores finished; taken up again after the kill",
            f"{site.log.count('Finished submission')}; {_query(site, 'attempts > 1')}",
        )


def _query(site: Any, condition: str) -> int:
    url = site.environment["RISKBOARD_DATABASE_URL"]
    return int(Postgres.query(url, f"SELECT count(*) FROM submissions_evaluation WHERE {condition}")[0][0])


def _read(site: Any) -> list[Any]:
    replies, end = [], time.monotonic() + SECONDS
    while time.monotonic() < end:
        replies.append(site.http.get("/challenges/trial/validation/"))
        time.sleep(0.2)
    return replies


def _kill_a_worker(site: Any) -> None:
    time.sleep(SECONDS / 2)
    site.kill("worker")
    site.start("worker")
