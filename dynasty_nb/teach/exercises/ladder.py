"""The ladder for pupils' bots. A rung is passed by doing what its exercise asks, or by being clearly stronger."""

from __future__ import annotations

import time
from typing import Any

from ...bots import factory
from ...bots.coach import Mistake
from ...engine.game import Game
from ...engine.moves import Card
from ...engine.view import View
from ...text import language, say
from ...text.narrator import Narrator
from ...text.win_chances import change_text
from ...workers.isolation import apart, failed
from ...workers.jobs import Forfeit
from ...workers.replay_points import Moment
from . import expected_moves, opponents
from .bot_trial import CLEAR_ERRORS, SEATS, Climb, Rung
from .marks import Mark, marked, wrong

RUNG_SECONDS = 120
WASTEFUL = 5  # cards in a game: each costs too little to be its worst move, but together they lose it
WARM_UP = "warm_up"
STRONGER = 0.38  # against two copies of a bot, whose equal wins a third

_OVER_MISER = Rung(opponents.miser, "miser", 900, STRONGER)
_OVER_FOLLOWER = Rung(opponents.follower, "follower", 900, STRONGER)
_OVER_MARKSMAN = Rung(opponents.marksman, "marksman", 900, STRONGER)
RUNGS = {
    WARM_UP: Rung("random", "random", SEATS, is_short=True),
    "beat_random": Rung("random", "random", 60, task=expected_moves.miser, duel=_OVER_MISER, is_short=True),
    "beat_miser": Rung(opponents.miser, "miser", 150, task=expected_moves.follower, duel=_OVER_FOLLOWER),
    "beat_follower": Rung(opponents.follower, "follower", 150, task=expected_moves.marksman, duel=_OVER_MARKSMAN),
    "beat_marksman": _OVER_MARKSMAN._replace(task=expected_moves.buyer),
    "beat_steady": Rung("steady", "steady", 600, STRONGER),
}
_TAKES_OUR_BOTS = (WARM_UP, "beat_random")


def _kind_of(mistake: Mistake, view: View) -> str:
    if view.phase != "bid":
        return view.phase
    if mistake.played.points != mistake.better.points:
        return "overpaid" if mistake.played.points > mistake.better.points else "underpaid"
    return "follow" if view.trick else "lead"


def _cards_wasted(game: Game, seat: int) -> int:
    """How often the seat gave a card that could not win, while it had a lower one to give."""
    count, replay = 0, game.after(0)
    for move in game.moves:
        if replay.to_move == seat and isinstance(move, Card):
            options = replay.view(seat).options()
            lowest = min(option.move.value for option in options if isinstance(option.move, Card))
            count += move.value > lowest and any(option.move == move and not option.chance for option in options)
        replay.play(move)
    return count


def _line(climb: Climb, moment: Moment) -> list[str]:
    return [str(place)] if (place := climb.line_of(moment)) else []


def _deviation(climb: Climb, part: str, headline: str) -> Mark:
    """The mark of a bot that has not done what this part of its task asks."""
    moment, wanted = climb.deviations[part]
    view, narrator = moment.view, Narrator.of(moment.game, language())
    moves = {"played": narrator.move(moment.game.moves[moment.at]), "wanted": narrator.move(wanted.moves[0])}
    where = "other_start" if view.phase == "start" else "other_move"
    found = say(f"exercise.{where}", trick=view.tricks + (view.phase == "bid"), **moves)
    lines = [f"{say(f'exercise.asked_{part}')} {found}", *_line(climb, moment), headline, say("exercise.how_to_replay")]
    return marked(False, say("exercise.not_as_asked"), *lines, mistake=f"asked_{part}", moment=moment)


def _reviewed(climb: Climb, has_passed: bool, headline: str, is_review_wanted: bool) -> Mark:
    moment, mistake = climb.worst_move(is_review_wanted)
    if mistake is None:
        lines, kind = [say("exercise.no_worst_move")], "worst_unknown"
    else:
        narrator, kind = Narrator.of(moment.game, language()), f"worst_{_kind_of(mistake, moment.view)}"
        moves = {"played": narrator.move(mistake.played), "better": narrator.move(mistake.better)}
        where = "worst_start_move" if moment.view.phase == "start" else "worst_move"
        change = change_text(mistake.win_chance + mistake.chance_lost, mistake.win_chance, language())
        worst = say(f"exercise.{where}", trick=mistake.trick, change=change, **moves)
        lines = [f"{worst} {say(f'exercise.{kind}')}", *_line(climb, moment)]
    if not has_passed and (wasted := _cards_wasted(moment.game, moment.seat or 0)) >= WASTEFUL:
        lines, kind = [*lines, f"{say('exercise.wasted_count', count=wasted)} {say('exercise.wasteful')}"], "wasteful"
    return marked(has_passed, headline, *lines, say("exercise.how_to_replay"), mistake=kind, moment=moment)


def _verdict(first: Climb, last: Climb, reviews_a_pass: bool) -> Mark:
    """`first` has the rung's own games, and `last` those of its duel, if it came to one."""
    rung, games, share = last.rung, len(last.results), last.share
    is_as_asked = first.rung.task is not None and not first.deviations
    has_passed = is_as_asked or (rung.needed is not None and share >= rung.needed)
    if not last.is_settled() and not (has_passed and last.errors_above(1 / SEATS) > CLEAR_ERRORS):
        return wrong("too_slow", say("exercise.out_of_seconds", games=games, seconds=RUNG_SECONDS, share=share))
    figures = {"share": share, "games": games, "needed": rung.needed, "rivals": say(f"exercise.two_{rung.name}")}
    if has_passed:
        key = "as_asked" if is_as_asked else "right" if last is first else "stronger"
        return _reviewed(last, True, say(f"exercise.bot_{key}", **figures), reviews_a_pass)
    # The last part leaves the weighing to the pupil, so another way to weigh is no fault in itself.
    if faulty := [part for part in expected_moves.PARTS[:-1] if part in first.deviations]:
        return _deviation(first, faulty[0], say("exercise.bot_not_stronger", **figures))
    return _reviewed(last, False, say("exercise.bot_wrong", **figures), True)


def climb_rung(exercise: str, bot: Any, reviews_a_pass: bool) -> Mark:
    """The review takes seconds, and nobody reads it when a folder is marked."""
    rung = RUNGS[exercise]
    if not factory.is_bot(bot):
        return wrong("not_a_bot")
    if isinstance(bot, str) and exercise not in _TAKES_OUR_BOTS:
        return wrong("not_your_bot")
    with apart(bot) as place:
        first = climb = Climb(rung, place)
        deadline = time.monotonic() + RUNG_SECONDS
        try:
            climb.play_until(deadline)
            if rung.duel and first.deviations:
                climb = Climb(rung.duel, place)
                climb.play_until(deadline)
        except Forfeit as forfeit:
            game = climb.game(len(climb.results), forfeit.moves)
            moment = Moment(game, len(forfeit.moves), forfeit.seat) if game.to_move == forfeit.seat else None
            return failed(forfeit, "bot_failed", moment)
        if exercise == WARM_UP:
            return marked(True, say("exercise.warmed_up", games=rung.games))
        return _verdict(first, climb, reviews_a_pass)
