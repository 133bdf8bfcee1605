"""Hints, and the review of a finished game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ....bots.coach import GradedHint, Mistake
from ....bots.win_probability import is_calibrated
from ....engine import View
from ....match import Match
from ....match.jobs import Job
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....teach.hint_text import drop_redundant_hints, explain_hint
from ....teach.previews import target_kind
from ....text.narrator import Narrator
from ....text.win_chances import format_chance_change, format_win_chance
from ...widgets import ButtonGroup, ButtonSpec, PanelTools
from .model import ReviewModel


def hints_html(view: View, found: Sequence[GradedHint], renderer: HtmlRenderer) -> Html:
    """Returns the hinted moves, best first, each with its chance to win and its reason."""
    narrator = renderer.narrator
    kind = target_kind(view)
    lines: list[Html] = []
    for hint, grade in drop_redundant_hints(found):
        rank = renderer.say(f"coach.{grade if lines else 'best'}")
        chance = format_win_chance(hint.win_chance, narrator.lang)
        why = explain_hint(view, hint, narrator)
        lines.append(tag("div", rank, " ", tag("b", narrator.format_move(hint.move, kind)), f" ({chance}). {why}"))
    legend = renderer.say("coach.legend" if is_calibrated(view) else "coach.legend_estimate")
    return join(lines, tag("div", tag("small", legend)))


class ReviewWidget:
    """A button that lists a finished game's worst mistakes. `on_mistake` is called with the one that is clicked."""

    def __init__(
        self, tools: PanelTools, model: ReviewModel, match: Match, on_mistake: Callable[[Mistake], object], legend: str
    ) -> None:
        self._tools = tools
        self._model = model
        self._match = match
        self._on_mistake_click = on_mistake
        self._legend_key = legend
        self._job: Job[list[tuple[Mistake, int]]] | None = None
        self._note = tools.html("", "dy-reviewed")
        self._buttons = ButtonGroup(tools, "dy-column")
        self.widget = tools.box([self._note, self._buttons.widget], "dy-column")
        self.refresh()

    def refresh(self) -> None:
        """Shows the button or the results. Shows nothing while the game goes on, or if only bots played."""
        model = self._model
        if self._job:
            self._job.cancel()
        self._note.value = ""
        if not (self._match.game.over and self._match.people):
            model.is_requested = False
            model.mistakes = None
            self._buttons.show([])
        elif model.mistakes is not None:
            self._show(model.mistakes)
        elif model.is_requested:
            self._start()
        else:
            self._buttons.show([ButtonSpec(self._tools.say("review"), self._start, "dy-review dy-primary", once=False)])

    def _start(self) -> None:
        self._model.is_requested = True
        self._buttons.show([])
        self._note.value = self._tools.say("working")
        self._job = Job(self._match.compute_mistakes(), self._show)
        self._tools.background.start(self._job)

    def _show(self, found: list[tuple[Mistake, int]]) -> None:
        self._model.mistakes = found
        game = self._match.game
        tools = self._tools
        narrator = Narrator(game.edition, game.rules, game.names, tools.lang, tools.context.viewer)
        specs = []
        for mistake, seat in found:
            moves = {"played": narrator.format_move(mistake.played), "better": narrator.format_move(mistake.better)}
            change = format_chance_change(mistake.win_chance + mistake.chance_lost, mistake.win_chance, tools.lang)
            label = tools.say("coach.mistake", trick=mistake.trick, who=narrator.names[seat], change=change, **moves)
            specs.append(ButtonSpec(label, partial(self._on_mistake_click, mistake), "dy-mistake dy-wide"))
        notes = [self._legend_key if found else "coach.no_mistakes"]
        if found and not is_calibrated(game.public_view()):
            notes.append("coach.review_estimate")
        self._note.value = tag("span", " ".join(map(self._tools.say, notes)), data_news="review")
        self._buttons.show(specs)
