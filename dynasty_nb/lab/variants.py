"""A variant is a pair of rules and an edition. This reads one from an argument, and describes it in words."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..engine import Edition, PathLike, Rules, error
from ..engine.edition import as_edition
from ..engine.errors import format_value
from ..engine.hooks.parameters import format_parameter
from ..engine.rules import SETTINGS, as_rules
from ..files.file_kinds import detect_file_kind
from ..files.paths import locate_file
from ..text import language, say
from ..text.rulebook import describe_setting, number_label, summarize_edition
from ..text.variant_changes import built_in_length

VariantLike = Rules | Edition | PathLike | tuple[Rules | PathLike, Edition | PathLike]


def _is_edition(part: object) -> bool:
    if isinstance(part, str | os.PathLike):
        return detect_file_kind(locate_file(part)) == "edition"
    return isinstance(part, Edition)


def resolve_variant(
    side: VariantLike | None,
    place: str,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
) -> tuple[Rules, Edition]:
    """The rules and edition that `side` names. `rules` and `edition` are the defaults for what it leaves out."""
    parts: list[Rules | Edition | PathLike | None] = list(side) if isinstance(side, tuple | list) else [side]
    given = [part for part in parts if part is not None]
    editions = [as_edition(part) for part in given if not isinstance(part, Rules) and _is_edition(part)]
    agreements = [as_rules(part) for part in given if not isinstance(part, Edition) and not _is_edition(part)]
    if not parts or len(editions) > 1 or len(agreements) > 1:
        raise error("one_side", place=place, value=format_value(side))
    return agreements[0] if agreements else as_rules(rules), editions[0] if editions else as_edition(edition)


def _edition_text(edition: Edition, lang: str) -> str:
    if length := built_in_length(edition):
        return say(f"lab.{length}_box", lang)
    return say("lab.own_box", lang, name=edition.name, facts=summarize_edition(edition, lang).rstrip("."))


def variant_phrases(rules: Rules, edition: Edition, lang: str | None = None, varied: str = "") -> list[str]:
    """Phrases for the edition and each non-default setting, except the setting or "rule.number" that is `varied`."""
    lang = language(lang)
    changed = rules.changes()
    names = [name for name in SETTINGS if name in changed and name != varied]
    parts = [describe_setting(name, changed[name], lang, " — ") for name in names]
    for extra in rules.extras:
        fixed = {name: value for name, value in extra.numbers.items() if f"{extra.id}.{name}" != varied}
        numbers = ", ".join(
            f"{number_label(extra, name, lang)} — {format_parameter(value, lang)}" for name, value in fixed.items()
        )
        parts.append(say("lab.house_rule", lang, name=extra.name) + (f" ({numbers})" if numbers else ""))
    return [*(parts or [say("lab.default_rules", lang)]), _edition_text(edition, lang)]


def describe_starts(starts: str | Sequence[str], edition: Edition, lang: str | None) -> str:
    """A sentence on start cities that are fixed; empty if they are not."""
    if isinstance(starts, str):
        return ""
    return say("lab.fixed_starts", lang, cities=[edition.cities[city].name for city in starts])


def describe_variant(rules: Rules, edition: Edition, lang: str | None = None) -> str:
    """One line that lists the changed settings, the house rules and the edition, separated by semicolons."""
    return "; ".join(variant_phrases(rules, edition, lang))
