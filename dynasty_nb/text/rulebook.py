"""The rules in words, for an edition and a set of rules. Every page and panel that states a rule gets it here.

Each sentence is written once:

- `messages/rule.toml` has each rule as named clauses with their standing, for the rule book, the sheet, tips, the
  tutorial and the guide.
- `data/switches.toml` has each switch, with the clauses that depend on it and its dispute.
- `data/questions.toml` has common questions, each naming the clauses that answer it, for `find_rule` and the rule book.
- `teach/tutorial/data/` has the lessons and the summary of the article, and `messages/page.toml` the prose around them.
  `tools/pages.py` writes notebooks 01, 03 and 13 from those, so do not edit these notebooks.
- `messages/strategy.toml` has the rules of thumb. They are advice and not rules: see `advice.py`.

In Russian a card is «карточка», the map «карта», a track «шкала» and an edition «набор». `messages/noun.toml` has the
cases of our own cities and players; any other name follows «город» or «игрок» undeclined.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..engine import Edition, Extra, Name, Rules
from ..engine.config import get_config
from ..engine.hooks.purity import may_change_roll
from ..engine.names import SPELLINGS
from ..engine.rules import NUMBER_LIMITS, SWITCHES
from . import LANGUAGES, built_in_name, fill_template, load_text_data, say
from .effects import describe_effect
from .rule_templates import ClauseTemplate, RuleTemplate, expand_condition, rule_templates
from .switches import load_switches

_EDITION_VALUE_NAMES = ("rich_cities", "rich_capital", "tax_steps")
MAX_RICH_CITIES = 6  # more would fill the sheet, and the map marks them all
# The entries that a rule on each hook may make untrue. Rules on the other hooks only add to the game.
_ENTRIES_BY_HOOK = {
    "cards": ("follow",),
    "strength": ("trick", "follow"),
    "price": ("raise",),
    "stake": ("action",),
    "targets": ("city", "key"),
    "tax": ("tax",),
    "score": ("goal",),
    "lead": ("trick",),
}
_ENTRY_BY_ROLL = {"tie": "tie", "attack": "clash", "defend": "clash", "capital": "moscow", "battle": "campaign"}
# The clauses of those entries that stay true. A card's strength changes who wins, and not what may be played or when.
_UNAFFECTED_CLAUSES_BY_HOOK = {"strength": {"lead", "next", "must", "beat"}, "lead": {"lead", "win"}}


class Clause(NamedTuple):
    """One statement of a rule, with its standing. It `is_changed` if it differs from the default rules."""

    standing: str  # stated, inferred, invented, house, shelf or own
    text: str
    name: str = ""
    is_changed: bool = False


class Answer(NamedTuple):
    """A common `question` and the `clauses` that answer it. `lead` is an opening sentence, if they need one.

    The answer `is_exact` if the user typed this same question. Only then can `verdict` be "Yes." or "No.", not empty.
    """

    question: str
    verdict: str
    clauses: tuple[Clause, ...]
    lead: str = ""
    is_exact: bool = True

    @property
    def text(self) -> str:
        """The answer in plain words."""
        return " ".join(filter(None, (self.verdict, self.lead, *(clause.text for clause in self.clauses))))


class RuleEntry(NamedTuple):
    """A rule: its `id`, its `title`, and its `clauses`, each with its `text` and `standing`.

    In search results, `answer` is for the rule's common question that is most like the query, if any is similar.
    """

    id: str
    title: str
    clauses: tuple[Clause, ...]
    answer: Answer | None = None

    @property
    def text(self) -> str:
        """The whole rule in plain words."""
        return " ".join(clause.text for clause in self.clauses)

    @property
    def is_changed(self) -> bool:
        """Whether it differs from the default rules."""
        return any(clause.is_changed for clause in self.clauses)

    def __repr__(self) -> str:
        clauses = self.answer.clauses if self.answer else self.clauses
        asked = self.answer.question if self.answer and self.answer.is_exact else ""
        opening = filter(None, (asked, self.answer.verdict, self.answer.lead)) if self.answer else ()
        words = " ".join((*opening, *(f"{each.text} [{say(f'rule.{each.standing}')}]" for each in clauses)))
        return f"<{self.title}: {words}>"


def _active_switches(rules: Rules) -> set[str]:
    return {f"{name}={getattr(rules, name)}" for name in SWITCHES}


def entry_id(rule: str) -> str:
    """The entry that explains the rule named by an event or a refusal."""
    return next((id for id, template in rule_templates().items() if rule in template.covers), rule)


def describe_value(name: str, value: object, lang: str | None) -> str:
    """A setting's value: the label of a switch's, or just the number."""
    return say(f"setting.{name}={value}", lang) if name in SWITCHES else str(value)


def describe_setting(name: str, value: object, lang: str | None, joint: str = ": ") -> str:
    """A setting's title and value, as in "A tie in a clash: roll again"."""
    return f"{say(f'setting.{name}', lang)}{joint}{describe_value(name, value, lang)}"


