"""Python's own errors from within a rule, with a remedy where the slip is a common one."""

from __future__ import annotations

import re

from ..errors import DynastyError, closest_match, error

_SETS_WINNER_PATTERN = re.compile(r"end_game\(\) (takes|got)|property 'winners'")
_TABLE_WRITE_PATTERN = re.compile(
    r"'(tuple|mappingproxy)' object does not support item"
    r"|'(Table|SeatTable|ReadOnlyTable)' object has no (setter|attribute)"
)
_CANNOT_SET = "for setting new attributes"  # since Python 3.13, that error has a `name`, as a misspelling does


def suggest_attribute(name: str, owner: object) -> str:
    """The owner's public attribute that the name is a misspelling of; empty if none is close."""
    public = [each for each in dir(owner) if not each.startswith("_")]
    return closest_match(name, public, cutoff=0.75) or ""


def explain_exception(cause: BaseException, hook: str) -> DynastyError | str:
    """The reason to quote for a rule on this hook that has raised `cause`."""
    reason = f"{type(cause).__name__}: {cause}"
    if isinstance(cause, AttributeError) and cause.name and _CANNOT_SET not in reason:
        if meant := suggest_attribute(cause.name, cause.obj):
            return error("remedy_spelling", reason=reason, suggestion=meant)
    elif _SETS_WINNER_PATTERN.search(reason):
        return error("remedy_score", reason=reason)
    elif _TABLE_WRITE_PATTERN.search(reason):
        return error("remedy_read_only", reason=reason)
    elif hook == "strength" and isinstance(cause, TypeError) and "'NoneType'" in reason:
        return error("remedy_none", reason=reason)
    return reason
