"""The lab's last answer: its words, plot and table, its CSV file, and examples of the games that a change altered."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ....bots.incremental import Computation
from ....files.saves import SaveMetadata
from ....lab.divergence import find_divergence_in_steps
from ....lab.experiment import AlteredGames
from ....match.jobs import Callback, Job
from ....render.html import Html, join, tag
from ....render.html_fragments import download_link
from ...widgets import HIDDEN, PanelTools, set_visible
from ..table.model import ViewerModel
from .model import LabModel

CSV_NAME = "results.csv"


class AnswerView:
    """Shows the model's `last_run`. `on_replay` opens an example, and `on_use_tuned` takes a tuning's number."""

    def __init__(
        self, tools: PanelTools, model: LabModel, on_replay: Callable[[ViewerModel], None], on_use_tuned: Callback
    ) -> None:
        self._tools = tools
        self._model = model
        self._on_replay = on_replay
        self._example_job: Job[tuple[Html, int]] | None = None
        self._divergence_move = 0
        self.note = tools.html("", "dy-note")
        self.stale_warning = tools.html(tools.say("stale"), "dy-warning", HIDDEN)
        self._result = tools.html("", "dy-results")
        self._use_tuned_button = tools.button("use_tuned", on_use_tuned, "dy-primary", HIDDEN)
        self._csv_link = tools.html("", "dy-export")
        self._example = tools.html("", "dy-results")
        self._next_button = tools.button("next_example", self._show_next_example)
        steps = [tools.button(f"step_{side}", partial(self._replay, side), once=True) for side in ("base", "variant")]
        self._examples = tools.box([tools.row(*steps, self._next_button), self._example], "dy-column", HIDDEN)
        self._tuned_note = tools.html("", "dy-note")
        actions = tools.row(self._use_tuned_button, self._csv_link)
        parts = [self.note, self.stale_warning, self._result, actions, self._tuned_note, self._examples]
        self.widget = tools.box(parts, "dy-column", "dy-lab-answer", "dy-late-result", HIDDEN)

    @property
    def _altered(self) -> AlteredGames | None:
        return self._model.last_run[1].altered if self._model.last_run else None

    def show(self) -> None:
        """Draws the last answer, if there is one."""
        tools = self._tools
        set_visible(self.widget, self._model.last_run)
        if self._model.last_run:
            answer = self._model.last_run[1]
            self._result.value = answer.html[tools.lang]
            link = download_link(tools.say("export"), CSV_NAME, answer.csv[tools.lang])
            self._csv_link.value = tag("div", link, class_="dy-download")
            set_visible(self._use_tuned_button, answer.tuned_value is not None)
            self._tuned_note.value = ""
            set_visible(self._examples, False)
            self._show_example()

    def confirm_tuned(self) -> None:
        """Says that the tuned number is now in the form."""
        self._tuned_note.value = tag("div", self._tools.say("tuned_taken"), class_="dy-right dy-in-view", role="status")

    def _show_next_example(self) -> None:
        if altered := self._altered:
            self._model.example_index = (self._model.example_index + 1) % len(altered.numbers)
            self._show_example()

    def _show_example(self) -> None:
        def show(example: tuple[Html, int]) -> None:
            self._example.value, self._divergence_move = example
            set_visible(self._examples, True)

        if self._example_job:
            self._example_job.cancel()
        if altered := self._altered:
            set_visible(self._next_button, len(altered.numbers) > 1)
            self._example_job = Job(self._draw_example(altered, self._model.example_index), show)
            self._tools.background.start(self._example_job)

    def _draw_example(self, altered: AlteredGames, index: int) -> Computation[tuple[Html, int]]:
        """The example, and the number of moves before its two games differ."""
        divergence = yield from find_divergence_in_steps(altered.base, altered.variant, altered.numbers[index])
        heading = self._tools.say("altered_game", number=index + 1, count=len(altered.numbers))
        return join(tag("b", heading), divergence.html(self._tools.lang)), len(divergence.base.moves)

    def _replay(self, side: str) -> None:
        if altered := self._altered:
            plan = altered.base if side == "base" else altered.variant
            game = plan.play(altered.numbers[self._model.example_index])
            self._on_replay(ViewerModel(game, SaveMetadata(), self._divergence_move))
