"""Exercises that check themselves. Each right answer is worked out from the engine when it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import networkx as nx

from ..bots import players
from ..bots.match import play_out
from ..engine.edition import Edition
from ..engine.errors import brief, checked_choice, checked_type, error, nearest
from ..engine.game import Game
from ..engine.moves import parse_card
from ..engine.options import attack_odds, battle_odds
from ..engine.rules import SWITCHES, Rules
from ..engine.words import Name
from ..text import language, say
from ..text.log import Narrator

__all__ = ["check", "word"]
TOLERANCE = 0.005  # relative, so that 0.167 passes for 1/6
BOT_GAMES, BOT_SHARE = 60, 0.6
MOST_TRICKS = 1000


class Mark(NamedTuple):
    """Whether an answer is `correct`, and the `text` that says so. It is true or false itself."""

    correct: bool
    text: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.text


def _board() -> nx.Graph:
    return Edition.default().board


def _without_moscow() -> nx.Graph:
    return nx.restricted_view(_board(), [Edition.default().capital], [])


def _most_between() -> str:
    scores = nx.betweenness_centrality(_without_moscow())
    return str(max(scores, key=scores.get))


_ANSWERS: dict[str, Callable[[], Any]] = {
    "held_moscow": lambda: attack_odds(Rules(clash_tie="defender"), held=True, capital=True),
    "three_tries": lambda: 1 - (1 - attack_odds(Rules(), held=False, capital=True)) ** 3,
    "neva_prize": lambda: (
        max(battle_odds(b) * b.prize for b in Edition.default().battles.values())
        / battle_odds(Edition.default().battles["neva"])
    ),
    "break_even": lambda: Rules().raise_price / Fraction(1, 3),
    "diameter": lambda: nx.diameter(_board()),
    "detour": lambda: nx.shortest_path_length(_without_moscow(), "tver", "ryazan"),
    "crossroads": _most_between,
}


def _check_bot(bot: Any) -> Mark:
    wins = 0.0
    for number in range(BOT_GAMES):
        game, seat = Game(3, edition=Edition.short(), seed=number), number % 3
        entrants = [bot if at == seat else "random" for at in game.seats]
        seated = [players.make(entrant, f"{number}/{at}") for at, entrant in enumerate(entrants)]
        play_out(game, seated, [players.name_of(entrant) for entrant in entrants], MOST_TRICKS)
        wins += (seat in game.winners) / max(1, len(game.winners))
    passed = wins / BOT_GAMES >= BOT_SHARE
    return Mark(
        passed, say("exercise.bot_right" if passed else "exercise.bot_wrong", share=wins / BOT_GAMES, needed=BOT_SHARE)
    )


def check(exercise: str, answer: Any) -> Mark:
    """Says whether an answer is right, and if not, gives a hint.

    >>> bool(check("three_tries", 1 - (2 / 3) ** 3))
    True
    """
    checked_choice(exercise, "exercise", [*_ANSWERS, "beat_random"])
    if answer is ...:
        return Mark(False, say("exercise.unanswered"))
    if exercise == "beat_random":
        return _check_bot(answer)
    right = _ANSWERS[exercise]()
    if isinstance(right, str):
        correct = Edition.default().find_city(answer) == right
    else:
        correct = isinstance(answer, Real) and right * (1 - TOLERANCE) <= answer <= right * (1 + TOLERANCE)
    return Mark(
        bool(correct), say("exercise.right") if correct else say("exercise.wrong", hint=say(f"exercise.{exercise}"))
    )


def word(name: str, ru: str | None = None) -> str:
    """A name in the language in use, to label a table or a plot with.

    `name` is the id of a city, battle or good of the default edition, a move with one of its cards, or a reading such
    as "tax_rises=on_repeat". With `ru`, it is an English word of your own, and `ru` is the Russian for it.

    >>> word("neva"), word("red 2 city +1"), word("degree", ru="степень")
    ('Battle of the Neva', '♥2+1 City', 'degree')
    >>> use_language("ru")
    >>> word("neva"), word("red 2 city +1"), word("degree", ru="степень")
    ('Невская битва', '♥2+1 Город', 'степень')
    """
    checked_type(name, "name", str, '"tver"')
    lang, edition = language(), Edition.default()
    if ru is not None:
        return Name(name, checked_type(ru, "ru", str, '"степень"'))(lang)
    names = {
        id: thing.name(lang) for part in (edition.cities, edition.battles, edition.goods) for id, thing in part.items()
    }
    readings = [f"{switch}={value}" for switch, values in SWITCHES.items() for value in values]
    names |= {reading: say(f"setting.{reading}") for reading in readings}
    if name in names:
        return names[name]
    card = parse_card(name, edition.effects)
    if card is None or card.card not in edition.deck:
        raise error("no_word", value=brief(name), suggestion=nearest(name, [*names, *edition.deck]))
    return Narrator(edition, Rules(), (), lang).move(card)
