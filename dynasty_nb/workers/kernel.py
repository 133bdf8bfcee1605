"""A Jupyter kernel that runs one file of a pupil's, and is given only so long."""

from __future__ import annotations

import math
import os
import queue
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from ..engine.errors import error
from .supervisor import STARTUP_SECONDS

POLL_SECONDS = 0.1
MAX_SOCKET_PATH = 95  # bytes


class KernelStopped(Exception):
    """The kernel is of no more use. The argument is the id of the message that says why."""


class Kernel:
    """What its code shows or prints is never read, so a flood of it costs nothing."""

    def __init__(self, manager: KernelManager, client: Any, cancelled: Event) -> None:
        self._manager = manager
        self._client = client
        self._cancelled = cancelled

    def run(self, code: str, deadline: float, patience: float = math.inf) -> None:
        """Interrupts the code after `patience` seconds, and raises `KernelStopped` if it has not ended by the
        `deadline`.
        """
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        interrupt_at = time.monotonic() + patience
        while True:
            with suppress(queue.Empty):
                if self._client.get_shell_msg(timeout=POLL_SECONDS)["parent_header"].get("msg_id") == request:
                    return
            if not self._manager.is_alive():
                raise KernelStopped("kernel_died")
            if time.monotonic() > deadline or self._cancelled.is_set():
                raise KernelStopped("out_of_time")
            if time.monotonic() > interrupt_at:
                self._manager.interrupt_kernel()
                interrupt_at = math.inf


def _transport_options(scratch: Path) -> dict[str, str]:
    """Socket files where there are any: kernels that start side by side can be given the same port."""
    socket = scratch / "s"
    fits = os.name == "posix" and len(os.fsencode(socket)) < MAX_SOCKET_PATH
    return {"transport": "ipc", "ip": str(socket)} if fits else {}


def _kill_kernel(manager: KernelManager) -> None:
    with suppress(psutil.Error):
        pid = getattr(manager.provisioner, "pid", None)
        for child in psutil.Process(pid).children(recursive=True) if pid and manager.is_alive() else ():
            with suppress(psutil.Error):
                child.kill()
    manager.shutdown_kernel(now=True)


@contextmanager
def start_kernel(folder: Path, scratch: Path, cancelled: Event) -> Iterator[Kernel]:
    """It runs this very Python, and keeps its saved games and its history in `scratch`, away from the teacher's."""
    manager = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        connection_file=str(scratch / "kernel.json"),
        **_transport_options(scratch),
    )
    homes = {"DYNASTY_HOME": str(scratch / "home"), "IPYTHONDIR": str(scratch / "ipython"), "PYTHONSAFEPATH": "1"}
    manager.start_kernel(cwd=str(folder), env=os.environ | homes, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    client = manager.client()
    try:
        client.start_channels()
        try:
            client.wait_for_ready(timeout=STARTUP_SECONDS)
        except RuntimeError as failure:
            raise error("kernel_not_started", reason=str(failure)) from None
        client.iopub_channel.close()
        yield Kernel(manager, client, cancelled)
    finally:
        client.stop_channels()
        _kill_kernel(manager)
