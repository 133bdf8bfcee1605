"""The archive of all that a user has made: a zip file that holds a manifest, dynasty-archive.json, and the files.

The manifest is `{"format": 1, "archive": {name: time}}`, with each file's time of change in seconds since 1970, as a
zip file's own times have no time zone. `ui/panels/my_files/packing.py` lists the names.

Safari unpacks what it downloads, so a folder that has been zipped again is an archive too.
"""

from __future__ import annotations

import io
import json
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from ..engine import DynastyError, error
from ..engine.errors import format_value
from ..files.reading import MAX_FILE_BYTES, check_format, decode_text

FORMAT = 1
MANIFEST_NAME = "dynasty-archive.json"
MAX_UNPACKED_BYTES = 50_000_000
MAX_FILES = 2_000
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others without a limit
_MAX_TIME = 2**32
_ADDED_BY_SYSTEMS = {"__macosx", "thumbs.db", "desktop.ini"}
_UTF8_FLAG = 0x800


class ArchivedFile(NamedTuple):
    """A file's content, and its time of change in seconds since 1970."""

    content: bytes
    modified: float


class Archive(NamedTuple):
    """The `files` by name, and the names that the manifest lists but that are `missing`."""

    files: dict[str, ArchivedFile]
    missing: list[str]


class _Manifest(BaseModel):
    archive: dict[str, Annotated[float, Field(ge=0, lt=_MAX_TIME)]]


def _zip(files: Mapping[str, ArchivedFile]) -> bytes:
    manifest = {"format": FORMAT, "archive": {name: max(file.modified, 0) for name, file in files.items()}}
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST_NAME, json.dumps(manifest, indent=1))
        for name, file in files.items():
            archive.writestr(name, file.content)
    return content.getvalue()


def write_archives(files: Mapping[str, ArchivedFile]) -> tuple[list[bytes], list[str]]:
    """One archive, or several if one would be too large to upload, and the names of the files that fit in none."""
    size = sum(len(file.content) for file in files.values())
    # Half of each limit is left for the manifest and for what a system adds when it zips the folder again.
    if len(files) <= MAX_FILES // 2 and size <= MAX_UNPACKED_BYTES // 2 and len(whole := _zip(files)) <= MAX_FILE_BYTES:
        return [whole] if files else [], []
    if len(files) == 1:
        return [], list(files)
    entries = list(files.items())
    middle = len(entries) // 2
    first, first_too_big = write_archives(dict(entries[:middle]))
    second, second_too_big = write_archives(dict(entries[middle:]))
    if too_big := first_too_big + second_too_big:  # the rest may fit in fewer archives
        return write_archives({name: file for name, file in entries if name not in too_big})[0], too_big
    return first + second, []


def is_archive(name: str, content: bytes) -> bool:
    """Whether an upload is meant as an archive, by its name or by the manifest's name in it. It may be damaged."""
    return name.lower().endswith(".zip") or (content.startswith(b"PK") and MANIFEST_NAME.encode() in content)


def member_name(member: zipfile.ZipInfo) -> str:
    """Finder writes UTF-8 without the flag for it, and Explorer the DOS code page. zipfile reads both as cp437."""
    name = member.filename.replace("\\", "/")
    has_utf8_field = name != member.orig_filename.replace("\\", "/")  # which zipfile reads since Python 3.12
    if not member.flag_bits & _UTF8_FLAG and not has_utf8_field:
        raw = name.encode("cp437")
        try:
            name = raw.decode()
        except UnicodeDecodeError:
            name = raw.decode("cp866")
    return unicodedata.normalize("NFC", name)  # macOS stores «й» as two characters


def leads_outside(name: str) -> bool:
    """Whether a member with this `member_name` would be unpacked outside its folder, on any system."""
    return ".." in name.split("/") or bool(PureWindowsPath(name).anchor)


def _list_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files by name, without hidden ones and those that a system has added."""
    members = {}
    for member in archive.infolist():
        name = member_name(member)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if leads_outside(name):
            raise error("archive_path", value=format_value(name))
        if name.endswith("/") or any(part[0] == "." or part.lower() in _ADDED_BY_SYSTEMS for part in parts):
            continue
        if "/".join(parts) in members or member.compress_type not in BOUNDED_METHODS:
            raise error("archive_damaged")
        members["/".join(parts)] = member
    if len(members) > MAX_FILES or sum(member.file_size for member in members.values()) > MAX_UNPACKED_BYTES:
        raise error("archive_too_big", limit=MAX_UNPACKED_BYTES // 1_000_000, count=MAX_FILES)
    return members


def _unzip(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {name: archive.open(each).read(each.file_size + 1) for name, each in _list_members(archive).items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, OverflowError, ValueError) as failure:
        if isinstance(failure, DynastyError):
            raise
        raise error("archive_damaged") from None


def _read_times(manifest: bytes) -> dict[str, float]:
    try:
        data = json.loads(decode_text(manifest))
    except (ValueError, RecursionError):
        raise error("manifest_damaged") from None
    if isinstance(data, dict):
        check_format(data, FORMAT)
    try:
        times = _Manifest.model_validate(data).archive
    except ValidationError:
        raise error("manifest_damaged") from None
    return {unicodedata.normalize("NFC", name): modified for name, modified in times.items()}


def read_archive(content: bytes) -> Archive:
    """Unpacks an archive in memory. No name that it returns is absolute, hidden or has ".." in it.

    A file that someone has added counts as new. One from outside the manifest's folder keeps its whole name.
    """
    if len(content) > MAX_FILE_BYTES:
        raise error("file_too_big", limit=MAX_FILE_BYTES // 1_000_000)
    members = _unzip(content)
    manifests = [name for name in members if name.rpartition("/")[2] == MANIFEST_NAME]
    if not manifests:
        raise error("not_an_archive")
    manifest, *others = sorted(manifests, key=lambda name: name.count("/"))
    folder = manifest.removesuffix(MANIFEST_NAME)
    if not all(name.startswith(folder) for name in others):
        raise error("several_archives")
    times = _read_times(members.pop(manifest))
    now = time.time()
    contents = {name.removeprefix(folder): data for name, data in members.items()}
    files = {name: ArchivedFile(data, min(times.get(name, now), now)) for name, data in contents.items()}
    return Archive(files, [name for name in times if name not in files])
