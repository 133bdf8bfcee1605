"""Fetches the pinned packages with npm and pip, which know the user's mirrors and proxies, and keeps them."""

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
from typing import Any

import platformdirs

from ...engine.errors import error

DATA_DIR = Path(__file__).parent / "data"
MAX_OUTPUT_LINES = 8  # of what a program that failed has said
Files = dict[str, bytes]  # by their paths, with forward slashes


@cache
def load_pins() -> dict[str, Any]:
    return tomllib.loads((DATA_DIR / "pins.toml").read_text(encoding="utf-8"))


def find_program(name: str) -> str:
    """The path of `node` or `npm`."""
    if found := shutil.which(name):
        return found
    raise error("site_needs_node", name=name)


def run_command(command: Sequence[str | Path], failure: str, folder: Path) -> None:
    """Runs a program quietly. If it fails, the error `failure` quotes its last words."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        lines = [line for line in (done.stderr.strip() or done.stdout).splitlines() if line.strip()]
        raise error(failure, output="\n".join(lines[-MAX_OUTPUT_LINES:]))


def _checksums(path: Path) -> tuple[str, str]:
    """As pip writes one, and as npm does."""
    content = path.read_bytes()
    return hashlib.sha256(content).hexdigest(), f"sha512-{base64.b64encode(hashlib.sha512(content).digest()).decode()}"


class Downloads:
    """A file is known by its checksum alone, so one that is damaged or is not what was pinned is never used."""

    def __init__(self) -> None:
        self._folder = Path(os.environ.get("DYNASTY_CACHE") or platformdirs.user_cache_dir("dynasty-nb", False))
        self._folder = self._folder.absolute()
        self._wheels = {name: pin for group in load_pins()["wheels"].values() for name, pin in group.items()}
        self._paths_by_checksum: dict[str, Path] = {}

    def _find_missing(self, pinned: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """Their versions, by name."""
        archives = (path for path in self._folder.iterdir() if path.suffix in (".whl", ".tgz"))
        self._paths_by_checksum = {checksum: path for path in archives for checksum in _checksums(path)}
        return {
            name: version for name, (version, checksum) in pinned.items() if checksum not in self._paths_by_checksum
        }

    def fetch(self) -> None:
        """Whatever has not been fetched before."""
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
                damaged.unlink()  # pip would take it for done
        target = [
            f"--python-version={load_pins()['python']}",
            f"--platform={load_pins()['platform']}",
            "--only-binary=:all:",
        ]
        wanted = [f"{name}=={version}" for name, version in versions.items()]
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *target, *wanted]
        run_command(command, "site_pip_failed", self._folder)

    def npm_files(self, name: str) -> Files:
        with tarfile.open(self._paths_by_checksum[load_pins()["npm"][name][1]]) as archive:
            opened = ((member.name, archive.extractfile(member)) for member in archive)
            return {path.partition("/")[2]: file.read() for path, file in opened if file}

    def wheel_path(self, name: str) -> Path:
        return self._paths_by_checksum[self._wheels[name][1]]


def read_zip(archive: Any) -> Files:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}
