"""Errors as data: an id and its arguments, which `dynasty_nb.text` puts into words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .display import Presenter


class Problem(NamedTuple):
    id: str
    args: Mapping[str, Any]
    place: str = ""
    suggestion: str | None = None


def problem(id: str, /, *, place: str = "", suggestion: str | None = None, **args: Any) -> Problem:
    return Problem(id, args, place, suggestion)


class DynastyError(ValueError):
    """Bad input. `problems` lists all that is wrong, and `source` names the file, if there is one."""

    def __init__(self, *problems: Problem, source: str = "") -> None:
        super().__init__(*problems)
        self.problems = problems
        self.source = source

    def __str__(self) -> str:
        return Presenter.error(self)


class IllegalMove(DynastyError):
    """A move that the rules refuse. `rule` is the id of the rule in the rule book."""

    def __init__(self, rule: str, *problems: Problem) -> None:
        super().__init__(*problems)
        self.args = (rule, *problems)
        self.rule = rule


def error(id: str, /, **args: Any) -> DynastyError:
    return DynastyError(problem(id, **args))


def brief(value: object) -> str:
    """A user's value, short enough to quote in a message."""
    text = hex(value) if isinstance(value, int) and value.bit_length() > 200 else str(value)
    return text if len(text) <= 60 else text[:57] + "..."


def nearest(word: object, choices: Iterable[str]) -> str | None:
    from rapidfuzz import fuzz, process

    match = process.extractOne(brief(word), list(choices), scorer=fuzz.ratio, processor=str.casefold)
    return str(match[0]) if match else None
