"""Runs in Pyodide, and writes each archive of /work/sources into /work with its modules compiled.

dynasty_nb keeps its sources, for tracebacks and `shelf.trumps.source`. Other sources are dropped to halve the download.
"""

import marshal
import sysconfig
import zipfile
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path

UNCHECKED_HASH_FLAG = (1).to_bytes(4, "little")  # the .pyc is never compared with its source (PEP 552)


def bytecode(source: bytes, path: str) -> bytes:
    """The content of a `.pyc` file that is never checked against its source. `path` is shown in tracebacks."""
    code = compile(source, path, "exec", dont_inherit=True)
    return MAGIC_NUMBER + UNCHECKED_HASH_FLAG + source_hash(source) + marshal.dumps(code)


for archive in Path("/work/sources").iterdir():
    folder = sysconfig.get_path("stdlib" if archive.stem == "library" else "purelib")
    with zipfile.ZipFile(archive) as sources, zipfile.ZipFile(f"/work/{archive.name}", "w") as compiled:
        for name in sources.namelist():
            content = sources.read(name)
            keeps_source = archive.stem == "dynasty"
            if name.endswith(".py"):
                target = cache_from_source(name) if keeps_source else f"{name}c"
                compiled.writestr(target, bytecode(content, f"{folder}/{name}"))
            if keeps_source or not name.endswith(".py"):
                compiled.writestr(name, content)
