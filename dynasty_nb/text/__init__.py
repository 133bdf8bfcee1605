"""English and Russian messages. Each entry of `messages/*.toml` is a pair of templates, `[english, russian]`.

In a template, `{n:coin}` is a number with the right plural of a noun, `{who:wins|win}` is the verb that goes with
a name or with `You`, and `{c:colour}` names a card colour. In Russian, `{city:gen}`, `{city:acc}`, `{city:loc}`,
`{who:whose}` and `{who:whom}` put a name in a case.
"""

from __future__ import annotations

import locale
import os
import re
import string
import sys
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from ..engine.errors import DynastyError, Problem, check_choice
from ..engine.names import SPELLINGS, Name

LANGUAGES = ("en", "ru")
MAX_PROBLEMS_SHOWN = 200
_SENTENCE_ENDINGS = {"en": ".:", "ru": "."}  # after which "You" keeps its capital
_current_language: str | None = None


def system_language() -> str:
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
    messages = tomllib.loads((Path(__file__).parent / "messages" / f"{section}.toml").read_text(encoding="utf-8"))
    if section == "setting":
        from .switches import switch_messages  # only now, as pydantic is slow to import

        messages |= switch_messages()
    return messages


@cache
def load_text_data(name: str) -> dict[str, Any]:
    """Wording that is not a plain list of messages."""
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def plural_category(number: int, lang: str) -> str:
    from babel import Locale

    return Locale(lang).plural_form(abs(number))


def built_in_name(kind: str, id: str) -> Name:
    """The name of a built-in action, event or colour. Any other goes by its id."""
    return Name(*SPELLINGS[kind].get(id, (id, id))[:2])


def format_datetime(when: datetime, lang: str) -> str:
    return f"{when:%d.%m.%Y %H:%M}" if lang == "ru" else f"{when:%Y-%m-%d %H:%M}"


class You(str):
    """The word for the reader, in place of their name. Verbs agree with it; a name that is spelt so is just a name."""

    __slots__ = ()


def _inflect(name: str, forms: dict[str, list[str]], case: str) -> str:
    at = forms["cases"].index(case)
    word, number = re.fullmatch(r"(?s)(.*?)( \d+)?", name).groups("")  # type: ignore[union-attr]
    is_ours = word in forms and word not in ("*", "cases")
    return forms[word][at] + number if is_ours else forms["*"][at].format(name)


class _Formatter(string.Formatter):
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self._mid_sentence = False

    def parse(self, format_string: str) -> Iterator[tuple[str, str | None, str | None, str | None]]:
        for parts in super().parse(format_string):
            self._mid_sentence = bool(re.search(rf"(?<![{_SENTENCE_ENDINGS[self.lang]}]) $", parts[0]))
            yield parts

    def format_field(self, value: Any, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[isinstance(value, You)]
        for forms in (catalogue("noun")["cities"], catalogue("noun")["players"]):
            if spec in forms["cases"]:
                return _inflect(value(self.lang) if isinstance(value, Name) else str(value), forms, spec)
        if self._mid_sentence and isinstance(value, You):
            return value.lower()
        if spec == "colour" and isinstance(value, str):
            return built_in_name("colour", value)(self.lang)
        if spec in catalogue("noun"):
            forms = catalogue("noun")[spec][self.lang]
            return f"{value} {forms[{'one': 0, 'few': 1}.get(plural_category(value, self.lang), -1)]}"
        if isinstance(value, Name):
            return value(self.lang)
        if isinstance(value, DynastyError):
            return format_error(value, self.lang)
        if isinstance(value, list | tuple):
            self._mid_sentence &= len(value) == 1  # in a list of players, "You" is a name among names
            return ", ".join(self.format_field(item, spec) for item in value)
        text = format(value, spec)
        return text.replace(".", ",") if self.lang == "ru" and isinstance(value, float) else text


def fill_template(pair: Any, lang: str | None = None, /, **values: Any) -> str:
    """One of a pair of templates, filled in."""
    lang = language(lang)
    template = pair[LANGUAGES.index(lang)]
    try:
        return _Formatter(lang).vformat(template, (), values)
    except KeyError as missing:
        raise LookupError(f"The message {template!r} has the field {missing}, which was given no value") from None


def say(key: str, lang: str | None = None, /, **values: Any) -> str:
    """The message `section.name`."""
    section, name = key.split(".", 1)
    if name not in catalogue(section):
        raise LookupError(f"There is no message {name!r} in dynasty_nb/text/messages/{section}.toml")
    return fill_template(catalogue(section)[name], lang, **values)


def format_problem(found: Problem, lang: str | None = None) -> str:
    sentence = say(f"error.{found.id}", lang, **found.args).rstrip("\n")
    if found.suggestion is not None:
        sentence += " " + say("error.suggestion", lang, choice=found.suggestion)
    return f"{found.place}: {sentence}" if found.place else sentence


def format_error(failure: DynastyError, lang: str | None = None) -> str:
    lines = [format_problem(found, lang) for found in failure.problems[:MAX_PROBLEMS_SHOWN]]
    source = f"{failure.source}: " if failure.source else ""
    remark = f"\n{format_problem(failure.remark, lang)}" if failure.remark else ""
    if len(lines) == 1:
        return source + lines[0] + remark
    if hidden := len(failure.problems) - len(lines):
        lines.append(say("error.and_more", lang, count=hidden))
    return "\n- ".join([source + say("error.several", lang, count=len(failure.problems)), *lines]) + remark
