"""Lets the kernels of tests that run side by side talk through socket files.

Jupyter picks a kernel's ports and frees them before the kernel binds them. If another test takes one meanwhile, the
kernel dies or never answers. This is also the conftest.py of a run of nbval, which has no such setting.
"""

import os
import tempfile
from functools import partial

LONGEST_FOLDER = 30  # a socket's path has room for about 100 bytes, and Jupyter adds 65
_CAN = os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) <= LONGEST_FOLDER
TRANSPORT = "ipc" if _CAN and "PYTEST_XDIST_WORKER" in os.environ else "tcp"


def pytest_configure():
    from nbval import kernel

    kernel.KernelManager = partial(kernel.KernelManager, transport=TRANSPORT)
