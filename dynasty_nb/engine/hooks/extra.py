"""`Extra`: a user's card, timeline event or rule; and the list of hooks."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, Self

from ..errors import DynastyError, closest_match, error, format_value, is_extra_failure
from ..names import Name
from .parameters import ParameterItems, ParameterValue, check_parameter, fill_template

RuleFunction = Callable[..., Any]
Hook = Literal[
    "setup", "deal", "cards", "strength", "price", "stake", "targets", "income", "tax", "capture", "trick", "end",
    "score", "roll", "lead",
]  # fmt: skip
RollPurpose = Literal["tie", "attack", "defend", "capital", "battle"]
ExtraKind = Literal["card", "event", Hook]
# The arguments that each hook passes to its rules.
HOOKS: dict[Hook, tuple[str, ...]] = {
    "setup": ("table",),
    "deal": ("table",),
    "cards": ("table", "seat", "cards"),
    "strength": ("table", "seat", "card", "total"),
    "price": ("table", "seat", "points", "price"),
    "stake": ("table", "seat", "card", "action"),
    "targets": ("table", "seat", "cities"),
    "income": ("table", "seat", "amount"),
    "tax": ("table", "seat", "income", "tax"),
    "capture": ("table", "seat", "city", "loser"),
    "trick": ("table", "winner"),
    "end": ("table",),
    "score": ("table", "seat", "score"),
    "roll": ("table", "seat", "purpose", "target", "face"),
    "lead": ("table", "winner", "leader"),
}


@dataclass(frozen=True, repr=False)
class Extra:
    """A user's card, timeline event or rule, ready for `Rules(extras=[...])`. Calling it calls `function`.

    `id` is the function's name, `name` and `text` are its wording, and `kind` is "card", "event" or the name of a hook.
    A card has its copies in `deck`, and may be one that `replaces` another; a timeline event has a `year`.
    `is_from_shelf` is True for the ready-made rules of `shelf`. One of those may have further `parts` on other hooks.
    """

    id: str = field(compare=False)  # `normalize_extras` adds a number if another rule has the same name
    kind: ExtraKind
    function: RuleFunction
    name: Name
    text: Name
    deck: tuple[str, ...] = ()
    year: int | None = None
    replaces: str | None = None
    parts: tuple[Extra, ...] = ()
    _template: Name | None = None  # `text` before the numbers were put in
    _defaults: ParameterItems = ()
    _overrides: ParameterItems = ()
    is_from_shelf: ClassVar[bool] = False

    @property
    def numbers(self) -> dict[str, ParameterValue]:
        """The function's keyword arguments, as `using` has set them."""
        return dict(self._defaults + self._overrides)

    @property
    def default_numbers(self) -> dict[str, ParameterValue]:
        """The same as the function declares them."""
        return dict(self._defaults)

    @property
    def template(self) -> Name:
        """Its `text` before the numbers were put in."""
        return self._template or self.text

    @property
    def kinds(self) -> set[ExtraKind]:
        """Its `kind`, and those of its `parts`."""
        return {self.kind, *(part.kind for part in self.parts)}

    def limits(self, number: str) -> tuple[int, int] | None:
        """The least and the most that one of the `numbers` may be, if it must be a whole number between two."""
        return None

    def using(self, /, **numbers: ParameterValue) -> Self:
        """The same rule with other `numbers`. Its wording shows them, and saves and agreements store them.

        >>> @card(replaces="treasure")
        ... def hoard(table, winner, *, amount=150):
        ...     "The winner receives {amount} coins."
        ...     table.pay(BANK, winner, amount)
        >>> hoard.using(amount=200).text.en
        'The winner receives 200 coins.'
        """
        defaults = dict(self._defaults)
        values = self.numbers
        for name, value in numbers.items():
            if name not in defaults:
                message = "unknown_number" if defaults else "no_numbers"
                guess = closest_match(name, defaults)
                raise error(message, name=self.id, value=format_value(name), choices=list(defaults), suggestion=guess)
            values[name] = check_parameter(value, f"{self.id}.{name}", defaults[name], self.limits(name))
        changed = tuple((name, value) for name, value in values.items() if value != defaults[name])
        text = fill_template(self.template, values, defaults)
        parts = tuple(part.using(**{name: values[name] for name in part.numbers}) for part in self.parts)
        return replace(self, text=text, parts=parts, _overrides=changed)

    @property
    def source(self) -> str:
        """The rule's code, to read or to paste into a cell."""
        try:
            return textwrap.dedent(inspect.getsource(self.function))
        except OSError:
            raise error("no_source", name=self.id) from None

    @property
    def base_name(self) -> str:
        """The `id` without the number that tells it from other rules of the same name."""
        return self.function.__name__

    @cached_property
    def bound_function(self) -> RuleFunction:
        """`function` with the numbers that `using` has set."""
        return partial(self.function, **dict(self._overrides)) if self._overrides else self.function

    def __call__(self, /, *arguments: object, **numbers: object) -> Any:
        if not arguments and numbers.keys() <= self.numbers.keys():
            raise error("rule_called", name=self.id)
        return self.bound_function(*arguments, **numbers)

    def __repr__(self) -> str:
        changes = ", ".join(f"{name}={value!r}" for name, value in self._overrides)
        return f"{self.id}.using({changes})" if changes else self.id

    def _repr_html_(self) -> str:
        from ...render.html_repr import summary_html

        return summary_html(self)

    def make_error(self, cause: BaseException, rerun: Callable[[], object] | None = None) -> DynastyError:
        """The error to report for `cause`. If the function returned a bad value, `rerun` calls it again."""
        from ...text.user_errors import explain_rule_failure

        return cause if is_extra_failure(cause) else explain_rule_failure(self, cause, rerun)
