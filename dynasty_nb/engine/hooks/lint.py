"""Warns of mistakes that raise no error, by reading a rule's source. A rule with no source is not checked."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from tokenize import TokenError
from typing import get_args

from ..errors import DynastyError, closest_match, error, format_value
from ..names import NameLookup, builtin_lookup
from .extra import HOOKS, Extra, ExtraKind, Hook, RollPurpose, RuleFunction

_READ_ONLY_HOOKS: tuple[Hook, ...] = ("cards", "strength", "price", "stake", "targets", "score", "roll", "lead")
_VALUE_HOOKS: tuple[Hook, ...] = (*_READ_ONLY_HOOKS, "income", "tax")
_CHAINED_ATTRIBUTES = ("scores", "strength", "targets")  # through these a rule can read earlier rules' results


def _argument_names(definition: ast.FunctionDef) -> tuple[str, ...]:
    return tuple(argument.arg for argument in (*definition.args.posonlyargs, *definition.args.args))


@lru_cache(maxsize=256)
def _parse_function(function: RuleFunction) -> ast.FunctionDef | None:
    """The function's syntax tree. None if it has no source, or if its file has changed since."""
    try:
        statement = next(iter(ast.parse(textwrap.dedent(inspect.getsource(function))).body), None)
    except (OSError, SyntaxError, TokenError):
        return None
    if not isinstance(statement, ast.FunctionDef) or statement.name != function.__name__:
        return None
    code = function.__code__
    return statement if _argument_names(statement) == code.co_varnames[: code.co_argcount] else None


def _final_statements(body: Sequence[ast.stmt]) -> Iterator[ast.stmt | None]:
    """The statements with which a body may end; None for an `if` that has no `else`."""
    if body and isinstance(last := body[-1], ast.If):
        yield from _final_statements(last.body)
        yield from _final_statements(last.orelse)
    else:
        yield body[-1] if body else None


def _is_unused_value(ending: ast.stmt | None, hook: ExtraKind) -> bool:
    if isinstance(ending, ast.AugAssign):
        return isinstance(ending.target, ast.Name) and hook not in ("cards", "targets")  # a list changes in place
    if isinstance(ending, ast.Assign):
        return all(isinstance(target, ast.Name) for target in ending.targets)
    return isinstance(ending, ast.Expr) and not isinstance(ending.value, ast.Call | ast.Constant)


def _is_missing_return(ending: ast.stmt | None) -> bool:
    """Whether the function returns nothing here. An ending such as `try` or `while` is assumed to return."""
    return ending is None or isinstance(ending, ast.Expr | ast.Assign | ast.AugAssign | ast.Pass)


def lint_extra(extra: Extra, expected: Sequence[str]) -> Iterator[DynastyError]:
    """`expected` are the usual names of its hook's arguments."""
    names = zip(inspect.signature(extra.function).parameters, expected, strict=False)
    if any(name != usual and name in expected for name, usual in names):
        yield error("arguments_swapped", name=extra.id, expected=expected)
    if extra.kind in _VALUE_HOOKS and (definition := _parse_function(extra.function)):
        endings = list(_final_statements(definition.body))
        if any(_is_unused_value(ending, extra.kind) for ending in endings):
            yield error("return_forgotten", name=extra.id)
        elif extra.kind == "strength" and any(map(_is_missing_return, endings)):
            yield error("strength_falls_off", name=extra.id)
    for colour in _compared_words(extra, ("colour", "color")):
        if (meant := builtin_lookup("colour").find(colour)) not in (None, colour):
            yield error("unknown_colour", name=extra.id, value=format_value(colour), suggestion=meant)
    purposes = get_args(RollPurpose)
    for purpose in _compared_words(extra, names=[*inspect.signature(extra.function).parameters][2:3]):
        if extra.kind == "roll" and purpose not in purposes:
            guess = closest_match(purpose, purposes)
            yield error(
                "unknown_purpose", name=extra.id, value=format_value(purpose), choices=purposes, suggestion=guess
            )


