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
        """The rule's code, to read or to paste into a cell. Annotations would need imports, and are left out."""
        lines = super().source.splitlines()
        (definition,) = ast.parse("\n".join(lines)).body
        assert isinstance(definition, ast.FunctionDef)
        plain = [each.replace(annotation=each.empty) for each in inspect.signature(self.function).parameters.values()]
        header = f"def {definition.name}{inspect.Signature(plain)}:".replace("'", '"')
        return "\n".join([*lines[: definition.lineno - 1], header, *lines[definition.body[0].lineno - 1 :]]) + "\n"

    @property
    def base_name(self) -> str:
        """The name by which files refer to it, such as "shelf.trumps"."""
        return SHELF_PREFIX + self.function.__name__

    def __reduce__(self) -> tuple[object, ...]:
        return _restore_rule, (self.id, self.numbers)


def register_rule(rule: Extra, **limits: tuple[int, int]) -> ShelfRule:
    """Makes a shelf rule, with "shelf." before its id and `limits` for its numbers, and records it for unpickling."""
    fields = {field.name: getattr(rule, field.name) for field in dataclasses.fields(rule)}
    fields["id"] = SHELF_PREFIX + rule.id
    shelf_rule = ShelfRule(**fields, _limits=tuple(limits.items()))
    _BY_ID[shelf_rule.id] = shelf_rule
    return shelf_rule


def _restore_rule(id: str, numbers: dict[str, ParameterValue]) -> ShelfRule:
    return _BY_ID[id].using(**numbers)
