"""Finds the CSVs of an upload, in a zip or bare. Nothing touches the disk."""

import io
import re
import shutil
import struct
import zipfile
import zlib

from scoring.reading.input_file import InputFile
from scoring.reading.limits import ZIP_MEMBERS, CsvLimits, check_size
from scoring.reading.text import workbook_refusal
from scoring.reading.wording import listed, printable
from scoring.refusal import Refusal

ZIP_AGAIN = "Make the zip again with Finder (Compress), Explorer (Compress to ZIP file) or zip -r"
# zipfile reports damage through whichever of these the broken field happens to trip.
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, RuntimeError)
LITTER = re.compile(r"(^|/)(__macosx/|(\.[^/]*|thumbs\.db|desktop\.ini|)$)")


def is_archive(source: InputFile) -> bool:
    return source.name.lower().endswith(".zip") or source.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    """An upload's files by lower-case name, whatever folder they are in. A bare CSV is the needed file."""

    def __init__(self, source: InputFile, needed: str, allowance: CsvLimits) -> None:
        self.source = source
        self.name = printable(source.name)
        self.needed = needed
        self.allowance = allowance
        check_size(source.name, len(source.data), allowance.size)
        self.zip = self._open() if is_archive(source) else None
        members = self.zip.infolist() if self.zip else []
        self.members = [member for member in members if not LITTER.search(_path(member))]
        if any(_path(member) in ("xl/workbook.xml", "xl/workbook.bin", "content.xml") for member in members):
            raise workbook_refusal(self.name)

    def required(self) -> InputFile:
        found = self.optional(self.needed) if self.zip else self.source
        if found is None:
            held = listed([member.filename for member in self.members]) or "no files"
            raise Refusal(
                f"{self.name} has no {self.needed}; it holds {held}. Name the file {self.needed} and zip it again."
            )
        return found

    def optional(self, name: str) -> InputFile | None:
        found = [member for member in self.members if _base_name(member) == name]
        if len(found) > 1:
            raise Refusal(
                f"{self.name} holds {name} more than once: {listed([member.filename for member in found])}. "
                "Keep the one to be scored and zip it again."
            )
        return InputFile(name, self._unpack(self.zip, found[0])) if self.zip and found else None

    def notes(self, *read: str) -> list[str]:
        others = [member.filename for member in self.members if _base_name(member) not in read]
        return [f"Ignored other files in the zip: {listed(others)}."] if others else []

    def _open(self) -> zipfile.ZipFile:
        # Counted by signature, because zipfile builds an object for every entry before it can be asked.
        if self.source.data.count(b"PK\x01\x02") > ZIP_MEMBERS:
            raise Refusal(
                f"{self.name} holds more than {ZIP_MEMBERS:,} files, which is the limit. Zip only the predictions."
            )
        try:
            return zipfile.ZipFile(io.BytesIO(self.source.data))
        except DAMAGE as error:
            if self.source.data.startswith(b"PK"):
                raise self._damaged() from error
            raise Refusal(
                f"{self.name} is not a zip archive; renaming a file does not make it one. {ZIP_AGAIN}."
            ) from error

    def _unpack(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise Refusal(f"{self.name} is encrypted. {ZIP_AGAIN}, without a password.")
        # zipfile cannot bound the output of the other methods.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(f"{self.name} is compressed by a method other than the usual Deflate. {ZIP_AGAIN}.")
        check_size(f"{_base_name(member)}, once unpacked,", member.file_size, self.allowance.size)
        unpacked = io.BytesIO()
        try:
            with archive.open(member) as file:
                shutil.copyfileobj(file, unpacked)  # zipfile counts, and stops at the stated size even if that is false
        except DAMAGE as error:
            raise self._damaged() from error
        return unpacked.getvalue()

    def _damaged(self) -> Refusal:
        return Refusal(f"{self.name} is damaged or was cut short. {ZIP_AGAIN}.")


def _path(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/").lower()


def _base_name(member: zipfile.ZipInfo) -> str:
    return _path(member).rpartition("/")[2]


def as_zip(source: InputFile, member: str) -> InputFile:
    """A bare CSV as a result.zip that holds it under that name."""
    if is_archive(source):
        return source
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(member), source.data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return InputFile("result.zip", file.getvalue())
