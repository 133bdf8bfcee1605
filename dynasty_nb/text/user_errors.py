"""Explains an error in a user's code: finds the user's line, quotes it, and names the likely cause.

Rules, bots, notebook cells and pupils' exercises are all explained here.
"""

from __future__ import annotations

import io
import linecache
import os
import re
import site
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import fields
from pathlib import Path
from traceback import walk_tb
from types import FrameType
from typing import NamedTuple

from ..engine import Card, DynastyError, Extra, Move, Option, View, error
from ..engine.errors import closest_match, format_value
from ..engine.moves import Play, Playable
from . import say
from .positions import describe_position

Frames = Iterable[tuple[FrameType, int]]  # with their line numbers, from the outermost to the innermost
BLANK_CAUSE = "blank"  # an exercise's `...` has not been replaced
# Their hints say nothing about a bot's cards, so they may be shown to its opponents.
TYPE_CONFUSION_CAUSES = ("not_a_card", "option_for_move", "move_for_option", "play_for_card")
MAX_REASON_LENGTH = 200
MAX_SOURCE_LENGTH = 160
_LIBRARY_DIRS = [Path(linecache.__file__).parent, *site.getsitepackages(), site.getusersitepackages()]
LIBRARY_PREFIXES = tuple(f"{folder}{os.sep}" for folder in _LIBRARY_DIRS if folder)
_NON_USER_PREFIXES = (*LIBRARY_PREFIXES, f"{Path(__file__).parent.parent}{os.sep}", "<frozen")
_CARD_ATTRIBUTES = set(Card.__slots__)
_OPTION_ATTRIBUTES = {field.name for field in fields(Option)}
_CANNOT_SET = "for setting new attributes"  # since Python 3.13, that error has a `name`, as a misspelling does
# Python gives nothing more exact than an error's type and text. The first pattern that matches is used.
_BOT_CAUSES = (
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
_RULE_CAUSES = (  # matched against "hook: error"
    (r".*(end_game\(\) (takes|got)|property 'winners')", "remedy_score"),
    (r".*choose\(\) got an unexpected keyword argument '(text_)?ru'", "remedy_prompt"),
    (r".*(property 'to_move'|no attribute 'leader')", "remedy_lead"),
    (r".*'(tuple|mappingproxy)' object does not support item", "remedy_read_only"),
    (r".*'(Table|SeatTable|ReadOnlyTable)' object has no (setter|attribute)", "remedy_read_only"),
    (r"strength: TypeError: .*'NoneType'", "remedy_none"),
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


class Fault(NamedTuple):
    """What went wrong in a user's bot or function."""

    message: str
    cause: str = ""  # the hint is the message `exercise.cause_<cause>`
    location: SourceLocation | None = None
    suggestion: str = ""  # the name that a misspelt one resembles
    printed: str = ""  # the end of what the code printed during the call

    def detail_lines(self, view: View | None = None) -> list[str]:
        """The sentences that follow `message`: the line, the hint, the position in `view` and the printed text."""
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


def _is_user_frame(frame: FrameType) -> bool:
    # A dataclass's generated `__init__` has no file, so only its module shows that it is ours.
    is_ours = str(frame.f_globals.get("__name__")).startswith("dynasty_nb.")
    return not is_ours and not frame.f_code.co_filename.startswith(_NON_USER_PREFIXES)


def _user_locations(frames: Frames, only_file: str | None = None) -> Iterator[SourceLocation]:
    function = ""
    for frame, line in frames:
        code = frame.f_code
        if code.co_filename == only_file if only_file else _is_user_frame(frame):
            if code.co_name.isidentifier():  # a lambda is reported under the function around it
                function = code.co_name
            line = line or code.co_firstlineno
            yield SourceLocation(line, function, linecache.getline(code.co_filename, line))


def find_user_location(frames: Frames, only_file: str | None = None) -> SourceLocation | None:
    """The innermost line that is the user's own, or that is in `only_file` if one is given."""
    locations = list(_user_locations(frames, only_file))
    return locations[-1] if locations else None


def find_return_location(call: Callable[[], object], only_file: str | None = None) -> SourceLocation | None:
    """Runs `call` and finds the user's line that produced its result, which no traceback would show."""
    returns: list[tuple[SourceLocation, object]] = []

    def record(frame: FrameType, event: str, value: object) -> None:
        if event == "return" and (location := find_user_location([(frame, frame.f_lineno)], only_file)):
            returns.append((location, value))

    outer = sys.getprofile()
    sys.setprofile(record)
    try:
        with suppress(Exception), redirect_stdout(io.StringIO()):
            call()
    finally:
        sys.setprofile(outer)
    if not returns:
        return None
    location, result = returns.pop()
    while returns and returns[-1][1] is result and returns[-1][0].function:  # it only passed on a helper's result
        location, _ = returns.pop()
    return location


def _suggest_attribute(failure: BaseException) -> str:
    """The public attribute that an AttributeError's name is a misspelling of; empty if none is close."""
    if not isinstance(failure, AttributeError) or not failure.name or _CANNOT_SET in str(failure):
        return ""
    public = [name for name in dir(failure.obj) if not name.startswith("_")]
    return closest_match(failure.name, public, cutoff=0.75) or ""


def _find_type_confusion(name: str | None, owner: object) -> str:
    if isinstance(owner, Option) and name in {*_CARD_ATTRIBUTES, "points"}:
        return "option_for_move"
    if isinstance(owner, Play) and name in _CARD_ATTRIBUTES:
        return "play_for_card"
    if isinstance(owner, Move) and name in _OPTION_ATTRIBUTES:
        return "move_for_option"
    return "not_a_card" if isinstance(owner, Move) and name in _CARD_ATTRIBUTES else ""


def _match_cause(causes: Iterable[tuple[str, str]], text: str) -> str:
    return next((cause for pattern, cause in causes if re.match(pattern, text)), "")


def diagnose_exception(failure: BaseException) -> Fault:
    """Explains an exception that a user's bot, function or cell has raised."""
    if isinstance(failure, SyntaxError) and failure.lineno:
        message = f"{type(failure).__name__}: {failure.msg}"
        return Fault(message, location=SourceLocation(failure.lineno, "", failure.text or ""))
    named = f"{type(failure).__name__}: {failure}".removesuffix(": ")[:MAX_REASON_LENGTH]
    message = str(failure) if isinstance(failure, DynastyError) else named.encode(errors="backslashreplace").decode()
    location = find_user_location(walk_tb(failure.__traceback__))
    if isinstance(failure, AttributeError) and (cause := _find_type_confusion(failure.name, failure.obj)):
        return Fault(message, cause, location)
    if suggestion := _suggest_attribute(failure):
        return Fault(message, "spelling", location, suggestion)
    if location is None and isinstance(failure, TypeError) and "argument" in message:
        return Fault(message, "arguments")
    return Fault(message, _match_cause(_BOT_CAUSES, message), location)


def diagnose_answer(answer: object, view: View, refusal: BaseException) -> Fault:
    """Explains a bot's answer that the game has refused."""
    if isinstance(answer, str | Playable):
        is_out_of_phase = isinstance(answer, Card) and view.phase != "bid"
        return Fault(say("lab.illegal", reason=refusal), "card_for_target" if is_out_of_phase else "illegal")
    cause = BLANK_CAUSE if answer is ... else "no_return" if answer is None else "not_a_move"
    return Fault(say("lab.not_a_move", value=format_value(answer)), cause)


def _rule_reason(cause: BaseException, hook: str) -> DynastyError | str:
    if isinstance(cause, DynastyError):
        return cause
    reason = f"{type(cause).__name__}: {cause}"
    if suggestion := _suggest_attribute(cause):
        return error("remedy_spelling", reason=reason, suggestion=suggestion)
    is_failed_read = isinstance(cause, AttributeError) and cause.name and _CANNOT_SET not in reason
    if not is_failed_read and (hint := _match_cause(_RULE_CAUSES, f"{hook}: {reason}")):
        return error(hint, reason=reason)
    return reason


def explain_rule_failure(extra: Extra, cause: BaseException, rerun: Callable[[], object] | None) -> DynastyError:
    """The error for a user's rule that has raised `cause`. If it returned a bad value, `rerun` calls it again."""
    code = extra.function.__code__
    if rerun:
        location = find_return_location(rerun, code.co_filename)
    else:
        location = find_user_location(walk_tb(cause.__traceback__), code.co_filename)
    line, _, source = location or (code.co_firstlineno, "", f"def {extra.id}(...)")
    reason = _rule_reason(cause, extra.kind)
    kind = type(cause).__name__  # for `redact_rule_failure`
    return error("extra_failed", name=extra.id, line=line, source=source.strip() or "...", reason=reason, kind=kind)


def _traceback_lines(failure: BaseException) -> list[str]:
    """The user's lines in the tracebacks of the exception and of its causes."""
    chain = [failure]
    while (cause := chain[-1].__cause__) is not None and cause not in chain:
        chain.append(cause)
    lines = [str(location) for each in chain for location in _user_locations(walk_tb(each.__traceback__))]
    return list(dict.fromkeys(lines))  # a recursion repeats its lines


def note_user_frames(failure: BaseException) -> None:
    """Copies the user's lines into the exception's notes, which survive pickling as its traceback does not."""
    for line in _traceback_lines(failure):
        if line not in getattr(failure, "__notes__", ()):
            failure.add_note(line)


def render_traceback(failure: DynastyError) -> list[str]:
    """What a notebook shows for one of our errors: the user's lines, outermost first, and then the message."""
    message = f"{type(failure).__name__}: {failure}"
    lines = dict.fromkeys([*_traceback_lines(failure), *getattr(failure, "__notes__", ())])
    return [*(line for line in lines if line not in message), message]
