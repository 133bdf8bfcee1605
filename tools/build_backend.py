"""Hatchling's build backend, but with an editable install that needs no .pth file.

Python 3.11 reads a .pth file in the system's code page, so on Windows it cannot start if the path there has a letter
such as "И". On macOS it skips a .pth file that is marked hidden, as those in an iCloud folder are.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from hatchling.build import build_sdist, build_wheel
from hatchling.builders.plugin.interface import IncludedFile
from hatchling.builders.wheel import WheelBuilder

__all__ = ["build_editable", "build_sdist", "build_wheel"]

PACKAGE_FILE = "dynasty_nb/__init__.py"
LOADER = '''"""An editable install: this module replaces itself with the package in the checkout."""

import importlib.util
import os
import sys

PATH = os.fsdecode({path!r})


class CheckoutFinder:
    """Tab completion, too, finds the package through this."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, PATH) if name == "dynasty_nb" else None


sys.meta_path.insert(0, CheckoutFinder)
del sys.modules[__name__]
importlib.import_module(__name__)
'''


class _EditableBuilder(WheelBuilder):
    """Builds the usual wheel, with its command and shared data, but with the loader in place of the package."""

    def recurse_included_files(self) -> Iterator[IncludedFile]:
        with tempfile.TemporaryDirectory() as scratch:
            loader = Path(scratch, "loader.py")
            loader.write_text(LOADER.format(path=os.fsencode(Path(self.root, PACKAGE_FILE))), encoding="ascii")
            yield IncludedFile(str(loader), "", PACKAGE_FILE)


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """The hook of PEP 660, which `pip install --editable` calls. Returns the wheel's file name."""
    return Path(next(_EditableBuilder(str(Path.cwd())).build(directory=wheel_directory, versions=["standard"]))).name
