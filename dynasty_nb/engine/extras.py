"""Cards, timeline events and rules that users write. Nothing is registered: they act only through `Rules.extras`."""

from __future__ import annotations

import inspect
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .errors import MAX_NUMBER, DynastyError, brief, checked_list, checked_number, checked_type, error, nearest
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
_LAMBDA = "<lambda>"
Function = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class Extra:
    """A card, event or rule that a user has written, ready for `Rules(extras=[...])`. Calling it calls `function`.

    `id` is the function's name, `name` and `text` are its wording, and `kind` is "card", "event" or the name of a hook.
    A card has its copies in `deck`, and an event has a `year`.
    """

    id: str = field(compare=False)  # it depends on the rule's company: see `checked_extras`
    kind: str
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
    for place, words in (("en", en), ("ru", ru), ("text_ru", text_ru)):
        checked_type("" if words is None else words, place, str, '"Plague"')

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
    """Makes `function(table, winner)` a card. `deck` lists its copies, like "red 3"; its docstring is its rule.

    `en` and `ru` are its names, and `text_ru` is its rule in Russian.

    >>> @card(deck=["red 3", "blue 5"], en="Windfall")
    ... def windfall(table, winner):
    ...     "The winner receives 70 coins."
    ...     table.pay(BANK, winner, 70)
    >>> len(Game(rules=Rules(extras=[windfall])).deck)
    50
    """
    listed = [deck] if isinstance(deck, str) else checked_list(deck, "deck")
    copies = tuple(checked_type(copy, "deck", str, '["red 3"]') for copy in listed)
    if not copies:
        raise error("extra_no_cards")
    return _decorator("card", en, ru, text_ru, deck=copies)


def event(*, year: int, en: str = "", ru: str = "", text_ru: str = "") -> Callable[[Function], Extra]:
    """Makes `function(table, winner)` a new step of the timeline, placed by its year between the first and last.

    >>> @event(year=1365)
    ... def great_fire(table, winner):
    ...     "The winner pays the bank 50 coins."
    ...     table.pay(winner, BANK, 50)
    >>> [step.year for step in Game(rules=Rules(extras=[great_fire])).timeline[4:7]]
    [1327, 1365, 1382]
    """
    return _decorator("event", en, ru, text_ru, year=checked_number(year, "year", low=-MAX_NUMBER))


def rule(hook: str, *, en: str = "", ru: str = "", text_ru: str = "") -> Callable[[Function], Extra]:
    """Makes a function run at a `hook`: setup, price, trick, income, tax, capture or end.

    Its arguments are `(table)` for setup and end, `(table, seat, points, price)` for price, `(table, winner)` for
    trick, `(table, seat, amount)` for income, `(table, seat, income, tax)` for tax, and `(table, seat, city, loser)`
    for capture. Price, income and tax rules return the new amount.

    >>> @rule("setup")
    ... def dowry(table):
    ...     "The last player starts with 50 coins more."
    ...     table.pay(BANK, table.seats[-1], 50)
    >>> Game(rules=Rules(extras=[dowry]), setup=Position(to_move=0)).coins
    (300, 300, 350)
    """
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
    """The rules, each with an id of its own.

    A function written again for the same hook replaces the earlier one, as when its cell is run again. Other namesakes,
    such as lambdas, are all kept: the last has the plain name, and those before it are numbered.
    """
    kept: dict[tuple[object, str], Extra] = {}
    for extra in extras if isinstance(extras, list | tuple) else [extras]:
        if not isinstance(extra, Extra):
            raise error("not_an_extra", value=getattr(extra, "__name__", brief(extra)))
        name = extra.function.__name__
        kept[extra.function if name == _LAMBDA else name, extra.kind] = extra
    namesakes = Counter(extra.function.__name__ for extra in kept.values())
    seen: Counter[str] = Counter()
    named = []
    for extra in kept.values():
        name = extra.function.__name__
        seen[name] += 1
        id = name if seen[name] == namesakes[name] else f"{name} {seen[name]}"
        named.append(extra if id == extra.id else replace(extra, id=id))
    return tuple(named)
