"""Text that a user's rule shows to the players: a mark, a line of the story, a prompt or a secret."""

from __future__ import annotations

from functools import lru_cache
from numbers import Real

from ..errors import Frozen, error, format_value

MAX_MARK_LENGTH = 80
MAX_LINE_LENGTH = 500


class Label(Frozen, str):
    """The text as the rule gave it. `ru` is the Russian, and `rule` the rule's id. Call it with a language."""

    __slots__ = ("ru", "rule")
    ru: str
    rule: str

    def __new__(cls, text: str, ru: str, rule: str = "") -> Label:
        label = super().__new__(cls, text)
        object.__setattr__(label, "ru", ru)
        object.__setattr__(label, "rule", rule)
        return label

    def __call__(self, lang: str) -> str:
        return self.ru if lang == "ru" else str(self)

    def __reduce__(self) -> tuple[object, ...]:
        return Label, (str(self), self.ru, self.rule)


def check_text(text: object, place: str, limit: int) -> str:
    """The text or number as a string, if it can be shown and stored."""
    if type(text) is not str and (isinstance(text, bool) or not isinstance(text, str | Real)):
        raise error("wrong_type", place=place, value=format_value(text), example='"Fortress"')
    plain = str(text)
    if len(plain) > limit or not (plain.isprintable() or "".join(plain.split()).translate(_JOINERS).isprintable()):
        raise error("bad_label", place=place, value=format_value(repr(plain)), limit=limit)
    return plain


_JOINERS = dict.fromkeys(map(ord, "\u200d\u00ad"))  # emoji and hyphenated text have them, and they do not print


def make_label(
    text: object, ru: object, rule: str, limit: int, places: tuple[str, str] = ("text", "ru")
) -> Label | None:
    """A label that uses one language for the other if that is missing. None if there is no text in either."""
    is_plain = type(text) is str and (ru is None or type(ru) is str)
    return (_cached_label if is_plain else _new_label)(text, ru, rule, limit, places)


def _new_label(text: object, ru: object, rule: str, limit: int, places: tuple[str, str]) -> Label | None:
    english = "" if text is None else check_text(text, places[0], limit)
    russian = "" if ru is None else check_text(ru, places[1], limit)
    return Label(english or russian, russian or english, rule) if english or russian else None


_cached_label = lru_cache(maxsize=256)(_new_label)  # a rule says the same lines in thousands of the bots' trials
