"""Downloads and caches the pinned packages. It uses npm and pip, which know the user's mirrors and proxies."""

from __future__ import annotations

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TypedDict, cast

import platformdirs

from ...engine import error
from ...files.paths import as_path

DATA_DIR = Path(__file__).parent / "data"
MAX_OUTPUT_LINES = 8  # quoted from a failed program's output
Files = dict[str, bytes]  # contents by relative path, with forward slashes
Pins = dict[str, list[str]]  # [version, checksum] by package name


class _PinsFile(TypedDict):
    python: str
    platform: str
    npm: Pins
    wheels: dict[str, Pins]  # by group


@cache
def load_pins() -> _PinsFile:
    """The contents of data/pins.toml."""
    return cast(_PinsFile, tomllib.loads((DATA_DIR / "pins.toml").read_text(encoding="utf-8")))


def find_program(name: str) -> str:
    """The path of `node` or `npm`."""
    if found := shutil.which(name):
        return found
    raise error("site_needs_node", name=name)


def run_command(command: Sequence[str | Path], error_id: str, folder: Path) -> None:
    """Runs a program silently. If it fails, raises the error `error_id` with the end of its output."""
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        lines = [line for line in (result.stderr.strip() or result.stdout).splitlines() if line.strip()]
        raise error(error_id, output="\n".join(lines[-MAX_OUTPUT_LINES:]))


def _checksums(path: Path) -> tuple[str, str]:
    """The file's checksum in pip's format and in npm's."""
    content = path.read_bytes()
    return hashlib.sha256(content).hexdigest(), f"sha512-{base64.b64encode(hashlib.sha512(content).digest()).decode()}"


class Downloads:
    """The download cache. Files are looked up by checksum, so a damaged or wrong file is never used."""

    def __init__(self) -> None:
        self._folder = as_path(os.environ.get("DYNASTY_CACHE") or platformdirs.user_cache_dir("dynasty-nb", False))
        self._folder = self._folder.absolute()
        self._wheels = {name: pin for group in load_pins()["wheels"].values() for name, pin in group.items()}
        self._paths_by_checksum: dict[str, Path] = {}

    def _find_missing(self, pinned: Pins) -> dict[str, str]:
        """The versions, by name, of the packages that are not in the cache."""
        archives = (path for path in self._folder.iterdir() if path.suffix in (".whl", ".tgz"))
        self._paths_by_checksum = {checksum: path for path in archives for checksum in _checksums(path)}
        return {
            name: version for name, (version, checksum) in pinned.items() if checksum not in self._paths_by_checksum
        }

    def fetch(self) -> None:
        """Downloads whatever is not in the cache. Call it before the other methods."""
        self._folder.mkdir(parents=True, exist_ok=True)
        if packages := [f"{name}@{version}" for name, version in self._find_missing(load_pins()["npm"]).items()]:
            run_command([find_program("npm"), "pack", "--loglevel=error", *packages], "site_npm_failed", self._folder)
        if wheels := self._find_missing(self._wheels):
            self._fetch_wheels(wheels)
        if wrong := self._find_missing(load_pins()["npm"] | self._wheels):
            raise error("site_wrong_download", names=list(wrong))

    def _fetch_wheels(self, versions: Mapping[str, str]) -> None:
        if not find_spec("pip"):
            raise error("site_needs_pip")
        for name, version in versions.items():
            for damaged in self._folder.glob(f"{name}-{version}-*.whl"):
                damaged.unlink()  # otherwise pip would skip the download
        target = [
            f"--python-version={load_pins()['python']}",
            f"--platform={load_pins()['platform']}",
            "--only-binary=:all:",
        ]
        wanted = [f"{name}=={version}" for name, version in versions.items()]
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *target, *wanted]
        run_command(command, "site_pip_failed", self._folder)

    def npm_files(self, name: str) -> Files:
        """The files of a pinned npm package."""
        with tarfile.open(self._paths_by_checksum[load_pins()["npm"][name][1]]) as archive:
            opened = ((member.name, archive.extractfile(member)) for member in archive)
            return {path.partition("/")[2]: file.read() for path, file in opened if file}

    def wheel_path(self, name: str) -> Path:
        return self._paths_by_checksum[self._wheels[name][1]]


def read_zip(archive: Path | IO[bytes]) -> Files:
    """The content of every file in the archive, by its path. Entries for folders are left out."""
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}
