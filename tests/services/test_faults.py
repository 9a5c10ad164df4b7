"""What may go wrong at the deadline, done to the processes that docker-compose.yml names."""

import itertools
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.cohorts import blurred, cohort
from tests.harness.servers import Postgres, Redis, wait_for
from tests.harness.site import PARTS, SERVICES, Site, zipped

FRAME = cohort(10_000)
NOISE = itertools.count(1)


class Production(Site):
    def query(self, sql, *parameters):
        return Postgres.query(self.environment["RISKBOARD_DATABASE_URL"], sql, *parameters)

    def accepted(self, team=1):
        reply = self.upload(fresh_file(), team)
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def attempts(self, key):
        joined = "submissions_evaluation JOIN submissions_submission s ON s.id = submission_id"
        ((attempts,),) = self.query(f"SELECT attempts FROM {joined} WHERE key = %s", key)
        return attempts

    def count(self):
        return self.query("SELECT count(*) FROM submissions_submission")[0][0]

    def is_scored_once(self, key):
        self.wait_until(key)
        return wait_for(lambda: self.log.count(f"Finished submission {key}")) == 1


def fresh_file():
    return zipped(blurred(FRAME, next(NOISE) / 100))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Postgres() as postgres, Redis() as redis:
        settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        with Production(tmp_path_factory.mktemp("production"), **settings) as site:
            site.postgres, site.redis = postgres, redis
            # So many resamples that there is time to kill a worker in the middle of them.
            yield site.compose().populate(FRAME, replicates=10_000)


@pytest.fixture
def site(running):
    yield running
    print(running.log[-3000:])
    for name in set(PARTS) - set(running.processes):
        running.start(name)
    wait_for(lambda: running.health() == {"database": "ok", "broker": "ok", "storage": "ok"})


def test_the_health_checks_pass(site):
    site.wait_until(site.accepted())
    for name in PARTS:
        assert wait_for(
            lambda name=name: site.run(*SERVICES[name]["healthcheck"]["test"][1:], check=False).returncode == 0
        )


def test_a_worker_killed_in_mid_score(site):
    key = site.accepted()
    site.wait_until(key, "scoring", every=0.01)
    site.kill("worker")
    site.start("worker")
    assert site.is_scored_once(key) and site.attempts(key) == 2


def test_a_job_that_kills_every_worker_stops_and_holds_up_nobody(site):
    key = site.accepted()
    for attempt in (1, 2, 3):
        wait_for(lambda attempt=attempt: site.attempts(key) == attempt, every=0.01)
        site.kill("worker")
        site.query("UPDATE submissions_evaluation SET free_at = now()")  # as if its lease had run out
        site.start("worker")
    other = site.accepted(team=2)
    site.wait_until(key, "failed")
    assert site.is_scored_once(other) and site.attempts(key) == 3
    assert wait_for(lambda: any(key in path.read_text() for path in site.folder.glob("data/mail/*")))


def test_a_worker_whose_job_hangs_ends_itself(site):
    hanging = """
import time
from riskboard import cli, startup
startup.start_django()
from riskboard.submissions import evaluations
from riskboard.jobs import leases
leases.LONGEST_SECONDS, evaluations._evaluate = 1, lambda job: time.sleep(600)
cli.app(["worker"])
"""
    site.kill("worker")
    key = site.accepted()
    assert site.start("worker", ["python", "-c", hanging]).wait(60) == 1
    assert f"Work on submission {key} hangs" in site.log
    site.query("UPDATE submissions_evaluation SET free_at = now()")
    site.start("worker")
    assert site.is_scored_once(key) and site.attempts(key) == 2


def test_the_web_process_killed_between_commit_and_enqueue(site):
    before, data = site.count(), fresh_file()
    site.redis.process.send_signal(signal.SIGSTOP)  # holds the request at its enqueue
    with ThreadPoolExecutor() as pool:
        upload = pool.submit(site.upload, data)
        wait_for(lambda: site.count() > before, every=0.002)
        site.kill("web")
        assert isinstance(upload.exception(), httpx.TransportError)
    site.redis.stop()
    site.redis.start()
    wait_for(lambda: site.query("SELECT state FROM submissions_evaluation ORDER BY id DESC")[0] == ("done",))
    site.start("web")
    wait_for(site.health)
    assert site.upload(data).json()["status"] == "scored"  # the client's retry
    assert site.count() == before + 1


def test_redis_down_during_an_upload_and_then_restarted_empty(site):
    site.redis.stop()
    key = site.accepted()
    assert site.health() == {"database": "ok", "broker": "failing", "storage": "ok"}
    assert site.submission(key)["status"] == "queued" and site.leaderboard() is not None
    site.redis.start()
    assert site.is_scored_once(key)


def test_postgresql_restarted_in_mid_score(site):
    key = site.accepted()
    site.wait_until(key, "scoring", every=0.01)
    site.postgres.stop()
    refused = site.upload(fresh_file())
    assert (refused.status_code, site.health()["database"]) == (503, "failing") and "Try again" in refused.text
    wait_for(lambda: f"Work on submission {key} failed" in site.log)
    site.postgres.start()
    assert site.is_scored_once(key) and site.is_scored_once(site.accepted())


def test_a_task_delivered_twice_to_two_workers(site):
    site.kill("worker")
    key, redis = site.accepted(), site.redis.client()
    redis.lpush("scoring", *redis.lrange("scoring", 0, -1) * 3)
    for name in ("worker", "second"):
        site.start(name, SERVICES["worker"]["command"])
    site.wait_until(key)
    wait_for(lambda: not redis.llen("scoring"))
    assert site.is_scored_once(key) and site.attempts(key) == 1
    site.kill("second")


def test_storage_that_takes_no_more(site):
    """A limit on file size stands in for a full disk, which it would take root to make."""
    before, files = site.count(), set(site.folder.glob("data/files/*/*"))
    pid = site.processes["web"].pid
    for child in (site.folder / f"/proc/{pid}/task/{pid}/children").read_text().split():
        resource.prlimit(int(child), resource.RLIMIT_FSIZE, (50_000, 50_000))
    replies = [site.upload(data) for data in (fresh_file(), bytes(600_000))]  # the second is too large for memory
    site.kill("web")
    assert [(reply.status_code, "nothing was saved" in reply.text) for reply in replies] == [(507, True)] * 2
    assert (site.count(), set(site.folder.glob("data/files/*/*"))) == (before, files)
