"""The rules that a file names, in a few words."""

from __future__ import annotations

from ..engine.hooks.parameters import format_parameter
from ..files.agreements import RulesSpec
from ..files.extra_refs import ExtraRef, resolve_extras
from ..shelf.registry import SHELF_PREFIX
from ..text import say
from ..text.rulebook import describe_setting, number_label


def describe_extra_ref(named: ExtraRef, lang: str) -> str:
    """With its numbers, as two files may differ in just those. A user's own rule is known by its id alone."""
    name = named.id
    labels = {number: number for number, _ in named.numbers}
    if named.id.startswith(SHELF_PREFIX):
        (extra,) = resolve_extras([named], ())
        name = extra.name(lang)
        labels = {number: number_label(extra, number, lang).lower() for number in labels}
    numbers = [f"{labels[number]}: {format_parameter(value, lang)}" for number, value in named.numbers]
    return name + (f" ({'; '.join(numbers)})" if numbers else "")


def describe_rules_spec(terms: RulesSpec, lang: str) -> str:
    """All that differs from the default rules."""
    points = [describe_setting(name, value, lang) for name, value in terms.settings.changes().items()]
    if terms.extras:
        points.append(say("ui.own_rules", lang, names=[describe_extra_ref(each, lang) for each in terms.extras]))
    return ". ".join(points) or say("ui.default_rules", lang).rstrip(".")
