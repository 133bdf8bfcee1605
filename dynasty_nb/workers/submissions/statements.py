"""Splits a pupil's code into its top-level statements, so that one that fails or does not parse costs no other."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

MAX_PARTS = 200  # the unindented lines that one statement may span, as a long string does
_CONTINUES = re.compile(r"\s|#|$|(else|elif|except|finally)\b")
_MAIN_BLOCK = re.compile(r"""if __name__ ?== ?["']__main__["'] ?:[ \t]*(#.*)?\n""")
_ANSWER = re.compile(r"""(?<!\w)check\(\s*(?:exercise\s*=\s*)?["'](\w+)["']\s*,(?!\s*\.\.\.\s*\))""")
_CONSTANT_NAMES = {"check", "print", "Fraction"}

Transform = Callable[[str], str]  # from IPython's syntax to Python's


class Statement(NamedTuple):
    """The `source` of a statement that begins on this `line` of its cell or script."""

    source: str
    line: int

    @property
    def numbered_source(self) -> str:
        """With comments before it, so that its lines have their own numbers. IPython would drop empty lines."""
        return "#\n" * (self.line - 1) + self.source


def find_answered(code: str) -> list[str]:
    """The names that the code gives to `check` with anything but the three dots, whether or not that line can run."""
    return list(dict.fromkeys(_ANSWER.findall(re.sub(r"(?m)^[ \t]*#.*", "", code))))


def _parse(source: str, transform: Transform) -> ast.Module | None:
    for prepare in (str, transform):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.parse(prepare(source))
    return None


def find_variables(statement: Statement) -> tuple[list[str], list[str]]:
    """The names that it reads, and those that it may change. If it does not parse, any word in it may be either."""
    if (tree := _parse(statement.source, str)) is None:
        words = sorted(set(re.findall(r"\w+", statement.source)) - _CONSTANT_NAMES)
        return words, words
    nodes = list(ast.walk(tree))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    loaded = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    imported = {node.asname or node.name.partition(".")[0] for node in nodes if isinstance(node, ast.alias)}
    updated = {
        node.target.id for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
    }
    return sorted((loaded | updated) - _CONSTANT_NAMES), sorted(stored | defined | imported)


def split_statements(code: str, transform: Transform, opens_main: bool, first_line: int = 1) -> Iterator[Statement]:
    """If it `opens_main`, the statements under `if __name__ == "__main__":` count as top-level ones."""
    if code.lstrip().startswith("%%"):  # a cell magic takes its whole cell
        yield Statement(code, 1)
        return
    lines = [f"{line}\n" for line in textwrap.dedent(code).split("\n")]
    starts = [at for at, line in enumerate(lines) if at == 0 or not _CONTINUES.match(line)]
    ends = [*starts[1:], len(lines)]
    part = 0
    while part < len(starts):
        start = starts[part]
        candidates = range(part, min(part + MAX_PARTS, len(starts)))
        part = next((last for last in candidates if _parse("".join(lines[start : ends[last]]), transform)), part)
        source = "".join(lines[start : ends[part]])
        part += 1
        if opens_main and (head := _MAIN_BLOCK.match(source)) and not re.search(r"(?m)^el(se|if)\b", source):
            body = re.sub(r"(?m)^#.*", "", source[head.end() :])
            yield from split_statements(body, transform, False, first_line + start + 1)
        else:
            yield Statement(source, first_line + start)
