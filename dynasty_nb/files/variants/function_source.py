"""Finds the source of a function that is in memory, and the names that it takes from outside."""

from __future__ import annotations
import __future__

import ast
import dis
import linecache
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda
_OPERATORS = ("BINARY_OP", "COMPARE_OP", "CONTAINS_OP", "IS_OP", "LOAD_SMALL_INT")


def walk_code(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function, class and comprehension within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from walk_code(constant)


def find_names(code: CodeType, operation: str) -> list[str]:
    """The names on which the code does an operation such as "LOAD_GLOBAL", in order."""
    steps = (step for each in walk_code(code) for step in dis.get_instructions(each))
    return list(dict.fromkeys(step.argval for step in steps if step.opname == operation))


def global_names(code: CodeType) -> list[str]:
    """The global and built-in names that the code reads."""
    in_class = {"__name__", "__annotations__", *find_names(code, "STORE_NAME")}
    return find_names(code, "LOAD_GLOBAL") + [name for name in find_names(code, "LOAD_NAME") if name not in in_class]


def _fingerprint(code: CodeType) -> list[object]:
    """What an edit would change. The bytecode itself differs when a cell is compiled one statement at a time."""
    return [
        (
            each.co_name,
            each.co_names,
            each.co_varnames,
            [constant for constant in each.co_consts if not isinstance(constant, CodeType)],
            [step.argval for step in dis.get_instructions(each) if step.opname in _OPERATORS],
        )
        for each in walk_code(code)
    ]


def _span(node: ast.expr | ast.stmt) -> tuple[tuple[int, int], tuple[int, int]]:
    return (node.lineno, node.col_offset), (node.end_lineno or node.lineno, node.end_col_offset or 0)


def _is_definition_of(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        return (node.name, first_line) == (code.co_name, code.co_firstlineno)
    if ("<lambda>", node.lineno) != (code.co_name, code.co_firstlineno):
        return False
    start, end = _span(node.body)  # a line may have several lambdas
    places = (step.positions for step in dis.get_instructions(code) if step.opname != "RETURN_VALUE")
    spans = [
        ((at.lineno, at.col_offset), (at.end_lineno, at.end_col_offset)) for at in places if at and at.end_col_offset
    ]
    return bool(spans) and all(start <= first and last <= end for first, last in spans)


@dataclass(frozen=True)
class FunctionSource:
    """A function's `node` in the `lines` of its cell or file."""

    node: Definition
    lines: list[str]

    @staticmethod
    def find(function: FunctionType) -> FunctionSource | None:
        """None if Python has not kept the source, or if its file has been edited since it ran."""
        code = function.__code__
        lines = linecache.getlines(code.co_filename, function.__globals__)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | (code.co_flags & __future__.annotations.compiler_flag)
        try:
            with warnings.catch_warnings(action="ignore"):  # they were shown when the cell ran
                tree = ast.parse("".join(lines))
                compiled = compile(tree, code.co_filename, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError):
            return None
        namesakes = (each for each in walk_code(compiled) if each.co_firstlineno == code.co_firstlineno)
        if _fingerprint(code) not in map(_fingerprint, namesakes):
            return None
        nodes = [node for node in ast.walk(tree) if isinstance(node, Definition) and _is_definition_of(node, code)]
        return FunctionSource(nodes[-1], lines) if nodes else None  # the innermost

    @property
    def has_annotations(self) -> bool:
        return any(getattr(node, "annotation", getattr(node, "returns", None)) for node in ast.walk(self.node))

    def defaults(self, function: FunctionType) -> Iterator[tuple[ast.expr, object]]:
        """Each default as it was written, and the value that it has."""
        arguments = self.node.args
        yield from zip(arguments.defaults, function.__defaults__ or (), strict=True)
        for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
            if default:
                yield default, (function.__kwdefaults__ or {})[argument.arg]

    def text(self, replacements: Mapping[ast.expr, str], indent: str) -> str:
        """The definition with no decorators and some expressions replaced. All lines but the first get `indent`."""
        (first, start), (last, end) = _span(self.node)
        lines = {number: self.lines[number - 1].encode() for number in range(first, last + 1)}  # columns count bytes
        margin = lines[first][: len(lines[first]) - len(lines[first].lstrip())]
        if isinstance(self.node, ast.Lambda):
            lines[last] = lines[last][:end]
        for node in sorted(replacements, key=_span, reverse=True):
            (top, left), (bottom, right) = _span(node)
            lines[top] = lines[top][:left] + replacements[node].encode() + lines[bottom][right:]
            for number in range(top + 1, bottom + 1):
                del lines[number]
        inside_strings = self._lines_inside_strings()
        rest = [
            line if number in inside_strings or not line.strip() else indent.encode() + line.removeprefix(margin)
            for number, line in lines.items()
            if number != first
        ]
        text = b"".join([lines[first][start:], *rest]).decode().rstrip()
        return f"({text})" if isinstance(self.node, ast.Lambda) and rest else text

    def _lines_inside_strings(self) -> set[int]:
        """Their indentation is part of a value. That of a docstring is not, as a rule's text is one paragraph."""
        nodes = list(ast.walk(self.node))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = [node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr) and node not in docstrings]
        return {number for node in strings for number in range(node.lineno + 1, _span(node)[1][0] + 1)}
