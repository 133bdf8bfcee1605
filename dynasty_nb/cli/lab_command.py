"""`dynasty lab`: the notebooks in JupyterLab."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess

from ..jupyter import launch
from ..text import language, say


def serve_lab(options: argparse.Namespace) -> int:
    """Runs JupyterLab with the options that were `passed_on`, and returns its exit status."""
    folder = launch.prepare_notebook_folder(options.dir)
    launch.trust_bundled_notebooks()
    command = launch.lab_command(folder, language())
    if options.no_browser:
        command.append("--no-browser")
    if options.port is not None:
        command.append(f"--port={options.port}")
    command += options.passed_on
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in a container; the token is still required
    print(say("cli.serving", folder=folder), flush=True)
    server = subprocess.Popen(command, env=launch.lab_environment(language()))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the server too, which asks before it stops
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    return server.wait()
