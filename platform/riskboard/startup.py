"""Gets a process ready to run Django on a data folder."""

import os
import secrets
from pathlib import Path

DEFAULT_DATA_DIR = "data"


def configure(data_dir: Path | None = None) -> Path:
    """Creates the folder and, unless the environment has one, a secret key. Child processes inherit both."""
    folder = (data_dir or Path(os.environ.get("RISKBOARD_DATA_DIR", DEFAULT_DATA_DIR))).resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("files", "pending", "queue", "tmp"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    if not os.environ.get("RISKBOARD_SECRET_KEY"):
        key = folder / "secret-key"
        key.touch(mode=0o600)
        if not key.stat().st_size:  # also after a crash, or a full disk, during the first start
            key.write_text(secrets.token_urlsafe(50))
        os.environ["RISKBOARD_SECRET_KEY"] = key.read_text().strip()
    os.environ["RISKBOARD_DATA_DIR"] = str(folder)
    os.environ["DJANGO_SETTINGS_MODULE"] = "riskboard.settings"
    os.environ["TMPDIR"] = str(folder / "tmp")  # large uploads pass through it
    return folder


def start_django(data_dir: Path | None = None) -> None:
    import django

    folder = configure(data_dir)
    if not os.environ.get("RISKBOARD_DATABASE_URL"):
        (folder / "riskboard.sqlite3").touch(mode=0o600)  # SQLite would let every user read it
    django.setup()


def upgrade() -> None:
    """Brings the database up to this release."""
    from django.core.management import call_command

    from riskboard.submissions.versions import adopt_scoring_version

    call_command("migrate", interactive=False, verbosity=0)
    adopt_scoring_version()
