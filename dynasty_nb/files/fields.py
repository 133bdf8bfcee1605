"""Forgiving readers of single values, and the pydantic models of an edition's entries."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from ..engine.errors import MAX_NUMBER, brief, error, is_whole, not_whole
from ..engine.names import fold
from .vocabulary import known

MAX_TEXT = 500


def whole(value: Any, low: int = 0, high: int = MAX_NUMBER) -> int:
    number = None
    if isinstance(value, str):
        digits = re.sub(r"(?<=\d) (?=\d{3}\b)", "", fold(value))
        # "1,000" and "1.000" are one or a thousand, depending on the country, so three zeros are not accepted.
        found = re.fullmatch(r"([+-]?\d{1,12})([.,]0{1,2})?", digits)
        number = int(found[1]) if found else None
    elif is_whole(value) or (isinstance(value, float) and value.is_integer()):
        number = int(value)
    if number is None or not low <= number <= high:
        raise not_whole(value, low, high)
    return number


def percent(value: Any) -> int:
    return whole(fold(value).removesuffix("%") if isinstance(value, str) else value, high=100)


def decimal(value: Any, unit: str = "") -> float:
    """NaN, which is within no limits, for what is not a number."""
    try:
        return float(fold(value).replace(",", ".").replace("−", "-").removesuffix(unit))
    except ValueError:
        return float("nan")


def degrees(value: Any, limit: int) -> float:
    if not -limit <= (number := decimal(value, "°")) <= limit:
        raise error("degrees", value=brief(value), limit=limit)
    return number


def map_share(value: Any) -> float:
    """How far across or down the map a city stands, in per cent."""
    if not 0 <= (number := decimal(value, "%")) <= 100:
        raise error("map_share", value=brief(value))
    return number


def text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise error("text_expected", value=brief(value))
    cleaned = " ".join(unicodedata.normalize("NFC", value if isinstance(value, str) else brief(value)).split())
    if len(cleaned) > MAX_TEXT or re.search(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", cleaned):
        raise error("text_unusable", value=brief(ascii(cleaned)), limit=MAX_TEXT)
    return cleaned


def several(value: Any) -> list[Any]:
    """A list, or a list typed into one cell."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, str):
        tidy = fold(value).replace(" %", "%")
        return [part for part in re.split(r";|, " if re.search(r"\d, \d|;", tidy) else r"[, ]", tidy) if part.strip()]
    raise error("list_expected", value=brief(value))


def track(value: Any) -> tuple[int, ...]:
    numbers = tuple(map(whole, parts := several(value)))
    if len(numbers) < 2 or "000" in parts:  # as in "0 500 1,000"
        raise error("list_expected", value=brief(value))
    return numbers


def faces(value: Any) -> tuple[int, ...]:
    """Die faces. Excel turns "5,6" into the number 5.6, so any separator will do."""
    typed = " ".join(map(brief, value)) if isinstance(value, list | tuple) else brief(value)
    typed = re.sub(r"\.0\b", "", fold(typed))
    typed = re.sub(r"^([1-6]) ?\+$", r"\1-6", typed)
    typed = re.sub(r"([1-6]) ?[-–] ?([1-6])", lambda m: " ".join(map(str, range(int(m[1]), int(m[2]) + 1))), typed)
    if not isinstance(value, list | tuple | str | int | float) or not re.fullmatch(r"[1-6]([ ,;./]+[1-6])*", typed):
        raise error("faces", value=brief(value))
    return tuple(sorted({int(face) for face in re.findall(r"\d", typed)}))


def word(kind: str, value: Any) -> str:
    found = known(kind).find(value)
    if found is None:
        raise error("unknown_word", value=brief(value), suggestion=known(kind).nearest(value))
    return found


def yes_or_no(value: Any) -> bool:
    return word("answer", value) == "true"


def _read(reader: Callable[..., Any], *args: Any, **limits: int) -> BeforeValidator:
    return BeforeValidator(lambda value: partial(reader, *args)(value, **limits))


Text = Annotated[str, _read(text)]
Whole = Annotated[int, _read(whole)]


class Named(BaseModel):
    en: Text = ""
    ru: Text = ""
    name: Text = ""


class GoodEntry(Named):
    track: Annotated[tuple[int, ...], _read(track)]


class CityEntry(Named):
    good: Text
    steps: Annotated[int, _read(whole, high=100)] = 1
    lat: Annotated[float | None, _read(degrees, limit=90)] = None
    lon: Annotated[float | None, _read(degrees, limit=180)] = None
    x: Annotated[float | None, _read(map_share)] = None
    y: Annotated[float | None, _read(map_share)] = None


class BattleEntry(Named):
    year: Whole | None = None
    faces: Annotated[tuple[int, ...], _read(faces)]
    prize: Whole


class StepEntry(Named):
    year: Whole | None = None
    event: Text
    amount: Whole | None = None


class EffectEntry(Named):
    text_en: Text = ""
    text_ru: Text = ""
    who: Annotated[str, _read(word, "who")] = "winner"
    gains: Whole | None = None
    pays: Whole | None = None
    per: Annotated[str, _read(word, "per")] = "once"
    party: Annotated[str, _read(word, "party")] = "bank"
    taxed: Annotated[bool, _read(yes_or_no)] = False
