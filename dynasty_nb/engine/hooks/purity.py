"""Finds what a rule does not depend on: whether it reads only a card, and which rolls it leaves as they are.

Both err on the safe side. A rule that uses a global, an outer variable or an import may depend on anything.
"""

from __future__ import annotations

import dis
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import NoReturn

from .extra import Extra
from .step_limit import get_callable

_PURE_BUILTINS = frozenset(("abs", "all", "any", "bool", "float", "int", "len", "max", "min", "range", "round", "sum"))
_CARD_ATTRIBUTES = frozenset(("action", "card", "colour", "points", "total", "value"))
_CONSTANT_TYPES = (int, float, bool, str, type(None))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_harmless(step: dis.Instruction, function: FunctionType, unused: set[str]) -> bool:
    if step.opcode in dis.haslocal or step.opcode in dis.hasfree:
        return unused.isdisjoint(step.argval if isinstance(step.argval, tuple) else (step.argval,))
    if step.opname == "LOAD_GLOBAL":
        return step.argval in _PURE_BUILTINS and step.argval not in function.__globals__
    return step.opcode not in dis.hasname or (step.opname == "LOAD_ATTR" and step.argval in _CARD_ATTRIBUTES)


def reads_only_card(extra: Extra) -> bool:
    """Whether the rule uses nothing but its numbers and the arguments after the table and the seat."""
    function = extra.function
    if type(function) is not FunctionType or function.__closure__:
        return False
    code = function.__code__
    unused = {*code.co_varnames[:2]}
    defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    return (
        code.co_argcount >= 2
        and all(type(default) in _CONSTANT_TYPES for default in defaults)
        and all(_is_harmless(step, function, unused) for step in _instructions(code))
    )


class _Unknown:
    """Stands for any table, seat or target. It raises an error whenever it is used."""

    def _refuse(self, *_: object) -> NoReturn:
        raise LookupError

    __getattr__ = __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = _refuse


def may_change_roll(extra: Extra, purpose: str) -> bool:
    """False only if the `roll` rule keeps every face for this purpose, without a look at its other arguments."""
    unknown = _Unknown()
    target = None if purpose == "tie" else unknown
    try:
        function = get_callable(extra)
        return any(function(unknown, unknown, purpose, target, face) not in (face, None) for face in range(1, 7))
    except Exception:
        return True
