"""The family's agreement on disk, shared by the panels that read and change it."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar, Protocol
from weakref import WeakSet

from ..engine.files import PathLike, as_path
from ..engine.rules import Rules

DEFAULT_NAME = "agreement.toml"


class Listener(Protocol):
    def _agreement_changed(self) -> None: ...


class AgreementFile:
    _known: ClassVar[dict[Path, AgreementFile]] = {}

    def __init__(self, path: Path) -> None:
        self.path = path
        self.listeners: WeakSet[Listener] = WeakSet()

    @classmethod
    def at(cls, path: PathLike | None) -> AgreementFile:
        file = as_path(path or DEFAULT_NAME).resolve()
        return cls._known.setdefault(file, cls(file))

    @property
    def rules(self) -> Rules:
        """Read afresh each time, as people edit the file by hand. With no file, the defaults."""
        return Rules.load(self.path) if self.path.exists() else Rules()

    def change(self, **settings: Any) -> None:
        """A file that cannot be read is left as it is."""
        self.rules.replace(**settings).save(self.path)
        for listener in list(self.listeners):
            listener._agreement_changed()
