"""A family's agreement: `Rules` as a TOML file that people read and edit."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import DynastyError, Problem, brief, error, nearest, problem
from ..engine.extras import Extra, pick_extras
from ..engine.rules import NUMBERS, SETTINGS, SWITCHES, Rules, value_problems
from ..engine.words import Lookup
from ..text import catalogue, say
from . import fields
from .paths import naming
from .reading import check_format, decode, read_bytes, read_toml
from .vocabulary import known
from .writing import check_ending, write_data

FORMAT = 1
_KEYS = Lookup(dict.fromkeys((*SETTINGS, "extras", "format"), ()) | {"follow_colour": ("follow_color",)})


class Terms(NamedTuple):
    """What a file can say of the rules: the settings, and just the names of those written in code."""

    settings: Rules
    extras: tuple[str, ...]

    def rules(self, offered: Sequence[Extra]) -> Rules:
        return self.settings.replace(extras=pick_extras(self.extras, offered))


def write_agreement(rules: Rules, path: Path, decided: Collection[str] = ()) -> None:
    """The switches that were `decided` get a comment, which tells a default that was chosen from one that was left."""
    check_ending(path, ".toml")
    lines = [f"# {say('setting.agreement')}", f"format = {FORMAT}"]
    for name in SETTINGS:
        choices = f": {' | '.join(map(json.dumps, SWITCHES[name]))}" if name in SWITCHES else ""
        mark = f"  # {say('setting.decided')}" if name in decided and name in SWITCHES else ""
        lines += ["", f"# {say(f'setting.{name}')}{choices}", f"{name} = {json.dumps(getattr(rules, name))}{mark}"]
    if rules.extras:
        lines += ["", f"extras = {json.dumps([extra.id for extra in rules.extras], ensure_ascii=False)}"]
    write_data(path, "\n".join(lines) + "\n")


def _understood(name: str, value: Any) -> Any:
    """The value that was meant, or the value itself for `value_problems` to describe."""
    if name == "follow_colour":
        return {"true": True, "false": False}.get(known("answer").find(value) or "", value)
    if name in SWITCHES:
        return Lookup({str(choice): () for choice in SWITCHES[name]}).find(value) or value
    try:
        return fields.whole(value, *NUMBERS[name])
    except DynastyError:
        return value


def terms_in(data: Mapping[str, Any]) -> Terms:
    settings: dict[str, Any] = {}
    problems: list[Problem] = []
    for key, value in data.items():
        name = _KEYS.find(key.replace("-", "_"))
        if name is None:
            problems.append(problem("unknown_rule", value=brief(key), suggestion=nearest(key, (*SETTINGS, "extras"))))
        elif name in settings:
            problems.append(problem("twice", value=key))
        elif name == "extras":
            settings[name] = value
            if not isinstance(value, list) or not all(isinstance(id, str) for id in value):
                problems.append(problem("list_expected", place=name, value=brief(value)))
        elif name != "format":
            settings[name] = _understood(name, value)
            problems += value_problems(name, settings[name])
    if problems:
        raise DynastyError(*problems)
    extras = tuple(id.strip() for id in settings.pop("extras", ()))
    return Terms(Rules(**settings), extras)


def read_terms(path: Path) -> Terms:
    with naming(path):
        data = read_toml(path)
        check_format(data, FORMAT)
        if not data:
            raise error("file_empty")
        return terms_in(data)


def marked_as_decided(path: Path) -> set[str]:
    marks = "|".join(catalogue("setting")["decided"])
    with naming(path):
        return set(re.findall(rf"(?m)^ *(\w+) *=.*# *(?:{marks}) *$", decode(read_bytes(path))))


def read_agreement(path: Path, extras: Sequence[Extra] = ()) -> Rules:
    with naming(path):
        return read_terms(path).rules(extras)
