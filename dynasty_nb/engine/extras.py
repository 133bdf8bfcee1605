"""Cards, timeline events and rules that users write. Nothing is registered: they act only through `Rules.extras`."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .errors import DynastyError, brief, error, nearest
from .words import Name, fold, known

HOOKS = {
    "setup": ("table",),
    "price": ("table", "seat", "points", "price"),
    "trick": ("table", "winner"),
    "income": ("table", "seat", "amount"),
    "tax": ("table", "seat", "income", "tax"),
    "capture": ("table", "seat", "city", "loser"),
    "end": ("table",),
}
# The log and the rule book know a rule by its function's name, so a user's rule cannot take one of ours.
_BUILT_IN_RULES = (
    "goal setup start profit deal lead follow raise trick tie action target clash moscow markets tax tax_reset "
    "events last_city city_tokens"
)
Function = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class Extra:
    id: str
    kind: str  # "card", "event" or the name of a hook
    function: Function
    name: Name
    text: Name
    deck: tuple[str, ...] = field(default=())
    year: int | None = None

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def __repr__(self) -> str:
        return self.id

    def failure(self, cause: Exception) -> DynastyError:
        """The error to report when the user's function has raised `cause`."""
        if isinstance(cause, DynastyError) and cause.problems[0].id == "extra_failed":
            return cause
        code = self.function.__code__
        own = [frame for frame in traceback.extract_tb(cause.__traceback__) if frame.filename == code.co_filename]
        line, source = (own[-1].lineno, own[-1].line) if own else (code.co_firstlineno, f"def {self.id}(...)")
        reason = cause if isinstance(cause, DynastyError) else f"{type(cause).__name__}: {cause}"
        return error("extra_failed", name=self.id, line=line, source=source or "...", reason=reason)


def _decorator(kind: str, en: str, ru: str, text_ru: str, **details: Any) -> Callable[[Function], Extra]:
    def decorate(function: Function) -> Extra:
        if not inspect.isfunction(function) or inspect.isgeneratorfunction(function):
            raise error("extra_not_function", value=brief(function))
        id, expected = function.__name__, HOOKS.get(kind, ("table", "winner"))
        if known("action").find(id) or known("event").find(id) or id in _BUILT_IN_RULES.split():
            raise error("reserved_id", value=id, suggestion=f"my_{id}")
        try:
            inspect.signature(function).bind(*expected)
        except TypeError:
            raise error("extra_signature", name=id, expected=expected) from None
        name = Name.of(en, ru, fold(id).capitalize())
        text = Name.of(" ".join((function.__doc__ or "").split()), text_ru, name.en)
        return Extra(id, kind, function, name, text, **details)

    return decorate


def card(*, deck: Sequence[str], en: str = "", ru: str = "", text_ru: str = "") -> Callable[[Function], Extra]:
    """Makes `function(table, winner)` a card. `deck` lists its copies, like "red 3"; its docstring is its rule."""
    copies = (deck,) if isinstance(deck, str) else tuple(deck)
    if not copies:
        raise error("extra_no_cards")
    return _decorator("card", en, ru, text_ru, deck=copies)


def event(*, year: int, en: str = "", ru: str = "", text_ru: str = "") -> Callable[[Function], Extra]:
    """Makes `function(table, winner)` a new step of the timeline, placed by its year between the first and last."""
    if not isinstance(year, int):
        raise error("whole_number", place="year", value=brief(year), low=0, high=9999)
    return _decorator("event", en, ru, text_ru, year=year)


def rule(hook: str, *, en: str = "", ru: str = "", text_ru: str = "") -> Callable[[Function], Extra]:
    """Makes a function run at a `hook`: setup, price, trick, income, tax, capture or end."""
    if not isinstance(hook, str) or hook not in HOOKS:
        raise error("unknown_hook", value=brief(hook), choices=list(HOOKS), suggestion=nearest(hook, HOOKS))
    return _decorator(hook, en, ru, text_ru)


def pick_extras(needed: Sequence[str], offered: Sequence[Extra]) -> tuple[Extra, ...]:
    """The extras that a file names, out of those that were handed in."""
    by_id = {extra.id: extra for extra in checked_extras(offered)}
    if missing := [id for id in needed if id not in by_id]:
        raise error("extras_missing", names=missing)
    return tuple(by_id[id] for id in needed)


def checked_extras(extras: Any) -> tuple[Extra, ...]:
    listed = list(extras) if isinstance(extras, list | tuple) else [extras]
    for extra in listed:
        if not isinstance(extra, Extra):
            raise error("not_an_extra", value=getattr(extra, "__name__", brief(extra)))
    return tuple({extra.id: extra for extra in listed}.values())  # a cell run again replaces its rule
