"""Hints, and the review of a finished game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ....bots.coach import Advice, Mistake
from ....bots.win_probability import is_calibrated
from ....engine.view import View
from ....match.jobs import Job
from ....match.match import Session
from ....render.fragments import Pieces, text
from ....teach.hint_text import reason, worth_telling
from ....teach.previews import kind_asked
from ....text.win_chances import change_text, win_chance_text
from ...widgets.buttons import Buttons, Choice
from ...widgets.tools import Kit


def hints_html(view: View, found: Sequence[Advice], pieces: Pieces) -> str:
    narrator, kind = pieces.narrator, kind_asked(view)
    lines: list[str] = []
    for hint, standing in worth_telling(found):
        rank = pieces.say(f"coach.{standing if lines else 'best'}")
        chance, why = win_chance_text(hint.win_chance, narrator.lang), reason(view, hint, narrator)
        lines.append(f"<div>{text(rank)} <b>{text(narrator.move(hint.move, kind))}</b> ({chance}). {text(why)}</div>")
    legend = pieces.say("coach.legend" if is_calibrated(view) else "coach.legend_estimate")
    return f"{''.join(lines)}<div><small>{text(legend)}</small></div>"


class Review:
    """A button that lists the costliest decisions. `on_decision` gets the one that is clicked."""

    def __init__(self, kit: Kit, on_decision: Callable[[Mistake], object], legend: str) -> None:
        self._kit, self._on_decision, self._legend = kit, on_decision, legend
        self._job: Job[list[tuple[Mistake, int]]] | None = None
        self._reviewed: Session | None = None
        self._found: Sequence[tuple[Mistake, int]] | None = None
        self._note, self._buttons = kit.html("", "dy-reviewed"), Buttons(kit, "dy-column")
        self.widget = kit.box([self._note, self._buttons.box], "dy-column")

    def offer(self, session: Session) -> None:
        """There is nothing to offer while the game goes on, or if only bots played."""
        if self._job:
            self._job.cancel()
        self._note.value, self._reviewed, self._found = "", None, None
        start = Choice(self._kit.say("review"), partial(self._start, session), "dy-review dy-primary", once=False)
        self._buttons.show([start] if session.game.over and session.people else [])

    def go_on_from(self, earlier: Review) -> None:
        """Shows what the same review in another language has found, or is still looking for."""
        if earlier._reviewed and earlier._found is not None:
            self._show(earlier._reviewed, earlier._found)
        elif earlier._reviewed:
            self._start(earlier._reviewed)

    def _start(self, session: Session) -> None:
        self._reviewed = session
        self._buttons.show([])
        self._note.value = text(self._kit.say("working"))
        self._job = Job(session.think_of_mistakes(), partial(self._show, session), bool)
        self._kit.background.start(self._job)

    def _show(self, session: Session, found: Sequence[tuple[Mistake, int]]) -> None:
        self._reviewed, self._found = session, found
        pieces, choices = Pieces.of(session.game, self._kit.lang), []
        for mistake, seat in found:
            moves = {"played": pieces.narrator.move(mistake.played), "better": pieces.narrator.move(mistake.better)}
            change = change_text(mistake.win_chance + mistake.chance_lost, mistake.win_chance, self._kit.lang)
            label = pieces.say("coach.mistake", trick=mistake.trick, who=pieces.names[seat], change=change, **moves)
            choices.append(Choice(label, partial(self._on_decision, mistake), "dy-mistake dy-wide"))
        notes = [self._legend if found else "coach.no_mistakes"]
        if found and not is_calibrated(session.game.public_view()):
            notes.append("coach.review_estimate")
        self._note.value = text(" ".join(map(self._kit.say, notes)))
        self._buttons.show(choices)
