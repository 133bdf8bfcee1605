"""The family's agreement, which is one for both languages.

Notebooks name it as agreement.toml in their own folder, so each language's folder may hold a copy. Copies that agree
are kept in step. Of copies that differ each folder keeps its own, until the user picks one.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import DynastyError
from ...engine.rules import Rules
from ..agreements import Terms, marked_as_decided, read_agreement, read_terms, write_agreement
from ..paths import exists, real_path, stamp_of, twin_folders
from ..reading import read_bytes
from . import changes
from .backups import replace_keeping_a_copy

AGREEMENT_NAME = "agreement.toml"


class Version(NamedTuple):
    path: Path
    terms: Terms

    @property
    def folder(self) -> str:
        """The language whose folder it is in."""
        return real_path(self.path.parent).name


@dataclass(frozen=True)
class Agreement:
    path: Path
    twins: tuple[Path, ...]

    @staticmethod
    def at(path: Path) -> Agreement:
        folders = twin_folders(real_path(path.parent)) if path.name == AGREEMENT_NAME else []
        return Agreement(path, tuple(folder / path.name for folder in folders))

    def stamp(self) -> object:
        return [stamp_of(path) for path in (self.path, *self.twins)]

    def _copies(self) -> list[Path]:
        return [path for path in (self.path, *self.twins) if exists(path)]

    @property
    def is_made(self) -> bool:
        return bool(self._copies())

    def rules(self) -> Rules:
        """Read afresh each time, as people edit the file by hand. With no file, the defaults."""
        copies = self._copies()
        return read_agreement(copies[0]) if copies else Rules()

    def decided(self) -> set[str]:
        """The settings that someone has chosen: all that are not the default, and any default picked on purpose."""
        copies = self._copies()
        return marked_as_decided(copies[0]) | set(read_terms(copies[0]).settings.changes()) if copies else set()

    def rival_versions(self) -> list[Version]:
        """The copies, this folder's first, if they differ; otherwise none."""
        copies = self._copies()
        versions = [Version(path, read_terms(path)) for path in copies] if len(copies) > 1 else []
        return versions if len({version.terms for version in versions}) > 1 else []

    def settle(self, chosen: Path) -> None:
        """Makes one of the rival versions the agreement of both languages. The other is kept as a backup."""
        content = read_bytes(chosen)
        for path in self._copies():
            if path != chosen:
                replace_keeping_a_copy(path, read_bytes(path), content)
        changes.announce()

    def change(self, **settings: Any) -> None:
        """Changes just these settings. A file that cannot be read is left as it is."""
        self.save(self.rules().replace(**settings), self.decided().union(settings))

    def save(self, rules: Rules, decided: Collection[str] = ()) -> None:
        in_step: list[Path] = []
        with suppress(DynastyError):  # a copy that cannot be read is left for its owner to mend
            if self.twins and not self.rival_versions():
                in_step = [path for path in self.twins if exists(path) and read_terms(path)]
        try:
            for path in (self.path, *in_step):
                write_agreement(rules, path, decided)
        finally:
            changes.announce()
