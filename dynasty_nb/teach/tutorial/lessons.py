"""Lessons: a position, a goal, and a check on the real engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from ...engine.edition import Edition
from ...engine.errors import check_choice
from ...engine.game import Game
from ...engine.options import attack_odds, battle_odds
from ...engine.rules import NUMBER_LIMITS, Rules
from ...text import fill_template, say
from ...text.narrator import Narrator
from ..previews import format_odds
from .scenarios import LEARNER, OLGA, is_scenario_over, load_tutorial_data, make_scenario

TextPair = Sequence[str]


class Feedback(NamedTuple):
    solved: bool
    text: str


@cache
def template_values() -> dict[str, Any]:
    """The numbers of the default rules and box, for texts to quote."""
    edition = Edition.default()
    capital_profit = Game(edition=edition).income_of([edition.capital]).profit
    return {name: getattr(Rules, name) for name in NUMBER_LIMITS} | {"capital_profit": capital_profit}


def idea_text(name: str, lang: str) -> str:
    return fill_template(load_tutorial_data("ideas")[name], lang, **template_values())


def game_facts(game: Game, lang: str) -> dict[str, Any]:
    """All that a goal can ask for or a text can quote, read off the game."""
    before = game.after(0)
    events = game.events
    mine = [e.card for e in events if e.kind == "move" and e.seat == LEARNER and e.card and e.counted is not None]
    trick = next((e for e in events if e.kind == "trick"), None)
    fought = [game.edition.battles[e.battle] for e in events if e.battle]
    found = template_values() | {
        "city": next((game.edition.cities[city].name for city in game.cities(LEARNER)), None),
        "won": trick is not None and trick.seat == LEARNER,
        "best": trick.amount if trick else None,
        "value": mine[0].value if mine else None,
        "total": mine[0].total if mine else None,
        "paid": sum(e.amount for e in events if e.kind == "pay" and e.rule == "raise"),
        "bonus": sum(dict(e.income_parts).get("bonus", 0) for e in events),
        "rolls": [e.amount for e in events if e.kind == "roll"],
        "rolled": any(e.kind == "roll" for e in events),
        "tied": any(e.rule == "tie" for e in events),
        "average": round(battle_odds(fought[0]) * fought[0].prize) if fought else None,
        "capital_odds": format_odds(attack_odds(game.rules, held=False, capital=True), lang),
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


def _matches_facts(wanted: Mapping[str, Any], found: Mapping[str, Any]) -> bool:
    return all(found[name] == value for name, value in wanted.items())


@dataclass(frozen=True)
class LessonStep:
    id: str
    shows: Sequence[str]
    task: TextPair
    solution: Sequence[str]
    hints: Sequence[TextPair]
    success: TextPair
    wrong: Sequence[Mapping[str, Any]]
    ideas: Sequence[str] = ()
    scene: TextPair = ("", "")
    position: Mapping[str, Any] = field(default_factory=dict)
    dice: Sequence[int] = ()
    opening: Sequence[str] = ()
    replies: Sequence[str] = ()
    goal: Mapping[str, Any] = field(default_factory=dict)
    question: str = ""
    on_screen: TextPair = ("", "")  # how the task is done in a panel, which a page leaves out

    def start(self, lang: str, rules: Mapping[str, Any] = {}, position: Mapping[str, Any] = {}) -> Game:
        game = make_scenario({**self.position, **position}, self.dice, Rules(**rules), lang)
        for move in self.opening:
            self.play(game, move)
        return game

    def is_over(self, game: Game) -> bool:
        return is_scenario_over(game, 1 if self.position else 0)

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

    def format_text(self, pair: TextPair, lang: str) -> str:
        return fill_template(pair, lang, **game_facts(self.solved_game(lang), lang))

    def evaluate(self, game: Game, lang: str) -> Feedback:
        found = game_facts(game, lang)
        if _matches_facts(self.goal, found):
            return Feedback(True, fill_template(self.success, lang, **found))
        mistake = next(mistake for mistake in self.wrong if _matches_facts(mistake.get("when", {}), found))
        return Feedback(False, fill_template(mistake["text"], lang, **found))

    def answer_choices(self, lang: str) -> dict[int, Feedback]:
        """For a prediction: the right figure and each likely mistake, in rising order."""
        found = {
            game_facts(self.solved_game(lang), lang)[self.question]: Feedback(
                True, self.format_text(self.success, lang)
            )
        }
        for mistake in self.wrong:
            game = self.solved_game(lang, rules=mistake.get("rules", {}), position=mistake.get("position", {}))
            found[game_facts(game, lang)[mistake.get("fact", self.question)]] = Feedback(
                False, self.format_text(mistake["text"], lang)
            )
        return dict(sorted(found.items()))

    def all_hints(self, lang: str) -> list[str]:
        """From the gentlest to the answer."""
        game = self.solved_game(lang)
        narrator = Narrator.from_game(game, lang)
        moves = [narrator.format_move(move) for move in game.moves if move in self.solution]
        answer = game_facts(game, lang)[self.question] if self.question else " → ".join(moves)
        return [*(self.format_text(hint, lang) for hint in self.hints), say("learn.answer", lang, answer=answer)]


class Lesson(NamedTuple):
    """The `caption` is that of its figure, and the `pitfall` is the point on which people go wrong."""

    id: str
    title: TextPair
    teaches: Sequence[str]
    caption: TextPair
    pitfall: TextPair
    steps: tuple[LessonStep, ...]

    @property
    def number(self) -> int:
        return 1 + [lesson.id for lesson in load_lessons()].index(self.id)

    def heading(self, lang: str) -> str:
        return say("learn.heading", lang, number=self.number, title=fill_template(self.title, lang))

    def paragraphs(self, lang: str) -> list[str]:
        """All that it teaches."""
        return [" ".join(idea_text(name, lang) for name in step.ideas) for step in self.steps if step.ideas]


@cache
def load_lessons() -> tuple[Lesson, ...]:
    def lesson(steps: list[dict[str, Any]], **fields: Any) -> Lesson:
        named = (replace(LessonStep(**raw), id=f"{fields['id']}.{raw['id']}") for raw in steps)
        return Lesson(**fields, steps=tuple(named))

    return tuple(lesson(**raw) for raw in load_tutorial_data("lessons"))


def get_lesson(id: str) -> Lesson:
    lessons = {lesson.id: lesson for lesson in load_lessons()}
    return lessons[check_choice(id, "lesson", lessons)]


def find_lesson_for_rule(rule: str) -> Lesson | None:
    return next((lesson for lesson in load_lessons() if rule in lesson.teaches), None)
