"""The switches and numbers that a game is played by."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from .display import Displayable
from .errors import DynastyError, Problem, brief, error, nearest, problem
from .extras import Extra, checked_extras
from .files import PathLike

READINGS: dict[str, tuple[str | bool, ...]] = {
    "action_from": ("lead", "winner"),
    "raising": ("on_play", "auction"),
    "raise_paid_by": ("all", "winner"),
    "follow_colour": (True, False),
    "clash_tie": ("reroll", "defender"),
    "tax_rises": ("on_repeat", "on_takeover", "for_payers"),
    "market_bonus": ("per_kind", "per_city"),
    "last_city": ("reenter", "safe"),
    "city_tokens": ("unlimited", "one"),
}
HOUSE_RULES: dict[str, tuple[str | bool, ...]] = {
    "campaign": ("printed", "relay", "as_city"),
    "tax_reset": ("never", "on_loss", "at_max"),
}
SWITCHES = READINGS | HOUSE_RULES
MAX_NUMBER = 1_000_000_000
NUMBERS = {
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
SETTINGS = (*SWITCHES, *NUMBERS)


def unknown_names(names: Iterable[str]) -> list[Problem]:
    allowed = (*SETTINGS, "extras")
    return [problem("unknown_rule", value=brief(n), suggestion=nearest(n, allowed)) for n in names if n not in allowed]


def value_problems(name: str, value: Any) -> list[Problem]:
    if name in SWITCHES:
        choices = SWITCHES[name]
        if isinstance(value, type(choices[0])) and value in choices:
            return []
        spelt = list(map(str, choices))
        return [
            problem("unknown_value", place=name, value=brief(value), choices=spelt, suggestion=nearest(value, spelt))
        ]
    low, high = NUMBERS[name]
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if is_whole and low <= value <= high:
        return []
    closest = str(min(max(value, low), high)) if is_whole else None
    return [problem("whole_number", place=name, value=brief(value), low=low, high=high, suggestion=closest)]


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Rules(Displayable):
    """An immutable set of rules. The defaults are our reading of the article, with no house rules."""

    action_from: str = "lead"
    raising: str = "on_play"
    raise_paid_by: str = "all"
    follow_colour: bool = True
    clash_tie: str = "reroll"
    tax_rises: str = "on_repeat"
    market_bonus: str = "per_kind"
    last_city: str = "reenter"
    city_tokens: str = "unlimited"
    campaign: str = "printed"
    tax_reset: str = "never"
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

    def __new__(cls, **settings: Any) -> Rules:
        if problems := unknown_names(settings):
            raise DynastyError(*problems)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if problems := [found for name in SETTINGS for found in value_problems(name, getattr(self, name))]:
            raise DynastyError(*problems)
        for name in NUMBERS:
            object.__setattr__(self, name, int(getattr(self, name)))
        object.__setattr__(self, "extras", checked_extras(self.extras))

    def replace(self, **changes: Any) -> Rules:
        """These rules with some settings changed."""
        return dataclasses.replace(self, **changes)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        return {f.name: getattr(self, f.name) for f in dataclasses.fields(self) if getattr(self, f.name) != f.default}

    def save(self, path: PathLike) -> None:
        """Writes these rules as an agreement: a small TOML file."""
        from .agreement import save_agreement

        save_agreement(self, path)

    @staticmethod
    def load(path: PathLike, *, extras: Sequence[Extra] = ()) -> Rules:
        from .agreement import load_agreement

        return load_agreement(path, extras)

    def __repr__(self) -> str:
        shown = {name: list(value) if name == "extras" else value for name, value in self.changes().items()}
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


def as_rules(rules: Rules | PathLike | None) -> Rules:
    if rules is None:
        return Rules()
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str) or hasattr(rules, "__fspath__"):
        return Rules.load(rules)
    raise error("wrong_type", place="rules", value=brief(rules), example="Rules(raise_price=50)")
