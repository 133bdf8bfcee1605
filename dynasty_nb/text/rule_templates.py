"""The built-in rules with their numbers not yet filled in: `messages/rule.toml` plus the switches' clauses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ..engine.rules import SWITCHES
from . import catalogue
from .switches import DeclarationError, Switch, Text, find_unknown, load_switches


def expand_condition(condition: str) -> set[str]:
    """Turns "tax_reset=never|at_max" into {"tax_reset=never", "tax_reset=at_max"}."""
    switch, _, values = condition.partition("=")
    return {f"{switch}={value}" for value in values.split("|")} if values else {condition}


class ClauseTemplate(NamedTuple):
    """A clause that applies when all its `conditions` hold.

    A condition is a switch's values, as "tax_reset=never|at_max", or a fact about the edition, as "high_cards".
    If it replaces another clause, `replaces_for` names the switch that makes it do so.
    """

    name: str
    standing: str
    text: Text
    conditions: tuple[str, ...]
    replaces_for: str | None = None

    def depends_on(self, switch: str, value: object) -> bool:
        """Whether it has a condition on the switch, and this value meets that condition."""
        own = [expand_condition(each) for each in self.conditions if each.startswith(f"{switch}=")]
        return bool(own) and all(f"{switch}={value}" in each for each in own)


class RuleTemplate(NamedTuple):
    """A built-in rule. It also explains the cards, events and refusals whose ids it `covers`."""

    title: Text
    covers: tuple[str, ...]
    clauses: list[ClauseTemplate]


def _add_clauses(rules: Mapping[str, RuleTemplate], id: str, switch: Switch) -> Iterator[str]:
    """Adds a switch's clauses to the rules, and yields what is wrong with them."""
    own_texts = {clause.text for clause in switch.clauses}
    yield from find_unknown(f"{id}.rule", [switch.rule], rules, "a rule in rule.toml")
    for number, clause in enumerate(switch.clauses):
        place = f"{id}.clauses.{number}"
        if clause.rule:
            yield from find_unknown(f"{place}.rule", [clause.rule], rules, "a rule in rule.toml")
        if (rule := clause.rule or switch.rule) not in rules:
            continue
        clauses = rules[rule].clauses
        names = [each.name for each in clauses]
        if clause.before:
            yield from find_unknown(f"{place}.before", [clause.before], names, f'a clause of "{rule}"')
        new = ClauseTemplate(clause.name, clause.standing, clause.text, (f"{id}={'|'.join(clause.values)}",))
        other_values = "|".join(str(value) for value in SWITCHES[id] if str(value) not in clause.values)
        position = names.index(clause.before) if clause.before in names else len(clauses)
        for at, each in enumerate(clauses):
            if each.name == clause.name and each.text not in own_texts:
                clauses[at] = each._replace(conditions=(*each.conditions, f"{id}={other_values}"))
                new = new._replace(replaces_for=id)
                position = at + 1
        clauses.insert(position, new)
    if switch.rule in rules:
        for value in SWITCHES[id]:
            if not any(clause.depends_on(id, value) for clause in rules[switch.rule].clauses):
                yield f'{id}.clauses: no clause of "{switch.rule}" has "{value}" among its values'


def build_rule_templates(switches: Mapping[str, Switch]) -> dict[str, RuleTemplate]:
    """The rules of `rule.toml` with the clauses of these switches. Raises `DeclarationError`."""
    rules = {}
    for raw in catalogue("rule")["rules"]:
        clauses = [
            ClauseTemplate(name, standing, (english, russian), tuple(conditions))
            for name, standing, english, russian, *conditions in raw.get("clauses", ())
        ]
        rules[raw["id"]] = RuleTemplate(tuple(raw["title"]), tuple(raw.get("covers", ())), clauses)
    if problems := [found for id, switch in switches.items() for found in _add_clauses(rules, id, switch)]:
        raise DeclarationError(*problems)
    return rules


@cache
def rule_templates() -> dict[str, RuleTemplate]:
    """The built-in rules by id, in the order of the rule book."""
    return build_rule_templates(load_switches())
