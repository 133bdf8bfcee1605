"""A family's agreement: `Rules` as a TOML file that people read and edit.

Format 2 adds the shelf's rules and the `numbers` of rules. An agreement with neither is written in format 1.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import DynastyError, Problem, brief, error, nearest, problem
from ..engine.hooks import Extra
from ..engine.names import READING_WORDS, Lookup
from ..engine.rules import NUMBERS, SETTINGS, SWITCHES, Rules, value_problems
from ..text import catalogue
from . import fields
from .extra_refs import NamedRule, named_in, picked
from .paths import naming
from .reading import check_format, read_toml
from .vocabulary import known

FORMAT = 2


class Terms(NamedTuple):
    """What a file can say of the rules: the settings, and just the names and numbers of those written in code."""

    settings: Rules
    extras: tuple[NamedRule, ...]

    def rules(self, offered: Sequence[Extra]) -> Rules:
        return self.settings.replace(extras=picked(self.extras, offered))


def _wording(key: str) -> list[str]:
    """How the forms and the sheet put a setting or its value, in both languages, with and without quotation marks."""
    return [each for words in catalogue("setting")[key] for each in (words, re.sub("[«»]", "", words))]


@cache
def _keys() -> Lookup:
    names: dict[str, list[str]] = {name: _wording(name) for name in SETTINGS}
    names |= {"extras": [], "numbers": [], "format": []}
    names["follow_colour"].append("follow_color")
    return Lookup(names)


@cache
def _values(switch: str) -> Lookup:
    return Lookup({id: (*words, *_wording(f"{switch}={id}")) for id, words in READING_WORDS[switch].items()})


def setting_named(key: str) -> str | None:
    """The id of one of a file's keys, however it was typed."""
    return _keys().find(key.replace("-", "_"))


def understood(name: str, value: Any) -> Any:
    """The value that was meant, or the value itself for `value_problems` to describe."""
    if name == "follow_colour":
        answer = known("answer").find(value) or _values(name).find(value) or ""
        return {"true": True, "false": False}.get(answer.lower(), value)
    if name in SWITCHES:
        return _values(name).find(value) or value
    try:
        return fields.whole(value, *NUMBERS[name])
    except DynastyError:
        return value


def terms_in(data: Mapping[str, Any]) -> Terms:
    settings: dict[str, Any] = {}
    problems: list[Problem] = []
    for key, value in data.items():
        name = setting_named(key)
        if name is None:
            problems.append(problem("unknown_rule", value=brief(key), suggestion=nearest(key, (*SETTINGS, "extras"))))
        elif name in settings:
            problems.append(problem("twice", value=key))
        elif name in ("extras", "numbers"):
            settings[name] = value
        elif name != "format":
            settings[name] = understood(name, value)
            problems += value_problems(name, settings[name])
    try:
        extras = named_in(settings.pop("extras", []), settings.pop("numbers", {}))
    except DynastyError as failure:
        problems += failure.problems
    if problems:
        raise DynastyError(*problems)
    return Terms(Rules(**settings), extras)


def read_terms(path: Path) -> Terms:
    with naming(path):
        data = read_toml(path)
        check_format(data, FORMAT)
        if not data:
            raise error("file_empty")
        return terms_in(data)


def read_agreement(path: Path, extras: Sequence[Extra] = ()) -> Rules:
    with naming(path):
        return read_terms(path).rules(extras)
