"""Checks the list of `Rules.extras`, and gives each extra an id of its own."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ..errors import error, format_value
from .extra import Extra
from .lint import lint_overrides
from .step_limit import warn_about_rule

_LAMBDA = "<lambda>"


def normalize_extras(extras: object) -> tuple[Extra, ...]:
    """The extras as a tuple, each with a unique id.

    A function that is defined again for the same hook replaces the earlier one, as when its cell is run again. Other
    functions that share a name, such as lambdas, are all kept: the last has the plain name, and the others get numbers.
    """
    kept: dict[tuple[object, str], Extra] = {}
    for extra in extras if isinstance(extras, list | tuple) else [extras]:
        if isinstance(extra, str):
            raise error("rule_by_name", value=format_value(extra))
        if not isinstance(extra, Extra):
            raise error("not_an_extra", value=getattr(extra, "__name__", format_value(extra)))
        name = extra.base_name
        kept[extra.function if name == _LAMBDA else name, extra.kind] = extra
    name_counts = Counter(extra.base_name for extra in kept.values())
    seen: Counter[str] = Counter()
    named = []
    for extra in kept.values():
        name = extra.base_name
        seen[name] += 1
        id = name if seen[name] == name_counts[name] else f"{name} {seen[name]}"
        named.append(extra if id == extra.id else replace(extra, id=id))
    for warning in lint_overrides(named):
        warn_about_rule(warning)
    return tuple(named)
