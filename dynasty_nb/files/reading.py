"""Reads TOML and JSON tolerantly (any usual encoding, missing quotes), within limits on size and depth."""

from __future__ import annotations

import json
import re
import stat
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..engine import error
from ..engine.errors import format_value
from ..engine.names import normalize_name
from .paths import read_raw_bytes, translate_os_error

MAX_FILE_BYTES = 5_000_000
MAX_DEPTH = 30  # of tables and lists within one another; ours need six
# The parser's time and memory grow with the square of a key's parts. No name is long enough to look like this.
_OVERLONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){300}""")
# 1.500 is fifteen hundred in much of Europe. A program writes no such fraction, as it would leave the last zero out.
_THOUSANDS_OR_FRACTION = re.compile(r"[+-]?[1-9]\d{0,2}\.\d\d0")


def read_bytes(file: Path) -> bytes:
    """A file's content. Refuses one that is empty, too large or not a regular file."""
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            raise error("not_a_file", path=file)
    except OSError as failure:
        raise translate_os_error(failure, file, "read") from None
    content = read_raw_bytes(file, MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise error("file_too_big", limit=MAX_FILE_BYTES // 1_000_000)
    if not content.strip():
        raise error("file_empty")
    return content


def refuse_python_file(file: Path) -> None:
    """For readers of data, which never run code. Notepad and our own archives add ".txt" to the name."""
    if file.name.lower().endswith((".py", ".py.txt")):
        raise error("python_not_run", name=file.name[: file.name.lower().rindex(".py")] + ".py")


def decode_text(content: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1251 as text, with plain line endings."""
    from bs4 import UnicodeDammit  # only now, as it is slow to import

    if not content:
        return ""  # which bs4 would log as undecodable
    text = UnicodeDammit(content, user_encodings=[json.detect_encoding(content), "cp1251"]).unicode_markup or ""
    return re.sub(r"\r+\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a")


def float_unless_ambiguous(typed: str) -> float | str:
    """Leaves "1.000" as text, so that `parse_float` accepts it and `parse_int` refuses it as ambiguous."""
    return typed if _THOUSANDS_OR_FRACTION.fullmatch(typed) else float(typed)


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _repair_toml_line(line: str) -> str:
    """Quotes what people leave bare: Cyrillic keys, `False`, `relay`, `20%`."""
    line = line.replace("\u00a0", " ").replace("\u200b", "")
    if len(line) > 2000 or _is_toml(line):
        return line
    line = re.sub(r"^(\s*\[+)\s*(\w[\w ]*?)\s*(\]+\s*)$", r'\1"\2"\3', line)
    line = re.sub(r"^\s*(\w[\w -]*?)\s*=", r'"\1" =', line)
    line = re.sub(r'^("[^"]*" =)\s*[“«„]([^"“”«»]*)[”»“]', r'\1 "\2"', line)
    return re.sub(r'^("[^"]*" =)\s*(\w[\w %,]*?)(\s*(?:#.*)?)$', r'\1 "\2"\3', line)


def repair_toml(text: str) -> str:
    """The text with missing quotes added. It may still be invalid."""
    return text if _is_toml(text) else "\n".join(map(_repair_toml_line, text.split("\n")))


def _check_depth(data: dict[str, Any]) -> dict[str, Any]:
    """Refuses data so deep that comparing or printing it would fail."""
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        inner = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in inner if isinstance(item, dict | list)]
        if not level:
            return data
    raise error("too_deep")


def parse_toml(text: str) -> dict[str, Any]:
    """Parses TOML, adding missing quotes if need be. An error names the line."""
    if _OVERLONG_KEY.search(re.sub(r"(?m)^[ \t]*+#.*", "", text)):
        raise error("too_deep")
    return _check_depth(_parse_leniently(text))


def _parse_leniently(text: str) -> dict[str, Any]:
    try:
        try:
            return tomllib.loads(text, parse_float=float_unless_ambiguous)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(repair_toml(text), parse_float=float_unless_ambiguous)
    except (ValueError, RecursionError) as failure:
        lines = text.rstrip().split("\n")
        found = re.search(r"at line (\d+)", str(failure))
        number = min(int(found[1]), len(lines)) if found else len(lines)
        id = "toml_twice" if re.search("overwrite|twice|Duplicate", str(failure)) else "toml_syntax"
        raise error(id, line=number, text=format_value(lines[number - 1].strip())) from None


def read_json(path: Path) -> dict[str, Any]:
    """The JSON object in a file."""
    text = decode_text(read_bytes(path)).strip()
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as failure:
        if text.startswith("{") and text.count("{") > text.count("}"):
            raise error("file_truncated") from None
        raise error("json_syntax", line=getattr(failure, "lineno", 1)) from None
    if not isinstance(data, dict):
        raise error("json_syntax", line=1)
    return _check_depth(data)


def check_format(data: Mapping[str, object], newest: int) -> None:
    """Refuses a file from a later release before anything else in it is read. No `format` means the first."""
    value = next((value for key, value in data.items() if normalize_name(key) == "format"), 1)
    found = re.fullmatch(r"(\d+)([.,]0+)?", normalize_name(format_value(value)))
    if not found or int(found[1]) < 1:
        raise error("format_unknown", place="format", value=format_value(value), newest=newest)
    if int(found[1]) > newest:
        raise error("format_newer", value=format_value(value), newest=newest)
