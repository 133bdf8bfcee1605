"""The ladder for pupils' bots: on each rung a bot plays two copies of a rival, and must win its share."""

from __future__ import annotations

import time
from typing import Any, NamedTuple

from ..bots import players
from ..bots.coach import Mistake, review
from ..bots.players import BotLike
from ..engine.edition import Edition
from ..engine.game import Game
from ..engine.moves import Card
from ..engine.rules import Rules
from ..engine.view import View
from ..lab.arena.jobs import Forfeit, Match
from ..lab.arena.moments import Moment, replayed
from ..lab.measures import win_share
from ..lab.runner import progress_bar
from ..lab.sending import sendable
from ..text import language, say
from ..text.log import Narrator
from . import rivals
from .apart import Apart, apart, failed
from .marks import Mark, marked, wrong

SEATS, MOST_TRICKS = 3, 1000
GAMES_BETWEEN_LOOKS = 60
# A rung ends early once the share is this many standard errors from the one needed. Luck goes so far once in 700 looks.
CLEAR_ERRORS = 3
RUNG_SECONDS = 120
QUIET_SECONDS = 3  # before a progress bar is shown
GAMES_REVIEWED = 3
WASTEFUL = 5  # cards in a game: each costs too little to be its worst move, but together they lose it
WARM_UP = "warm_up"


class Rung(NamedTuple):
    """The `rival`, the id of its `name`, the share of wins that is `needed`, and the most `games` that are played."""

    rival: BotLike
    name: str
    needed: float
    games: int
    is_short: bool = False


RUNGS = {
    WARM_UP: Rung("random", "random", 0, SEATS, is_short=True),
    "beat_random": Rung("random", "random", 0.6, 60, is_short=True),
    "beat_miser": Rung(rivals.miser, "miser", 0.5, 600),
    "beat_follower": Rung(rivals.follower, "follower", 0.43, 600),
    "beat_marksman": Rung(rivals.marksman, "marksman", 0.38, 900),
    "beat_steady": Rung("steady", "steady", 0.38, 600),
}
_TAKES_OUR_BOTS = (WARM_UP, "beat_random")


class _Result(NamedTuple):
    number: int
    share: float
    moves: list[str]


class _Climb:
    """Each deal is played from every seat, so that a copy of the rival wins a third of the games, and no more."""

    def __init__(self, rung: Rung, place: Apart) -> None:
        self.rung, self.place = rung, place
        self.edition = Edition.short() if rung.is_short else Edition.default()
        self.results: list[_Result] = []
        self.box = sendable((Rules(), self.edition))

    @property
    def share(self) -> float:
        return sum(result.share for result in self.results) / len(self.results)

    def errors_above(self, level: float) -> float:
        return float((self.share - level) / (level * (1 - level) / len(self.results)) ** 0.5)

    def is_settled(self) -> bool:
        if len(self.results) == self.rung.games:
            return True
        is_time_to_look = self.results and len(self.results) % GAMES_BETWEEN_LOOKS == 0
        return bool(is_time_to_look and abs(self.errors_above(self.rung.needed)) > CLEAR_ERRORS)

    def play(self) -> None:
        number = len(self.results)
        seat, seed = number % SEATS, f"ladder/{number // SEATS}"
        bots = [self.place.code if other == seat else self.rung.rival for other in range(SEATS)]
        match = Match(self.box, bots, seed, MOST_TRICKS, draws_starts=False, only_timed=seat)
        winners, moves = self.place.run(match)
        self.results.append(_Result(number, win_share(winners, seat) if winners else 0, moves))

    def game(self, number: int, moves: Any) -> Game:
        numbers = iter(range(1, SEATS))
        rival = say(f"exercise.name_{self.rung.name}")
        names = [
            say("exercise.your_bot") if at == number % SEATS else f"{rival} {next(numbers)}" for at in range(SEATS)
        ]
        return replayed(names, Rules(), self.edition, f"ladder/{number // SEATS}", moves)

    def worst_move(self, is_wanted: bool) -> tuple[Moment, Mistake | None]:
        """The costliest that the coach is sure of, in the first games that the bot lost, or else in its first."""
        first = sorted(self.results, key=lambda result: result.share)[:GAMES_REVIEWED]
        games = [(self.game(result.number, result.moves), result.number % SEATS) for result in first]
        for game, seat in games:
            if is_wanted and game.over and (mistakes := review(game, seat, 1)):
                return Moment(game, mistakes[0].number, seat), mistakes[0]
        return Moment(games[0][0], len(games[0][0].moves), games[0][1]), None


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


def _verdict(climb: _Climb, reviews_a_pass: bool) -> Mark:
    rung, games, is_late = climb.rung, len(climb.results), not climb.is_settled()
    if is_late and not (climb.share >= rung.needed and climb.errors_above(1 / SEATS) > CLEAR_ERRORS):
        return wrong("too_slow", say("exercise.out_of_seconds", games=games, seconds=RUNG_SECONDS, share=climb.share))
    has_passed = climb.share >= rung.needed
    figures = {"share": climb.share, "games": games, "needed": rung.needed, "rivals": say(f"exercise.two_{rung.name}")}
    headline = say("exercise.bot_right" if has_passed else "exercise.bot_wrong", **figures)
    moment, mistake = climb.worst_move(reviews_a_pass or not has_passed)
    if mistake is None:
        lines, kind = [say("exercise.no_worst_move")], "worst_unknown"
    else:
        narrator, kind = Narrator.of(moment.game, language()), f"worst_{_kind_of(mistake, moment.view)}"
        moves = {"played": narrator.move(mistake.played), "better": narrator.move(mistake.better)}
        where = "worst_start_move" if moment.view.phase == "start" else "worst_move"
        worst = say(f"exercise.{where}", trick=mistake.trick, loss=int(round(mistake.loss, -1)), **moves)
        lines = [f"{worst} {say(f'exercise.{kind}')}"]
    if not has_passed and (wasted := _cards_wasted(moment.game, moment.seat or 0)) >= WASTEFUL:
        lines, kind = [*lines, f"{say('exercise.wasted_count', count=wasted)} {say('exercise.wasteful')}"], "wasteful"
    return marked(has_passed, headline, *lines, say("exercise.how_to_replay"), mistake=kind, moment=moment)


def climb_rung(exercise: str, bot: Any, reviews_a_pass: bool) -> Mark:
    """The review takes seconds, and nobody reads it when a folder is marked."""
    rung = RUNGS[exercise]
    if not players.is_bot(bot):
        return wrong("not_a_bot")
    if isinstance(bot, str) and exercise not in _TAKES_OUR_BOTS:
        return wrong("not_your_bot")
    with apart(bot) as place:
        climb, deadline = _Climb(rung, place), time.monotonic() + RUNG_SECONDS
        try:
            climb.play()
            with progress_bar(rung.games, shown=True, delay=QUIET_SECONDS) as bar:
                while not climb.is_settled() and time.monotonic() < deadline:
                    climb.play()
                    bar.update()
        except Forfeit as forfeit:
            game = climb.game(len(climb.results), forfeit.moves)
            moment = Moment(game, len(forfeit.moves), forfeit.seat) if game.to_move == forfeit.seat else None
            return failed(forfeit, "bot_failed", moment)
    return (
        marked(True, say("exercise.warmed_up", games=rung.games))
        if exercise == WARM_UP
        else _verdict(climb, reviews_a_pass)
    )
