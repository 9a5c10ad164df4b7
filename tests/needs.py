"""What a test needs from the machine. Without it the test skips; under CI=true a skip fails (see conftest)."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def program(*names):
    debian_postgres = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = os.pathsep.join([*debian_postgres, os.environ["PATH"]])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    pytest.skip(f"{names[0]} is not installed")


def reference(name):
    path = ROOT.parent / "shared" / "reference" / name
    if not path.exists():
        pytest.skip("the reference cases from R are not beside the checkout")
    return path
