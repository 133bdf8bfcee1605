"""Describes how a variant differs from the default rules and edition."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from ..engine import Edition, Rules
from ..engine.rules import SETTINGS
from . import say
from .effects import describe_effect
from .narrator import Narrator
from .rulebook import describe_extra, describe_setting, describe_value

BUILT_IN_EDITIONS = {"short": Edition.short, "full": Edition.default, "long": Edition.long}  # by length
MAX_LISTED = 25
SMALL_SECTION_SIZE = 4  # a larger part that has mostly changed is called "all new", and not listed


def built_in_length(edition: Edition) -> str | None:
    """The length of the default edition that this is: "short", "full" or "long". None for any other edition."""
    return next((length for length, make in BUILT_IN_EDITIONS.items() if make() == edition), None)


def is_built_in_edition(edition: Edition) -> bool:
    """Whether it is the default edition, in any of its three lengths."""
    return built_in_length(edition) is not None


def describe_rule_changes(edition: Edition, rules: Rules, lang: str) -> list[str]:
    """A sentence or two for each setting that differs, and for each house rule."""
    changed = rules.changes()
    lines = []
    for name in (name for name in SETTINGS if name in changed):
        usual = describe_value(name, getattr(Rules, name), lang)
        lines.append(say("kit.instead", lang, now=describe_setting(name, changed[name], lang), usual=usual))
    narrator = Narrator(edition, rules, (), lang)
    added = narrator.config.deck[len(edition.deck) :]
    for extra in rules.extras:
        cards = [narrator.format_move(card) for card in added if card.action == (extra.replaces or extra.id)]
        parts = [describe_extra(extra, lang)]
        if extra.replaces:
            replaced = Narrator(edition, Rules(), (), lang).action_name(extra.replaces)
            parts.append(say("kit.replaces", lang, card=replaced))
        parts += [say("kit.adds_cards", lang, cards=cards)] if cards else []
        parts += [say("kit.adds_step", lang, year=extra.year)] if extra.year is not None else []
        lines.append(" ".join(parts))
    return lines


def _describe_contents(edition: Edition, lang: str) -> Mapping[str, list[str]]:
    """Each item of an edition in words, grouped by the editor's sheet."""
    narrator = Narrator(edition, Rules(), (), lang)
    cities = edition.cities
    return {
        "about": [say("kit.capital", lang, city=cities[edition.capital].name)],
        "cities": [
            f"{city.name(lang)} ({edition.goods[city.good].name(lang)}{'' if city.steps == 1 else f' ×{city.steps}'})"
            for city in cities.values()
        ],
        "routes": [" — ".join(sorted(cities[end].name(lang) for end in route)) for route in edition.routes],
        "goods": [f"{good.name(lang)} ({', '.join(map(str, good.track))})" for good in edition.goods.values()],
        "deck": [narrator.format_move(card) for card in edition.deck],
        "battles": [
            say("table.battle", lang, name=each.name, faces=each.faces, prize=each.prize).rstrip(".")
            for each in edition.battles.values()
        ],
        "timeline": [narrator.describe_step(step) for step in edition.timeline],
        "tax": [", ".join(f"{rate}%" for rate in edition.tax)],
        "effects": [
            f"{each.name(lang)}: {describe_effect(each, lang).rstrip('.')}" for each in edition.effects.values()
        ],
    }


def _join_truncated(things: Counter[str], lang: str) -> str:
    shown = list(things.elements())
    more = [say("error.and_more", lang, count=len(shown) - MAX_LISTED)] if len(shown) > MAX_LISTED else []
    return "; ".join(shown[:MAX_LISTED] + more)


def describe_edition_changes(edition: Edition, lang: str) -> dict[str, list[str]]:
    """For each part that differs from the default edition, its title and what was added and removed."""
    ours = _describe_contents(Edition.default(), lang)
    changes = {}
    for part, things in _describe_contents(edition, lang).items():
        now = Counter(things)
        usual = Counter(ours[part])
        smaller, larger = sorted((now.total(), usual.total()))
        if smaller > SMALL_SECTION_SIZE and (now & usual).total() < larger / 2:
            lines = [say("kit.all_new", lang)]
        else:
            differences = {"kit.added": now - usual, "kit.removed": usual - now}
            lines = [say(key, lang, things=_join_truncated(each, lang)) for key, each in differences.items() if each]
        if lines:
            changes[say(f"editor.{part}", lang)] = lines
    return changes
