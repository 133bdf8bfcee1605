"""Rules written in code, as files hold them: their names and their numbers, and never the code."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .. import shelf
from ..engine.errors import MAX_NUMBER, DynastyError, Problem, closest_match, error, format_value, problem
from ..engine.hooks import Extra, normalize_extras
from ..engine.hooks.parameters import ParameterItems
from ..shelf.registry import SHELF_PREFIX
from . import fields
from .vocabulary import keyword_lookup

_SHELF = {extra.id: extra for extra in shelf.ALL}


class ExtraRef(NamedTuple):
    id: str
    numbers: ParameterItems = ()


def extras_to_data(extras: Sequence[Extra]) -> dict[str, Any]:
    """The `extras` of a file, and the `numbers` if there are any."""
    numbers = {extra.id: extra.numbers for extra in extras if extra.numbers}
    return {"extras": [extra.id for extra in extras]} | ({"numbers": numbers} if numbers else {})


def needs_newer_format(extras: Sequence[Extra]) -> bool:
    """Whether a release that knows neither the shelf nor numbers would misread a file with these."""
    return any(extra.is_from_shelf or extra.numbers for extra in extras)


def _flatten_numbers(numbers: Mapping[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, str, Any]]:
    """Each rule, number and value. TOML reads `shelf.trumps.bonus` as a table within a table."""
    for key, value in numbers.items():
        if isinstance(value, Mapping) and len(path) < 2:
            yield from _flatten_numbers(value, (*path, key))
        else:
            yield ".".join(path), key, value


def normalize_id(id: str) -> str:
    """The shelf's names are understood in any case."""
    return id.strip().casefold() if id.strip().casefold().startswith(SHELF_PREFIX) else id.strip()


def parse_extra_refs(ids: Any, numbers: Any) -> tuple[ExtraRef, ...]:
    """From a file's `extras` and `numbers`. The shelf's rules are checked whole, as they need nothing handed in."""
    if not isinstance(ids, list) or not all(isinstance(id, str) for id in ids):
        raise error("list_expected", place="extras", value=format_value(ids))
    if not isinstance(numbers, Mapping):
        raise error(
            "wrong_type", place="numbers", value=format_value(numbers), example="numbers.shelf.trumps.bonus = 10"
        )
    given: dict[str, dict[str, Any]] = {normalize_id(id): {} for id in ids}
    problems: list[Problem] = []
    for rule, name, value in _flatten_numbers(numbers):
        if (id := normalize_id(rule)) not in given:
            problems.append(
                problem("numbers_of_no_rule", value=format_value(f"{id}.{name}".lstrip(".")), name=format_value(id))
            )
        elif isinstance(value, int | float | str):
            given[id][name.casefold() if id in _SHELF else name] = value
        else:
            problems.append(problem("wrong_type", place=f"{id}.{name}", value=format_value(value), example="10"))
    named = []
    for id, values in given.items():
        try:
            each = ExtraRef(id, tuple(values.items()))
            named.append(
                ExtraRef(id, tuple(_resolve_from_shelf(each).numbers.items())) if id.startswith(SHELF_PREFIX) else each
            )
        except DynastyError as failure:
            problems += failure.problems
    if problems:
        raise DynastyError(*problems)
    return tuple(named)


def _resolve_from_shelf(named: ExtraRef) -> Extra:
    if named.id not in _SHELF:
        raise error(
            "not_on_shelf",
            value=format_value(named.id),
            choices=list(_SHELF),
            suggestion=closest_match(named.id, _SHELF),
        )
    return _apply_numbers(_SHELF[named.id], named)


def coerce_number(value: Any, like: object) -> Any:
    """A number or a flag that was typed as text; or the value itself, for `using` to describe."""
    if isinstance(like, bool) and isinstance(value, str):
        return {"true": True, "false": False}.get(keyword_lookup("answer").find(value) or "", value)
    if type(like) is float and isinstance(value, str):
        return number if math.isfinite(number := fields.parse_float(value)) else value
    if type(like) is int and not isinstance(value, int):
        try:
            return fields.parse_int(value, -MAX_NUMBER, MAX_NUMBER)
        except DynastyError:
            return value
    return value


def _apply_numbers(extra: Extra, named: ExtraRef) -> Extra:
    return extra.using(**{name: coerce_number(value, extra.numbers.get(name)) for name, value in named.numbers})


def resolve_extras(needed: Sequence[ExtraRef], offered: Sequence[Extra]) -> tuple[Extra, ...]:
    """The rules that a file names, with its numbers: from the shelf, or out of those that were handed in."""
    by_id: dict[str, Extra] = {extra.id: extra for extra in normalize_extras(offered)} | _SHELF
    if missing := list(dict.fromkeys(named.id for named in needed if named.id not in by_id)):
        namesake = next((SHELF_PREFIX + id for id in missing if SHELF_PREFIX + id in _SHELF), None)
        raise error("extras_missing", names=missing, suggestion=namesake)
    return tuple(_apply_numbers(by_id[named.id], named) for named in needed)
