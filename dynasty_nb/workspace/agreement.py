"""The family's agreement, which is one for both languages.

Notebooks name it as agreement.toml in their own folder, so each language's folder may hold a copy. Copies that agree
are updated together. If they differ, each folder uses its own until the user picks one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..engine import DynastyError, Extra, Rules, error
from ..engine.rules import SETTINGS
from ..files.agreements import RulesSpec, read_agreement, read_rules_spec
from ..files.paths import as_write_errors, exists, file_stamp, other_language_folders, real_path
from ..files.reading import decode_text, read_bytes
from ..files.saves import checksum, rules_to_data
from ..files.variants.runner import Variant
from ..files.writing import check_suffix
from . import file_watcher
from .backups import replace_with_backup, write_user_file
from .home import Home

AGREEMENT_NAME = "agreement.toml"


class AgreementCopy(NamedTuple):
    """One language's copy of the agreement, and the rules in it."""

    path: Path
    spec: RulesSpec

    @property
    def folder(self) -> str:
        """The language whose folder it is in."""
        return real_path(self.path.parent).name


def variant_agreement_name(variant: Variant) -> str:
    """The file for a player's changes to a variant. A new version gets another, so old changes cannot hide it."""
    data = rules_to_data(variant.rules)
    # Without the default settings, so that a release with a new switch finds the same file.
    changes = {name: value for name, value in data.items() if name not in SETTINGS or name in variant.rules.changes()}
    return f"{Path(variant.name).stem}-{checksum(changes)[:6]}.toml"


def _read_text_or_empty(path: Path) -> str:
    """Empty for a file that is missing or cannot be read."""
    try:
        return decode_text(read_bytes(path))
    except DynastyError:
        return ""


@dataclass(frozen=True)
class AgreementFile:
    """An agreement at `path`, and the `other_paths` at which the other language's folder may have a copy.

    It may name the `extras`. The agreement of a `variant` has that variant's rules until somebody changes them.
    """

    path: Path
    other_paths: tuple[Path, ...]
    home: Home
    extras: tuple[Extra, ...] = ()
    variant: Variant | None = None

    @staticmethod
    def from_path(path: Path, home: Home, extras: tuple[Extra, ...] = ()) -> AgreementFile:
        """Only a file named agreement.toml is shared between the languages."""
        folders = other_language_folders(real_path(path.parent)) if path.name == AGREEMENT_NAME else []
        return AgreementFile(path, tuple(folder / path.name for folder in folders), home, extras)

    def stamp(self) -> object:
        return [file_stamp(path) for path in (self.path, *self.other_paths)]

    def existing_paths(self) -> list[Path]:
        """Where the agreement has a file, this folder first."""
        return [path for path in (self.path, *self.other_paths) if exists(path)]

    @property
    def exists(self) -> bool:
        return bool(self.existing_paths())

    def read_rules(self) -> Rules:
        """Read afresh each time, as people edit the file by hand. With no file, the variant or the defaults."""
        if copies := self.existing_paths():
            return read_agreement(copies[0], self.extras)
        return self.variant.rules if self.variant else Rules()

    @property
    def source_name(self) -> str:
        """The name of the file that the rules now come from."""
        return self.variant.name if self.variant and not self.exists else self.path.name

    def decided_settings(self) -> set[str]:
        """The settings that someone has chosen: all that are not the default, and any default picked on purpose."""
        from ..files.agreement_writer import find_decided_switches

        if not (copies := self.existing_paths()):
            return set(self.read_rules().changes()).intersection(SETTINGS)
        changed = read_rules_spec(copies[0]).settings.changes()
        return find_decided_switches(_read_text_or_empty(copies[0])).union(changed)

    def conflicting_copies(self) -> list[AgreementCopy]:
        """The copies, this folder's first, if they differ; otherwise none."""
        copies = self.existing_paths()
        versions = [AgreementCopy(path, read_rules_spec(path)) for path in copies] if len(copies) > 1 else []
        return versions if len({version.spec for version in versions}) > 1 else []

    def resolve_conflict(self, chosen: Path) -> None:
        """Makes one of the conflicting copies the agreement of both languages. The other is kept as a backup."""
        with self.home.lock():
            content = read_bytes(chosen)
            for path in self.existing_paths():
                if path != chosen:
                    replace_with_backup(path, read_bytes(path), content)
        file_watcher.notify_listeners()

    def update(self, **settings: object) -> Path | None:
        """For a form: changes just these settings, and returns any backup. An unreadable file is left as it is."""
        with self._write_lock():
            rules = self.read_rules().replace(**settings)
            return self._write(rules, self.decided_settings().union(settings), by_person=True)

    def save(self, rules: Rules) -> Path | None:
        """Writes all the rules. If a person had edited the file, returns the path of its backup."""
        with self._write_lock():
            return self._write(rules, (), by_person=False)

    def adopt(self, rules: Rules) -> Path | None:
        """Makes these rules the agreement. The earlier file is always kept, and its backup is returned."""
        known = {extra.id for extra in self.extras}
        if unknown := [extra.id for extra in rules.extras if not extra.is_from_shelf and extra.id not in known]:
            raise error("agreement_holds_no_code", names=unknown)
        with self._write_lock():
            decided = set(rules.changes())
            with suppress(DynastyError):  # an unreadable agreement is replaced too
                decided |= self.decided_settings()
            return self._write(rules, decided, by_person=True, always_back_up=True)

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        check_suffix(self.path, ".toml")
        self.home.check_writable(self.path)
        try:
            with self.home.lock(), as_write_errors():
                yield
        finally:
            file_watcher.notify_listeners()

    def _write(
        self, rules: Rules, decided: Collection[str], by_person: bool, always_back_up: bool = False
    ) -> Path | None:
        from ..files.agreement_writer import format_agreement  # only now, as tomlkit is slow to import

        matching_copies: list[Path] = []
        with suppress(DynastyError):  # an unreadable copy is left unchanged
            if self.other_paths and not self.conflicting_copies():
                matching_copies = [path for path in self.other_paths if exists(path) and read_rules_spec(path)]
        paths = [self.path, *matching_copies]
        backups = []
        for path in paths:
            # A copy that does not exist yet gets the other copy's comments.
            earlier = _read_text_or_empty(path if exists(path) else paths[-1])
            text = format_agreement(rules, decided, earlier)
            backs_up = always_back_up and exists(path)
            backups.append(write_user_file(path, text, self.home, by_person=by_person, always_back_up=backs_up))
        return next(filter(None, backups), None)
