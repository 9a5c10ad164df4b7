"""Backups: one zip with the database's own dump, every stored file and a list of hashes."""

import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import closing, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from psycopg2.extensions import make_dsn

from riskboard import startup
from riskboard.accounts.models import User
from riskboard.health import require_storage
from riskboard.stored_files import named_files
from riskboard.submissions.models import Arrival
from riskboard.support import storage
from riskboard.support.errors import MissingFile
from scoring.progress import Progress
from scoring.refusal import Refusal

FORMAT = 1
INDEX, DATABASE, FILES = "backup.json", "database", "files/"


def write_backup(path: Path, progress: Progress) -> int:
    if User._meta.db_table not in connection.introspection.table_names():
        raise Refusal("There is no site here to back up. Check --data-dir.")
    if path.exists():
        raise Refusal(f"{path} exists. Choose another name.")
    partial = path.with_name(f"{path.name}.partial")
    partial.touch(mode=0o600)
    try:
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(partial, "w") as archive:
            before = named_files()
            _dump(Path(folder, DATABASE))
            names = sorted(before | named_files())  # whatever the dump names is in one of the two
            archive.write(Path(folder, DATABASE), DATABASE)
            hashes = {DATABASE: _hash(archive, DATABASE)}
            for name in progress(names, "Saving files"):
                with suppress(MissingFile):  # one lost file must not leave all the others without a backup
                    archive.writestr(FILES + name, storage.fetch(name))
                    hashes[FILES + name] = storage.sha256_of(name)
            archive.writestr(INDEX, json.dumps({"format": FORMAT, "database": connection.vendor, "sha256": hashes}))
        partial.rename(path)
    finally:
        partial.unlink(missing_ok=True)
    if lost := sorted(name for name in named_files().intersection(names) if FILES + name not in hashes):
        raise Refusal(f"{path} was written, but lacks these stored files, which are missing or damaged:", *lost)
    return len(hashes) - 1


def restore_backup(path: Path, progress: Progress) -> int:
    if connection.introspection.table_names():
        raise Refusal(
            "The database is not empty. Restore into a new data folder or database, before starting the site."
        )
    require_storage()
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            index = json.loads(archive.read(INDEX))
            if (index["format"], index["database"]) != (FORMAT, connection.vendor):
                raise Refusal(f"The backup is of a {index['database']} database, in format {index['format']}.")
            hashes = progress(list(index["sha256"].items()), "Checking hashes")
            if damaged := [name for name, wanted in hashes if _hash(archive, name) != wanted]:
                raise Refusal(f"The backup is damaged, and nothing was restored: {damaged[0]} fails its hash.")
            names = [name.removeprefix(FILES) for name in index["sha256"] if name != DATABASE]
            for name in progress(names, "Restoring files"):
                _put_back(name, archive.read(FILES + name))
            with archive.open(DATABASE) as packed, Path(folder, DATABASE).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            _load(Path(folder, DATABASE))
    except (zipfile.BadZipFile, KeyError) as error:
        raise Refusal(f"The backup is damaged, and nothing was restored: {error}") from None
    startup.upgrade()
    Arrival.objects.all().delete()  # nobody is checking those uploads, and a release would wait for them
    for name in storage.pending():  # uploads since the backup, of which the files may be all that is left
        storage.unmark(name)
    return len(names)


def _put_back(name: str, data: bytes) -> None:
    """The storage may be that of a site that still runs, so a file that is whole is left alone."""
    try:
        storage.fetch(name)
    except MissingFile:
        default_storage.delete(name)
        default_storage.save(name, ContentFile(data))


def _hash(archive: zipfile.ZipFile, name: str) -> str:
    with archive.open(name) as file:
        return hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()


def _dump(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    else:
        _postgres("pg_dump", "--format=custom", f"--file={path}")


def _load(path: Path) -> None:
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(path)) as copy:
            copy.backup(connection.connection)
    else:
        _postgres("pg_restore", "--no-owner", "--no-privileges", "--single-transaction", str(path))


def _postgres(program: str, *arguments: str) -> None:
    given = connection.get_connection_params()
    del given["cursor_factory"]
    environment = {"PGPASSWORD": given.pop("password")} if "password" in given else {}  # others can see a command line
    command = [program, f"--dbname={make_dsn(**given)}", *arguments]
    ended = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if ended.returncode:
        raise Refusal(f"{program} failed: {ended.stderr.strip().splitlines()[0]}")
