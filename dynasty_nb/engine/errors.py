"""Errors as data, which `dynasty_nb.text` puts into words, and the checks of arguments that raise them."""

from __future__ import annotations

import difflib
import inspect
import re
import reprlib
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple, NoReturn, TypeGuard, TypeVar

MAX_NUMBER = 1_000_000_000
MAX_LIST_LENGTH = 1_000_000  # so that an endless iterator is refused, not waited for
MAX_QUOTE_LENGTH = 60
T = TypeVar("T")


class Problem(NamedTuple):
    """One thing that is wrong: the `id` of its message, the message's `args`, its `place`, and a `suggestion`."""

    id: str
    args: Mapping[str, Any]
    place: str = ""
    suggestion: str | None = None


def problem(id: str, /, *, place: str = "", suggestion: str | None = None, **args: object) -> Problem:
    """Makes a `Problem` whose other keywords fill in the message `id`. It raises nothing."""
    return Problem(id, args, place, suggestion)


class DynastyError(ValueError):
    """Bad input. `problems` lists all that is wrong, and `source` names the file, if there is one.

    If the error stopped a run of the lab, `finished` is the result of the games played before it. `remark` is a
    sentence added after the problems.
    """

    finished: Any = None
    remark: Problem | None = None

    def __init__(self, *problems: Problem, source: str = "") -> None:
        super().__init__(*problems)
        self.problems = problems
        self.source = source

    def __str__(self) -> str:
        from ..text import format_error

        return format_error(self)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        from ..text.user_errors import render_traceback

        return render_traceback(self)


class IllegalMove(DynastyError):
    """A move that the rules refuse. `rule` is the id of the rule in the rule book."""

    def __init__(self, rule: str, *problems: Problem) -> None:
        super().__init__(*problems)
        self.args = (rule, *problems)
        self.rule = rule


class FrozenError(DynastyError, AttributeError, TypeError):
    """An attempt to change an immutable object. It is also an AttributeError and a TypeError, as Python's own is."""


class Frozen:
    """A base class that refuses assignment to attributes, for objects that all games share."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise FrozenError(problem("frozen", place=name, value=format_value(self)))

    __delattr__ = __setattr__


def error(id: str, /, **args: Any) -> DynastyError:
    """An error with one problem, whose message is `id` in `text/messages/error.toml`."""
    return DynastyError(problem(id, **args))


def is_extra_failure(cause: BaseException) -> TypeGuard[DynastyError]:
    """Whether the exception reports the failure of a user's rule, and so already names that rule."""
    return isinstance(cause, DynastyError) and cause.problems[0].id == "extra_failed"


def redact_rule_failure(failure: DynastyError) -> DynastyError:
    """The failure of a user's rule without the text of its exception, which may quote a hidden card."""
    values = failure.problems[0].args
    return error("extra_failed", **{**values, "reason": error("hidden_reason", kind=values["kind"])})


def format_value(value: object) -> str:
    """A user's value, short enough to quote in a message."""
    try:
        text = hex(value) if isinstance(value, int) and value.bit_length() > 200 else str(value)
    except RecursionError:
        text = reprlib.repr(value)
    except ValueError:  # it holds a number with more digits than Python will print
        text = type(value).__name__
    short = text if len(text) <= MAX_QUOTE_LENGTH else text[: MAX_QUOTE_LENGTH - 3] + "..."
    return short.encode(errors="backslashreplace").decode()  # half of a surrogate pair cannot be printed


def describe_cause(cause: BaseException) -> DynastyError | str:
    """What went wrong in a user's code, to quote in a message."""
    return cause if isinstance(cause, DynastyError) else f"{type(cause).__name__}: {format_value(cause)}"


