"""The state of the rule book."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....engine import PathLike, Rules
from ....workspace import EditionSource
from ...widgets.model import Subpage
from ..course.model import LessonModel


@dataclass
class RuleBookModel:
    """The rules and edition to describe, and the search query. With no `rules`, the agreement is used."""

    rules: Rules | PathLike | None = None
    edition: EditionSource = None
    query: str = ""
    lesson: Subpage[LessonModel] = field(default_factory=Subpage)
