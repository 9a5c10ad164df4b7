import os
import subprocess
import sys

from django.core.management import call_command

from leaderboard.figures.plotly_js import plotly_js
from tests.needs import ROOT


def test_the_platform_folder_is_not_a_package():
    assert not (ROOT / "platform" / "__init__.py").exists(), "It would shadow the standard library's platform module."


def test_models_and_migrations_agree(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out


def test_the_api_schema_is_valid_and_has_the_stable_addresses(capsys):
    call_command("spectacular", validate=True, fail_on_warn=True)
    schema = capsys.readouterr().out
    assert all(
        f"/api/v1/challenges/{{slug}}/rounds/{{name}}/{end}/" in schema
        for end in ("submissions", "leaderboard", "close", "release")
    )


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    environment = os.environ | {"RISKBOARD_DATA_DIR": str(tmp_path), "RISKBOARD_URL": "https://challenges.example.org"}
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    ended = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert "no issues" in ended.stdout, ended.stderr


def test_pages_carry_a_content_security_policy_and_stay_out_of_shared_caches(db, client):
    headers = client.get("/").headers
    assert "default-src 'self'" in headers["Content-Security-Policy"] and "private" in headers["Cache-Control"]


def test_importing_scoring_leaves_arrows_allocator_alone():
    name = "pyarrow.default_memory_pool().backend_name"
    program = f"import pyarrow; before = {name}; import scoring.api; print(before == {name})"
    environment = {name: value for name, value in os.environ.items() if name != "ARROW_DEFAULT_MEMORY_POOL"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "True\n"


def test_plotly_js_starts_only_the_scatter_traces():
    """A release of plotly that ends otherwise would still work, but slowly."""
    assert plotly_js().count(".register([])") == 1
