"""Sets up a private environment in .venv, with nothing but Python and pip, and runs something in it.

python tools/run.py [ARGUMENTS]       the `dynasty` command: by default, the tutorial in JupyterLab
python tools/run.py site [ARGUMENTS]  the website, with what building it needs
python tools/run.py test [ARGUMENTS]  the tests, less the slow ones; `-m slow` runs those
"""

import hashlib
import os
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RUN_MODULE = (PYTHON, "-P", "-m")  # without -P, Python would import from the current folder


def fingerprint() -> str:
    """Changes if the checkout is moved or copied, or if anything changes that an install copies from it."""
    import tomllib  # only now, as an older Python must get as far as the message about its version

    project = ROOT / "pyproject.toml"
    wheel = tomllib.loads(project.read_text(encoding="utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]
    shared = [path for name in wheel.get("shared-data", ()) for path in (ROOT / name, *(ROOT / name).rglob("*"))]
    digest = hashlib.sha256()
    for path in filter(Path.is_file, [project, ROOT / "tools/build_backend.py", *sorted(shared)]):
        digest.update(os.fsencode(path) + path.read_bytes())
    return digest.hexdigest()


def prepare_environment() -> None:
    """Leaves one that works alone, as Windows cannot replace a python.exe that is running in another window."""
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(ENVIRONMENT)}))
    for earlier in packages.glob("*dynasty_nb.pth"):  # it can keep Python from starting: see build_backend.py
        earlier.unlink()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    if not PYTHON.exists() or subprocess.call([*RUN_MODULE, "pip", "--version"], **quiet):
        # An environment that `python -m venv` made has links, which cannot be overwritten with copies.
        venv.create(ENVIRONMENT, with_pip=True, symlinks=PYTHON.is_symlink())


def install(extras: str) -> None:
    """Does nothing if the checkout has been installed as it is now."""
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = fingerprint().encode()
    for other in ENVIRONMENT.glob("installed*"):
        if other.read_bytes() != wanted:
            other.unlink()
    if not stamp.exists():
        print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
        prepare_environment()
        if subprocess.call([*RUN_MODULE, "pip", "install", "--quiet", "--no-compile", "-e", f".{extras}"], cwd=ROOT):
            sys.exit("pip could not install the packages: see its message above, and run this again.")
        stamp.write_bytes(wanted)


def run(*arguments: str, folder: Path | None = None) -> int:
    # pip has compiled nothing, to save a minute, so Python must be allowed to keep what it compiles.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    child = subprocess.Popen([*RUN_MODULE, *arguments], cwd=folder, env=environment)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child too
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Dynasty needs Python 3.11 or later.")
    if not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # as the command itself does
    testing = sys.argv[1:2] == ["test"]
    install("[test]" if testing else "[site]" if "site" in sys.argv[1:] else "")
    if testing:
        sys.exit(run("pytest", "-n", "3", "-m", "not slow", *sys.argv[2:], folder=ROOT))
    sys.exit(run("dynasty_nb", *sys.argv[1:]))
