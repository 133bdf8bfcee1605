"""A rule's parameters: the keyword arguments of its function. Users know them as its `numbers`.

A parameter may be a number, a string, a colour or a flag.
"""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from ..errors import MAX_NUMBER, check_int, check_type, error, format_value, is_integer
from ..names import SPELLINGS, Name, builtin_lookup

ParameterValue = int | float | str | bool
ParameterItems = tuple[tuple[str, ParameterValue], ...]
MAX_STRING_LENGTH = 200
_CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def _can_be_saved(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_STRING_LENGTH and value.isprintable()
    return isinstance(value, int | float) and abs(value) <= MAX_NUMBER


def read_defaults(function: Callable[..., object], given: int) -> ParameterItems:
    """The parameters after the first `given` arguments, with their defaults, if a file can store those."""
    return tuple(
        (name, parameter.default)
        for at, (name, parameter) in enumerate(inspect.signature(function).parameters.items())
        if parameter.kind is parameter.KEYWORD_ONLY
        or (at >= given and parameter.kind is parameter.POSITIONAL_OR_KEYWORD)
        if _can_be_saved(parameter.default)
    )


def is_colour(default: ParameterValue) -> bool:
    """Whether a parameter with this default is a card colour, which may be named in either language."""
    return default in SPELLINGS["colour"]


def check_parameter(
    value: object, place: str, default: ParameterValue, limits: tuple[int, int] | None
) -> ParameterValue:
    """Checks that a value is of the same kind as the default. With `limits`, it must be a whole number within them."""
    if limits:
        return check_int(value, place, *limits)
    if isinstance(default, bool):
        return check_type(value, place, bool, repr(default))
    if isinstance(default, str) and isinstance(value, str) and _can_be_saved(value):
        return (builtin_lookup("colour").find(value) if is_colour(default) else None) or str(value)
    if not isinstance(default, str) and isinstance(value, Real) and not isinstance(value, bool):
        number: Any = value
        if not -MAX_NUMBER <= number <= MAX_NUMBER:
            raise error("number_expected", place=place, value=format_value(value), limit=MAX_NUMBER)
        is_exact = is_integer(value) or (isinstance(default, int) and number == math.floor(number))
        return int(number) if is_exact else float(number)
    raise error("wrong_type", place=place, value=format_value(value), example=repr(default))


def format_parameter(value: ParameterValue, lang: str) -> str:
    """The value as a rule's text shows it: flags and colours as words, and a decimal comma in Russian."""
    if isinstance(value, bool):
        return Name(*SPELLINGS["flag"][str(value)])(lang)
    if isinstance(value, str):
        return Name(*SPELLINGS["colour"][value][:2])(lang) if is_colour(value) else value
    return str(value).replace(".", ",") if lang == "ru" else str(value)


def fill_template(
    template: Name, numbers: Mapping[str, ParameterValue], defaults: Mapping[str, ParameterValue]
) -> Name:
    """Replaces each `{name}` with its value. Changed values that the text does not mention are added in brackets."""

    def in_language(lang: str) -> str:
        is_untranslated = template.en == template.ru
        written_in = ("ru" if _CYRILLIC.search(template.ru) else "en") if is_untranslated else lang
        shown = {name: format_parameter(value, written_in) for name, value in numbers.items()}
        named = _PLACEHOLDER.findall(template(lang))
        unmentioned = [
            f"{name} = {shown[name]}" for name in numbers if name not in named and numbers[name] != defaults[name]
        ]
        text = _PLACEHOLDER.sub(lambda found: shown.get(found[1], found[0]), template(lang))
        return f"{text} ({'; '.join(unmentioned)})" if unmentioned else text

    return Name(in_language("en"), in_language("ru"))
