"""Python's own errors from within a rule, with a remedy where the slip is a common one."""

from __future__ import annotations

import difflib
import re

from ..errors import DynastyError, error

_NAMES_A_WINNER = re.compile(r"end_game\(\) (takes|got)|property 'winners'")
_WRITES_TO_THE_TABLE = re.compile(
    r"'(tuple|mappingproxy)' object does not support item|'(Table|Umpire|Inspector)' object has no (setter|attribute)"
)
_CANNOT_SET = "for setting new attributes"  # since Python 3.13, that error has a `name`, as a misspelling does


def attribute_meant(name: str, owner: object) -> str:
    """The owner's public attribute that the name is a misspelling of; empty if none is close."""
    public = [each for each in dir(owner) if not each.startswith("_")]
    return next(iter(difflib.get_close_matches(name, public, n=1, cutoff=0.75)), "")


def explained(cause: BaseException, hook: str) -> DynastyError | str:
    """The reason to quote for a rule on this hook that has raised `cause`."""
    reason = f"{type(cause).__name__}: {cause}"
    if isinstance(cause, AttributeError) and cause.name and _CANNOT_SET not in reason:
        if meant := attribute_meant(cause.name, cause.obj):
            return error("remedy_spelling", reason=reason, suggestion=meant)
    elif _NAMES_A_WINNER.search(reason):
        return error("remedy_score", reason=reason)
    elif _WRITES_TO_THE_TABLE.search(reason):
        return error("remedy_read_only", reason=reason)
    elif hook == "strength" and isinstance(cause, TypeError) and "'NoneType'" in reason:
        return error("remedy_none", reason=reason)
    return reason
