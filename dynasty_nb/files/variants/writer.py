"""Writes `Rules` as a Python file that runs by itself.

The file is made from the objects in memory, not from the cells: a cell may have been run again, or a name given another
value, since a rule was defined. So a function keeps its text, but its decorator, its defaults and what it has taken
from a factory are written from the values that it holds.
"""

from __future__ import annotations

import ast
import builtins
import keyword
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import count
from types import FunctionType, ModuleType
from typing import Any

from ... import shelf
from ...engine import BANK, DynastyError, Extra, Rules
from ...engine.errors import problem
from ...engine.hooks import card, event, rule
from ...text import say
from .function_source import FunctionSource, find_names, global_names, walk_code
from .imports import PACKAGE, find_import, is_library
from .literals import format_collection, format_items, format_scalar

_INDENT = "    "
_READS_ANY_NAME = ("eval", "exec", "globals")
_CACHED_FUNCTION = type(lru_cache(bool))


class _CannotWriteError(Exception):
    """A value has no form as code."""


def _key(value: object) -> Hashable:
    """Equal for two values that one name can stand for."""
    if isinstance(value, Extra):
        return value
    return text if (text := format_scalar(value)) else id(value)


def _is_builtin(name: str, value: object) -> bool:
    """IPython adds names of its own, such as `display`."""
    return vars(builtins).get(name, builtins) is value and getattr(value, "__module__", "io") in (
        "builtins",
        "io",
        "_io",
    )


def _as_declared(extra: Extra) -> Extra:
    """The rule as its decorator made it, before any `using`."""
    return extra.using(**extra.default_numbers)


def _find_decorator(extra: Extra) -> tuple[Callable[..., Any], list[object], dict[str, object]]:
    """The decorator that gives this rule, with no argument that it can do without."""
    decorator: Callable[..., Any] = {"card": card, "event": event}.get(extra.kind, rule)  # type: ignore[assignment]
    unnamed: list[object] = [extra.kind] if decorator is rule else []
    given = {"deck": list(extra.deck) or None, "replaces": extra.replaces, "year": extra.year}
    named: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    wording = extra.template
    named |= {"en": extra.name.en, "ru": extra.name.ru, "text_en": wording.en, "text_ru": wording.ru}

    def gives_extra(arguments: Mapping[str, object]) -> bool:
        with warnings.catch_warnings(action="ignore"):  # they were shown when the rule was defined
            return bool(decorator(*unnamed, **arguments)(extra.function) == extra)

    if not gives_extra(named):
        raise _CannotWriteError
    for name in ("text_ru", "text_en", *(("ru", "en") if extra.name.en.isascii() else ("en", "ru"))):
        fewer = {other: value for other, value in named.items() if other != name}
        if gives_extra(fewer):
            named = fewer
    return decorator, unnamed, named