def lint_colours(extra: Extra, colours: Collection[str]) -> Iterator[DynastyError]:
    """Warnings for colours that the edition lacks. `lint_extra` has reported those that are only spelt wrongly."""
    for colour in () if extra.is_from_shelf else _compared_words(extra, ("colour", "color")):
        if colour not in colours and builtin_lookup("colour").find(colour) in (None, colour):
            guess = closest_match(colour, colours, cutoff=0.6)
            yield error("unknown_colour", name=extra.id, value=format_value(colour), suggestion=guess)


def lint_ids(extra: Extra, cities: NameLookup) -> Iterator[DynastyError]:
    """Warnings for a city or an action that is compared by its name, such as "Tver", and not by its id."""
    compared = [
        (cities, _compared_words(extra, names=("target", "city"))),
        (builtin_lookup("action"), _compared_words(extra, ("action",), ("action",))),
    ]
    for lookup, words in () if extra.is_from_shelf else compared:
        for word in words:
            if (meant := lookup.find(word)) not in (None, word):
                yield error("misspelt_id", name=extra.id, value=format_value(word), suggestion=meant)


def _compared_words(extra: Extra, attributes: Collection[str] = (), names: Collection[str] = ()) -> list[str]:
    """The strings that the function compares with one of these attributes or variables."""
    if (definition := _parse_function(extra.function)) is None:
        return []
    code = extra.function.__code__
    local = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
    known = {name: extra.function.__globals__.get(name) for name in code.co_names if name not in local} | extra.numbers

    def is_subject(node: ast.expr) -> bool:
        return (isinstance(node, ast.Attribute) and node.attr in attributes) or getattr(node, "id", None) in names

    def strings(node: ast.AST) -> Iterator[object]:
        if isinstance(node, ast.Tuple | ast.List | ast.Set | ast.MatchValue | ast.MatchOr):
            for child in ast.iter_child_nodes(node):
                yield from strings(child)
        elif isinstance(node, ast.Constant | ast.Name):
            value = node.value if isinstance(node, ast.Constant) else known.get(node.id)
            yield from value if isinstance(value, list | tuple | set | frozenset) else [value]

    compared: list[ast.AST] = []
    for node in ast.walk(definition):
        if isinstance(node, ast.Compare) and any(map(is_subject, sides := [node.left, *node.comparators])):
            is_substring_test = isinstance(node.ops[0], ast.In | ast.NotIn) and isinstance(sides[-1], ast.Constant)
            compared += [] if is_substring_test else [side for side in sides if not is_subject(side)]
        elif isinstance(node, ast.Match) and is_subject(node.subject):
            compared += [case.pattern for case in node.cases]
    return [*dict.fromkeys(word for node in compared for word in strings(node) if isinstance(word, str) and word)]


@lru_cache(maxsize=256)
def _ignores_previous_value(function: RuleFunction, hook: Hook) -> bool:
    """Whether a rule always returns a value, and never reads the one from the rules before it."""
    if (definition := _parse_function(function)) is None or definition.args.vararg:
        return False
    so_far = _argument_names(definition)[len(HOOKS[hook]) - 1]
    nodes = list(ast.walk(definition))
    answers = [ast.unparse(node) for node in nodes if isinstance(node, ast.Return)]
    return not (
        any(isinstance(node, ast.Name) and node.id == so_far for node in nodes)
        or any(isinstance(node, ast.Attribute) and node.attr in _CHAINED_ATTRIBUTES for node in nodes)
        or {"return", "return None"}.intersection(answers)
        or not all(isinstance(ending, ast.Return) for ending in _final_statements(definition.body))
    )


def lint_overrides(extras: Sequence[Extra]) -> Iterator[DynastyError]:
    """Warnings for rules that have no effect, because a later rule on the same hook ignores their result."""
    latest: dict[str, Extra] = {}
    for extra in extras:
        if (
            extra.kind in _READ_ONLY_HOOKS
            and extra.kind in latest
            and _ignores_previous_value(extra.function, extra.kind)
        ):
            yield error("rule_overridden", earlier=latest[extra.kind].id, later=extra.id)
        latest[extra.kind] = extra
