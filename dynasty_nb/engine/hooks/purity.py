"""Finds from its bytecode whether a rule depends only on the card that it is given, so that its result may be reused.

It errs on the safe side: a rule that uses a global, an outer variable or an import may depend on anything.
"""

from __future__ import annotations

import dis
from collections.abc import Iterator
from types import CodeType, FunctionType

from .extra import Extra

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
