"""The rules that a file names, in a few words."""

from __future__ import annotations

from ..engine.hooks.parameters import spelt
from ..files.agreements import Terms
from ..files.extra_refs import NamedRule, picked
from ..shelf.registry import PREFIX
from ..text import say
from ..text.rulebook import number_label, setting_text


def rule_name(named: NamedRule, lang: str) -> str:
    """With its numbers, as two files may differ in just those. A user's own rule is known by its id alone."""
    name, labels = named.id, {number: number for number, _ in named.numbers}
    if named.id.startswith(PREFIX):
        (extra,) = picked([named], ())
        name, labels = extra.name(lang), {number: number_label(extra, number, lang).lower() for number in labels}
    numbers = [f"{labels[number]}: {spelt(value, lang)}" for number, value in named.numbers]
    return name + (f" ({'; '.join(numbers)})" if numbers else "")


def terms_text(terms: Terms, lang: str) -> str:
    """All that differs from the default rules."""
    points = [setting_text(name, value, lang) for name, value in terms.settings.changes().items()]
    if terms.extras:
        points.append(say("ui.own_rules", lang, names=[rule_name(each, lang) for each in terms.extras]))
    return ". ".join(points) or say("ui.default_rules", lang).rstrip(".")
