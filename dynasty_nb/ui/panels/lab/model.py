"""The state of the lab's panel, with the question that is running and the last answer."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ....engine import PathLike, Rules
from ....lab.experiment import Answer, Experiment
from ....lab.measures import MEASURES
from ....workers import BackgroundProcess
from ....workspace import EditionSource
from ...widgets.model import EditionChoice, RulesFormModel, Subpage
from ...widgets.process_call import ProcessCall
from ..print_kit.model import PrintModel
from ..table.model import MatchModel, ViewerModel

DEFAULT_GAMES = 500
START_DEFAULTS = "defaults"
START_PANEL_RULES = "ours"


@dataclass
class ExperimentModel:
    """The fields as they were typed. With `seconds` at 0, a comparison plays a fixed number of `games`."""

    seconds: int
    games: float | str
    kind: str = "compare"
    players: int = 3
    number: str = "raise_price"
    least: float | str | None = None  # None for the usual range of the number
    most: float | str | None = None
    measure: str = next(iter(MEASURES))
    target: float | str = 60


@dataclass
class VariantModel:
    """One side's rules and edition. `start` is one of the `START_` names, or the path of an agreement."""

    start: str | Path
    edition: EditionChoice
    form: RulesFormModel
    visible_keys: set[str] = field(default_factory=set)


class LabModel:
    """With no `rules`, the variant starts from the agreement. With no `games`, a comparison runs until settled."""

    def __init__(
        self, rules: Rules | PathLike | None = None, edition: EditionSource = None, games: int | None = None
    ) -> None:
        own = Rules(extras=rules.extras if isinstance(rules, Rules) else ())
        self.rules = rules
        self.experiment = ExperimentModel(seconds=0 if games else 60, games=games or DEFAULT_GAMES)
        self.base = VariantModel(START_DEFAULTS, EditionChoice(edition), RulesFormModel(own))
        self.variant = VariantModel(START_PANEL_RULES, EditionChoice(edition), RulesFormModel(own))
        self.shows_settings = False
        self.has_opened_settings = False
        self.process = BackgroundProcess()
        self.running: tuple[Experiment, ProcessCall[Answer]] | None = None
        self.last_run: tuple[Experiment, Answer] | None = None
        self.example_index = 0
        self.subpage: Subpage[MatchModel | ViewerModel | PrintModel] = Subpage()

    def end_process(self) -> None:
        """Ends the process, and with it the question that is running."""
        if self.running:
            self.running[1].should_stop = True  # a rule that cannot be pickled runs in a thread of this process
        self.running = None
        self.process.close()
        self.process = BackgroundProcess()
