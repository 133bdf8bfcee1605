"""How files refer to extras: by id, with the values of their numbers. A file never holds their code."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .. import shelf
from ..engine import DynastyError, Extra, error
from ..engine.errors import MAX_NUMBER, Problem, closest_match, format_value, problem
from ..engine.hooks import normalize_extras
from ..engine.hooks.parameters import ParameterItems
from ..shelf.registry import SHELF_PREFIX
from . import fields
from .vocabulary import keyword_lookup

_SHELF = {extra.id: extra for extra in shelf.ALL}


class ExtraRef(NamedTuple):
    """An extra as a file names it."""

    id: str
    numbers: ParameterItems = ()

    @property
    def is_from_shelf(self) -> bool:
        return self.id.startswith(SHELF_PREFIX)


def extras_to_data(extras: Sequence[Extra]) -> dict[str, object]:
    """The `extras` of a file, and the `numbers` if there are any."""
    numbers = {extra.id: extra.numbers for extra in extras if extra.numbers}
    return {"extras": [extra.id for extra in extras], **({"numbers": numbers} if numbers else {})}


def needs_newer_format(extras: Sequence[Extra]) -> bool:
    """Whether a release that knows neither the shelf nor numbers would misread a file with these."""
    return any(extra.is_from_shelf or extra.numbers for extra in extras)


def _flatten_numbers(numbers: Mapping[str, object], path: tuple[str, ...] = ()) -> Iterator[tuple[str, str, object]]:
    """Each rule, number and value. TOML reads `shelf.trumps.bonus` as a table within a table."""
    for key, value in numbers.items():
        if isinstance(value, Mapping) and len(path) < 2:
            yield from _flatten_numbers(value, (*path, key))
        else:
            yield ".".join(path), key, value


def normalize_id(id: str) -> str:
    """The id without surrounding spaces; in lower case if it is the shelf's."""
    return id.strip().casefold() if id.strip().casefold().startswith(SHELF_PREFIX) else id.strip()


def parse_extra_refs(ids: object, numbers: object) -> tuple[ExtraRef, ...]:
    """Reads a file's `extras` and `numbers`. Only the shelf's rules can be fully checked, as we have their code."""
    if not isinstance(ids, list) or not all(isinstance(id, str) for id in ids):
        raise error("list_expected", place="extras", value=format_value(ids))
    if not isinstance(numbers, Mapping):
        example = "numbers.shelf.trumps.bonus = 10"
        raise error("wrong_type", place="numbers", value=format_value(numbers), example=example)
    given: dict[str, dict[str, int | float | str]] = {normalize_id(id): {} for id in ids}
    problems: list[Problem] = []
    for rule, name, value in _flatten_numbers(numbers):
        if (id := normalize_id(rule)) not in given:
            key = f"{id}.{name}".lstrip(".")
            problems.append(problem("numbers_of_no_rule", value=format_value(key), name=format_value(id)))
        elif isinstance(value, int | float | str):
            given[id][name.casefold() if id in _SHELF else name] = value
        else:
            problems.append(problem("wrong_type", place=f"{id}.{name}", value=format_value(value), example="10"))
    refs = []
    for id, values in given.items():
        try:
            ref = ExtraRef(id, tuple(values.items()))
            refs.append(_complete_from_shelf(ref) if ref.is_from_shelf else ref)
        except DynastyError as failure:
            problems += failure.problems
    if problems:
        raise DynastyError(*problems)
    return tuple(refs)


def _complete_from_shelf(ref: ExtraRef) -> ExtraRef:
    """The reference with its numbers checked, and with the defaults of those that the file leaves out."""
    if ref.id not in _SHELF:
        guess = closest_match(ref.id, _SHELF)
        raise error("not_on_shelf", value=format_value(ref.id), choices=list(_SHELF), suggestion=guess)
    return ExtraRef(ref.id, tuple(_apply_numbers(_SHELF[ref.id], ref).numbers.items()))


def coerce_number(value: Any, like: object) -> Any:
    """Converts typed text to the type of `like`. What does not convert is returned for `Extra.using` to refuse."""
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


def _apply_numbers(extra: Extra, ref: ExtraRef) -> Extra:
    return extra.using(**{name: coerce_number(value, extra.numbers.get(name)) for name, value in ref.numbers})


def resolve_extras(needed: Sequence[ExtraRef], offered: Sequence[Extra]) -> tuple[Extra, ...]:
    """The extras that a file names, with its numbers set. Each comes from the shelf or from those `offered`."""
    by_id: dict[str, Extra] = {extra.id: extra for extra in normalize_extras(offered)} | _SHELF
    if missing := list(dict.fromkeys(ref.id for ref in needed if ref.id not in by_id)):
        on_shelf = next((SHELF_PREFIX + id for id in missing if SHELF_PREFIX + id in _SHELF), None)
        raise error("extras_missing", names=missing, suggestion=on_shelf)
    return tuple(_apply_numbers(by_id[ref.id], ref) for ref in needed)
