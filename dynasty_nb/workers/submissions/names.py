"""Guesses from a file's or a folder's name whether it is a person's, a piece of work's, or a group's."""

from __future__ import annotations

import re

_GROUP_WORD = re.compile(
    r"homeworks?|hw|assignments?|tasks?|lessons?|week|submissions?|class|groups?|late"
    r"|дз|домашн\w+|домашка|задани[ея]|уроки?|неделя|работ[аы]|класс|групп[аы]|опоздавшие"
)
_WORK_WORD = re.compile(
    r"dice|and|decisions|map|as|graphs?|write|bots?|probability|main|my|mine|answers?|solutions?|exercises?|notebook"
    r"|untitled|copy|final|new|old|draft|version|test|src|code|helpers?|utils|first|second|last|try|attempt|fixed|done"
    r"|backup|кубики|карта|графы?|бот|вероятность|мой|ответы?|решени[ея]|копия|итог|черновик|версия|вариант|попытка"
    r"|(нов|стар|перв|втор|последн|исправленн|готов|итогов|финальн)([ыио][йе]|ая|яя|ее)"
)
_CLASS_NAME = re.compile(r"\d{1,2}[ _-]?[^\W\d_]")  # 9A, 10 Б
_SURNAME = re.compile(r"\w{2,}([оеё]ва?|[иы]на?|[сц]кий|[сц]кая|енко|[ую]к|ян|[oe]va?|sk[iy]y?|skaya|enko)")


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", name)


def _is_common(word: str) -> bool:
    return bool(_WORK_WORD.fullmatch(word.lower()) or _GROUP_WORD.fullmatch(word.lower()))


def is_work_name(name: str) -> bool:
    """Such as "dice", "bot v2" or "Homework 1"."""
    return bool(_words(name)) and all(map(_is_common, _words(name)))


def is_group_name(name: str) -> bool:
    """Such as "Homework 1" or "9A"."""
    return bool(_CLASS_NAME.fullmatch(name) or any(_GROUP_WORD.fullmatch(word.lower()) for word in _words(name)[:1]))


def is_team_name(name: str) -> bool:
    """Such as "Group 1", which may be several pupils who hand in one piece of work."""
    return re.match(r"(?i)group|группа", name) is not None


def find_proper_words(name: str) -> frozenset[str]:
    """The capitalised words that may be a person's name."""
    words = [] if is_group_name(name) else _words(name)
    return frozenset(word for word in words if word[0].isupper() and not _is_common(word))


def has_surname(name: str) -> bool:
    """Whether one of those ends as a Russian surname does."""
    return any(_SURNAME.fullmatch(word.lower()) for word in find_proper_words(name))


def strip_work_words(name: str) -> str:
    """What is left of "Anna dice v2" or "Anna_map": "anna"."""
    parts = re.findall(r"v\d+|\d+|[^\W\d_]+", name.lower())
    return " ".join(part for part in parts if not _is_common(part) and not re.fullmatch(r"v\d+", part))
