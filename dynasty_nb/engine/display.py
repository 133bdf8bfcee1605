"""How engine objects show themselves. The engine imports no messages and no drawing, so the package hands them in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar


class Presenter:
    error: ClassVar[Callable[[Any], str]]
    html: ClassVar[Callable[[object, str | None], str]]
    comment: ClassVar[Callable[[str], str]]


class Displayable:
    __slots__ = ()

    def _repr_html_(self) -> str:
        return Presenter.html(self, None)
