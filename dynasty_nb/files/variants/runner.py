"""Runs a variant's file, and gives the rules that it defines."""

from __future__ import annotations

import ast
import linecache
import sys
from copy import copy
from dataclasses import replace
from pathlib import Path
from traceback import walk_tb
from types import FunctionType, ModuleType
from typing import NamedTuple

from ...engine import DynastyError, Extra, Rules, error
from ...engine.errors import format_value
from ...text.user_errors import diagnose_exception, find_user_location
from ..paths import error_source
from ..reading import decode_text, read_bytes

_MODULE_NAME = "dynasty_variant"


class Variant(NamedTuple):
    """The `rules` that were given on the command line, and the `name` of their file."""

    name: str
    rules: Rules


def is_python_file(path: Path) -> bool:
    """Whether it is named like a variant's file."""
    return path.suffix.lower() == ".py"


def read_source(path: Path) -> str:
    """A variant's code, in whichever encoding an editor has saved it."""
    with error_source(path):
        return decode_text(read_bytes(path))


def run_variant(source: str, name: str) -> Rules:
    """Runs the code, and returns its `rules`. An error gives the file's `name`, the line and the cause."""
    file = f"<{name}>"  # not the real path, so that errors quote the code that ran even if the file is edited
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[file] = (len(source), None, lines, file)
    # Dataclasses look their module up. It is then removed, so that other processes are sent the code itself.
    module = sys.modules[_MODULE_NAME] = ModuleType(_MODULE_NAME)
    with error_source(name):
        try:
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as failure:
            raise _explain_failure(failure, file) from None
        finally:
            sys.modules.pop(_MODULE_NAME, None)
        if "rules" not in vars(module):
            raise error("variant_no_rules")
        if not isinstance(module.rules, Rules):
            reason = error("variant_not_rules", value=format_value(module.rules), kind=type(module.rules).__name__)
            raise _error_at_line(file, _find_assignment(source), reason)
    return module.rules.replace(extras=[_with_fixed_id(extra) for extra in module.rules.extras])


def _error_at_line(file: str, line: int | None, reason: DynastyError | str) -> DynastyError:
    if line is None:
        return error("variant_failed", reason=reason)
    return error(
        "variant_failed_at", line=line, text=format_value(linecache.getline(file, line).strip()), reason=reason
    )


def _explain_failure(failure: BaseException, file: str) -> DynastyError:
    reason = failure if isinstance(failure, DynastyError) else diagnose_exception(failure).message
    if isinstance(failure, SyntaxError) and failure.filename == file:
        return _error_at_line(file, failure.lineno, reason)
    location = find_user_location(walk_tb(failure.__traceback__), file)
    return _error_at_line(file, location.line if location else None, reason)


def _find_assignment(source: str) -> int | None:
    """The last line that assigns to `rules`."""
    names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name) and node.id == "rules")
    return max((node.lineno for node in names if isinstance(node.ctx, ast.Store)), default=None)


def _with_fixed_id(extra: Extra) -> Extra:
    """Rules that share a name are numbered by their order, so unticking one would give its id to another."""
    if extra.is_from_shelf or extra.id == extra.base_name:
        return extra
    old = extra.function
    assert isinstance(old, FunctionType)
    renamed = FunctionType(old.__code__, old.__globals__, extra.id, old.__defaults__, old.__closure__)
    renamed.__kwdefaults__ = copy(old.__kwdefaults__)
    vars(renamed).update(vars(old))
    return replace(extra, function=renamed)
