import os
from random import Random
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.cache import caches
from hypothesis import settings as hypothesis_settings

from riskboard.challenges import truths
from riskboard.jobs import leases
from tests.cast import Cast
from tests.harness.servers import Postgres, Redis
from tests.shapes import Shaped

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"A skip is a failure in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if "postgresql" in settings.DATABASES["default"]["ENGINE"]:
        settings.DATABASES["default"]["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(autouse=True)
def no_lease_renewal(monkeypatch):
    """The renewing thread has a connection of its own, which would wait for the test's open transaction."""
    monkeypatch.setattr(leases, "RENEW_SECONDS", 3600)


@pytest.fixture(autouse=True)
def seeded_salts(monkeypatch):
    """A truth's salt gives its round's seed, so a random one would give other intervals in each run."""
    random = Random(0)
    monkeypatch.setattr(truths, "secrets", SimpleNamespace(token_hex=lambda size: random.randbytes(size).hex()))


@pytest.fixture
def empty_caches(db):
    for cache in caches.all():
        cache.clear()


@pytest.fixture
def cast(db, empty_caches):
    """A published risk challenge with both rounds open, and its people."""
    return Cast("risk")


@pytest.fixture
def shaped(db, empty_caches):
    return Shaped()


@pytest.fixture(params=["risk", "prognosis", "binary", "detection"])
def each_kind(db, empty_caches, request):
    return Cast(request.param)
