"""The state of the agreement's form."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....engine import PathLike
from ...widgets.model import EditionChoice, RulesFormModel, Subpage
from ..table.model import MatchModel


@dataclass
class AgreementModel:
    """The form edits the agreement in `path`, by default agreement.toml."""

    path: PathLike | None
    edition: EditionChoice
    form: RulesFormModel = field(default_factory=RulesFormModel)
    game: Subpage[MatchModel] = field(default_factory=Subpage)
