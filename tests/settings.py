"""The real settings, on a scratch folder. TEST_DATABASE=postgresql runs the suite on a server of its own."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from riskboard.startup import configure

for name in [name for name in os.environ if name.startswith("RISKBOARD_")]:
    del os.environ[name]

_folder = Path(tempfile.mkdtemp(prefix="riskboard-tests-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
with mock.patch.dict(os.environ):
    configure(_folder)
    if os.environ.get("TEST_DATABASE") == "postgresql":
        os.environ["RISKBOARD_DATABASE_URL"] = "postgresql://riskboard@127.0.0.1/postgres"  # conftest adds the port
    from riskboard.settings import *  # noqa: F403
    from riskboard.settings import DATABASES, STATIC_ROOT, STORAGES

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(_folder / "test.sqlite3")}  # a file, which threads can share
STATIC_ROOT.mkdir()
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
