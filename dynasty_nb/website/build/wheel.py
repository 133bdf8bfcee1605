"""Packages the installed dynasty_nb: its files for the browser, and a wheel that visitors can install."""

from __future__ import annotations

import base64
import hashlib
import zipfile
from importlib import metadata
from pathlib import Path

from .bundles import make_zip
from .downloads import Files

PACKAGE_DIR = Path(__file__).parents[2]
_WHEEL_METADATA = b"Wheel-Version: 1.0\nGenerator: dynasty\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def package_files() -> Files:
    """The installed package's files, without its notebooks."""
    paths = (path.relative_to(PACKAGE_DIR) for path in PACKAGE_DIR.rglob("*") if path.is_file())
    return {
        f"{PACKAGE_DIR.name}/{path.as_posix()}": (PACKAGE_DIR / path).read_bytes()
        for path in paths
        if not any(part in ("__pycache__", "notebooks") or part.startswith(".") for part in path.parts)
    }


def _record_line(name: str, content: bytes) -> str:
    checksum = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={checksum},{len(content)}\n"


def build_wheel(notebooks: Path) -> tuple[str, bytes]:
    """The wheel's file name and content. It is assembled here because an installed copy has no pyproject.toml."""
    installed = metadata.distribution("dynasty-nb")
    stem = f"{PACKAGE_DIR.name}-{installed.version}"
    files = package_files() | {f"{stem}.dist-info/WHEEL": _WHEEL_METADATA}
    for path in notebooks.glob("*/*.ipynb"):
        files[f"{PACKAGE_DIR.name}/notebooks/{path.relative_to(notebooks).as_posix()}"] = path.read_bytes()
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join([*(_record_line(*file) for file in sorted(files.items())), f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", make_zip(files, zipfile.ZIP_DEFLATED)
