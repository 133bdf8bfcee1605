"""Sets up a private environment in .venv, with nothing but Python and pip, and runs something in it.

python tools/run.py [ARGUMENTS]       the `dynasty` command: by default, the tutorial in JupyterLab
python tools/run.py site [ARGUMENTS]  the website, with what building it needs
python tools/run.py test [ARGUMENTS]  the tests, less the slow ones; `-m slow` runs those
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Does nothing if this pyproject.toml has been installed already."""
    stamp, wanted = ENVIRONMENT / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
        # An environment that `python -m venv` made has links, which cannot be overwritten with copies.
        venv.create(ENVIRONMENT, with_pip=True, symlinks=PYTHON.is_symlink())
        if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "-e", f".{extras}"], cwd=ROOT):
            sys.exit("pip could not install the packages: see its message above, and run this again.")
        stamp.write_bytes(wanted)


def run(*arguments: str, folder: Path | None = None) -> int:
    # pip has compiled nothing, to save a minute, so Python must be allowed to keep what it compiles.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    child = subprocess.Popen([PYTHON, "-m", *arguments], cwd=folder, env=environment)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child too
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Dynasty needs Python 3.11 or later.")
    testing = sys.argv[1:2] == ["test"]
    install("[test]" if testing else "[site]" if "site" in sys.argv[1:] else "")
    if testing:
        sys.exit(run("pytest", "-n", "3", "-m", "not slow", *sys.argv[2:], folder=ROOT))
    sys.exit(run("dynasty_nb", *sys.argv[1:]))
