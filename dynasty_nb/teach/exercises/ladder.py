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
from ...text.win_chances import format_chance_change
from ...workers.isolation import failure_mark, isolate
from ...workers.jobs import UserCodeError
from ...workers.replay_points import ReplayPoint
from . import expected_moves, opponents
from .bot_trial import DECISIVE_Z_SCORE, PLAYER_COUNT, BotLevel, BotTrial
from .marks import Mark, make_mark, wrong_mark

LEVEL_SECONDS = 120
WASTED_CARDS_THRESHOLD = 5  # cards in a game: each costs too little to be its worst move, but together they lose it
WARM_UP = "warm_up"
REQUIRED_WIN_SHARE = 0.38  # against two copies of a bot, whose equal wins a third

_VERSUS_MISER = BotLevel(opponents.miser, "miser", 900, REQUIRED_WIN_SHARE)
_VERSUS_FOLLOWER = BotLevel(opponents.follower, "follower", 900, REQUIRED_WIN_SHARE)
_VERSUS_MARKSMAN = BotLevel(opponents.marksman, "marksman", 900, REQUIRED_WIN_SHARE)
BOT_LEVELS = {
    WARM_UP: BotLevel("random", "random", PLAYER_COUNT, is_short=True),
    "beat_random": BotLevel(
        "random", "random", 60, task=expected_moves.miser_moves, fallback=_VERSUS_MISER, is_short=True
    ),
    "beat_miser": BotLevel(
        opponents.miser, "miser", 150, task=expected_moves.follower_moves, fallback=_VERSUS_FOLLOWER
    ),
    "beat_follower": BotLevel(
        opponents.follower, "follower", 150, task=expected_moves.marksman_moves, fallback=_VERSUS_MARKSMAN
    ),
    "beat_marksman": _VERSUS_MARKSMAN._replace(task=expected_moves.buyer_moves),
    "beat_steady": BotLevel("steady", "steady", 600, REQUIRED_WIN_SHARE),
}
_LEVELS_ALLOWING_BUILT_IN_BOTS = (WARM_UP, "beat_random")


def _classify_mistake(mistake: Mistake, view: View) -> str:
    if view.phase != "bid":
        return view.phase
    if mistake.played.points != mistake.better.points:
        return "overpaid" if mistake.played.points > mistake.better.points else "underpaid"
    return "follow" if view.trick else "lead"


def _count_wasted_cards(game: Game, seat: int) -> int:
    """How often the seat gave a card that could not win, while it had a lower one to give."""
    count = 0
    replay = game.after(0)
    for move in game.moves:
        if replay.to_move == seat and isinstance(move, Card):
            options = replay.view(seat).options()
            lowest = min(option.move.value for option in options if isinstance(option.move, Card))
            count += move.value > lowest and any(option.move == move and not option.chance for option in options)
        replay.play(move)
    return count


def _source_lines(trial: BotTrial, moment: ReplayPoint) -> list[str]:
    return [str(place)] if (place := trial.find_source_line(moment)) else []


def _deviation_mark(trial: BotTrial, part: str, headline: str) -> Mark:
    """The mark of a bot that has not done what this part of its task asks."""
    moment, wanted = trial.deviations[part]
    view = moment.view
    narrator = Narrator.from_game(moment.game, language())
    moves = {
        "played": narrator.format_move(moment.game.moves[moment.move_count]),
        "wanted": narrator.format_move(wanted.moves[0]),
    }
    where = "other_start" if view.phase == "start" else "other_move"
    found = say(f"exercise.{where}", trick=view.tricks + (view.phase == "bid"), **moves)
    lines = [
        f"{say(f'exercise.asked_{part}')} {found}",
        *_source_lines(trial, moment),
        headline,
        say("exercise.how_to_replay"),
    ]
    return make_mark(False, say("exercise.not_as_asked"), *lines, mistake=f"asked_{part}", moment=moment)


