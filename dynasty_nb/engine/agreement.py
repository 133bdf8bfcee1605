"""A family's agreement: `Rules` as a TOML file that people read and edit."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from . import fields
from .display import Presenter
from .errors import DynastyError, brief, problem
from .extras import Extra, pick_extras
from .files import PathLike, check_format, naming, read_toml, write_atomically
from .rules import NUMBERS, SETTINGS, SWITCHES, Rules, unknown_names, value_problems
from .words import Lookup, known

FORMAT = 1
_KEYS = Lookup(dict.fromkeys((*SETTINGS, "extras", "format"), ()) | {"follow_colour": ("follow_color",)})


def save_agreement(rules: Rules, path: PathLike) -> None:
    lines = [f"# {Presenter.comment('agreement')}", f"format = {FORMAT}"]
    for name in SETTINGS:
        choices = f": {' | '.join(map(json.dumps, SWITCHES[name]))}" if name in SWITCHES else ""
        lines += ["", f"# {Presenter.comment(name)}{choices}", f"{name} = {json.dumps(getattr(rules, name))}"]
    if rules.extras:
        lines += ["", f"extras = {json.dumps([extra.id for extra in rules.extras], ensure_ascii=False)}"]
    write_atomically(path, "\n".join(lines) + "\n")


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


def read_rules(data: Mapping[str, Any], extras: Sequence[Extra]) -> Rules:
    settings: dict[str, Any] = {}
    problems = []
    for key, value in data.items():
        name = _KEYS.find(key.replace("-", "_"))
        if name is None:
            problems += unknown_names([key])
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
    settings["extras"] = pick_extras([id.strip() for id in settings.get("extras", ())], extras)
    return Rules(**settings)


def load_agreement(path: PathLike, extras: Sequence[Extra]) -> Rules:
    with naming(path):
        data = read_toml(path)
        check_format(data, FORMAT)
        if not data:
            raise DynastyError(problem("file_empty"))
        return read_rules(data, extras)
