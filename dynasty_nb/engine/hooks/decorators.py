"""`card`, `event` and `rule`, which make a function part of the game."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import ParamSpec

from ..errors import MAX_NUMBER, check_int, check_list, check_type, closest_match, error, format_value
from ..names import SPELLINGS, Name, builtin_lookup, normalize_name
from .extra import HOOKS, Extra, ExtraKind, Hook, RuleFunction
from .lint import lint_extra
from .parameters import read_defaults
from .step_limit import warn_about_rule

# The log and the rule book identify a rule by its function's name, so a user's rule cannot take one of ours.
_BUILT_IN_RULES = (
    "goal setup start profit deal lead follow raise trick tie action target clash moscow markets tax tax_reset "
    "events last_city city_tokens"
)
_EXAMPLES = {"card": '@card(deck=["red 3"])', "event": "@event(year=1365)", "rule": '@rule("trick")'}
Decorator = Callable[[RuleFunction], Extra]
Arguments = ParamSpec("Arguments")


def _is_reserved(id: str) -> bool:
    return bool(builtin_lookup("action").find(id) or builtin_lookup("event").find(id) or id in _BUILT_IN_RULES.split())


def _make_decorator(
    kind: ExtraKind,
    en: str,
    ru: str,
    text_en: str,
    text_ru: str,
    deck: tuple[str, ...] = (),
    year: int | None = None,
    replaces: str | None = None,
) -> Decorator:
    for place, words in (("en", en), ("ru", ru), ("text_en", text_en), ("text_ru", text_ru)):
        check_type("" if words is None else words, place, str, '"Plague"')

    def decorate(function: RuleFunction) -> Extra:
        if not inspect.isfunction(function) or inspect.isgeneratorfunction(function):
            raise error("extra_not_function", value=format_value(function))
        id = function.__name__
        expected = ("table", "winner") if kind in ("card", "event") else HOOKS[kind]
        if _is_reserved(id) and id != replaces:
            raise error("reserved_rule_name", value=id, suggestion=f"my_{id}")
        try:
            inspect.signature(function).bind(*expected)
        except TypeError:
            raise error("extra_signature", name=id, expected=expected) from None
        built_in_name = Name(*SPELLINGS["action"][id][:2]) if id in SPELLINGS["action"] else None
        name = (
            Name.with_fallback(en, ru)
            if en or ru
            else built_in_name or Name.with_fallback("", "", normalize_name(id).capitalize())
        )
        docstring = " ".join((function.__doc__ or "").split())
        text = Name.with_fallback(text_en or docstring, text_ru or docstring, name.en)
        defaults = read_defaults(function, len(expected))
        extra = Extra(id, kind, function, name, text, deck, year, replaces, _template=text, _defaults=defaults).using()
        for warning in lint_extra(extra, expected):
            warn_about_rule(warning)
        return extra

    return decorate


def _require_parentheses(maker: Callable[Arguments, Decorator]) -> Callable[Arguments, Decorator]:
    """Raises a helpful error if the decorator is used without parentheses, as in a bare `@card`."""

    @wraps(maker)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Decorator:
        if arguments and callable(arguments[0]):
            raise error("bare_decorator", name=maker.__name__, example=_EXAMPLES[maker.__name__])
        return maker(*arguments, **keywords)

    return checked


@_require_parentheses
def card(
    *,
    deck: Sequence[str] = (),
    replaces: str | None = None,
    en: str = "",
    ru: str = "",
    text_en: str = "",
    text_ru: str = "",
) -> Decorator:
    """Makes `function(table, winner)` a card. `deck` lists its copies, like "red 3"; its docstring is its rule.

    A card that `replaces` one of the edition's, like "treasure", is what all of those now do, and needs no `deck`.
    `en` and `ru` are its names, and `text_en` and `text_ru` are its rule, where that is not the docstring.

    >>> @card(deck=["red 3", "blue 5"], en="Windfall")
    ... def windfall(table, winner):
    ...     "The winner receives 70 coins."
    ...     table.pay(BANK, winner, 70)
    >>> len(Game(rules=Rules(extras=[windfall])).deck)
    50
    """
    listed = [deck] if isinstance(deck, str) else check_list(deck, "deck")
    copies = tuple(check_type(copy, "deck", str, '["red 3"]') for copy in listed)
    if replaces is not None:
        replaces = builtin_lookup("action").find(check_type(replaces, "replaces", str, '"treasure"')) or replaces
    elif not copies:
        raise error("extra_no_cards")
    return _make_decorator("card", en, ru, text_en, text_ru, deck=copies, replaces=replaces)


@_require_parentheses
def event(*, year: int, en: str = "", ru: str = "", text_en: str = "", text_ru: str = "") -> Decorator:
    """Makes `function(table, winner)` a new step of the timeline, placed by its year between the first and last.

    >>> @event(year=1365)
    ... def great_fire(table, winner):
    ...     "The winner pays the bank 50 coins."
    ...     table.pay(winner, BANK, 50)
    >>> [step.year for step in Game(rules=Rules(extras=[great_fire])).timeline[4:7]]
    [1327, 1365, 1382]
    """
    return _make_decorator("event", en, ru, text_en, text_ru, year=check_int(year, "year", low=-MAX_NUMBER))


@_require_parentheses
def rule(hook: Hook, *, en: str = "", ru: str = "", text_en: str = "", text_ru: str = "") -> Decorator:
    """Makes a function run at a `hook`. Its docstring is its wording, and its keyword arguments are its numbers.

    These act on the table:
        "setup", "deal", "end"   (table)
        "trick"                  (table, winner)
        "capture"                (table, seat, city, loser)
    These get the value so far as their last argument, and return the new value:
        "cards"                  (table, seat, cards): the cards of the hand that may be played
        "strength"               (table, seat, card, total): what a card counts for; None if it does not count
        "price"                  (table, seat, points, price): of a raise
        "stake"                  (table, seat, card, action): what the seat carries out if this card wins
        "targets"                (table, seat, cities): the cities that may be aimed at
        "income"                 (table, seat, amount): before tax
        "tax"                    (table, seat, income, tax)
        "score"                  (table, seat, score): what decides the game; it starts as the coins
        "roll"                   (table, seat, purpose, target, face): what a die counts for. `purpose` is "tie",
                                 "attack", "defend", "capital" or "battle", and `target` the city or battle
        "lead"                   (table, winner, leader): who leads the next trick

    >>> @rule("setup")
    ... def dowry(table):
    ...     "The last player starts with 50 coins more."
    ...     table.pay(BANK, table.seats[-1], 50)
    >>> Game(rules=Rules(extras=[dowry]), setup=Position(to_move=0)).coins
    (300, 300, 350)
    """
    if not isinstance(hook, str) or hook not in HOOKS:
        raise error(
            "unknown_hook", value=format_value(hook), choices=list(HOOKS), suggestion=closest_match(hook, HOOKS)
        )
    return _make_decorator(hook, en, ru, text_en, text_ru)