def closest_match(word: object, choices: Iterable[str], cutoff: float = 0.0) -> str | None:
    """The choice that is spelt most like the word, ignoring case; the first one if several are equally close.

    None if no choice is at least `cutoff` similar, on difflib's scale of 0 to 1. One wrong letter in four is 0.75.
    """
    matcher = difflib.SequenceMatcher(b=format_value(word).casefold())
    best = None
    needed = cutoff
    for choice in choices:
        matcher.set_seq1(choice.casefold())
        may_be_better = matcher.real_quick_ratio() >= needed and matcher.quick_ratio() >= needed
        if may_be_better and (similarity := matcher.ratio()) >= needed and (best is None or similarity > needed):
            best = str(choice)
            needed = similarity
    return best


def is_integer(value: object) -> bool:
    """Whether it is a whole number, Python's or numpy's."""
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def make_integer_error(value: object, low: int, high: int, place: str = "") -> DynastyError:
    """The error for a value that is not an integer. For "1.000" or "1,000" it suggests 1000."""
    typed = format_value(value)
    is_grouped = isinstance(value, str) and re.fullmatch(r"-?\d{1,3}([.,]\d{3})+", typed)
    guess = re.sub("[.,]", "", typed) if is_grouped else None
    return error("whole_number", place=place, value=typed, low=low, high=high, suggestion=guess)


def check_int(value: Any, place: str, low: int = 0, high: int = MAX_NUMBER) -> int:
    """The value as a plain `int`, if it is an integer from `low` to `high`. Otherwise an error names `place`."""
    if not is_integer(value):
        raise make_integer_error(value, low, high, place)
    if not low <= (number := int(value)) <= high:
        closest = str(min(max(number, low), high))
        raise error("whole_number", place=place, value=format_value(value), low=low, high=high, suggestion=closest)
    return number


def check_list(value: Any, place: str, seats: int | None = None) -> list[Any]:
    """The items of a list or the like; with `seats`, there must be one for each."""
    try:
        iterator = None if isinstance(value, str | Mapping) else iter(value)
    except TypeError:
        iterator = None
    if iterator is None:
        raise error("list_expected", place=place, value=format_value(value))
    items = list(islice(iterator, MAX_LIST_LENGTH + 1))
    if len(items) > MAX_LIST_LENGTH:
        raise error("list_too_long", place=place, limit=MAX_LIST_LENGTH)
    if seats is not None and len(items) != seats:
        raise error("one_per_seat", place=place, count=len(items), players=seats)
    return items


def check_choice(value: object, place: str, choices: Collection[str]) -> str:
    """The value, if it is one of the `choices`. Otherwise an error lists them and suggests the closest."""
    if not isinstance(value, str) or value not in choices:
        guess = closest_match(value, choices)
        raise error("unknown_value", place=place, value=format_value(value), choices=list(choices), suggestion=guess)
    return value


def check_type(value: object, place: str, kind: type[T], example: str) -> T:
    """The value, if it is an instance of `kind`. Otherwise an error shows `example` as a valid value."""
    if not isinstance(value, kind):
        raise error("wrong_type", place=place, value=format_value(value), example=example)
    return value


def check_bool(value: object, place: str) -> bool:
    """The truth of any value. Only one that has none, such as an array of several items, is refused."""
    try:
        return bool(value)
    except (TypeError, ValueError):  # arrays and frames are neither true nor false
        raise error("wrong_type", place=place, value=format_value(value), example="True") from None


def require_keywords(message: str, example: str) -> Callable[[type[T]], type[T]]:
    """Makes a class refuse an unnamed or unknown argument with an error of ours. Its signature stays as it is."""

    def decorate(cls: Any) -> Any:
        construct = cls.__init__
        _self, *names = inspect.signature(construct).parameters

        @wraps(construct)
        def checked(self: object, /, *unnamed: object, **named: object) -> None:
            if unnamed:
                raise error("name_needed", value=format_value(unnamed[0]), example=example)
            if unknown := [name for name in named if name not in names]:
                raise DynastyError(
                    *(problem(message, value=format_value(n), suggestion=closest_match(n, names)) for n in unknown)
                )
            construct(self, **named)

        cls.__init__ = checked
        return cls

    return decorate
