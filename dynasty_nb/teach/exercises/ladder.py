"""Marks pupils' bots on a ladder of levels. A bot passes by playing as the exercise asks, or by winning enough."""

from __future__ import annotations

import time

from ...bots import factory
from ...bots.coach import Mistake
from ...engine import Card, Game, View
from ...lab.replay_points import ReplayPoint
from ...text import language, say
from ...text.narrator import Narrator
from ...text.win_chances import format_chance_change
from ...workers import UserCodeError, isolate
from . import expected_moves, opponents
from .bot_trial import DECISIVE_Z_SCORE, PLAYER_COUNT, BotLevel, BotTrial
from .marks import Mark, failure_mark, make_mark, out_of_time_mark, wrong_mark

LEVEL_SECONDS = 120
WASTED_CARDS_THRESHOLD = 5  # in one game; no single one shows up as the worst move
WARM_UP = "warm_up"
REQUIRED_WIN_SHARE = 0.38  # against two copies of an opponent; an equal bot wins a third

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


def _classify_mistake(mistake: Mistake, view: View) -> str:
    if view.phase != "bid":
        return view.phase
    if mistake.played.points != mistake.better.points:
        return "overpaid" if mistake.played.points > mistake.better.points else "underpaid"
    return "follow" if view.trick else "lead"


def _count_wasted_cards(game: Game, seat: int | None) -> int:
    """How often the seat played a card that could not win, while it had a lower one."""
    count = 0
    replay = game.after(0)
    for move in game.moves:
        if seat is not None and replay.to_move == seat and isinstance(move, Card):
            options = replay.view(seat).options()
            lowest = min(option.move.value for option in options if isinstance(option.move, Card))
            count += move.value > lowest and any(option.move == move and not option.chance for option in options)
        replay.play(move)
    return count


def _source_lines(trial: BotTrial, point: ReplayPoint) -> list[str]:
    return [str(location)] if (location := trial.find_source_line(point)) else []


def _deviation_mark(trial: BotTrial, part: str, headline: str) -> Mark:
    """The mark of a bot that has not done what this part of its task asks."""
    point, expected = trial.deviations[part]
    view = point.view
    narrator = Narrator.from_game(point.game, language())
    played = narrator.format_move(point.game.moves[point.move_count])
    wanted = narrator.format_move(expected.moves[0])
    where = "other_start" if view.phase == "start" else "other_move"
    found = say(f"exercise.{where}", trick=view.tricks + (view.phase == "bid"), played=played, wanted=wanted)
    asked = say(f"exercise.asked_{part}")
    lines = [f"{asked} {found}", *_source_lines(trial, point), headline, say("exercise.how_to_replay")]
    return make_mark(False, say("exercise.not_as_asked"), *lines, mistake=f"asked_{part}", replay_point=point)


def _review_mark(trial: BotTrial, has_passed: bool, headline: str, is_review_wanted: bool) -> Mark:
    point, mistake = trial.find_worst_move(is_review_wanted)
    if mistake is None:
        lines = [say("exercise.no_worst_move")]
        kind = "worst_unknown"
    else:
        narrator = Narrator.from_game(point.game, language())
        kind = f"worst_{_classify_mistake(mistake, point.view)}"
        moves = {"played": narrator.format_move(mistake.played), "better": narrator.format_move(mistake.better)}
        where = "worst_start_move" if point.view.phase == "start" else "worst_move"
        change = format_chance_change(mistake.win_chance + mistake.chance_lost, mistake.win_chance, language())
        worst = say(f"exercise.{where}", trick=mistake.trick, change=change, **moves)
        lines = [f"{worst} {say(f'exercise.{kind}')}", *_source_lines(trial, point)]
    if not has_passed and (wasted := _count_wasted_cards(point.game, point.seat)) >= WASTED_CARDS_THRESHOLD:
        lines = [*lines, f"{say('exercise.wasted_count', count=wasted)} {say('exercise.wasteful')}"]
        kind = "wasteful"
    return make_mark(has_passed, headline, *lines, say("exercise.how_to_replay"), mistake=kind, replay_point=point)


def _final_mark(first: BotTrial, last: BotTrial, reviews_a_pass: bool, seconds: float) -> Mark:
    """`first` has the level's own games. `last` has those of its fallback, or is `first` if none was played."""
    level = last.level
    games = len(last.results)
    share = last.share
    is_as_asked = first.level.task is not None and not first.deviations
    has_passed = is_as_asked or (level.required_share is not None and share >= level.required_share)
    if not last.is_settled() and not (has_passed and last.z_score(1 / PLAYER_COUNT) > DECISIVE_Z_SCORE):
        found = say("exercise.out_of_seconds", games=games, seconds=round(seconds), share=share)
        return out_of_time_mark(say("exercise.too_slow"), found)
    rivals = say(f"exercise.two_{level.name}")
    figures = {"share": share, "games": games, "needed": level.required_share, "rivals": rivals}
    if has_passed:
        key = "as_asked" if is_as_asked else "right" if last is first else "stronger"
        return _review_mark(last, True, say(f"exercise.bot_{key}", **figures), reviews_a_pass)
    # The last part lets the pupil value actions in their own way, so differing from it is no mistake.
    if faulty := [part for part in expected_moves.TASK_PARTS[:-1] if part in first.deviations]:
        return _deviation_mark(first, faulty[0], say("exercise.bot_not_stronger", **figures))
    return _review_mark(last, False, say("exercise.bot_wrong", **figures), True)


def mark_bot(exercise: str, bot: object, reviews_a_pass: bool, time_factor: float = 1) -> Mark:
    """Plays the bot on one level. Without `reviews_a_pass`, the slow review of a passing bot's moves is skipped.

    `time_factor` multiplies the time limits.
    """
    level = BOT_LEVELS[exercise]
    if not factory.is_bot(bot):
        return wrong_mark("not_a_bot")
    if isinstance(bot, str) and exercise != WARM_UP:
        return wrong_mark("not_your_bot")
    with isolate(bot, time_factor) as runner:
        first = trial = BotTrial(level, runner)
        deadline = time.monotonic() + LEVEL_SECONDS * time_factor
        try:
            trial.play_until(deadline)
            if level.fallback and first.deviations:
                trial = BotTrial(level.fallback, runner)
                trial.play_until(deadline)
        except UserCodeError as failure:
            game = trial.replay_game(len(trial.results), failure.moves)
            point = ReplayPoint(game, len(failure.moves), failure.seat) if game.to_move == failure.seat else None
            return failure_mark(failure.fault, "bot_failed", point)
        if exercise == WARM_UP:
            return make_mark(True, say("exercise.warmed_up", games=level.games))
        return _final_mark(first, trial, reviews_a_pass, LEVEL_SECONDS * time_factor)
