"""Commands that work on a site's data."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from riskboard import startup
from riskboard.cli.console import with_progress
from riskboard.cli.server import DATA_DIR, LOOPBACK, DataDir, Host, Port
from scoring.refusal import Refusal


def migrate(data_dir: DataDir = DATA_DIR) -> None:
    """Create the database, or bring it up to this release, and check the file storage."""
    startup.start_django(data_dir)
    startup.upgrade()
    from riskboard.health import require_storage

    require_storage()


def admin(
    email: str,
    password: Annotated[
        str, Option(prompt=True, hide_input=True, confirmation_prompt=True, envvar="RISKBOARD_PASSWORD")
    ],
    data_dir: DataDir = DATA_DIR,
) -> None:
    """Make an administrator, who may create challenges and let others do so."""
    migrate(data_dir)
    from django.contrib.auth.password_validation import validate_password
    from django.core.exceptions import ValidationError
    from django.core.validators import validate_email

    from riskboard.accounts.users import set_up_account

    try:
        validate_email(email)
        validate_password(password)
    except ValidationError as error:
        raise Refusal(*error.messages) from None
    set_up_account(email, password, is_admin=True, may_create_challenges=True)
    typer.echo(f"{email} can now sign in as an administrator of the site in {data_dir.resolve()}.")


def reset_two_factor(email: str, data_dir: DataDir = DATA_DIR) -> None:
    """Remove an account's second factor and recovery codes, for someone who has lost both."""
    migrate(data_dir)
    from riskboard.accounts.models import User
    from riskboard.accounts.users import remove_second_factor

    if not (user := User.objects.filter(email=email.lower()).first()):
        raise Refusal(f"{email} has no account.")
    typer.echo(f"{email} now signs in with a password alone." if remove_second_factor(user) else f"{email} had none.")


def load(
    file: Annotated[Path, Argument(help="The challenge, in TOML.")],
    reason: Annotated[str, Option(help="Public, and needed to change a round that has opened.")] = "",
    data_dir: DataDir = DATA_DIR,
) -> None:
    """Create a challenge from a TOML file, or update the one with its slug."""
    migrate(data_dir)
    from riskboard.organise.toml_import import load_challenge

    said: list[str] = []  # held back, since a refusal undoes it all
    challenge, is_new, changes = load_challenge(file, said.append, reason)
    done = "Loaded" if is_new else "Updated" if changes else "Nothing was changed in"
    for line in said if is_new else changes + said:
        typer.echo(line)
    typer.echo(f"{done} {challenge}{'' if challenge.is_published else ' as a draft'}: {challenge.get_absolute_url()}")


def backup(archive: Annotated[Path, Argument(help="The zip to write.")], data_dir: DataDir = DATA_DIR) -> None:
    """Save the database and all files. The site may keep running."""
    startup.start_django(data_dir)
    from riskboard.backups import write_backup

    files = write_backup(archive, with_progress)
    typer.echo(f"Saved the database and {files:,} files to {archive}. It holds the truths: keep it private.")


def restore(archive: Annotated[Path, Argument(exists=True, dir_okay=False)], data_dir: DataDir = DATA_DIR) -> None:
    """Fill an empty site from a backup, checking every hash first."""
    startup.start_django(data_dir)
    from riskboard.backups import restore_backup

    typer.echo(f"Restored the database and {restore_backup(archive, with_progress):,} files.")


def health(
    part: Annotated[str, Argument(help="web, scoring or background.")], port: Port = 8000, host: Host = LOOPBACK
) -> None:
    """Exit with 0 if the site is well, or if a worker of that queue has just been woken."""
    if part == "web":
        from riskboard.processes import is_healthy

        alive = is_healthy(host, port)
    else:
        startup.start_django()
        from riskboard.jobs.leases import is_alive

        alive = is_alive(part)
    if not alive:
        raise Refusal(f"{part} is not healthy.")
