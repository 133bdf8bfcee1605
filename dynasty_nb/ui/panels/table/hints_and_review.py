"""Hints, and the review of a finished game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ....bots.coach import GradedHint, Mistake
from ....bots.win_probability import is_calibrated
from ....engine.view import View
from ....match.jobs import Job
from ....match.match import Session
from ....render.fragments import HtmlRenderer, text
from ....teach.hint_text import drop_redundant_hints, explain_hint
from ....teach.previews import target_kind
from ....text.win_chances import format_chance_change, format_win_chance
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.tools import PanelTools


def hints_html(view: View, found: Sequence[GradedHint], pieces: HtmlRenderer) -> str:
    narrator = pieces.narrator
    kind = target_kind(view)
    lines: list[str] = []
    for hint, standing in drop_redundant_hints(found):
        rank = pieces.say(f"coach.{standing if lines else 'best'}")
        chance = format_win_chance(hint.win_chance, narrator.lang)
        why = explain_hint(view, hint, narrator)
        lines.append(
            f"<div>{text(rank)} <b>{text(narrator.format_move(hint.move, kind))}</b> ({chance}). {text(why)}</div>"
        )
    legend = pieces.say("coach.legend" if is_calibrated(view) else "coach.legend_estimate")
    return f"{''.join(lines)}<div><small>{text(legend)}</small></div>"


class ReviewWidget:
    """A button that lists the costliest decisions. `on_decision` gets the one that is clicked."""

    def __init__(self, tools: PanelTools, on_decision: Callable[[Mistake], object], legend: str) -> None:
        self._tools = tools
        self._on_mistake_click = on_decision
        self._legend_key = legend
        self._job: Job[list[tuple[Mistake, int]]] | None = None
        self._session: Session | None = None
        self._mistakes: Sequence[tuple[Mistake, int]] | None = None
        self._note = tools.html("", "dy-reviewed")
        self._buttons = ButtonGroup(tools, "dy-column")
        self.widget = tools.box([self._note, self._buttons.widget], "dy-column")

    def reset(self, session: Session) -> None:
        """There is nothing to offer while the game goes on, or if only bots played."""
        if self._job:
            self._job.cancel()
        self._note.value = ""
        self._session = None
        self._mistakes = None
        start = ButtonSpec(self._tools.say("review"), partial(self._start, session), "dy-review dy-primary", once=False)
        self._buttons.show([start] if session.game.over and session.people else [])

    def go_on_from(self, earlier: ReviewWidget) -> None:
        """Shows what the same review in another language has found, or is still looking for."""
        if earlier._session and earlier._mistakes is not None:
            self._show(earlier._session, earlier._mistakes)
        elif earlier._session:
            self._start(earlier._session)

    def _start(self, session: Session) -> None:
        self._session = session
        self._buttons.show([])
        self._note.value = text(self._tools.say("working"))
        self._job = Job(session.think_of_mistakes(), partial(self._show, session), bool)
        self._tools.background.start(self._job)

    def _show(self, session: Session, found: Sequence[tuple[Mistake, int]]) -> None:
        self._session = session
        self._mistakes = found
        pieces = HtmlRenderer.for_game(session.game, self._tools.lang)
        choices = []
        for mistake, seat in found:
            moves = {
                "played": pieces.narrator.format_move(mistake.played),
                "better": pieces.narrator.format_move(mistake.better),
            }
            change = format_chance_change(
                mistake.win_chance + mistake.chance_lost, mistake.win_chance, self._tools.lang
            )
            label = pieces.say("coach.mistake", trick=mistake.trick, who=pieces.names[seat], change=change, **moves)
            choices.append(ButtonSpec(label, partial(self._on_mistake_click, mistake), "dy-mistake dy-wide"))
        notes = [self._legend_key if found else "coach.no_mistakes"]
        if found and not is_calibrated(session.game.public_view()):
            notes.append("coach.review_estimate")
        self._note.value = text(" ".join(map(self._tools.say, notes)))
        self._buttons.show(choices)
