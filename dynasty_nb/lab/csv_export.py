"""Writes CSV that a spreadsheet opens as it was meant: no text is run as a formula, or read as a date."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

_NUMBER_PATTERN = r"[+−]?\d+([.,]\d+)?%?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)[^\W\d]*"
# Such as 1/3, 1-2, 1.5, 10:30, (2), 1e5, 5 may or TRUE.
_CONVERTED_TEXT = re.compile(
    rf"(?i)(?=.*\d)([\d\s/.,:%()$€₽-]|(?<=\d)e[+-]?(?=\d)|{_MONTH}|[ap]m?\b)+|true|false|истина|ложь"
)
_MAX_CONVERTED_LENGTH = 40


class UserText(str):
    """A name or an answer, which stays text even if it is written like a number."""

    __slots__ = ()


def escape_formula(text: str) -> str:
    """With an apostrophe before it, if a spreadsheet would run it as a formula."""
    return "'" + text if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def _readable_cell(text: str) -> str:
    """Formats a number so that a spreadsheet reads it as one. Anything else stays text."""
    if not isinstance(text, UserText):
        if re.fullmatch(f"{_NUMBER_PATTERN} … {_NUMBER_PATTERN}", text):
            return text.replace("+", "")
        if re.fullmatch(_NUMBER_PATTERN, text):
            return text.replace("−", "-").removeprefix("+")
    is_converted = len(text) <= _MAX_CONVERTED_LENGTH and _CONVERTED_TEXT.fullmatch(text.strip())
    return "'" + text if is_converted else escape_formula(text)


def encode_csv(rows: Iterable[Sequence[object]], delimiter: str) -> bytes:
    """In the UTF-8 that Excel recognises."""
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def encode_readable_csv(rows: Iterable[Sequence[str]], lang: str, delimiter: str | None = None) -> bytes:
    """For cells that have been formatted for people. Russian uses semicolons by default."""
    return encode_csv(([*map(_readable_cell, row)] for row in rows), delimiter or (";" if lang == "ru" else ","))
