"""Changes that one press puts into the lab's form."""

from __future__ import annotations

from typing import NamedTuple

from .... import shelf
from ....engine import Rules
from ....text import say
from ....text.rulebook import describe_setting


class Suggestion(NamedTuple):
    """A `value` for the setting or the "rule.number" with this `name`."""

    label: str
    name: str
    value: object


def suggest_changes(rules: Rules, lang: str) -> list[Suggestion]:
    """A few changes of different kinds, without those that these rules have already."""
    found = []
    for name, value in (("raise_price", 50), ("treasure", 300)):
        if (now := getattr(rules, name)) != value:
            label = say("ui.try_setting", lang, name=say(f"setting.{name}", lang), value=value, now=now)
            found.append(Suggestion(label, name, value))
    if rules.raising != "auction":
        found.append(Suggestion(describe_setting("raising", "auction", lang), "raising", "auction"))
    trumps = shelf.trumps
    if all(extra.id != trumps.id for extra in rules.extras):
        label = say("ui.add_house_rule", lang, name=trumps.name)
        found.append(Suggestion(label, f"{trumps.id}.bonus", trumps.numbers["bonus"]))
    return found
