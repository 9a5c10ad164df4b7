"""Private files. A name ends in the SHA-256 of its content, so damage is found on reading."""

import hashlib
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, default_storage
from whitenoise.storage import CompressedManifestStaticFilesStorage

from riskboard.support.errors import StorageFailure


class Damaged(Exception):
    pass


def store(folder: str, data: bytes) -> str:
    name = f"{folder}/{uuid.uuid4().hex}-{hashlib.sha256(data).hexdigest()}"
    try:
        return default_storage.save(name, ContentFile(data))
    except Exception as error:  # the disk's and S3's errors share no base
        raise StorageFailure from error


def fetch(name: str) -> bytes:
    try:
        with default_storage.open(name) as file:
            data: bytes = file.read()
    except FileNotFoundError:
        raise
    except Exception as error:
        raise StorageFailure from error
    if hashlib.sha256(data).hexdigest() != sha256_of(name):
        raise Damaged(name)
    return data


def existing(names: Iterable[str]) -> set[str]:
    """By listing their folders, which is far quicker on S3 than asking for each."""
    found: set[str] = set()
    for folder in {name.partition("/")[0] for name in names}:
        with suppress(FileNotFoundError):
            found.update(f"{folder}/{name}" for name in default_storage.listdir(folder)[1])
    return found


def probe() -> None:
    default_storage.delete(store("health", b"ok"))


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


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def create_compressor(self, **options: Any) -> Any:
        return super().create_compressor(**options, use_brotli=False)  # it takes 15 s on plotly.js