def _review_mark(trial: BotTrial, has_passed: bool, headline: str, is_review_wanted: bool) -> Mark:
    moment, mistake = trial.find_worst_move(is_review_wanted)
    if mistake is None:
        lines = [say("exercise.no_worst_move")]
        kind = "worst_unknown"
    else:
        narrator = Narrator.from_game(moment.game, language())
        kind = f"worst_{_classify_mistake(mistake, moment.view)}"
        moves = {"played": narrator.format_move(mistake.played), "better": narrator.format_move(mistake.better)}
        where = "worst_start_move" if moment.view.phase == "start" else "worst_move"
        change = format_chance_change(mistake.win_chance + mistake.chance_lost, mistake.win_chance, language())
        worst = say(f"exercise.{where}", trick=mistake.trick, change=change, **moves)
        lines = [f"{worst} {say(f'exercise.{kind}')}", *_source_lines(trial, moment)]
    if not has_passed and (wasted := _count_wasted_cards(moment.game, moment.seat or 0)) >= WASTED_CARDS_THRESHOLD:
        lines = [*lines, f"{say('exercise.wasted_count', count=wasted)} {say('exercise.wasteful')}"]
        kind = "wasteful"
    return make_mark(has_passed, headline, *lines, say("exercise.how_to_replay"), mistake=kind, moment=moment)


def _final_mark(first: BotTrial, last: BotTrial, reviews_a_pass: bool) -> Mark:
    """`first` has the rung's own games, and `last` those of its duel, if it came to one."""
    level = last.level
    games = len(last.results)
    share = last.share
    is_as_asked = first.level.task is not None and not first.deviations
    has_passed = is_as_asked or (level.required_share is not None and share >= level.required_share)
    if not last.is_settled() and not (has_passed and last.z_score(1 / PLAYER_COUNT) > DECISIVE_Z_SCORE):
        return wrong_mark("too_slow", say("exercise.out_of_seconds", games=games, seconds=LEVEL_SECONDS, share=share))
    figures = {
        "share": share,
        "games": games,
        "needed": level.required_share,
        "rivals": say(f"exercise.two_{level.name}"),
    }
    if has_passed:
        key = "as_asked" if is_as_asked else "right" if last is first else "stronger"
        return _review_mark(last, True, say(f"exercise.bot_{key}", **figures), reviews_a_pass)
    # The last part leaves the weighing to the pupil, so another way to weigh is no fault in itself.
    if faulty := [part for part in expected_moves.TASK_PARTS[:-1] if part in first.deviations]:
        return _deviation_mark(first, faulty[0], say("exercise.bot_not_stronger", **figures))
    return _review_mark(last, False, say("exercise.bot_wrong", **figures), True)


def mark_bot(exercise: str, bot: Any, reviews_a_pass: bool) -> Mark:
    """The review takes seconds, and nobody reads it when a folder is marked."""
    level = BOT_LEVELS[exercise]
    if not factory.is_bot(bot):
        return wrong_mark("not_a_bot")
    if isinstance(bot, str) and exercise not in _LEVELS_ALLOWING_BUILT_IN_BOTS:
        return wrong_mark("not_your_bot")
    with isolate(bot) as place:
        first = trial = BotTrial(level, place)
        deadline = time.monotonic() + LEVEL_SECONDS
        try:
            trial.play_until(deadline)
            if level.fallback and first.deviations:
                trial = BotTrial(level.fallback, place)
                trial.play_until(deadline)
        except UserCodeError as forfeit:
            game = trial.replay_game(len(trial.results), forfeit.moves)
            moment = ReplayPoint(game, len(forfeit.moves), forfeit.seat) if game.to_move == forfeit.seat else None
            return failure_mark(forfeit, "bot_failed", moment)
        if exercise == WARM_UP:
            return make_mark(True, say("exercise.warmed_up", games=level.games))
        return _final_mark(first, trial, reviews_a_pass)
