"""Finds the tables inside a file, through archives, compression and workbooks. Nothing touches the disk."""

import bz2
import codecs
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from typing import IO, Any

import pandas as pd

from scoring.reading.input_file import InputFile
from scoring.reading.limits import TRUTH_BYTES

DEEPEST = 4  # archives within archives
MOST_UNPACKED = 4 * TRUTH_BYTES
HEAD = 1024  # bytes that tell what a file is

COMPRESSIONS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
ZIP, PARQUET = b"PK\x03\x04", b"PAR1"
OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd")  # the last is Zstandard
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Contents:
    """Iterating gives each table as CSV text. `unopened` then names the parts that could not be looked into."""

    def __init__(self, source: InputFile) -> None:
        self._source = source
        self._left = MOST_UNPACKED
        self.unopened: list[str] = []

    def __iter__(self) -> Iterator[InputFile]:
        return self._tables(self._source.name, lambda: io.BytesIO(self._source.data), 0)

    def _tables(self, name: str, opener: Callable[[], IO[bytes]], depth: int) -> Iterator[InputFile]:
        try:
            with opener() as file:
                head = file.read(HEAD)
                if not _may_hold_a_table(name, head):  # an image, say: it is not unpacked
                    return
                data = head + file.read(min(TRUTH_BYTES, self._left))
                self._left = max(self._left - len(data), 0)
                if file.read(1) or depth > DEEPEST or head.startswith(OTHER_ARCHIVES):
                    self.unopened.append(name)
                    return
            yield from self._within(name, data, depth + 1)
        except Exception:  # damaged or encrypted; each format's library has errors of its own
            self.unopened.append(name)

    def _within(self, name: str, data: bytes, depth: int) -> Iterator[InputFile]:
        file = io.BytesIO(data)
        if name.lower().endswith(WORKBOOKS):
            for sheet in pd.read_excel(file, sheet_name=None, header=None, engine="calamine").values():
                yield InputFile(name, sheet.to_csv(index=False, header=False).encode())
        elif data.startswith(PARQUET):
            yield InputFile.from_frame(pd.read_parquet(file), name)
        elif data.startswith(ZIP):
            with zipfile.ZipFile(file) as archive:
                for member in archive.infolist():
                    yield from self._tables(member.filename, lambda m=member: archive.open(m), depth)  # type: ignore[misc]
        elif decompress := next((each for magic, each in COMPRESSIONS.items() if data.startswith(magic)), None):
            yield from self._tables(name.rpartition(".")[0] or name, lambda: decompress(file), depth)
        elif _is_tar(data):
            with tarfile.open(fileobj=file) as tape:
                for entry in filter(tarfile.TarInfo.isfile, tape):
                    yield from self._tables(entry.name, lambda e=entry: tape.extractfile(e), depth)  # type: ignore[misc,arg-type]
        else:
            yield InputFile(name, data)


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _may_hold_a_table(name: str, head: bytes) -> bool:
    is_text = b"\0" not in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    is_container = head.startswith((ZIP, PARQUET, *COMPRESSIONS, *OTHER_ARCHIVES)) or _is_tar(head)
    return bool(head) and (is_text or is_container or name.lower().endswith(WORKBOOKS))
