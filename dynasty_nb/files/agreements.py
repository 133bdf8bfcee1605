"""A family's agreement: `Rules` as a TOML file that people read and edit.

Format 2 adds the shelf's rules and the `numbers` of rules. An agreement with neither is written in format 1.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import DynastyError, Problem, closest_match, error, format_value, problem
from ..engine.hooks import Extra
from ..engine.names import SWITCH_SPELLINGS, NameLookup
from ..engine.rules import NUMBER_LIMITS, SETTINGS, SWITCHES, Rules, find_setting_problems
from ..text import catalogue
from . import fields
from .extra_refs import ExtraRef, parse_extra_refs, resolve_extras
from .paths import error_source
from .reading import check_format, read_toml
from .vocabulary import keyword_lookup

FORMAT = 2


class RulesSpec(NamedTuple):
    """What a file can say of the rules: the settings, and just the names and numbers of those written in code."""

    settings: Rules
    extras: tuple[ExtraRef, ...]

    def to_rules(self, offered: Sequence[Extra]) -> Rules:
        return self.settings.replace(extras=resolve_extras(self.extras, offered))


def _setting_labels(key: str) -> list[str]:
    """How the forms and the sheet put a setting or its value, in both languages, with and without quotation marks."""
    return [each for words in catalogue("setting")[key] for each in (words, re.sub("[«»]", "", words))]


@cache
def _key_lookup() -> NameLookup:
    names: dict[str, list[str]] = {name: _setting_labels(name) for name in SETTINGS}
    names |= {"extras": [], "numbers": [], "format": []}
    names["follow_colour"].append("follow_color")
    return NameLookup(names)


@cache
def _value_lookup(switch: str) -> NameLookup:
    return NameLookup(
        {id: (*words, *_setting_labels(f"{switch}={id}")) for id, words in SWITCH_SPELLINGS[switch].items()}
    )


def find_setting(key: str) -> str | None:
    """The id of one of a file's keys, however it was typed."""
    return _key_lookup().find(key.replace("-", "_"))


def coerce_setting(name: str, value: Any) -> Any:
    """The value that was meant, or the value itself for `find_setting_problems` to describe."""
    if name == "follow_colour":
        answer = keyword_lookup("answer").find(value) or _value_lookup(name).find(value) or ""
        return {"true": True, "false": False}.get(answer.lower(), value)
    if name in SWITCHES:
        return _value_lookup(name).find(value) or value
    try:
        return fields.parse_int(value, *NUMBER_LIMITS[name])
    except DynastyError:
        return value


def parse_rules_spec(data: Mapping[str, Any]) -> RulesSpec:
    settings: dict[str, Any] = {}
    problems: list[Problem] = []
    for key, value in data.items():
        name = find_setting(key)
        if name is None:
            problems.append(
                problem("unknown_rule", value=format_value(key), suggestion=closest_match(key, (*SETTINGS, "extras")))
            )
        elif name in settings:
            problems.append(problem("twice", value=key))
        elif name in ("extras", "numbers"):
            settings[name] = value
        elif name != "format":
            settings[name] = coerce_setting(name, value)
            problems += find_setting_problems(name, settings[name])
    try:
        extras = parse_extra_refs(settings.pop("extras", []), settings.pop("numbers", {}))
    except DynastyError as failure:
        problems += failure.problems
    if problems:
        raise DynastyError(*problems)
    return RulesSpec(Rules(**settings), extras)


def read_rules_spec(path: Path) -> RulesSpec:
    with error_source(path):
        data = read_toml(path)
        check_format(data, FORMAT)
        if not data:
            raise error("file_empty")
        return parse_rules_spec(data)


def read_agreement(path: Path, extras: Sequence[Extra] = ()) -> Rules:
    with error_source(path):
        return read_rules_spec(path).to_rules(extras)
