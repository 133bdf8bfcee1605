"""Names in two languages, and finding a thing by any of its names however it was typed."""

from __future__ import annotations

import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .errors import brief, nearest

DATA = Path(__file__).parent / "data"
_FOLDED = str.maketrans({"ё": "е", "_": " ", "\u200b": None, "\ufeff": None, "’": "'"})


class Name(NamedTuple):
    en: str
    ru: str

    @classmethod
    def of(cls, en: str, ru: str, fallback: str = "") -> Name:
        return cls(en or ru or fallback, ru or en or fallback)

    def __call__(self, lang: str) -> str:
        return self.ru if lang == "ru" else self.en


def fold(text: object) -> str:
    """The form in which two spellings of one word are equal."""
    plain = text if isinstance(text, str) else brief(text)
    return " ".join(unicodedata.normalize("NFKC", plain).casefold().translate(_FOLDED).split())


class Lookup:
    """Finds ids by id or by name. An id beats a name, and a name that two things share finds neither."""

    def __init__(self, names: Mapping[str, Iterable[str]]) -> None:
        self._ids = {fold(id): id for id in names}
        self._named: dict[str, set[str]] = {}
        self._spellings = [*names]
        for id, spellings in names.items():
            for spelling in spellings:
                self._named.setdefault(fold(spelling), set()).add(id)
                self._spellings.append(spelling)

    def matches(self, word: object) -> list[str]:
        key = fold(word)
        return [self._ids[key]] if key in self._ids else sorted(self._named.get(key, ()))

    def find(self, word: object) -> str | None:
        found = self.matches(word)
        return found[0] if len(found) == 1 else None

    def nearest(self, word: object) -> str | None:
        return nearest(word, self._spellings)


@cache
def vocabulary() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))


@cache
def known(kind: str) -> Lookup:
    return Lookup(vocabulary()[kind])


def name_of(kind: str, id: str) -> Name:
    return Name(*vocabulary()[kind].get(id, [id, id])[:2])
