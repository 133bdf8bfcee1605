"""A family's agreement: `Rules` as a TOML file that people read and edit.

Format 2 adds the shelf's rules and the `numbers` of rules. An agreement with neither is written in format 1.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..engine import DynastyError, Extra, Rules, error
from ..engine.errors import Problem, closest_match, format_value, problem
from ..engine.names import NameLookup
from ..engine.rules import NUMBER_LIMITS, SETTINGS, SWITCHES, find_setting_problems
from ..text import catalogue
from ..text.switches import load_switches, value_spellings
from . import fields
from .extra_refs import ExtraRef, parse_extra_refs, resolve_extras
from .paths import error_source
from .reading import check_format, decode_text, parse_toml, read_bytes, refuse_python_file
from .vocabulary import keyword_lookup

FORMAT = 2


class RulesSpec(NamedTuple):
    """Rules as a file stores them: the settings, and the ids and numbers of the extras, but not their code."""

    settings: Rules
    extras: tuple[ExtraRef, ...]

    def to_rules(self, offered: Sequence[Extra]) -> Rules:
        """The rules, with the code of each extra taken from the shelf or from those `offered`."""
        return self.settings.replace(extras=resolve_extras(self.extras, offered))


def _with_unquoted(labels: Iterable[str]) -> list[str]:
    """Each label with and without its Russian quotation marks."""
    return [each for label in labels for each in (label, re.sub("[«»]", "", label))]


@cache
def _key_lookup() -> NameLookup:
    names = {name: _with_unquoted(catalogue("setting")[name]) for name in SETTINGS}
    for name, switch in load_switches().items():
        names[name] += switch.spellings
    return NameLookup(names | {"extras": [], "numbers": [], "format": []})


@cache
def _value_lookup(switch: str) -> NameLookup:
    return NameLookup({value: _with_unquoted(words) for value, words in value_spellings(switch).items()})


def find_setting(key: str) -> str | None:
    """The setting that a file's key names, by its id or by its title in either language. None if it is unknown."""
    return _key_lookup().find(key.replace("-", "_"))


def coerce_setting(name: str, value: object) -> object:
    """Converts a value as typed, such as "да" or "1 000". One that is not understood is returned unchanged."""
    if name not in SWITCHES:
        try:
            return fields.parse_int(value, *NUMBER_LIMITS[name])
        except DynastyError:
            return value
    if isinstance(SWITCHES[name][0], bool):
        answer = keyword_lookup("answer").find(value) or _value_lookup(name).find(value) or ""
        return {"true": True, "false": False}.get(answer.lower(), value)
    return _value_lookup(name).find(value) or value


def parse_rules_spec(data: Mapping[str, object]) -> RulesSpec:
    """Reads the rules in an agreement or a save, reporting all problems at once. Absent settings get their defaults."""
    settings: dict[str, Any] = {}
    problems: list[Problem] = []
    for key, value in data.items():
        name = find_setting(key)
        if name is None:
            guess = closest_match(key, (*SETTINGS, "extras"))
            problems.append(problem("unknown_rule", value=format_value(key), suggestion=guess))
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
    """Reads an agreement without looking for the code of its extras."""
    with error_source(path):
        refuse_python_file(path)
        data = parse_toml(decode_text(read_bytes(path)))
        check_format(data, FORMAT)
        if not data:
            raise error("file_empty")
        return parse_rules_spec(data)


def read_agreement(path: Path, extras: Sequence[Extra] = ()) -> Rules:
    """Reads an agreement. `extras` must include each user's rule that it names."""
    with error_source(path):
        return read_rules_spec(path).to_rules(extras)