def setting_standing(name: str, value: object) -> str:
    """The standing of the rule that a switch or number sets. A number that is not the article's is the user's own."""
    if name in NUMBER_LIMITS:
        return "stated" if value == getattr(Rules, name) else "own"
    clauses = rule_templates()[load_switches()[name].rule].clauses
    return next(clause.standing for clause in clauses if clause.depends_on(name, value))


def extra_standing(extra: Extra) -> str:
    """The standing of a house rule: "shelf" for a ready-made one, and "own" for a user's."""
    return "shelf" if extra.is_from_shelf else "own"


def describe_extra(extra: Extra, lang: str) -> str:
    """A house rule's name and text."""
    return f"{extra.name(lang)}: {extra.text(lang)}"


def number_label(extra: Extra, number: str, lang: str) -> str:
    """The label of a house rule's number. For a user's own rule, it is the name of the parameter."""
    return say(f"setting.{extra.id}.{number}", lang) if extra.is_from_shelf else number


def article_value_note(number: str, lang: str) -> str:
    """The note "(in the article: 20)", shown beside a number that the user has changed."""
    return say("rule.in_article", lang, number=getattr(Rules, number))


def summarize_edition(edition: Edition, lang: str) -> str:
    """How many cities, routes, cards and other parts an edition has."""
    parts = ("cities", "routes", "goods", "deck", "battles", "timeline")
    return say("ui.edition_facts", lang, **{part: len(getattr(edition, part)) for part in parts})


def _edition_values(edition: Edition, lang: str) -> dict[str, object]:
    rich = {
        id: say("rule.city_steps", lang, city=city.name, steps=city.steps)
        for id, city in edition.cities.items()
        if city.steps != 1
    }
    return {
        "capital": edition.cities[edition.capital].name,
        "first_tax": edition.tax[0],
        "tax_steps": [f"{rate}%" for rate in edition.tax],
        "rich_capital": rich.get(edition.capital, ""),
        "rich_cities": " ".join([*rich.values()][:MAX_RICH_CITIES]) + (" …" if len(rich) > MAX_RICH_CITIES else ""),
    }


class _ClauseFormatter:
    """Picks the clauses that apply to an edition and a set of rules, and fills in their numbers and names."""

    def __init__(self, edition: Edition, rules: Rules, lang: str) -> None:
        self._lang = lang
        edition_values = _edition_values(edition, lang)
        default_values = _edition_values(Edition.default(), lang)
        self._values = {name: getattr(rules, name) for name in NUMBER_LIMITS} | edition_values
        self._changed_numbers = [name for name in rules.changes() if name in NUMBER_LIMITS]
        self._own_values = [name for name in _EDITION_VALUE_NAMES if edition_values[name] != default_values[name]]
        has_high_cards = any(card.value > rules.max_value for card in get_config(edition, rules).deck)
        facts = edition_values | {"high_cards": has_high_cards}
        self._true_conditions = _active_switches(rules) | {name for name, holds in facts.items() if holds}

    def is_true(self, condition: str) -> bool:
        return bool(expand_condition(condition) & self._true_conditions)

    def fill(self, pair: Sequence[str]) -> str:
        return fill_template(pair, self._lang, **self._values)

    def verdict(self, conditions: Sequence[str]) -> str:
        is_yes = any(each == "yes" or self.is_true(each) for each in conditions)
        return say("rule.yes" if is_yes else "rule.no", self._lang) if conditions else ""

    def lead(self, leads: Sequence[Sequence[str]]) -> str:
        return next((self.fill(lead[:2]) for lead in leads if all(map(self.is_true, lead[2:]))), "")

    def applicable(self, rule: RuleTemplate) -> list[ClauseTemplate]:
        return [clause for clause in rule.clauses if all(map(self.is_true, clause.conditions))]

    def clauses(self, rule: RuleTemplate) -> Iterator[Clause]:
        for name, standing, text, conditions, _ in self.applicable(rule):
            template = text[LANGUAGES.index(self._lang)]
            is_own = False
            for number in self._changed_numbers:
                phrase = rf"\{{{number}\b[^,.]*"  # the number, and the words up to the next pause
                template, count = re.subn(phrase, rf"\g<0> {article_value_note(number, self._lang)}", template)
                is_own |= bool(count)
            switch_conditions = (expand_condition(each) for each in conditions if "=" in each)
            is_switched = any(each.isdisjoint(_active_switches(Rules())) for each in switch_conditions)
            is_from_own_edition = any(f"{{{value}}}" in template for value in self._own_values)
            standing = "own" if is_own or is_from_own_edition else standing
            yield Clause(standing, self.fill([template] * 2), name, is_own or is_switched)


def _entries_amended_by(extra: Extra) -> Sequence[str]:
    by_hooks = [entry for kind in extra.kinds for entry in _ENTRIES_BY_HOOK.get(kind, ())]
    dice_rules = [part for part in (extra, *extra.parts) if part.kind == "roll"]
    return by_hooks + [
        entry for purpose, entry in _ENTRY_BY_ROLL.items() if any(may_change_roll(each, purpose) for each in dice_rules)
    ]


def _amending_extras(entry: str, rules: Rules) -> list[Extra]:
    return [
        extra
        for extra in rules.extras
        if entry in _entries_amended_by(extra) or (extra.replaces and entry_id(extra.replaces) == entry)
    ]


