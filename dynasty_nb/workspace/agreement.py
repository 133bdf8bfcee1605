"""The family's agreement, which is one for both languages.

Notebooks name it as agreement.toml in their own folder, so each language's folder may hold a copy. Copies that agree
are kept in step. Of copies that differ each folder keeps its own, until the user picks one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import DynastyError
from ..engine.rules import Rules
from ..files.agreements import Terms, read_agreement, read_terms
from ..files.paths import exists, real_path, stamp_of, twin_folders
from ..files.reading import decode, read_bytes
from ..files.writing import check_ending, check_writable
from . import file_watcher
from .backups import replace_keeping_a_copy, write_keeping_edits
from .home import home_folder, locked

AGREEMENT_NAME = "agreement.toml"


class Version(NamedTuple):
    path: Path
    terms: Terms

    @property
    def folder(self) -> str:
        """The language whose folder it is in."""
        return real_path(self.path.parent).name


def _text_of(path: Path) -> str:
    """Empty for a file that is missing or cannot be read."""
    try:
        return decode(read_bytes(path))
    except DynastyError:
        return ""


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
        from ..files.agreement_writer import marked_as_decided

        if not (copies := self._copies()):
            return set()
        return set(read_terms(copies[0]).settings.changes()) | marked_as_decided(_text_of(copies[0]))

    def rival_versions(self) -> list[Version]:
        """The copies, this folder's first, if they differ; otherwise none."""
        copies = self._copies()
        versions = [Version(path, read_terms(path)) for path in copies] if len(copies) > 1 else []
        return versions if len({version.terms for version in versions}) > 1 else []

    def settle(self, chosen: Path) -> None:
        """Makes one of the rival versions the agreement of both languages. The other is kept as a backup."""
        with locked(home_folder()):
            content = read_bytes(chosen)
            for path in self._copies():
                if path != chosen:
                    replace_keeping_a_copy(path, read_bytes(path), content)
        file_watcher.announce()

    def change(self, **settings: Any) -> Path | None:
        """For a form: changes just these settings, and returns any backup. An unreadable file is left as it is."""
        with self._writing():
            return self._write(self.rules().replace(**settings), self.decided().union(settings), by_person=True)

    def save(self, rules: Rules) -> Path | None:
        """Returns the backup of a file that had been edited."""
        with self._writing():
            return self._write(rules, (), by_person=False)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        check_ending(self.path, ".toml")
        check_writable(self.path)
        try:
            with locked(home_folder()):
                yield
        finally:
            file_watcher.announce()

    def _write(self, rules: Rules, decided: Collection[str], by_person: bool) -> Path | None:
        from ..files.agreement_writer import agreement_text  # only now, as tomlkit is slow to import

        in_step: list[Path] = []
        with suppress(DynastyError):  # a copy that cannot be read is left for its owner to mend
            if self.twins and not self.rival_versions():
                in_step = [path for path in self.twins if exists(path) and read_terms(path)]
        paths, backups = [self.path, *in_step], []
        for path in paths:
            earlier = _text_of(path if exists(path) else paths[-1])  # a new copy takes its twin's comments
            backups.append(write_keeping_edits(path, agreement_text(rules, decided, earlier), by_person=by_person))
        return next(filter(None, backups), None)
