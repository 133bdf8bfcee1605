"""The switches and numbers that a game is played by."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self, get_args, get_type_hints

from .errors import (
    MAX_NUMBER,
    DynastyError,
    Problem,
    check_choice,
    check_int,
    error,
    format_value,
    problem,
    require_keywords,
)
from .hooks import HOOKS, Extra, normalize_extras
from .names import NameLookup

PathLike = str | os.PathLike[str]
NUMBER_LIMITS = {
    "start_coins": (0, MAX_NUMBER),
    "hand_size": (1, 1000),
    "raise_price": (0, MAX_NUMBER),
    "max_value": (0, 200),
    "treasure": (0, MAX_NUMBER),
    "gift": (0, MAX_NUMBER),
    "moscow_roll": (0, MAX_NUMBER),
    "kazan": (0, MAX_NUMBER),
    "sarai": (0, MAX_NUMBER),
    "bakhchisarai": (0, MAX_NUMBER),
}
MARKETS = ("kazan", "sarai", "bakhchisarai")  # each names both a card and the setting for its bonus


@require_keywords("unknown_rule", "Rules(raise_price=50)")
@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """An immutable set of rules. The defaults are our reading of the article, with no house rules.

    Switches, the default first. `campaign` and `tax_reset` are the author's house rules, the rest disputed readings:
        {switches}
    Numbers:
        `start_coins`, `hand_size`, `raise_price` (for a point), `max_value` (to which a card can be raised),
        `treasure`, `gift`, `moscow_roll` (the least that takes Moscow),
        and the markets' bonuses `kazan`, `sarai` and `bakhchisarai`
    Your own:
        `extras`         functions under @card, @event or @rule

    >>> Rules(campaign="relay").replace(raise_price=50)
    Rules(campaign='relay', raise_price=50)
    """

    # A Literal or bool field is a switch. Its note goes into the docstring above; the rest is in
    # text/data/switches.toml.
    action_from: Annotated[Literal["lead", "winner"], "whose card is carried out"] = "lead"
    raising: Annotated[Literal["on_play", "auction"], "when cards are raised"] = "on_play"
    raise_paid_by: Annotated[Literal["all", "winner"], "who pays for a raise"] = "all"
    follow_colour: Annotated[bool, "whether the led colour must be followed"] = True
    clash_tie: Annotated[Literal["reroll", "defender"], "what equal dice mean in a clash"] = "reroll"
    tax_rises: Annotated[Literal["on_repeat", "on_takeover", "for_payers"], "when and whose tax rises"] = "on_repeat"
    market_bonus: Annotated[Literal["per_kind", "per_city"], "what the markets pay a bonus for"] = "per_kind"
    last_city: Annotated[Literal["reenter", "safe"], "whether a player's only city can be taken"] = "reenter"
    city_tokens: Annotated[Literal["unlimited", "one"], "how many cities a player can hold"] = "unlimited"
    campaign: Annotated[Literal["printed", "relay", "as_city"], "what happens when the battles run out"] = "printed"
    tax_reset: Annotated[Literal["never", "on_loss", "at_max"], "when a tax marker returns to its first step"] = "never"
    start_coins: int = 300
    hand_size: int = 6
    raise_price: int = 100
    max_value: int = 6
    treasure: int = 100
    gift: int = 20
    moscow_roll: int = 5
    kazan: int = 20
    sarai: int = 30
    bakhchisarai: int = 10
    extras: Sequence[Extra] = ()

    def __post_init__(self) -> None:
        if problems := [found for name in SETTINGS for found in find_setting_problems(name, getattr(self, name))]:
            raise DynastyError(*problems)
        for name in NUMBER_LIMITS:
            object.__setattr__(self, name, int(getattr(self, name)))
        object.__setattr__(self, "extras", normalize_extras(self.extras))

    def replace(self, /, **changes: Any) -> Self:
        """These rules with some settings changed."""
        return dataclasses.replace(self, **changes)

    def has_hook(self, *hooks: str) -> bool:
        """Whether one of the `extras` runs at any of these hooks.

        >>> Rules(extras=[shelf.fortress]).has_hook("roll")
        True
        """
        wanted = {check_choice(hook, "hooks", HOOKS) for hook in hooks}
        return any(extra.kinds & wanted for extra in self.extras)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        return {f.name: getattr(self, f.name) for f in dataclasses.fields(self) if getattr(self, f.name) != f.default}

    def save(self, path: PathLike) -> None:
        """Writes these rules as an agreement: a small TOML file.

        A file that is there already keeps its comments. If a person has edited it, a backup is kept too.

        >>> Rules(gift=50).save("ours.toml")
        >>> Rules.load("ours.toml")
        Rules(gift=50)
        """
        from ..workspace import save_rules

        save_rules(self, path)

    def export(self, path: PathLike) -> None:
        """Writes these rules, with the code of your own, as a Python file for `dynasty app --rules variant.py`.

        The imports, constants and functions that your rules use go with them. If they use anything that cannot, an
        error names it. If a person has edited the file that is there, a backup is kept.

        >>> Rules(gift=50).export("variant.py")
        """
        from ..workspace import export_rules

        export_rules(self, path)

    @staticmethod
    def load(path: PathLike, *, extras: Sequence[Extra] = ()) -> "Rules":
        """Reads an agreement. `extras` are the users' rules that it names."""
        from ..workspace import load_rules

        return load_rules(path, extras)

    def _repr_html_(self) -> str:
        from ..render.html_repr import summary_html

        return summary_html(self)

    def __repr__(self) -> str:
        shown = {name: list(value) if name == "extras" else value for name, value in self.changes().items()}
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


