"""`Mark`, the result of `check`."""

from __future__ import annotations

from typing import NamedTuple

from ...engine import Game, View, error
from ...lab.replay_points import ReplayPoint, bot_report_html
from ...render.html import Html
from ...text import say
from ...text.user_errors import BLANK_CAUSE, Fault

UNANSWERED = "unanswered"
OUT_OF_TIME = "out_of_time"  # in place of a mistake: the answer is neither right nor wrong


class _MarkFields(NamedTuple):
    correct: bool
    text: str


class Mark(_MarkFields):
    """Whether an answer is `correct`, and the `text` that says so. A mark is truthy if it is correct.

    A bot's mark also refers to one move in one of its games: the move that it failed on, or its worst.
    """

    _mistake = ""  # the id of its hint; the gradebook counts mistakes by it
    _replay_point: ReplayPoint | None = None

    @property
    def game(self) -> Game | None:
        """The game that a bot's mark refers to."""
        return self._replay_point.game.copy() if self._replay_point else None

    @property
    def view(self) -> View | None:
        """What the bot saw before that move. Call the bot on it to see what it does."""
        return self._replay_point.view if self._replay_point else None

    def replay(self, lang: str | None = None) -> object:
        """A panel that steps through that game, opened at that move."""
        if self._replay_point is None:
            raise error("no_game_in_mark")
        return self._replay_point.open_replay(lang, [line for line in self.text.split("\n") if "replay()" not in line])

    def _repr_html_(self) -> Html | None:
        return bot_report_html(self.text.split("\n"), self._replay_point) if self._replay_point else None

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.text


def make_mark(correct: bool, *lines: str, mistake: str = "", replay_point: ReplayPoint | None = None) -> Mark:
    """A `Mark` whose text is these lines, with the id of its `mistake` and the move that it refers to attached."""
    mark = Mark(correct, "\n".join(lines))
    vars(mark).update(_mistake=mistake, _replay_point=replay_point)
    return mark


def mistake_id(mark: Mark) -> str:
    """The key by which the gradebook counts this mark's mistake; empty if it has none."""
    return str(vars(mark).get("_mistake", ""))


def correct_mark() -> Mark:
    """A passing mark with the standard wording, in the current language."""
    return make_mark(True, say("exercise.right"))


def wrong_mark(mistake: str, before: str = "", after: str = "") -> Mark:
    """A failing mark with the hint for this mistake, and optional sentences before and after the hint."""
    hint = f"{before} {say(f'exercise.{mistake}')} {after}".strip()
    return make_mark(False, say("exercise.wrong", hint=hint), mistake=mistake)


def unanswered_mark() -> Mark:
    """A failing mark for an exercise that was left blank. Its mistake is `UNANSWERED`."""
    return make_mark(False, say("exercise.unanswered"), mistake=UNANSWERED)


def out_of_time_mark(*sentences: str) -> Mark:
    """The mark for code that was too slow to be judged. That may be the computer's fault, so it is not called wrong."""
    return make_mark(False, say("exercise.not_marked", reason=" ".join(sentences)), mistake=OUT_OF_TIME)


def failure_mark(fault: Fault, headline: str, replay_point: ReplayPoint | None = None) -> Mark:
    """The mark for code that has raised, hung or made an illegal move. `headline` is the id of its first sentence."""
    if fault.cause == BLANK_CAUSE:
        return unanswered_mark()
    details = fault.detail_lines(replay_point.view if replay_point else None)
    if fault.cause == "hung":
        first = say("exercise.not_marked", reason=f"{fault.message}.")
        return make_mark(False, first, *details, mistake=OUT_OF_TIME, replay_point=replay_point)
    first = say(f"exercise.{headline}", what=fault.message)
    return make_mark(False, first, *details, mistake=f"cause_{fault.cause or 'unknown'}", replay_point=replay_point)
