"""Writes `Rules` as the text of an agreement. An earlier text is edited in place, so its comments and layout stay."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.items import Array, Item

from ..engine import DynastyError, Extra, Rules
from ..engine.rules import SETTINGS, SWITCHES
from ..text import catalogue, say
from .agreements import FORMAT, coerce_setting, find_setting
from .extra_refs import needs_newer_format, normalize_id
from .reading import parse_toml, repair_toml

_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#.*)""")
_FIRST_SECTION = re.compile(r"(?m)^\n*(?:[ \t]*#.*\n)*[ \t]*\[|\Z")  # with the comments that head it


def _strip_decided_marker(comment: str) -> str:
    return re.sub(rf"\s*# *(?:{'|'.join(catalogue('setting')['decided'])}) *$", "", comment)


def _user_comments(text: str) -> Counter[str]:
    """The comments in the text, apart from the markers that we add."""
    ours = ["", *(f"# {words}" for words in catalogue("setting")["extras"])]
    found = (_strip_decided_marker(comment).rstrip() for comment in _STRING_OR_COMMENT.findall(text))
    return Counter(comment for comment in found if comment not in ours)


def find_decided_switches(text: str) -> set[str]:
    """The switches marked "we chose this", which distinguishes a chosen default from one that was never discussed."""
    lines = (line for line in text.split("\n") if not line.lstrip().startswith("#"))
    keys = (line.partition("=")[0].strip(" \t\"'") for line in lines if _strip_decided_marker(line) != line)
    return {name for key in keys if (name := find_setting(key))}


def _format_value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _format_setting(name: str, value: object, is_decided: bool) -> str:
    choices = f": {' | '.join(map(_format_value, SWITCHES[name]))}" if name in SWITCHES else ""
    mark = f"  # {say('setting.decided')}" if is_decided else ""
    return f"\n# {say(f'setting.{name}')}{choices}\n{name} = {_format_value(value)}{mark}\n"


def _update_decided_marker(item: object, is_decided: bool) -> None:
    assert isinstance(item, Item)
    trivia = item.trivia
    own = _strip_decided_marker(trivia.comment)
    if is_decided and own == trivia.comment:
        trivia.comment = f"{own}  # {say('setting.decided')}".lstrip()
        trivia.comment_ws = trivia.comment_ws or "  "
    elif not is_decided and own != trivia.comment:
        trivia.comment = own
        trivia.comment_ws = trivia.comment_ws if own else ""


def _update_extras(listed: Array, ids: Sequence[str]) -> None:
    """Edits the list in place, so that the entries that remain keep their comments."""
    for at, id in enumerate(ids):
        while at < len(listed) and normalize_id(str(listed[at])) not in ids[at:]:
            del listed[at]
        if at == len(listed) or normalize_id(str(listed[at])) != id:
            listed.insert(at, id)
    while len(listed) > len(ids):
        del listed[len(listed) - 1]


def _find_numbers(table: Any, path: str = "") -> Iterator[tuple[tuple[str, str], tuple[Any, str]]]:
    """For each rule and number, the table that holds it and its key there."""
    for key, value in table.items() if isinstance(table, Mapping) else ():
        if isinstance(value, MutableMapping):
            yield from _find_numbers(value, f"{path}.{key}".lstrip("."))
        else:
            yield (normalize_id(path), key), (table, key)


def _update_numbers(document: tomlkit.TOMLDocument, key: str | None, extras: Sequence[Extra]) -> Iterator[str]:
    """Changes the values in place if the document has just these numbers. Otherwise they are all written anew."""
    held = dict(_find_numbers(document[key])) if key else {}
    wanted = {(extra.id, name): value for extra in extras for name, value in extra.numbers.items()}
    if held and held.keys() == wanted.keys():
        for place, (table, name) in held.items():
            if table[name] != wanted[place]:
                table[name] = wanted[place]
        return
    comments = {
        place: f"  {table[name].trivia.comment}".rstrip()
        for place, (table, name) in held.items()
        if hasattr(table[name], "trivia")  # tomlkit hands out a flag as a plain bool
    }
    if key:
        del document[key]
    for extra in extras:
        rule = extra.id.split(".") if extra.is_from_shelf else [extra.id]
        for name, value in extra.numbers.items():
            dotted = tomlkit.key(["numbers", *rule, name]).as_string()
            yield f"{dotted} = {_format_value(value)}{comments.get((extra.id, name), '')}\n"


def _base_text(text: str) -> str:
    """The text as valid TOML, or just a new heading if it is unreadable or is not an agreement."""
    with suppress(DynastyError):
        data = parse_toml(text)
        if text.strip() and (not data or {find_setting(key) for key in data} - {None, "format"}):
            return repair_toml(text).rstrip("\n") + "\n"
    return f"# {say('setting.agreement')}\n"


def format_agreement(rules: Rules, decided: Collection[str] = (), earlier: str = "") -> str:
    """The `earlier` text updated to these rules, with the `decided` switches marked.

    A user's comment whose line has been removed is moved to the end.
    """
    earlier = _base_text(earlier)
    document = tomlkit.parse(earlier)
    data = parse_toml(earlier)
    keys = dict[str, str]()
    for key, value in data.items():
        name = find_setting(key)
        is_misshapen = isinstance(value, dict) != (name == "numbers") or isinstance(value, list) != (name == "extras")
        if name is None or name in keys or is_misshapen:
            del document[key]
        else:
            keys[name] = key

    version = FORMAT if needs_newer_format(rules.extras) else 1
    added = []
    if "format" in keys:
        document[keys["format"]] = version
    else:
        added.append(f"format = {version}\n")
    for name in SETTINGS:
        value = getattr(rules, name)
        is_decided = name in decided and name in SWITCHES
        if name in keys:
            held = coerce_setting(name, data[keys[name]])
            if (type(held), held) != (type(value), value):
                document[keys[name]] = value
            _update_decided_marker(document.item(keys[name]), is_decided)
        else:
            added.append(_format_setting(name, value, is_decided))

    ids = [extra.id for extra in rules.extras]
    if "extras" in keys:
        listed = document.item(keys["extras"])
        assert isinstance(listed, Array)
        _update_extras(listed, ids)
    elif ids:
        added.append(f"\n# {say('setting.extras')}\nextras = {_format_value(ids)}\n")
    added += _update_numbers(document, keys.get("numbers"), rules.extras)

    text = _FIRST_SECTION.sub(lambda found: "".join(added) + found[0], document.as_string(), count=1)
    return text + "".join(f"{comment}\n" for comment in (_user_comments(earlier) - _user_comments(text)).elements())
