"""Private files. A name ends in the SHA-256 of its content, so damage is found on reading."""

import hashlib
import logging
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction

from riskboard.support.errors import Destroyed, MissingFile, StorageFailure

DESTROYED = "destroyed/"  # put before the name of a file that was deleted for good, whose hash stays on record

log = logging.getLogger(__name__)


def store(folder: str, data: bytes) -> str:
    """The file is pending until the sweep sees that a row names it. See stored_files.py."""
    name = f"{folder}/{uuid.uuid4().hex}-{hashlib.sha256(data).hexdigest()}"
    try:
        _mark(name).touch()
        return default_storage.save(name, ContentFile(data))
    except Exception as error:  # the disk's and S3's errors share no base
        raise StorageFailure from error


def fetch(name: str) -> bytes:
    if name.startswith(DESTROYED):
        raise Destroyed
    try:
        with default_storage.open(name) as file:
            data: bytes | None = file.read()
    except FileNotFoundError:
        data = None
    except Exception as error:
        raise StorageFailure from error
    if data is None or hashlib.sha256(data).hexdigest() != sha256_of(name):
        log.error("The stored file %s is missing or damaged", name)
        raise MissingFile
    return data


def existing(names: Iterable[str]) -> set[str]:
    """By listing their folders, which is far quicker on S3 than asking for each."""
    found: set[str] = set()
    for folder in {name.partition("/")[0] for name in names}:
        with suppress(FileNotFoundError):
            found.update(f"{folder}/{name}" for name in default_storage.listdir(folder)[1])
    return found


def delete(*names: str) -> None:
    """It never fails: files that cannot be deleted now stay pending, and the sweep tries again."""
    stored = list(filter(is_kept, names))
    _mark_as_due(stored)
    try:
        for name in stored:
            default_storage.delete(name)
            unmark(name)
    except Exception as error:
        log.warning("A stored file was not deleted (%s); the sweep will try again", type(error).__name__)


def delete_on_commit(names: Iterable[str]) -> None:
    """If the process dies just after the commit, the sweep deletes them. If it is rolled back, they stay in use."""
    stored = list(filter(is_kept, names))
    _mark_as_due(stored)
    transaction.on_commit(partial(delete, *stored))


def _mark_as_due(names: list[str]) -> None:
    """Dated long ago, so that the sweep does not wait for a save that may still be under way."""
    with suppress(OSError):  # on a full disk, deleting matters all the more
        for name in names:
            _mark(name).touch()
            os.utime(_mark(name), (0, 0))


def is_kept(name: str) -> bool:
    """Whether a row with this name expects to find a file."""
    return bool(name) and not name.startswith(DESTROYED)


def pending() -> dict[str, float]:
    """When each was marked."""
    return {unquote(mark.name): mark.stat().st_mtime for mark in Path(settings.DATA_DIR, "pending").iterdir()}


def unmark(name: str) -> None:
    _mark(name).unlink(missing_ok=True)


def _mark(name: str) -> Path:
    """On the local disk, where no rollback removes it and no backup copies it."""
    return Path(settings.DATA_DIR, "pending", quote(name, safe=""))


def probe() -> bool:
    """It fails unless a file can be written, and says whether that could be deleted too."""
    delete(name := store("health", b"ok"))
    return not _mark(name).exists()


def sha256_of(name: str) -> str:
    return name.rpartition("-")[2]


class DurableStorage(FileSystemStorage):
    """A file is whole and on the disk when `save` returns, or it is not there."""

    def _save(self, name: str, content: File[Any]) -> str:
        path = Path(self.path(name))
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
            for written in (path, path.parent):
                descriptor = os.open(written, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
        except OSError:
            path.unlink(missing_ok=True)
            raise
        return saved
