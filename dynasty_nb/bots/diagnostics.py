"""Why a user's bot has failed: the line, and the likely cause."""

from __future__ import annotations

import linecache
import os
import re
import site
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from traceback import walk_tb
from types import FrameType
from typing import NamedTuple

from ..engine.errors import DynastyError, format_value
from ..engine.hooks.error_hints import suggest_attribute
from ..engine.moves import Card, Move, Play, Playable
from ..engine.options import Option
from ..engine.view import View
from ..text import say
from ..text.positions import describe_position

BLANK_CAUSE = "blank"  # the cause when an exercise's three dots are still there
TYPE_CONFUSION_CAUSES = (
    "not_a_card",
    "option_for_move",
    "move_for_option",
    "play_for_card",
)  # causes that tell nothing of a hand
MAX_REASON_LENGTH = 200
MAX_SOURCE_LENGTH = 160
_LIBRARY_DIRS = [Path(linecache.__file__).parent, *site.getsitepackages(), site.getusersitepackages()]
LIBRARY_PREFIXES = tuple(
    f"{home}{os.sep}" for home in _LIBRARY_DIRS if home
)  # how the paths of Python's and libraries' files begin
_NON_USER_PREFIXES = (*LIBRARY_PREFIXES, f"{Path(__file__).parent.parent}{os.sep}", "<frozen")
_CARD_ATTRIBUTES = set(Card.__slots__)
_OPTION_ATTRIBUTES = {field.name for field in fields(Option)}
# By the error's type and words, as Python gives nothing more exact. The first that fits is taken.
_CAUSE_PATTERNS = (
    (r"(Type|Attribute)Error: .*'ellipsis'", BLANK_CAUSE),
    (r"TypeError: .*'method'", "not_called"),
    (r"TypeError: '(tuple|list|str|int|dict|mappingproxy)' object is not callable", "called"),
    (r"(Type|Attribute)Error: .*'NoneType'", "none"),
    (r"TypeError: .*between instances of 'Option'", "no_key"),
    (r"ValueError: .*empty|IndexError", "empty"),
    (r"UnboundLocalError", "unset"),
    (r"NameError", "undefined"),
    (r"EOFError|StdinNotImplementedError", "input"),
    (r"RecursionError", "recursion"),
)


class SourceLocation(NamedTuple):
    """A line of a user's code: its number, the function that it is in, and its text."""

    line: int
    function: str
    source: str

    def __str__(self) -> str:
        key = "in_function" if self.function.isidentifier() else "in_code"
        source = " ".join(self.source.split())[:MAX_SOURCE_LENGTH] or "…"
        return say(f"exercise.{key}", function=self.function, line=self.line, source=source)


class BotFault(NamedTuple):
    """`message` happened, in words; the id of its likely `cause`; the name that may have been `suggestion`."""

    message: str
    cause: str = ""
    location: SourceLocation | None = None
    suggestion: str = ""
    printed: str = ""  # by the bot, on that move

    def detail_lines(self, view: View | None = None) -> list[str]:
        """A sentence for each thing that is known, beyond `message`."""
        lines = [str(self.location)] if self.location else []
        if self.cause:
            lines.append(say("exercise.likely", cause=say(f"exercise.cause_{self.cause}")))
        if self.suggestion:
            lines[-1] += " " + say("error.suggestion", choice=self.suggestion)
        if view is not None:
            lines.append(describe_position(view))
        if self.printed:
            lines.append(say("exercise.printed", text=self.printed))
        return lines


def find_user_location(frames: Iterable[tuple[FrameType, int]]) -> SourceLocation | None:
    """The innermost line that is the user's own, of frames from the outermost."""
    place = None
    function = ""
    for frame, line in frames:
        file = frame.f_code.co_filename
        name = frame.f_code.co_name
        if not file.startswith(_NON_USER_PREFIXES):
            function = name if name.isidentifier() else function  # a lambda goes by the function around it
            line = line or frame.f_code.co_firstlineno
            place = SourceLocation(line, function, linecache.getline(file, line))
    return place


def _diagnose_attribute(name: str, owner: object) -> str:
    if isinstance(owner, Option) and name in {*_CARD_ATTRIBUTES, "points"}:
        return "option_for_move"
    if isinstance(owner, Play) and name in _CARD_ATTRIBUTES:
        return "play_for_card"
    if isinstance(owner, Move) and name in _OPTION_ATTRIBUTES:
        return "move_for_option"
    return "not_a_card" if isinstance(owner, Move) and name in _CARD_ATTRIBUTES else ""


def diagnose_exception(failure: BaseException) -> BotFault:
    """For an error that a user's code has raised."""
    named = f"{type(failure).__name__}: {failure}".removesuffix(": ")[:MAX_REASON_LENGTH]
    what = str(failure) if isinstance(failure, DynastyError) else named.encode(errors="backslashreplace").decode()
    place = find_user_location(walk_tb(failure.__traceback__))
    if isinstance(failure, SyntaxError) and failure.lineno:
        return BotFault(
            f"{type(failure).__name__}: {failure.msg}", "", SourceLocation(failure.lineno, "", failure.text or "")
        )
    if isinstance(failure, AttributeError) and failure.name:
        if cause := _diagnose_attribute(failure.name, failure.obj):
            return BotFault(what, cause, place)
        if meant := suggest_attribute(failure.name, failure.obj):
            return BotFault(what, "spelling", place, meant)
    if place is None and isinstance(failure, TypeError) and "argument" in what:
        return BotFault(what, "arguments")
    return BotFault(what, next((cause for symptom, cause in _CAUSE_PATTERNS if re.match(symptom, what)), ""), place)


def diagnose_answer(answer: object, view: View, refusal: BaseException) -> BotFault:
    """For an answer that the rules have refused."""
    if isinstance(answer, str | Playable):
        is_out_of_phase = isinstance(answer, Card) and view.phase != "bid"
        return BotFault(say("lab.illegal", reason=refusal), "card_for_target" if is_out_of_phase else "illegal")
    cause = BLANK_CAUSE if answer is ... else "no_return" if answer is None else "not_a_move"
    return BotFault(say("lab.not_a_move", value=format_value(answer)), cause)