def _find_switches() -> dict[str, tuple[str | bool, ...]]:
    switches: dict[str, tuple[Any, ...]] = {}
    for name, hint in get_type_hints(Rules).items():
        if name not in (*NUMBER_LIMITS, "extras"):
            values = (True, False) if hint is bool else get_args(hint)
            if (default := getattr(Rules, name, None)) not in values:
                raise TypeError(f"Rules.{name} must be in NUMBER_LIMITS, or a Literal or bool with a valid default")
            switches[name] = tuple(dict.fromkeys((default, *values)))
    return switches


SWITCHES: Mapping[str, tuple[str | bool, ...]] = _find_switches()  # each switch's values, the default first
SETTINGS = (*SWITCHES, *NUMBER_LIMITS)


def _describe_switch(name: str) -> str:
    values = ", ".join(map(repr, SWITCHES[name])).replace("'", '"')
    meaning = getattr(Rules.__annotations__[name], "__metadata__", ())
    return f"{f'`{name}`':16} " + ": ".join((values, *meaning))


Rules.__doc__ = (Rules.__doc__ or "").replace("{switches}", "\n        ".join(map(_describe_switch, SWITCHES)))


def find_setting_problems(name: str, value: object) -> list[Problem]:
    """What is wrong with this value for a switch or a number. Empty if it is valid."""
    if name in SWITCHES:
        choices = SWITCHES[name]
        if isinstance(value, type(choices[0])) and value in choices:
            return []
        from ..text.switches import value_spellings

        words = NameLookup(value_spellings(name))
        guess = words.find(words.closest_match(value))
        spelt = list(map(str, choices))
        return [problem("unknown_value", place=name, value=format_value(value), choices=spelt, suggestion=guess)]
    try:
        check_int(value, name, *NUMBER_LIMITS[name])
    except DynastyError as failure:
        return list(failure.problems)
    return []


_DEFAULT_RULES = Rules()


def as_rules(rules: Rules | PathLike | None) -> Rules:
    """The rules that a `rules=` argument stands for: themselves, an agreement file, or the defaults for None."""
    if rules is None:
        return _DEFAULT_RULES
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str | os.PathLike):
        return Rules.load(rules)
    if isinstance(rules, Extra):
        raise error("rule_for_rules", value=rules.id)
    raise error("wrong_type", place="rules", value=format_value(rules), example="Rules(raise_price=50)")