class _Writer:
    """One pass over the rules. The first finds the `globals` that they read, so the second can keep those free."""

    def __init__(self, known_globals: Mapping[str, object]) -> None:
        self.globals = dict(known_globals)
        self.lacking: dict[str, None] = {}
        self.without_source: dict[str, None] = {}
        self._names: dict[Hashable, str] = {}  # of the values that have been written
        self._written: set[str] = set()
        self._taken = {"rules", *vars(builtins), *known_globals}
        self._in_progress: set[Hashable] = set()
        self._imports: set[str] = set()
        self._from_imports: defaultdict[str, set[str]] = defaultdict(set)
        self._blocks: list[str] = []
        self._has_annotations = False

    def write(self, rules: Rules) -> str:
        """The file's text."""
        self.globals.setdefault("rules", rules)
        for name in sorted(self.globals, key=lambda name: callable(self.globals[name])):  # the constants first
            self._write_global(name)
        for extra in rules.extras:
            with self._noting_lack(extra.base_name):
                self._expression(extra)
        while unwritten := [name for name in self.globals if name not in self._written]:
            self._write_global(unwritten[0])
        if not self.lacking and not self.without_source:
            self._blocks.append(f"rules = {self._rules_expression(rules)}")
        imports = sorted(self._imports) + [
            f"from {module} import {', '.join(sorted(names))}"
            for module, names in sorted(self._from_imports.items(), key=lambda item: (item[0] == PACKAGE, item[0]))
        ]
        future = ["from __future__ import annotations"] if self._has_annotations else []
        text = "\n\n".join([f'"""{say("setting.variant_file")}"""', *future, "\n".join(imports)]) + "\n"
        for before, block in zip(["\n", *self._blocks], self._blocks, strict=False):
            is_apart = "\n" in before or "\n" in block or block.startswith("rules =")
            text += ("\n\n" if is_apart else "") + block + "\n"
        return text

    @contextmanager
    def _noting_lack(self, name: str) -> Iterator[None]:
        try:
            yield
        except _CannotWriteError:
            self.lacking[name] = None

    def _require(self, name: str, value: object) -> None:
        """Notes that a function reads a global name. Functions from two modules may mean different things by it."""
        if _key(self.globals.setdefault(name, value)) != _key(value):
            self.lacking[name] = None
        self._taken.add(name)

    def _write_global(self, name: str) -> None:
        if name in self._written:
            return
        value = self.globals[name]
        if name != "rules" and not _is_builtin(name, value):
            with self._noting_lack(name):
                self._assign(name, value)
        self._written.add(name)

    def _assign(self, name: str, value: object) -> None:
        if name == "BANK" and value is BANK:
            self._import_from(PACKAGE, name, name)
        elif isinstance(value, ModuleType):
            self._import_module(value, name)
        elif place := find_import(value):
            self._import_from(*place, name)
        elif (text := self._expression(value, name)) != name:
            self._blocks.append(f"{name} = {text}")
        if format_scalar(value) is None:
            self._names.setdefault(_key(value), name)
        self._written.add(name)

    def _import_from(self, module: str, name: str, alias: str) -> None:
        self._from_imports[module].add(name if name == alias else f"{name} as {alias}")

    def _import_module(self, module: ModuleType, alias: str) -> None:
        package, _, name = module.__name__.rpartition(".")
        if not is_library(module.__name__):
            raise _CannotWriteError
        if package == PACKAGE:
            self._import_from(package, name, alias)
        else:
            self._imports.add(f"import {module.__name__}" + ("" if alias == module.__name__ else f" as {alias}"))

    def _name_for(self, value: object, wanted: str) -> str:
        """The global name that the value must have, or else a new name like `wanted`."""
        held = [name for name, each in self.globals.items() if _key(each) == _key(value)]
        if held:
            return wanted if wanted in held else held[0]
        return self._new_name(wanted if wanted.isidentifier() and not keyword.iskeyword(wanted) else "unnamed")

    def _new_name(self, wanted: str) -> str:
        numbered = (f"{wanted}_{number}" if number > 1 else wanted for number in count(1))
        self._taken.add(name := next(name for name in numbered if name not in self._taken))
        return name

    def _expression(self, value: object, wanted_name: str = "") -> str:
        """Code for the value. What that code needs is written first."""
        if text := format_scalar(value):
            return text
        if (key := _key(value)) in self._names:
            return self._names[key]
        if key in self._in_progress:  # it contains itself
            raise _CannotWriteError
        self._in_progress.add(key)
        try:
            return self._new_expression(value, wanted_name)
        finally:
            self._in_progress.remove(key)

    def _new_expression(self, value: Any, wanted_name: str) -> str:
        if isinstance(value, Extra):
            return self._extra_expression(value, wanted_name)
        if isinstance(value, ModuleType) or find_import(value):
            if _is_builtin(value.__name__, value):
                self._require(value.__name__, value)
                return str(value.__name__)
            self._assign(name := self._name_for(value, value.__name__.rpartition(".")[2]), value)
            return name
        if isinstance(value, FunctionType):
            return self._define(value, None, wanted_name)
        if type(value) is Rules:
            return self._rules_expression(value)
        if type(value) is partial:
            return self._call(partial, [value.func, *value.args], value.keywords)
        if type(value) is _CACHED_FUNCTION:
            return f"{self._call(lru_cache, [], value.cache_parameters())}({self._expression(value.__wrapped__)})"
        if (text := format_collection(value, self._expression)) is None:
            raise _CannotWriteError
        return text

    def _call(self, function: object, unnamed: list[object], named: Mapping[str, object]) -> str:
        arguments = [*map(self._expression, unnamed), *(f"{name}={self._expression(named[name])}" for name in named)]
        return format_items(f"{self._expression(function)}(", arguments, ")")

    def _rules_expression(self, rules: Rules) -> str:
        changes = {name: list(value) if name == "extras" else value for name, value in rules.changes().items()}
        arguments = [
            f"{name}={self._expression(value)}".replace("\n", f"\n{_INDENT}") for name, value in changes.items()
        ]
        return format_items(f"{self._expression(Rules)}(", arguments, ")")

    def _extra_expression(self, extra: Extra, wanted_name: str) -> str:
        if extra.is_from_shelf:
            return self._expression(shelf) + repr(extra).removeprefix("shelf")
        if changed := {name: value for name, value in extra.numbers.items() if value != extra.default_numbers[name]}:
            numbers = ", ".join(f"{name}={format_scalar(value)}" for name, value in changed.items())
            return f"{self._expression(_as_declared(extra))}.using({numbers})"
        assert isinstance(extra.function, FunctionType)
        return self._define(extra.function, extra, wanted_name)

    def _define(self, function: FunctionType, extra: Extra | None, wanted_name: str) -> str:
        """Writes the function, under the decorator of `extra` if there is one, and returns its name in the file."""
        value = extra or function
        name = self._name_for(value, wanted_name or function.__name__)
        if source := FunctionSource.find(function):
            self._has_annotations |= source.has_annotations
            self._require_globals(function)
            decorator = self._call(*_find_decorator(extra)) if extra else ""
            self._blocks.append(self._definition(function, source, name, decorator))
        else:
            self.without_source[function.__name__] = None
        self._names[_key(value)] = name
        self._written.add(name)
        return name

    def _require_globals(self, function: FunctionType) -> None:
        code = function.__code__
        attributes = {name for each in walk_code(code) for name in each.co_names}
        for name in global_names(code):
            scope = function.__globals__ if name in function.__globals__ else vars(builtins)
            if name not in scope or (name in _READS_ANY_NAME and _is_builtin(name, scope[name])):
                self.lacking[name] = None
                continue
            self._require(name, value := scope[name])
            if isinstance(value, ModuleType) and value.__name__ == name != PACKAGE:  # as after `import xml.dom`
                parts = {f"{name}.{attribute}" for attribute in attributes}
                self._imports |= {f"import {part}" for part in parts if part in sys.modules}
        self._taken.update(find_names(code, "STORE_GLOBAL"))
        self.lacking |= dict.fromkeys(name for name in find_names(code, "IMPORT_NAME") if not is_library(name))

    def _changed_defaults(self, function: FunctionType, source: FunctionSource) -> dict[ast.expr, str]:
        """Code for each default whose text would not give its value."""
        changed = {}
        for node, value in source.defaults(function):
            with suppress(ValueError, TypeError):
                if repr(ast.literal_eval(node)) == repr(value):
                    continue
            with self._noting_lack(ast.unparse(node)):
                is_global = isinstance(node, ast.Name) and "<locals>" not in function.__code__.co_qualname
                if is_global and function.__globals__.get(name := ast.unparse(node), node) is value:
                    self._require(name, value)
                    self._write_global(name)
                else:
                    changed[node] = self._expression(value)
        return changed

    def _closure(self, function: FunctionType) -> dict[str, str]:
        """Code for each value that the function has taken from the one that made it."""
        code = function.__code__
        values = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with self._noting_lack(name):
                try:
                    value = cell.cell_contents
                except ValueError:
                    raise _CannotWriteError from None
                if name in find_names(code, "STORE_DEREF"):  # other functions may share the variable
                    raise _CannotWriteError
                if value is function and name == code.co_name:
                    continue
                if isinstance(value, list | dict | set) and _key(value) not in self._names:  # they may share this too
                    self._assign(self._name_for(value, name), value)
                values[name] = self._expression(value)
        return values

    def _changed_attributes(self, function: FunctionType, node: ast.FunctionDef | ast.Lambda) -> dict[str, str]:
        """Code for what a factory or `functools.wraps` has set on the function."""
        values = dict(vars(function))
        if function.__name__ != function.__code__.co_name:
            values["__name__"] = function.__name__
        written = ast.get_docstring(node) if isinstance(node, ast.FunctionDef) else None
        if (function.__doc__ or "").split() != (written or "").split():
            values["__doc__"] = function.__doc__
        changed = {}
        for name, value in values.items():
            with self._noting_lack(f"{function.__name__}.{name}"):
                changed[name] = self._expression(value)
        return changed

    def _definition(self, function: FunctionType, source: FunctionSource, name: str, decorator: str) -> str:
        node = source.node
        defaults = self._changed_defaults(function, source)
        closure = self._closure(function)
        attributes = self._changed_attributes(function, node)
        is_lambda = isinstance(node, ast.Lambda)
        if not closure and not attributes and is_lambda:
            text = source.text(defaults, "")
            return f"{name} = {decorator}({text})" if decorator else f"{name} = {text}"
        if not function.__closure__ and not attributes and name == function.__name__:
            return (f"@{decorator}\n" if decorator else "") + source.text(defaults, "")

        # A factory gives the function its values, and lets it have a name that something else in the file has too.
        inner = self._new_name("function") if is_lambda else function.__code__.co_name
        if inner in global_names(function.__code__):
            # It calls what now has its name, such as its own cached form, so in the factory it needs another.
            attributes = {"__name__": self._expression(function.__name__)} | attributes
            inner = self._new_name(inner)
        text = source.text(defaults, _INDENT)
        body = [f"{inner} = {text}" if is_lambda else re.sub(r"^def\s+\w+", f"def {inner}", text)]
        body += [f"{inner}.{attribute} = {text}" for attribute, text in attributes.items()]
        body.append(f"return {inner}")
        used = set(re.findall(r"\w+", " ".join([*defaults.values(), *attributes.values()])))
        self.lacking |= dict.fromkeys(each for each in closure if each in used and closure[each] != each)
        factory = self._new_name(f"make_{name}")
        made = format_items(f"{factory}(", [f"{each}={text}" for each, text in closure.items()], ")")
        lines = [f"def {factory}({', '.join(closure)}):", *(_INDENT + line for line in body), "", ""]
        return "\n".join([*lines, f"{name} = {decorator}({made})" if decorator else f"{name} = {made}"])


def format_variant(rules: Rules) -> str:
    """The text of a file that defines these `rules`. An error lists all the names that it would lack."""
    (first := _Writer({})).write(rules)
    writer = _Writer(first.globals)
    text = writer.write(rules)
    found = {"export_lacks": first.lacking | writer.lacking, "export_no_source": writer.without_source}
    if problems := [problem(id, names=list(names)) for id, names in found.items() if names]:
        raise DynastyError(*problems)
    return text
