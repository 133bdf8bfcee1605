"""What `check` answers."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...engine.errors import error
from ...engine.game import Game
from ...engine.view import View
from ...text import say
from ...workers.replay_points import ReplayPoint, bot_report_html

UNANSWERED = "unanswered"


class _MarkFields(NamedTuple):
    correct: bool
    text: str


class Mark(_MarkFields):
    """Whether an answer is `correct`, and the `text` that says so. It is true or false itself.

    A bot's mark also points at a move in one of its games: the one that it failed on, or its worst.
    """

    _mistake = ""  # the id of the message that names it, by which a class's mistakes are counted
    _moment: ReplayPoint | None = None

    @property
    def game(self) -> Game | None:
        """The game that a bot's mark speaks of."""
        return self._moment.game.copy() if self._moment else None

    @property
    def view(self) -> View | None:
        """What the bot saw before that move. Call the bot on it to see what it does."""
        return self._moment.view if self._moment else None

    def replay(self, lang: str | None = None) -> Any:
        """A panel that steps through that game, opened at that move."""
        if self._moment is None:
            raise error("no_game_in_mark")
        return self._moment.open_replay(lang, [line for line in self.text.split("\n") if "replay()" not in line])

    def _repr_html_(self) -> str | None:
        return bot_report_html(self.text.split("\n"), self._moment) if self._moment else None

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.text


def make_mark(correct: bool, *lines: str, mistake: str = "", moment: ReplayPoint | None = None) -> Mark:
    mark = Mark(correct, "\n".join(lines))
    vars(mark).update(_mistake=mistake, _moment=moment)
    return mark


def mistake_id(mark: Mark) -> str:
    return str(vars(mark).get("_mistake", ""))


def correct_mark() -> Mark:
    return make_mark(True, say("exercise.right"))


def wrong_mark(mistake: str, before: str = "", after: str = "") -> Mark:
    """With the hint that goes with this mistake, between any other sentences."""
    hint = f"{before} {say(f'exercise.{mistake}')} {after}".strip()
    return make_mark(False, say("exercise.wrong", hint=hint), mistake=mistake)


def unanswered_mark() -> Mark:
    return make_mark(False, say("exercise.unanswered"), mistake=UNANSWERED)
