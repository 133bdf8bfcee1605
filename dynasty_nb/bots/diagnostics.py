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

from ..engine.errors import DynastyError, brief
from ..engine.hooks.error_hints import attribute_meant
from ..engine.moves import Card, Move, Play, Playable
from ..engine.options import Option
from ..engine.view import View
from ..text import say
from ..text.positions import position_text

BLANK = "blank"  # the cause when an exercise's three dots are still there
MIX_UPS = ("not_a_card", "option_for_move", "move_for_option", "play_for_card")  # causes that tell nothing of a hand
LONGEST_REASON, LONGEST_LINE = 200, 160
_HOMES = [Path(linecache.__file__).parent, *site.getsitepackages(), site.getusersitepackages()]
INSTALLED = tuple(f"{home}{os.sep}" for home in _HOMES if home)  # how the paths of Python's and libraries' files begin
_NOT_THE_USERS = (*INSTALLED, f"{Path(__file__).parent.parent}{os.sep}", "<frozen")
_OF_CARDS, _OF_OPTIONS = set(Card.__slots__), {field.name for field in fields(Option)}
# By the error's type and words, as Python gives nothing more exact. The first that fits is taken.
_SYMPTOMS = (
    (r"(Type|Attribute)Error: .*'ellipsis'", BLANK),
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


class Place(NamedTuple):
    """A line of a user's code: its number, the function that it is in, and its text."""

    line: int
    function: str
    source: str

    def __str__(self) -> str:
        key = "in_function" if self.function.isidentifier() else "in_code"
        source = " ".join(self.source.split())[:LONGEST_LINE] or "…"
        return say(f"exercise.{key}", function=self.function, line=self.line, source=source)


class Fault(NamedTuple):
    """`what` happened, in words; the id of its likely `cause`; the name that may have been `meant`."""

    what: str
    cause: str = ""
    place: Place | None = None
    meant: str = ""
    printed: str = ""  # by the bot, on that move

    def details(self, view: View | None = None) -> list[str]:
        """A sentence for each thing that is known, beyond `what`."""
        lines = [str(self.place)] if self.place else []
        if self.cause:
            lines.append(say("exercise.likely", cause=say(f"exercise.cause_{self.cause}")))
        if self.meant:
            lines[-1] += " " + say("error.suggestion", choice=self.meant)
        if view is not None:
            lines.append(position_text(view))
        if self.printed:
            lines.append(say("exercise.printed", text=self.printed))
        return lines


def place_among(frames: Iterable[tuple[FrameType, int]]) -> Place | None:
    """The innermost line that is the user's own, of frames from the outermost."""
    place, function = None, ""
    for frame, line in frames:
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        if not file.startswith(_NOT_THE_USERS):
            function = name if name.isidentifier() else function  # a lambda goes by the function around it
            line = line or frame.f_code.co_firstlineno
            place = Place(line, function, linecache.getline(file, line))
    return place


def _wrong_attribute(name: str, owner: object) -> str:
    if isinstance(owner, Option) and name in {*_OF_CARDS, "points"}:
        return "option_for_move"
    if isinstance(owner, Play) and name in _OF_CARDS:
        return "play_for_card"
    if isinstance(owner, Move) and name in _OF_OPTIONS:
        return "move_for_option"
    return "not_a_card" if isinstance(owner, Move) and name in _OF_CARDS else ""


def fault_of(failure: BaseException) -> Fault:
    """For an error that a user's code has raised."""
    named = f"{type(failure).__name__}: {failure}".removesuffix(": ")[:LONGEST_REASON]
    what = str(failure) if isinstance(failure, DynastyError) else named.encode(errors="backslashreplace").decode()
    place = place_among(walk_tb(failure.__traceback__))
    if isinstance(failure, SyntaxError) and failure.lineno:
        return Fault(f"{type(failure).__name__}: {failure.msg}", "", Place(failure.lineno, "", failure.text or ""))
    if isinstance(failure, AttributeError) and failure.name:
        if cause := _wrong_attribute(failure.name, failure.obj):
            return Fault(what, cause, place)
        if meant := attribute_meant(failure.name, failure.obj):
            return Fault(what, "spelling", place, meant)
    if place is None and isinstance(failure, TypeError) and "argument" in what:
        return Fault(what, "arguments")
    return Fault(what, next((cause for symptom, cause in _SYMPTOMS if re.match(symptom, what)), ""), place)


def fault_of_answer(answer: object, view: View, refusal: BaseException) -> Fault:
    """For an answer that the rules have refused."""
    if isinstance(answer, str | Playable):
        is_out_of_phase = isinstance(answer, Card) and view.phase != "bid"
        return Fault(say("lab.illegal", reason=refusal), "card_for_target" if is_out_of_phase else "illegal")
    cause = BLANK if answer is ... else "no_return" if answer is None else "not_a_move"
    return Fault(say("lab.not_a_move", value=brief(answer)), cause)