def _card_name(action: str, edition: Edition) -> Name:
    return edition.effects[action].name if action in edition.effects else built_in_name("action", action)


def _extra_entry(extra: Extra, edition: Edition, lang: str) -> RuleEntry:
    text = extra.text(lang)
    if extra.replaces:
        text = say("rule.instead_of", lang, card=_card_name(extra.replaces, edition), text=text)
    return RuleEntry(extra.id, extra.name(lang), (Clause(extra_standing(extra), text, is_changed=True),))


def _cross_reference(extra: Extra, edition: Edition, lang: str) -> Clause:
    """The clause that tells readers of a built-in rule that a house rule changes it."""
    card = _card_name(extra.replaces, edition) if extra.replaces else ""
    text = say("rule.replaced" if card else "rule.amended", lang, name=extra.name, card=card)
    return Clause(extra_standing(extra), text, is_changed=True)


def build_entries(edition: Edition, rules: Rules, lang: str) -> list[RuleEntry]:
    """The rules in force: the built-in ones as the switches have them, then the edition's and the house rules."""
    formatter = _ClauseFormatter(edition, rules, lang)
    replaced = get_config(edition, rules).replacements
    found = []
    for id, template in rule_templates().items():
        clauses = [] if id in replaced else list(formatter.clauses(template))
        clauses += [_cross_reference(extra, edition, lang) for extra in _amending_extras(id, rules)]
        if id not in replaced or replaced[id].id != id:
            found.append(RuleEntry(id, formatter.fill(template.title), tuple(clauses)))
    for id, effect in edition.effects.items():
        if id not in replaced:
            found.append(RuleEntry(id, effect.name(lang), (Clause("own", describe_effect(effect, lang)),)))
    return found + [_extra_entry(extra, edition, lang) for extra in rules.extras]


def _house_rules_first(amending: list[Extra], usual: list[Clause], lang: str) -> list[Clause]:
    """The clauses of an answer. The usual ones may no longer be true, so they come last and are named as such."""
    amendments = [Clause(extra_standing(each), describe_extra(each, lang), is_changed=True) for each in amending]
    if amendments and usual:
        return [*amendments, usual[0]._replace(text=say("rule.usual", lang, text=usual[0].text)), *usual[1:]]
    return amendments + usual


def build_answers(edition: Edition, rules: Rules, lang: str) -> dict[str, list[Answer]]:
    """For each built-in rule, what people ask of it, and the answers under these rules."""
    formatter = _ClauseFormatter(edition, rules, lang)
    found = {}
    has_users_code = not all(extra.is_from_shelf for extra in rules.extras)  # it may change any verdict
    for id, template in rule_templates().items():
        clauses = list(formatter.clauses(template))
        asked = []
        for names, english, russian, *rest in load_text_data("questions").get(id, ()):
            amending = [
                extra
                for extra in _amending_extras(id, rules)
                if not set(names.split()) <= _UNAFFECTED_CLAUSES_BY_HOOK.get(extra.kind, set())
            ]
            is_replaced = any(extra.replaces == id for extra in amending)
            is_sure = not (amending or has_users_code or (id == "events" and edition.effects))
            verdict = formatter.verdict([each for each in rest if isinstance(each, str)]) if is_sure else ""
            lead = formatter.lead([each for each in rest if isinstance(each, list)])
            replacing = {each.replaces_for for each in formatter.applicable(template) if each.name in names.split()}
            if any(switch and f"{switch}=" not in str(rest) for switch in replacing):
                verdict = ""  # it was written for the clause that the switch has replaced
                lead = ""
            if amending:
                lead = "" if is_replaced else say("rule.gives_way", lang)
            if answering := [clause for clause in clauses if clause.name in names.split()]:
                shown = _house_rules_first(amending, [] if is_replaced else answering, lang)
                asked.append(Answer(formatter.fill([english, russian]), verdict, tuple(shown), lead))
        found[id] = asked
    return found


def as_inexact_answer(answer: Answer, entry: RuleEntry, lang: str) -> Answer:
    """The answer without its yes or no, for a query that is only similar and so may be asking the opposite."""
    is_instruction = entry.id in SPELLINGS["action"] and answer.clauses[0] == entry.clauses[0]
    lead = answer.lead or (say("rule.of_card", lang, card=entry.title) if is_instruction else "")
    return answer._replace(verdict="", lead=lead, is_exact=False)


def entries_by_rule(edition: Edition, rules: Rules, lang: str) -> dict[str, RuleEntry]:
    """The rules in force, by id. The id of a card that a house rule replaces maps to that house rule."""
    by_id = {entry.id: entry for entry in build_entries(edition, rules, lang)}
    return by_id | {extra.replaces: by_id[extra.id] for extra in rules.extras if extra.replaces}


def get_rule_entry(rule: str, edition: Edition, rules: Rules, lang: str) -> RuleEntry:
    """The entry that explains a rule, a card or a refusal, given its id."""
    by_id = entries_by_rule(edition, rules, lang)
    return by_id.get(rule) or by_id[entry_id(rule)]
