"""Lessons: a position, a goal, and a check on the real engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from ..engine.errors import checked_choice
from ..engine.game import Game
from ..engine.options import attack_odds, battle_odds
from ..engine.rules import NUMBERS, Rules
from ..text import fill, say
from ..text.log import Narrator
from .stage import is_played_out, read, staged

LEARNER, OLGA = 0, 1
Pair = Sequence[str]


class Verdict(NamedTuple):
    solved: bool
    text: str


def facts(game: Game) -> dict[str, Any]:
    """All that a goal can ask for or a text can quote, read off the game."""
    before, events = game.after(0), game.events
    mine = [e.detail for e in events if e.kind == "move" and e.seat == LEARNER and e.rule in ("lead", "follow")]
    trick = next((e for e in events if e.kind == "trick"), None)
    fought = [game.edition.battles[e.detail] for e in events if e.kind in ("victory", "defeat")]
    found: dict[str, Any] = {name: getattr(game.rules, name) for name in NUMBERS} | {
        "won": trick is not None and trick.seat == LEARNER,
        "best": trick.amount if trick else None,
        "value": mine[0].value if mine else None,
        "total": mine[0].total if mine else None,
        "paid": sum(e.amount for e in events if e.kind == "pay" and e.rule == "raise"),
        "bonus": sum(dict(e.detail).get("bonus", 0) for e in events if e.is_income),
        "rolls": [e.amount for e in events if e.kind == "roll"],
        "rolled": any(e.kind == "roll" for e in events),
        "tied": any(e.rule == "tie" for e in events),
        "average": round(battle_odds(fought[0]) * fought[0].prize) if fought else None,
        "capital_odds": attack_odds(game.rules, held=False, capital=True),
        "has_capital": game.owners.get(game.edition.capital) == LEARNER,
        "richest": game.coins[LEARNER] > max(game.coins[1:]),
        "over": game.over,
    }
    for prefix, seat in (("", LEARNER), ("olga_", OLGA)):
        found |= {
            f"{prefix}coins": game.coins[seat],
            f"{prefix}gain": game.coins[seat] - before.coins[seat],
            f"{prefix}profit": game.profit(seat),
            f"{prefix}profit_before": before.profit(seat),
            f"{prefix}rate": game.tax[seat],
        }
    return found


def _hold(wanted: Mapping[str, Any], found: Mapping[str, Any]) -> bool:
    return all(found[name] == value for name, value in wanted.items())


@dataclass(frozen=True)
class Step:
    id: str
    text: Pair
    task: Pair
    solution: Sequence[str]
    hints: Sequence[Pair]
    success: Pair
    wrong: Sequence[Mapping[str, Any]]
    position: Mapping[str, Any] = field(default_factory=dict)
    dice: Sequence[int] = ()
    opening: Sequence[str] = ()
    replies: Sequence[str] = ()
    goal: Mapping[str, Any] = field(default_factory=dict)
    question: str = ""

    def start(self, lang: str, rules: Mapping[str, Any] = {}, position: Mapping[str, Any] = {}) -> Game:
        game = staged({**self.position, **position}, self.dice, Rules(**rules), lang)
        for move in self.opening:
            self.play(game, move)
        return game

    def is_over(self, game: Game) -> bool:
        return is_played_out(game, 1 if self.position else 0)

    def play(self, game: Game, move: str) -> None:
        """The learner's move, and the rivals' replies."""
        game.play(move)
        while game.to_move != LEARNER and not self.is_over(game):
            legal = game.legal_moves()
            game.play(next((reply for reply in self.replies if reply in legal), legal[0]))

    def solved_game(self, lang: str, **changes: Mapping[str, Any]) -> Game:
        game = self.start(lang, **changes)
        for move in self.solution:
            self.play(game, move)
        return game

    def words(self, pair: Pair, lang: str) -> str:
        return fill(pair, lang, **facts(self.solved_game(lang)))

    def judge(self, game: Game, lang: str) -> Verdict:
        found = facts(game)
        if _hold(self.goal, found):
            return Verdict(True, fill(self.success, lang, **found))
        mistake = next(mistake for mistake in self.wrong if _hold(mistake.get("when", {}), found))
        return Verdict(False, fill(mistake["text"], lang, **found))

    def answers(self, lang: str) -> dict[int, Verdict]:
        """For a prediction: the right figure and each likely mistake, in rising order."""
        found = {facts(self.solved_game(lang))[self.question]: Verdict(True, self.words(self.success, lang))}
        for mistake in self.wrong:
            game = self.solved_game(lang, rules=mistake.get("rules", {}), position=mistake.get("position", {}))
            found[facts(game)[mistake.get("fact", self.question)]] = Verdict(False, self.words(mistake["text"], lang))
        return dict(sorted(found.items()))

    def all_hints(self, lang: str) -> list[str]:
        """From the gentlest to the answer."""
        game = self.solved_game(lang)
        narrator = Narrator.of(game, lang)
        moves = [narrator.move(move) for move in game.moves if move in self.solution]
        answer = facts(game)[self.question] if self.question else " → ".join(moves)
        return [*(self.words(hint, lang) for hint in self.hints), say("ui.answer", lang, answer=answer)]


class Lesson(NamedTuple):
    id: str
    title: Pair
    teaches: Sequence[str]
    steps: tuple[Step, ...]


@cache
def course() -> tuple[Lesson, ...]:
    return tuple(
        Lesson(
            raw["id"],
            raw["title"],
            raw["teaches"],
            tuple(Step(**s | {"id": f"{raw['id']}.{s['id']}"}) for s in raw["steps"]),
        )
        for raw in read("lessons")
    )


def lesson_named(id: str) -> Lesson:
    lessons = {lesson.id: lesson for lesson in course()}
    return lessons[checked_choice(id, "lesson", lessons)]


def lesson_for(rule: str) -> Lesson | None:
    return next((lesson for lesson in course() if rule in lesson.teaches), None)
