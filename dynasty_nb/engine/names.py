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
# What people call the values of the switches.
SWITCH_SPELLINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "action_from": {"lead": ("заход", "первая карточка", "первая карта"), "winner": ("победитель", "своя карточка")},
    "raising": {"on_play": ("при ходе", "сразу"), "auction": ("аукцион", "на аукционе", "торги")},
    "raise_paid_by": {"all": ("все", "everyone"), "winner": ("победитель",)},
    "follow_colour": {"True": ("обязательно",), "False": ("необязательно", "не обязательно")},
    "clash_tie": {"reroll": ("переброс",), "defender": ("защитник",)},
    "tax_rises": {
        "on_repeat": ("повтор", "при повторе"),
        "on_takeover": ("перехват", "при перехвате"),
        "for_payers": ("плательщики", "для плательщиков"),
    },
    "market_bonus": {"per_kind": ("за вид", "за товар", "товар"), "per_city": ("за каждый город", "город")},
    "last_city": {"reenter": ("возвращение", "теряется"), "safe": ("защищён", "неприкосновенен")},
    "city_tokens": {"unlimited": ("без ограничений", "много"), "one": ("одна", "один", "1")},
    "campaign": {
        "printed": ("как напечатано", "ничего"),
        "relay": ("заново", "выложить заново"),
        "as_city": ("как город", "город"),
    },
    "tax_reset": {"never": ("нет",), "on_loss": ("при потере", "потеря"), "at_max": ("на максимуме", "максимум")},
}
_NORMALIZE_MAP = str.maketrans({"ё": "е", "_": " ", "\u200b": None, "\ufeff": None, "’": "'"})


class Name(NamedTuple):
    """A name in English (`en`) and in Russian (`ru`). Call it with a language to get one of the two."""

    en: str
    ru: str

    @classmethod
    def with_fallback(cls, en: str, ru: str, fallback: str = "") -> Name:
        """A name in which one language stands in for the other if that is missing."""
        return cls(en or ru or fallback, ru or en or fallback)

    def __call__(self, lang: str) -> str:
        return self.ru if lang == "ru" else self.en


def normalize_name(text: object) -> str:
    """The form in which two spellings of one word are equal."""
    plain = text if isinstance(text, str) else format_value(text)
    return " ".join(unicodedata.normalize("NFKC", plain).casefold().translate(_NORMALIZE_MAP).split())


class NameLookup:
    """Finds ids by id or by name. An id beats a name, and a name that two things share finds neither."""

    def __init__(self, names: Mapping[str, Iterable[str]]) -> None:
        self._ids = {normalize_name(id): id for id in names}
        self._ids_by_name: dict[str, set[str]] = {}
        self._spellings = [*names]
        for id, spellings in names.items():
            for spelling in spellings:
                self._ids_by_name.setdefault(normalize_name(spelling), set()).add(id)
                self._spellings.append(spelling)

    def find_all(self, word: object) -> list[str]:
        key = normalize_name(word)
        return [self._ids[key]] if key in self._ids else sorted(self._ids_by_name.get(key, ()))

    def find(self, word: object) -> str | None:
        found = self.find_all(word)
        return found[0] if len(found) == 1 else None

    def closest_match(self, word: object) -> str | None:
        return closest_match(word, self._spellings)


@cache
def builtin_lookup(kind: str) -> NameLookup:
    """Finds a built-in action, event, colour or move by any of its spellings."""
    return NameLookup(SPELLINGS[kind])
