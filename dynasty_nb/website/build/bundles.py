"""Builds the large downloads: Python and its packages, each as one gzipped file.

A plain file server compresses nothing, so the page unpacks them itself. Python sources are compiled here, because
compiling them in the browser would take most of the start-up time.
"""

from __future__ import annotations

import gzip
import io
import re
import zipfile
from importlib import metadata
from pathlib import Path

from ...text import LANGUAGES
from .downloads import DATA_DIR, Downloads, Files, find_program, load_pins, read_zip, run_command

_UNUSED = re.compile(
    rf"""(^|/)tests/ | \.pyi$ | \.data/ | \.dist-info/(RECORD|sboms/)
    | ^babel/locale-data/(?!(root|{"|".join(LANGUAGES)})\.dat)""",
    re.VERBOSE,
)


def make_zip(files: Files, compression: int = zipfile.ZIP_STORED) -> bytes:
    """A reproducible zip archive, so that browsers' cached copies stay valid when the site is rebuilt."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[name], compression)
    return content.getvalue()


def write_files(folder: Path, files: Files) -> None:
    """Writes each file at its relative path under `folder`, making subfolders and overwriting what is there."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _drop_unused(wheels: list[Files]) -> Files:
    return {name: content for wheel in wheels for name, content in wheel.items() if not _UNUSED.search(name)}


def _installed_markupsafe() -> Files:
    """MarkupSafe has no wheel for Pyodide, but works without its compiled part, so the installed copy is bundled."""
    paths = metadata.files("markupsafe") or []
    return {
        str(path): path.read_binary() for path in paths if path.suffix in (".py", ".txt") or path.name == "METADATA"
    }


def _compile_archives(archives: dict[str, Files], pyodide: Files, scratch: Path) -> dict[str, bytes]:
    """Compiles with Pyodide itself, under Node.js, because bytecode is specific to a Python version."""
    sources = {f"sources/{name}.zip": make_zip(files) for name, files in archives.items()}
    write_files(
        scratch, pyodide | sources | {name: (DATA_DIR / name).read_bytes() for name in ("compile.mjs", "compile.py")}
    )
    run_command([find_program("node"), "compile.mjs"], "site_node_failed", scratch)
    return {name: make_zip(read_zip(scratch / f"{name}.zip")) for name in archives}


def build_bundles(downloads: Downloads, package: Files, scratch: Path) -> Files:
    """The bundles, by the names that the scripts request. `package` is the files of dynasty_nb."""
    pyodide = downloads.npm_files("pyodide")
    groups = {
        group: [read_zip(downloads.wheel_path(name)) for name in names]
        for group, names in load_pins()["wheels"].items()
    }
    kernel = [
        read_zip(io.BytesIO(content))
        for extension in groups["extensions"]
        for name, content in extension.items()
        if re.search(r"/pypi/(ipykernel|piplite|pyodide_kernel)-.*\.whl$", name)
    ]
    # Only anywidget's metadata is needed: the panels read its version.
    anywidget = {
        name: content for name, content in _drop_unused(groups["extensions"]).items() if name.startswith("anywidget-")
    }
    archives = {
        "library": read_zip(io.BytesIO(pyodide["python_stdlib.zip"])),
        "packages": _drop_unused([*groups["game"], _installed_markupsafe()]),
        "dynasty": package | anywidget,
        "notebook": _drop_unused([*groups["notebook"], *kernel]),
    }
    plain = {
        "loader": pyodide["pyodide.mjs"],
        "runtime": pyodide["pyodide.asm.mjs"],
        "wasm": pyodide["pyodide.asm.wasm"],
    }
    return {
        name: gzip.compress(content, mtime=0)
        for name, content in (plain | _compile_archives(archives, pyodide, scratch)).items()
    }
