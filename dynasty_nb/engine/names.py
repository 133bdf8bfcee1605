"""Names in two languages, and finding a thing by any of its names however it was typed."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from .errors import closest_match, format_value

# How moves and positions may be typed: the English name, the Russian name, then other accepted spellings.
SPELLINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "action": {
        "city": ("City", "Город"),
        "key": ("Key", "Ключ", "Ключ от города", "Ключи от города"),
        "merchant": ("Merchant", "Купец"),
        "kazan": ("Kazan", "Казань"),
        "sarai": ("Sarai", "Сарай"),
        "bakhchisarai": ("Bakhchisarai", "Бахчисарай"),
        "campaign": ("Campaign", "Поход"),
        "treasure": ("Treasure", "Клад"),
        "gift": ("Gift", "Подарок"),
        "yarlyk": ("Yarlyk", "Ярлык", "Налог", "Ярлык или налог"),
        "time": ("Time", "Время"),
    },
    "event": {
        "nothing": ("nothing", "ничего"),
        "annex": ("annexation", "присоединение", "присоединить город"),
        "gain": ("gain", "доход"),
        "all_pay": ("all pay", "все платят"),
        "all_collect": ("all collect", "все получают прибыль"),
        "yarlyk_returns": ("Yarlyk returns", "Ярлык возвращается"),
        "end": ("end", "конец"),
    },
    "colour": {
        "red": ("red", "красный", "красная", "красные"),
        "blue": ("blue", "синий", "синяя", "синие"),
        "green": ("green", "зелёный", "зелёная", "зелёные"),
        "yellow": ("yellow", "жёлтый", "жёлтая", "жёлтые"),
        "black": ("black", "чёрный", "чёрная", "чёрные"),
        "white": ("white", "белый", "белая", "белые"),
    },
    "move": {
        "pass": ("pass", "пас"),
    },
    "flag": {"True": ("yes", "да"), "False": ("no", "нет")},
}
_NORMALIZE_MAP = str.maketrans({"ё": "е", "_": " ", "\u200b": None, "\ufeff": None, "’": "'"})


class Name(NamedTuple):
    """A name in English (`en`) and in Russian (`ru`). Call it with a language to get one of the two."""

    en: str
    ru: str

    @classmethod
    def with_fallback(cls, en: str, ru: str, fallback: str = "") -> Name:
        """A name that uses the other language for one that is empty, and `fallback` if both are."""
        return cls(en or ru or fallback, ru or en or fallback)

    def __call__(self, lang: str) -> str:
        return self.ru if lang == "ru" else self.en


def normalize_name(text: object) -> str:
    """The text in a form for comparing: lower case, with е for ё, spaces for underscores, and single spaces."""
    plain = text if isinstance(text, str) else format_value(text)
    return " ".join(unicodedata.normalize("NFKC", plain).casefold().translate(_NORMALIZE_MAP).split())


class NameLookup:
    """Finds a thing's id from what a user typed. `names` maps each id to its other spellings."""

    def __init__(self, names: Mapping[str, Iterable[str]]) -> None:
        self._ids = {normalize_name(id): id for id in names}
        self._ids_by_name: dict[str, set[str]] = {}
        self._spellings = [*names]
        for id, spellings in names.items():
            for spelling in spellings:
                self._ids_by_name.setdefault(normalize_name(spelling), set()).add(id)
                self._spellings.append(spelling)

    def find_all(self, word: object) -> list[str]:
        """The id that the word is, or else all the ids that have it as a name."""
        key = normalize_name(word)
        return [self._ids[key]] if key in self._ids else sorted(self._ids_by_name.get(key, ()))

    def find(self, word: object) -> str | None:
        """The id for the word; None if it is unknown or ambiguous."""
        found = self.find_all(word)
        return found[0] if len(found) == 1 else None

    def closest_match(self, word: object) -> str | None:
        """The id or name to suggest for a word that was not found."""
        return closest_match(word, self._spellings)


@cache
def builtin_lookup(kind: str) -> NameLookup:
    """Finds a built-in action, event, colour or move by any of its spellings."""
    return NameLookup(SPELLINGS[kind])
