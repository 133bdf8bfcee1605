"""The rules in words, for a given edition and set of rules. All pages and panels that state a rule come here."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..engine.edition import Edition, Effect
from ..engine.rules import NUMBERS, SWITCHES, Rules
from ..engine.setup import prepare
from . import catalogue, fill, say


class Clause(NamedTuple):
    standing: str  # stated, inferred, invented, house or own
    text: str


class Entry(NamedTuple):
    id: str
    title: str
    clauses: tuple[Clause, ...]

    @property
    def text(self) -> str:
        return " ".join(clause.text for clause in self.clauses)


def entry_id(rule: str) -> str:
    """The entry that explains the rule named by an event or a refusal."""
    return next((raw["id"] for raw in catalogue("rule")["rules"] if rule in raw.get("covers", ())), rule)


def setting_text(name: str, value: Any, lang: str | None) -> str:
    shown = say(f"setting.{name}={value}", lang) if name in SWITCHES else value
    return f"{say(f'setting.{name}', lang)}: {shown}"


def setting_standing(name: str, value: Any) -> str:
    """The standing of the rule that a switch or number sets. A number that is not the article's is the user's own."""
    if name in NUMBERS:
        return "stated" if value == getattr(Rules, name) else "own"
    clauses = (clause for raw in catalogue("rule")["rules"] for clause in raw["clauses"])
    return str(next(clause[0] for clause in clauses if f"{name}={value}" in clause[3:]))


def edition_facts(edition: Edition, lang: str) -> str:
    counts = {
        name: len(getattr(edition, name)) for name in ("cities", "routes", "goods", "deck", "battles", "timeline")
    }
    return say("ui.edition_facts", lang, **counts)


def effect_text(effect: Effect, lang: str) -> str:
    own = (effect.text_ru or effect.text_en) if lang == "ru" else (effect.text_en or effect.text_ru)
    verb, amount = ("pays", effect.pays) if effect.pays else ("gains", effect.gains)
    words = {"who": f"who_{effect.who}", "per": f"per_{effect.per}", "party": f"{verb}_{effect.party}"}
    sum_up = say(
        f"log.effect_{verb if amount else 'nothing'}",
        lang,
        amount=amount,
        taxed=say("log.taxed", lang) if effect.taxed else "",
        **{name: say(f"log.{key}", lang) for name, key in words.items()},
    )
    return f"{own if not own or own[-1] in '.!?…' else own + '.'} {sum_up}".strip()


def entries(edition: Edition, rules: Rules, lang: str) -> list[Entry]:
    """The rules in force: the built-in ones as the switches have them, then the edition's and the user's own."""
    values: dict[str, Any] = {name: getattr(rules, name) for name in NUMBERS} | {
        "capital": edition.cities[edition.capital].name,
        "first_tax": edition.tax[0],
        "tax_steps": [f"{rate}%" for rate in edition.tax],
    }
    chosen = {f"{name}={getattr(rules, name)}" for name in SWITCHES}
    changed = [f"{{{name}" for name in rules.changes() if name in NUMBERS]

    def clause(standing: str, *pair: str) -> Clause:
        return Clause("own" if any(name in pair[0] for name in changed) else standing, fill(pair, lang, **values))

    found = [
        Entry(
            raw["id"],
            fill(raw["title"], lang, **values),
            tuple(clause(*c[:3]) for c in raw["clauses"] if chosen.issuperset(c[3:])),
        )
        for raw in catalogue("rule")["rules"]
    ]
    for id, own in prepare(edition, rules).own.items():
        text = effect_text(own, lang) if isinstance(own, Effect) else own.text(lang)
        found.append(Entry(id, own.name(lang), (Clause("own", text),)))
    return found


def entry_for(rule: str, edition: Edition, rules: Rules, lang: str) -> Entry:
    by_id = {entry.id: entry for entry in entries(edition, rules, lang)}
    return by_id.get(rule) or by_id[entry_id(rule)]
