"""Several rules in one `extras`."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any

from ..errors import error, format_value
from .extra import Extra
from .lint import lint_overrides
from .step_limit import warn_about_rule

_LAMBDA = "<lambda>"


def normalize_extras(extras: Any) -> tuple[Extra, ...]:
    """The rules, each with an id of its own.

    A function written again for the same hook replaces the earlier one, as when its cell is run again. Other namesakes,
    such as lambdas, are all kept: the last has the plain name, and those before it are numbered.
    """
    kept: dict[tuple[object, str], Extra] = {}
    for extra in extras if isinstance(extras, list | tuple) else [extras]:
        if isinstance(extra, str):
            raise error("rule_by_name", value=format_value(extra))
        if not isinstance(extra, Extra):
            raise error("not_an_extra", value=getattr(extra, "__name__", format_value(extra)))
        name = extra._base_name
        kept[extra.function if name == _LAMBDA else name, extra.kind] = extra
    namesakes = Counter(extra._base_name for extra in kept.values())
    seen: Counter[str] = Counter()
    named = []
    for extra in kept.values():
        name = extra._base_name
        seen[name] += 1
        id = name if seen[name] == namesakes[name] else f"{name} {seen[name]}"
        named.append(extra if id == extra.id else replace(extra, id=id))
    for warning in lint_overrides(named):
        warn_about_rule(warning)
    return tuple(named)
