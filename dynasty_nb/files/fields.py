"""Parsers of single values as people type them, and the pydantic models of an edition's entries."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import Annotated, SupportsInt, cast

from pydantic import BaseModel, BeforeValidator

from ..engine import error
from ..engine.errors import MAX_NUMBER, format_value, is_integer, make_integer_error
from ..engine.names import normalize_name
from .vocabulary import keyword_lookup

MAX_TEXT_LENGTH = 500


def parse_int(value: object, low: int = 0, high: int = MAX_NUMBER) -> int:
    """A whole number from `low` to `high`, which may be typed as "1 000" or "20,0"."""
    number = None
    if isinstance(value, str):
        digits = re.sub(r"(?<=\d) (?=\d{3}\b)", "", normalize_name(value))
        # "1,000" and "1.000" are one or a thousand, depending on the country, so three zeros are not accepted.
        found = re.fullmatch(r"([+-]?\d{1,12})([.,]0{1,2})?", digits)
        number = int(found[1]) if found else None
    elif is_integer(value) or (isinstance(value, float) and value.is_integer()):
        number = int(cast(SupportsInt, value))
    if number is None or not low <= number <= high:
        raise make_integer_error(value, low, high)
    return number


def parse_percent(value: object) -> int:
    """A whole number from 0 to 100, with or without "%"."""
    return parse_int(normalize_name(value).removesuffix("%") if isinstance(value, str) else value, high=100)


def parse_float(value: object, unit: str = "") -> float:
    """A number with a decimal point or comma. Anything else gives NaN, which fails every range check."""
    try:
        return float(normalize_name(value).replace(",", ".").replace("−", "-").removesuffix(unit))
    except ValueError:
        return float("nan")


def parse_degrees(value: object, limit: int) -> float:
    """A latitude or a longitude."""
    if not -limit <= (number := parse_float(value, "°")) <= limit:
        raise error("degrees", value=format_value(value), limit=limit)
    return number


def parse_map_coordinate(value: object) -> float:
    """A city's x or y on the map, in per cent of its width or height."""
    if not 0 <= (number := parse_float(value, "%")) <= 100:
        raise error("map_share", value=format_value(value))
    return number


def parse_text(value: object) -> str:
    """One line of printable text, with its spaces tidied."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise error("text_expected", value=format_value(value))
    cleaned = " ".join(unicodedata.normalize("NFC", value if isinstance(value, str) else format_value(value)).split())
    if len(cleaned) > MAX_TEXT_LENGTH or re.search(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", cleaned):
        raise error("text_unusable", value=format_value(ascii(cleaned)), limit=MAX_TEXT_LENGTH)
    return cleaned


def parse_list(value: object) -> list[object]:
    """A list, or a list typed into one cell."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, str):
        tidy = normalize_name(value).replace(" %", "%")
        return [part for part in re.split(r";|, " if re.search(r"\d, \d|;", tidy) else r"[, ]", tidy) if part.strip()]
    raise error("list_expected", value=format_value(value))


def parse_track(value: object) -> tuple[int, ...]:
    """A good's profit track: at least two whole numbers."""
    numbers = tuple(map(parse_int, parts := parse_list(value)))
    if len(numbers) < 2 or "000" in parts:  # as in "0 500 1,000"
        raise error("list_expected", value=format_value(value))
    return numbers


def parse_faces(value: object) -> tuple[int, ...]:
    """Die faces. Excel turns "5,6" into the number 5.6, so any separator will do."""
    typed = " ".join(map(format_value, value)) if isinstance(value, list | tuple) else format_value(value)
    typed = re.sub(r"\.0\b", "", normalize_name(typed))
    typed = re.sub(r"^([1-6]) ?\+$", r"\1-6", typed)
    typed = re.sub(r"([1-6]) ?[-–] ?([1-6])", lambda m: " ".join(map(str, range(int(m[1]), int(m[2]) + 1))), typed)
    if not isinstance(value, list | tuple | str | int | float) or not re.fullmatch(r"[1-6]([ ,;./]+[1-6])*", typed):
        raise error("faces", value=format_value(value))
    return tuple(sorted({int(face) for face in re.findall(r"\d", typed)}))


def parse_keyword(kind: str, value: object) -> str:
    """The id of a keyword of this kind, typed in either language."""
    found = keyword_lookup(kind).find(value)
    if found is None:
        raise error("unknown_word", value=format_value(value), suggestion=keyword_lookup(kind).closest_match(value))
    return found


def parse_bool(value: object) -> bool:
    """A yes or no, such as true, "yes" or "да"."""
    return parse_keyword("answer", value) == "true"


def _validator(reader: Callable[..., object], *args: str, **limits: int) -> BeforeValidator:
    return BeforeValidator(lambda value: reader(*args, value, **limits))


Text = Annotated[str, _validator(parse_text)]
Integer = Annotated[int, _validator(parse_int)]


class NamedEntry(BaseModel):
    """An entry with a name in each language, or one `name` for both."""

    en: Text = ""
    ru: Text = ""
    name: Text = ""


class GoodEntry(NamedEntry):
    """A good as a file gives it. `track` has its profit at 0, 1, 2... steps."""

    track: Annotated[tuple[int, ...], _validator(parse_track)]


class CityEntry(NamedEntry):
    """A city as a file gives it. `lat` and `lon` are in degrees; `x` and `y` are in per cent of the map's size."""

    good: Text
    steps: Annotated[int, _validator(parse_int, high=100)] = 1
    lat: Annotated[float | None, _validator(parse_degrees, limit=90)] = None
    lon: Annotated[float | None, _validator(parse_degrees, limit=180)] = None
    x: Annotated[float | None, _validator(parse_map_coordinate)] = None
    y: Annotated[float | None, _validator(parse_map_coordinate)] = None


class BattleEntry(NamedEntry):
    """A battle as a file gives it. `faces` are the rolls of the die that win its `prize`."""

    year: Integer | None = None
    faces: Annotated[tuple[int, ...], _validator(parse_faces)]
    prize: Integer


class StepEntry(NamedEntry):
    """A timeline step as a file gives it. `event` names what happens there, and `amount` is that event's coins."""

    year: Integer | None = None
    event: Text
    amount: Integer | None = None


class EffectEntry(NamedEntry):
    """A card or timeline event that a file defines without code: who gains or pays how much, and the other `party`."""

    text_en: Text = ""
    text_ru: Text = ""
    who: Annotated[str, _validator(parse_keyword, "who")] = "winner"
    gains: Integer | None = None
    pays: Integer | None = None
    per: Annotated[str, _validator(parse_keyword, "per")] = "once"
    party: Annotated[str, _validator(parse_keyword, "party")] = "bank"
    taxed: Annotated[bool, _validator(parse_bool)] = False
