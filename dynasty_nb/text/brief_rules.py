"""The rules in brief, for the faces of printed cards and the one-page aid. They are clauses of the rule book."""

from __future__ import annotations

from ..engine import Edition, Rules
from ..engine.rules import MARKETS
from . import say
from .rulebook import Clause, RuleEntry, entries_by_rule

# For each entry, the clauses that a player needs while playing. Clauses that differ from the default are always kept.
_BRIEF_CLAUSES = {
    "goal": "win",
    "deal": "hand again",
    "trick": "lead win next",
    "follow": "must discard",
    "raise": "price when payer",
    "tie": "roll",
    "action": "one whose",
    "city": "neighbour take",
    "key": "take decline",
    "merchant": "pay",
    "treasure": "pay",
    "gift": "pay",
    "yarlyk": "take rise whose",
    "campaign": "roll removed none_left",
    "time": "move",
    "clash": "roll tie",
    "moscow": "roll held",
    "profit": "markers down sum",
    "tax": "share rate round",
}


class BriefRules:
    """The rule book's entries for an edition and its rules, shortened for printing."""

    def __init__(self, edition: Edition, rules: Rules, lang: str) -> None:
        self._entries = entries_by_rule(edition, rules, lang)
        self._rules = rules
        self._lang = lang

    def get_entry(self, rule: str) -> RuleEntry:
        """The entry for a rule or a card, with just the clauses that are needed at the table."""
        if rule in MARKETS and rule not in self._entries:
            return self._market_entry(rule)
        entry = self._entries[rule]
        if entry.id not in _BRIEF_CLAUSES or not any(clause.name for clause in entry.clauses):
            return entry
        needed = ("", *_BRIEF_CLAUSES[entry.id].split())
        return entry._replace(clauses=tuple(each for each in entry.clauses if each.name in needed or each.is_changed))

    def _market_entry(self, market: str) -> RuleEntry:
        """An entry for one market's card. The rule book has a single entry for all three."""
        entry = self._entries["markets"]
        bonus = getattr(self._rules, market)
        is_own = bonus != getattr(Rules, market)
        own = Clause("own" if is_own else "stated", say("kit.market", self._lang, bonus=bonus), "pay", is_own)
        return entry._replace(clauses=(own, *(each for each in entry.clauses if each.name in ("taxed", "count"))))
