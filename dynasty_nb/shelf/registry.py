"""`ShelfRule`: a ready-made rule with a fixed name in files, and limits on its numbers."""

from __future__ import annotations

import ast
import dataclasses
import inspect
from typing import ClassVar

from ..engine import Extra
from ..engine.hooks.parameters import ParameterValue

SHELF_PREFIX = "shelf."
_BY_ID: dict[str, ShelfRule] = {}


@dataclasses.dataclass(frozen=True, repr=False)
class ShelfRule(Extra):
    """A rule from the shelf. Files name it as "shelf.trumps", so they open with no `extras=`."""

    _limits: tuple[tuple[str, tuple[int, int]], ...] = ()
    is_from_shelf: ClassVar[bool] = True

    def limits(self, number: str) -> tuple[int, int] | None:
        """The least and the most that one of the `numbers` may be; None for a colour."""
        return dict(self._limits).get(number)

    @property
    def source(self) -> str:
        """The code of the rule and its `parts`, to read or to paste into a cell. It has no annotations to import."""
        lines = super().source.splitlines()
        (definition,) = ast.parse("\n".join(lines)).body
        assert isinstance(definition, ast.FunctionDef)
        plain = [each.replace(annotation=each.empty) for each in inspect.signature(self.function).parameters.values()]
        header = f"def {definition.name}{inspect.Signature(plain)}:".replace("'", '"')
        own = "\n".join([*lines[: definition.lineno - 1], header, *lines[definition.body[0].lineno - 1 :]]) + "\n"
        return "\n\n".join([own, *(part.source for part in self.parts)])

    @property
    def base_name(self) -> str:
        """The name by which files refer to it, such as "shelf.trumps"."""
        return SHELF_PREFIX + self.function.__name__

    def __reduce__(self) -> tuple[object, ...]:
        return _restore_rule, (self.id, self.numbers)


def register_rule(rule: Extra, *parts: Extra, **limits: tuple[int, int]) -> ShelfRule:
    """Makes a shelf rule, with "shelf." before its id and `limits` for its numbers, and records it for unpickling.

    Its `parts` get its id and name, so players see one rule. They share the numbers that have the same names.
    """

    def shelve(extra: Extra, its_parts: tuple[Extra, ...] = ()) -> ShelfRule:
        fields = {field.name: getattr(extra, field.name) for field in dataclasses.fields(extra)}
        fields |= {"id": SHELF_PREFIX + rule.id, "name": rule.name, "parts": its_parts}
        return ShelfRule(**fields, _limits=tuple(limits.items()))

    shelf_rule = shelve(rule, tuple(map(shelve, parts)))
    _BY_ID[shelf_rule.id] = shelf_rule
    return shelf_rule


def _restore_rule(id: str, numbers: dict[str, ParameterValue]) -> ShelfRule:
    return _BY_ID[id].using(**numbers)
