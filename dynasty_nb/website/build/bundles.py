"""The large downloads: Python, its packages and the widgets' script, each as one gzipped file.

A plain file server compresses nothing, so the page unpacks these itself. Python's sources are compiled here, once,
and not in each visitor's browser, where that took most of the start.
"""

from __future__ import annotations

import gzip
import io
import re
import zipfile
from pathlib import Path

from ...text import LANGUAGES
from .downloads import DATA, Downloads, Files, pins, program, run, unzipped

_UNUSED = re.compile(
    rf"""(^|/)tests/ | \.pyi$ | \.data/ | \.dist-info/(RECORD|sboms/)
    | ^babel/locale-data/(?!(root|{"|".join(LANGUAGES)})\.dat)""",
    re.VERBOSE,
)


def zipped(files: Files, compression: int = zipfile.ZIP_STORED) -> bytes:
    """The same bytes for the same files, so that a browser's copy stays good when the site is built again."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[name], compression)
    return content.getvalue()


def write_all(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _used(wheels: list[Files]) -> Files:
    return {name: content for wheel in wheels for name, content in wheel.items() if not _UNUSED.search(name)}


def _compiled(archives: dict[str, Files], pyodide: Files, scratch: Path) -> dict[str, bytes]:
    """By Pyodide itself, as bytecode is for one version of Python."""
    sources = {f"sources/{name}.zip": zipped(files) for name, files in archives.items()}
    write_all(scratch, pyodide | sources | {name: (DATA / name).read_bytes() for name in ("compile.mjs", "compile.py")})
    run([program("node"), "compile.mjs"], "site_node_failed", scratch)
    return {name: zipped(unzipped(scratch / f"{name}.zip")) for name in archives}


def _widgets_script(downloads: Downloads) -> bytes:
    """ipywidgets' own part for a page with no JupyterLab, anywidget's, and the loader that both are written for."""
    anywidget = unzipped(downloads.wheel("anywidget"))["anywidget/nbextension/index.js"]
    parts = [
        downloads.from_npm("requirejs")["require.js"],
        downloads.from_npm("@jupyter-widgets/html-manager")["dist/libembed-amd.js"],
        b'((define) => {\n%s\n})((...rest) => window.define("anywidget", ...rest))' % anywidget,
    ]
    return b"\n;\n".join(parts)


def parcels(downloads: Downloads, package: Files, scratch: Path) -> Files:
    """By the names that the scripts ask for. `package` is our own."""
    pyodide = downloads.from_npm("pyodide")
    groups = {group: [unzipped(downloads.wheel(name)) for name in names] for group, names in pins()["wheels"].items()}
    kernel = [
        unzipped(io.BytesIO(content))
        for extension in groups["extensions"]
        for name, content in extension.items()
        if re.search(r"/pypi/(ipykernel|piplite|pyodide_kernel)-.*\.whl$", name)
    ]
    # Of anywidget only the metadata: the panels' script asks it for its version.
    anywidget = {name: each for name, each in _used(groups["extensions"]).items() if name.startswith("anywidget-")}
    archives = {
        "library": unzipped(io.BytesIO(pyodide["python_stdlib.zip"])),
        "packages": _used(groups["game"]),
        "dynasty": package | anywidget,
        "notebook": _used([*groups["notebook"], *kernel]),
    }
    plain = {
        "loader": pyodide["pyodide.mjs"],
        "runtime": pyodide["pyodide.asm.mjs"],
        "wasm": pyodide["pyodide.asm.wasm"],
        "widgets": _widgets_script(downloads),
    }
    return {
        name: gzip.compress(each, mtime=0) for name, each in (plain | _compiled(archives, pyodide, scratch)).items()
    }
