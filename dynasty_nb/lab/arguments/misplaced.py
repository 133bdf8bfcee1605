"""Says which argument was meant, when rules, an edition, a house rule, bots or a file are passed as another one."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import wraps
from typing import Literal, ParamSpec, TypeVar

from ...bots.factory import is_bot
from ...engine import DynastyError, Edition, Extra, Rules, error
from ...engine.errors import format_value, is_integer
from ...files.file_kinds import detect_file_kind
from ...files.paths import locate_file

Kind = Literal["rules", "edition", "extras", "bots", "file", "folder"]  # a "file" is one that could not be read
Arguments = ParamSpec("Arguments")
ResultT = TypeVar("ResultT")
_SIDES = ("base", "variant")
# The parameters that take each kind. The error suggests the first one that the function has.
_PARAMETERS: dict[Kind, tuple[str, ...]] = {
    "rules": ("rules", *reversed(_SIDES)),
    "edition": ("edition", *_SIDES),
    "extras": (),
    "bots": ("bots", "entrants"),
    "file": ("rules", "edition", "entrants", *_SIDES),
    "folder": ("entrants", "rules", "edition", *_SIDES),
}
_TAKE_FUNCTIONS = ("number", "measure", "measures", "progress")
_FILE_ENDINGS = (".toml", ".xlsx")
_FILE_KINDS: dict[str, Kind] = {"agreement": "rules", "edition": "edition"}


def _kind_of_path(path: str | os.PathLike[str]) -> Kind:
    with suppress(DynastyError, OSError):
        file = locate_file(path)
        return "folder" if file.is_dir() else _FILE_KINDS.get(detect_file_kind(file), "file")
    return "file"


def _kind_of(value: object, place: str) -> Kind | None:
    if isinstance(value, Rules | Edition):
        return "rules" if isinstance(value, Rules) else "edition"
    if isinstance(value, os.PathLike) or (isinstance(value, str) and value.lower().endswith(_FILE_ENDINGS)):
        return _kind_of_path(value)
    items = value if isinstance(value, list | tuple) else [value]
    if not items or (place == "values" and items is value):
        return None
    if all(isinstance(item, Extra) for item in items):
        return None if place == "number" else "extras"  # a sweep says how to name a rule's number
    has_named_bot = any(isinstance(item, str) and is_bot(item) for item in items)
    is_list_of_functions = items is value and place not in _TAKE_FUNCTIONS
    if (has_named_bot or is_list_of_functions) and all(map(is_bot, items)):
        return None if place == "starts" and items is not value else "bots"
    return None


def _check_argument(value: object, place: str, parameters: Collection[str]) -> None:
    if is_integer(value) and place in ("rules", "edition", "bots", "entrants", *_SIDES):
        meant = "players" if place == "bots" else "games"
        raise error("misplaced_number", place=place, value=format_value(value), meant=meant)
    kind = _kind_of(value, place)
    if kind is None or place in _PARAMETERS[kind]:
        return
    if kind == "extras":
        names = [extra.id for extra in value] if isinstance(value, list | tuple) else [str(value)]
        meant = place if place in _SIDES else "rules" if "rules" in parameters else "variant"
        raise error("misplaced_extras", place=place, names=names, meant=meant)
    if kind == "folder" and "entrants" not in parameters:
        kind = "file"
    if meant := next((name for name in _PARAMETERS[kind] if name in parameters), ""):
        if kind == "rules" and meant in _SIDES:
            raise error("misplaced_side", place=place)
        raise error(f"misplaced_{kind}", place=place, meant="edition" if kind == "file" and meant in _SIDES else meant)


def explain_misplaced_arguments(function: Callable[Arguments, ResultT]) -> Callable[Arguments, ResultT]:
    """Makes a function of the lab check its arguments before Python binds them. Its signature stays as it is."""
    parameters = inspect.signature(function).parameters
    positional = [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]

    @wraps(function)
    def checked(*unnamed: Arguments.args, **named: Arguments.kwargs) -> ResultT:
        for place, value in zip(positional, unnamed, strict=False):
            _check_argument(value, place, parameters)
        for value in unnamed[len(positional) :]:
            _check_argument(value, "", parameters)
            raise error("too_many_unnamed", value=format_value(value), name=function.__name__, names=positional)
        for place, value in named.items():
            if place == "rules" and place not in parameters:
                raise error("misplaced_side", place=place)
            if place in parameters and not (place == "seed" and isinstance(value, str)):  # any text is a seed
                _check_argument(value, place, parameters)
        return function(*unnamed, **named)

    return checked
