"""Builds the whole site.

The names of the bundles and of the scripts' folder contain a checksum, so a browser's cache never mixes two builds.
"""

from __future__ import annotations

import base64
import json
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from ...engine import Rules, error
from ...files.paths import translate_os_error
from ...files.website import kit_file_name
from ...text import LANGUAGES, say
from ...ui import print_kit
from ...ui.remote import PAGE_FILES
from .bundles import build_bundles
from .club import Club
from .downloads import Downloads, Files, find_program, load_pins
from .front_page import build_front_page
from .jupyterlite import build_jupyterlite
from .notebook_pages import build_notebook_pages
from .site_folder import FRONT_PAGE, SiteFolder, checksum
from .templates import STATIC_DIR
from .wheel import build_wheel, package_files


def _check_tools() -> None:
    """Fails at once if a required tool is missing, and not a minute into the build."""
    try:
        metadata.version("jupyterlite-core")
    except metadata.PackageNotFoundError:
        raise error("site_needs_extra") from None
    find_program("node")


def _build_kits(club: Club, scratch: Path) -> Files:
    kits = {kit_file_name(lang): print_kit(Rules(), lang=lang) for lang in LANGUAGES}
    if club.files:
        kits |= {kit_file_name(lang, is_for_club=True): print_kit(club.rules, club.edition, lang) for lang in LANGUAGES}
    for name, kit in kits.items():
        kit.save(scratch / name)
    return {name: (scratch / name).read_bytes() for name in kits}


def _build_scripts(manifest: dict[str, object]) -> tuple[str, Files]:
    """The name of the scripts' folder, which contains their checksum, and the files in it."""
    paths = (*STATIC_DIR.iterdir(), *PAGE_FILES.values())
    scripts = {path.name: path.read_bytes() for path in sorted(paths) if path.suffix == ".js"}
    scripts["manifest.js"] = f"export default {json.dumps(manifest)};\n".encode()
    folder = f"scripts-{checksum(b''.join(scripts.values()))}"
    return folder, {f"{folder}/{name}": content for name, content in scripts.items()}


def _build_credits() -> bytes:
    groups = [
        load_pins()["npm"],
        *load_pins()["wheels"].values(),
        {"jupyterlite": [metadata.version("jupyterlite-core")]},
    ]
    lines = [f"{name} {version}" for group in groups for name, (version, *_) in group.items()]
    credits = [say(key, lang) for lang in LANGUAGES for key in ("rule.credit", "ui.geonames", "site.made_with")]
    return "\n".join([*credits, "", *lines, ""]).encode("utf-8-sig")  # the BOM tells a browser the encoding


def build_site_files(club: Club, notebooks: Path, scratch: Path, report_progress: Callable[[str], object]) -> Files:
    """All the site's files. `notebooks` is the folder of the shipped notebooks."""
    report_progress(say("site.fetching"))
    (downloads := Downloads()).fetch()
    report_progress(say("site.compiling"))
    bundles = build_bundles(downloads, package_files(), scratch / "bundles")
    paths = {name: f"bundles/{name}-{checksum(content)}.bin" for name, content in bundles.items()}
    wheel_name, wheel_content = build_wheel(notebooks)
    folder, scripts = _build_scripts(
        {
            "bundles": {name: {"path": paths[name], "size": len(content)} for name, content in bundles.items()},
            "pyodide": json.loads(downloads.npm_files("pyodide")["pyodide-lock.json"])["info"],
            "site": {
                "built_in": {name: base64.b64encode(content).decode() for name, content in club.files.items()},
                "box": club.edition_file,
                "wheel": wheel_name,
            },
        }
    )
    report_progress(say("site.writing_pages"))
    files = {paths[name]: content for name, content in bundles.items()} | scripts
    files |= (
        build_front_page(folder, club)
        | build_notebook_pages(notebooks)
        | build_jupyterlite(downloads, folder, scratch / "lite")
    )
    report_progress(say("site.printing"))
    # Without .nojekyll, GitHub Pages leaves out names that begin with an underscore.
    return (
        files
        | _build_kits(club, scratch)
        | {wheel_name: wheel_content, "credits.txt": _build_credits(), ".nojekyll": b""}
    )


def _checksum_inputs(club: Club, notebooks: Path) -> str:
    """Changes with the package, the notebooks or the club's files. The package pins all else that a site holds."""
    shipped = {path.relative_to(notebooks).as_posix(): path.read_bytes() for path in notebooks.glob("*/*.ipynb")}
    inputs = sorted((package_files() | shipped | club.files).items())
    return checksum(json.dumps([(name, checksum(content)) for name, content in inputs]).encode())


def build_site(path: Path, club: Club, notebooks: Path, report_progress: Callable[[str], object]) -> int:
    """Builds the site into `path` and returns its size in bytes. A failed build leaves the folder unchanged."""
    _check_tools()
    (folder := SiteFolder(path)).check_conflicts({FRONT_PAGE: b""})
    inputs = _checksum_inputs(club, notebooks)
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            files = build_site_files(club, notebooks, Path(scratch), report_progress)
    except OSError as failure:
        raise translate_os_error(failure, Path(failure.filename or tempfile.gettempdir()), "write") from None
    folder.write(files, inputs)
    return sum(map(len, files.values()))


def update_site(path: Path, club: Club, notebooks: Path, report_progress: Callable[[str], object]) -> None:
    """Builds the site unless it is up to date. It does not replace a club's site with the standard one."""
    folder = SiteFolder(path)
    if not club.files and folder.has_written(kit_file_name(LANGUAGES[0], is_for_club=True)):
        raise error("site_is_a_clubs", path=path)
    if not folder.is_built_from(_checksum_inputs(club, notebooks)):
        build_site(path, club, notebooks, report_progress)
