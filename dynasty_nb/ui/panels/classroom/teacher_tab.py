"""The base class of the tabs of the teacher's page."""

from __future__ import annotations

from ...widgets import Context, Panel
from .model import TeacherModel


class TeacherTab(Panel):
    """`TeacherPanel` calls `refresh` after each change of the class, and every second."""

    def __init__(self, context: Context, name: str, model: TeacherModel) -> None:
        super().__init__(context, name)
        self._model = model

    def refresh(self) -> None:
        """Draws the class as it is now."""
        raise NotImplementedError
