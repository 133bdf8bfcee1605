"""Hatchling's build backend, but with an editable install that needs no .pth file.

Python 3.11 reads a .pth file in the system's code page, so on Windows it cannot start if the path there has a letter
such as "И". On macOS it skips a .pth file that is marked hidden, as those in an iCloud folder are.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from hatchling.build import build_sdist, build_wheel
from hatchling.builders.plugin.interface import IncludedFile
from hatchling.builders.wheel import WheelBuilder

__all__ = ["build_editable", "build_sdist", "build_wheel"]

PACKAGE_FILE = "dynasty_nb/__init__.py"
LOADER = '''"""An editable install: this module replaces itself with the package in the checkout."""

import sys
from importlib.util import module_from_spec, spec_from_file_location

spec = spec_from_file_location(__name__, {path!a})
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
'''


class _EditableBuilder(WheelBuilder):
    """Builds the usual wheel, with its command and shared data, but with the loader in place of the package."""

    def recurse_included_files(self) -> Iterator[IncludedFile]:
        with tempfile.TemporaryDirectory() as scratch:
            loader = Path(scratch, "loader.py")
            loader.write_text(LOADER.format(path=str(Path(self.root, PACKAGE_FILE))), encoding="ascii")
            yield IncludedFile(str(loader), "", PACKAGE_FILE)


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """The hook of PEP 660, which `pip install --editable` calls. Returns the wheel's file name."""
    return Path(next(_EditableBuilder(str(Path.cwd())).build(directory=wheel_directory, versions=["standard"]))).name
