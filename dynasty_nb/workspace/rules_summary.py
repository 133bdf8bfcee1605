"""The rules that a file names, in a few words."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine import Extra, Rules
from ..engine.hooks.parameters import format_parameter
from ..files.agreements import RulesSpec
from ..files.extra_refs import ExtraRef, resolve_extras
from ..text import say
from ..text.rulebook import describe_setting, number_label


def describe_extra_ref(ref: ExtraRef, lang: str, known: Sequence[Extra] = ()) -> str:
    """An extra's name and numbers. A file has no title for a user's own rule, so one not `known` shows its id."""
    name = next((extra.name(lang) for extra in known if extra.id == ref.id), ref.id)
    labels = {number: number for number, _ in ref.numbers}
    if ref.is_from_shelf:
        (extra,) = resolve_extras([ref], ())
        name = extra.name(lang)
        labels = {number: number_label(extra, number, lang).lower() for number in labels}
    numbers = [f"{labels[number]}: {format_parameter(value, lang)}" for number, value in ref.numbers]
    return name + (f" ({'; '.join(numbers)})" if numbers else "")


def describe_rules_spec(spec: RulesSpec, lang: str, known: Sequence[Extra] = ()) -> str:
    """The settings and extras that differ from the default rules, as one line."""
    points = [describe_setting(name, value, lang) for name, value in spec.settings.changes().items()]
    if spec.extras:
        points.append(say("ui.own_rules", lang, names=[describe_extra_ref(each, lang, known) for each in spec.extras]))
    return ". ".join(points) or say("ui.default_rules", lang).rstrip(".")


def describe_rules(rules: Rules, lang: str) -> str:
    """The same line for rules that are in memory."""
    refs = tuple(ExtraRef(extra.id, tuple(extra.numbers.items())) for extra in rules.extras)
    return describe_rules_spec(RulesSpec(rules.replace(extras=()), refs), lang, rules.extras)
