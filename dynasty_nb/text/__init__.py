"""English and Russian messages. Each entry of `messages/*.toml` is a pair of templates, `[english, russian]`.

In a template, `{n:coin}` is a number with the right plural of a noun, `{who:wins|win}` is the verb that goes with
a name or with `You`, and `{c:colour}` names a card colour. In Russian, `{city:gen}`, `{city:acc}` and
`{city:loc}` put a city's name in a case. A player's name is never inflected.
"""

from __future__ import annotations

import locale
import os
import re
import string
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from ..engine import DynastyError, Name
from ..engine.errors import Problem, check_choice
from ..engine.names import SPELLINGS

LANGUAGES = ("en", "ru")
MAX_PROBLEMS_SHOWN = 200
_MID_SENTENCE = {"en": re.compile(r"(?<![.:]) $"), "ru": re.compile(r"(?<!\.) $")}  # where "You" loses its capital
_current_language: str | None = None


def system_language() -> str:
    """Returns "ru" if `DYNASTY_LANG`, or else the system's locale, is Russian, and otherwise "en"."""
    names = [os.environ.get(name, "") for name in ("DYNASTY_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        import ctypes

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ""))
    with suppress(ValueError):
        names.append(locale.getlocale()[0] or "")
    return "ru" if next(filter(None, names), "").lower().startswith("ru") else "en"


def language(lang: str | None = None) -> str:
    """The language asked for; by default the one from `use_language`, or else the system's."""
    if lang is None:
        return _current_language or system_language()
    return check_choice(lang, "lang", LANGUAGES)


def use_language(lang: str) -> None:
    """Sets the language of panels, pictures and errors: "en" or "ru".

    >>> use_language("ru")
    >>> print(Game().view(0).refusal("moscow"))
    Москва — столица, с неё начинать нельзя. ...
    """
    global _current_language
    _current_language = language(lang)


@cache
def catalogue(section: str) -> dict[str, Any]:
    """The contents of `messages/<section>.toml`. The section "setting" also has the messages of the switches."""
    messages = tomllib.loads((Path(__file__).parent / "messages" / f"{section}.toml").read_text(encoding="utf-8"))
    if section == "setting":
        from .switches import switch_messages  # only now, as pydantic is slow to import

        messages |= switch_messages()
    return messages


@cache
def load_text_data(name: str) -> dict[str, Any]:
    """The contents of `data/<name>.toml`, which holds wording that is not a plain list of messages."""
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _plural_category(number: float, lang: str) -> str:
    from babel import Locale

    return Locale(lang).plural_form(abs(number))


def built_in_name(kind: str, id: str) -> Name:
    """The name of a built-in action, timeline event or colour. For any other id, the name is the id."""
    return Name(*SPELLINGS[kind].get(id, (id, id))[:2])


def format_datetime(when: datetime, lang: str) -> str:
    """The date and time, to the minute, as is usual in that language."""
    return f"{when:%d.%m.%Y %H:%M}" if lang == "ru" else f"{when:%Y-%m-%d %H:%M}"


class You(str):
    """Marks the word "You" as the pronoun, so that verbs agree with it. A plain `str` is always treated as a name."""

    __slots__ = ()


def _inflect_city(name: str, case: str) -> str:
    forms: dict[str, list[str]] = catalogue("noun")["cities"]
    at = forms["cases"].index(case)
    is_ours = name in forms and name not in ("*", "cases")
    return forms[name][at] if is_ours else forms["*"][at].format(name)


class _Formatter(string.Formatter):
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self._mid_sentence = False

    def parse(self, format_string: str) -> Iterator[tuple[str, str | None, str | None, str | None]]:
        for parts in super().parse(format_string):
            self._mid_sentence = bool(_MID_SENTENCE[self.lang].search(parts[0]))
            yield parts

    def format_field(self, value: object, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[isinstance(value, You)]
        if spec in catalogue("noun")["cities"]["cases"]:
            return _inflect_city(value(self.lang) if isinstance(value, Name) else str(value), spec)
        if self._mid_sentence and isinstance(value, You):
            return value.lower()
        if spec == "colour" and isinstance(value, str):
            return built_in_name("colour", value)(self.lang)
        if spec in catalogue("noun"):
            form = {"one": 0, "few": 1}.get(_plural_category(cast(float, value), self.lang), -1)
            return f"{value} {catalogue('noun')[spec][self.lang][form]}"
        if isinstance(value, Name):
            return value(self.lang)
        if isinstance(value, DynastyError):
            return format_error(value, self.lang)
        if isinstance(value, list | tuple):
            self._mid_sentence &= len(value) == 1  # in a list of players, "You" keeps its capital
            return ", ".join(self.format_field(item, spec) for item in value)
        text = format(value, spec)
        return text.replace(".", ",") if self.lang == "ru" and isinstance(value, float) else text


_CACHED_TYPES = {str, int, You, Name}  # whose equal values give the same text


@lru_cache(maxsize=4096, typed=True)
def _format_cached(template: str, lang: str, /, **values: object) -> str:
    """A table says much the same after each move, and a room draws one for each device."""
    return _Formatter(lang).vformat(template, (), values)


def fill_template(pair: Sequence[str], lang: str | None = None, /, **values: object) -> str:
    """Picks the template for `lang` from an `[english, russian]` pair, and fills in the values."""
    lang = language(lang)
    template = pair[LANGUAGES.index(lang)]
    if "{" not in template and "}" not in template:
        return template
    try:
        if _CACHED_TYPES.issuperset(map(type, values.values())):
            return _format_cached(template, lang, **values)
        return _Formatter(lang).vformat(template, (), values)
    except KeyError as missing:
        raise LookupError(f"The message {template!r} has the field {missing}, which was given no value") from None


def say(key: str, lang: str | None = None, /, **values: object) -> str:
    """The message whose key is "section.name", with the values filled in."""
    section, name = key.split(".", 1)
    if name not in catalogue(section):
        raise LookupError(f"There is no message {name!r} in dynasty_nb/text/messages/{section}.toml")
    return fill_template(catalogue(section)[name], lang, **values)


def format_problem(found: Problem, lang: str | None = None) -> str:
    """The text of one problem, with its place and any suggestion."""
    sentence = say(f"error.{found.id}", lang, **found.args).rstrip("\n")
    if found.suggestion is not None:
        sentence += " " + say("error.suggestion", lang, choice=found.suggestion)
    return f"{found.place}: {sentence}" if found.place else sentence


def format_error(failure: DynastyError, lang: str | None = None) -> str:
    """The text of an error: its file, unless a problem names that, and its one problem or a list of them."""
    lines = [format_problem(found, lang) for found in failure.problems[:MAX_PROBLEMS_SHOWN]]
    named = {Path(str(found.args["path"])).name for found in failure.problems if "path" in found.args}
    source = f"{failure.source}: " if failure.source and Path(failure.source).name not in named else ""
    remark = f"\n{format_problem(failure.remark, lang)}" if failure.remark else ""
    if len(lines) == 1:
        return source + lines[0] + remark
    if hidden := len(failure.problems) - len(lines):
        lines.append(say("error.and_more", lang, count=hidden))
    return "\n- ".join([source + say("error.several", lang, count=len(failure.problems)), *lines]) + remark
