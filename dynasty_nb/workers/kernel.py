"""A Jupyter kernel that runs one of a pupil's files, with time limits.

nbclient is not used: it keeps every output, and it cannot both interrupt a slow cell and abandon a slow notebook.
"""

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

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from ..engine import error
from .supervisor import STARTUP_SECONDS, terminate_children

POLL_SECONDS = 0.1
MAX_SOCKET_PATH = 95  # bytes


class KernelStopped(Exception):
    """The kernel has died or run out of time. The argument is the id of the message that says which."""


class Kernel:
    """Runs cells. Their output is never read, so a cell that prints endlessly uses no memory here."""

    def __init__(self, manager: KernelManager, client: BlockingKernelClient, cancelled: Event) -> None:
        self._manager = manager
        self._client = client
        self._cancelled = cancelled

    def run(self, code: str, deadline: float, cell_seconds: float = math.inf) -> None:
        """Interrupts the code after `cell_seconds`, and raises `KernelStopped` if it runs past the `deadline`."""
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        interrupt_at = time.monotonic() + cell_seconds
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
    """Unix sockets where possible, as kernels that start at the same time can be given the same TCP port."""
    socket = scratch / "s"
    fits = os.name == "posix" and len(os.fsencode(socket)) < MAX_SOCKET_PATH
    return {"transport": "ipc", "ip": str(socket)} if fits else {}


@contextmanager
def start_kernel(folder: Path, scratch: Path, cancelled: Event) -> Iterator[Kernel]:
    """Starts a kernel of this Python in `folder`. Its saves and history go to `scratch`, not to the teacher's home."""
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
        if manager.is_alive() and (pid := getattr(manager.provisioner, "pid", None)):
            terminate_children(pid)
        manager.shutdown_kernel(now=True)
