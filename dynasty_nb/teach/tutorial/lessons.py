"""The lessons in `data/lessons.toml`. Each step has a position and a goal, which is checked by playing the game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from ...engine import Edition, Game, Rules
from ...engine.dice import attack_odds, battle_odds
from ...engine.errors import check_choice
from ...engine.rules import NUMBER_LIMITS
from ...text import fill_template, say
from ...text.narrator import Narrator
from ..previews import format_odds
from .scenarios import LEARNER, OLGA, is_scenario_over, load_tutorial_data, make_scenario

TextPair = Sequence[str]


class Feedback(NamedTuple):
    """Whether the learner's answer was right, and what to tell them."""

    solved: bool
    text: str


@cache
def template_values() -> dict[str, object]:
    """The numbers of the default rules and edition, for texts to quote."""
    edition = Edition.default()
    capital_profit = Game(edition=edition).income_of([edition.capital]).profit
    return {name: getattr(Rules, name) for name in NUMBER_LIMITS} | {"capital_profit": capital_profit}


def idea_text(name: str, lang: str) -> str:
    """The explanation of one idea from `data/ideas.toml`."""
    return fill_template(load_tutorial_data("ideas")[name], lang, **template_values())


def game_facts(game: Game, lang: str) -> dict[str, Any]:
    """The values, by name, that a step's goal can test and its texts can quote."""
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
        "winning_faces": len(fought[0].faces) if fought else None,
        "battle_odds": format_odds(battle_odds(fought[0]), lang) if fought else None,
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


def _matches_facts(wanted: Mapping[str, object], found: Mapping[str, object]) -> bool:
    return all(found[name] == value for name, value in wanted.items())


@dataclass(frozen=True)
class LessonStep:
    """One task of a lesson. The head of `data/lessons.toml` explains the fields."""

    id: str
    shows: Sequence[str]
    task: TextPair
    solution: Sequence[str]
    hints: Sequence[TextPair]
    success: TextPair
    wrong: Sequence[Mapping[str, Any]]
    ideas: Sequence[str] = ()
    scene: TextPair = ("", "")
    position: Mapping[str, object] = field(default_factory=dict)
    dice: Sequence[int] = ()
    opening: Sequence[str] = ()
    replies: Sequence[str] = ()
    goal: Mapping[str, object] = field(default_factory=dict)
    question: str = ""
    on_screen: TextPair = ("", "")  # how to do the task in a panel; a printed page leaves it out

    def start(self, lang: str, rules: Mapping[str, object] = {}, position: Mapping[str, object] = {}) -> Game:
        """The game at the start of the step, with any changes to the default `rules` and to its `position`."""
        game = make_scenario({**self.position, **position}, self.dice, Rules().replace(**rules), lang)
        for move in self.opening:
            self.play(game, move)
        return game

    def is_over(self, game: Game) -> bool:
        """Whether the learner has made all of the step's moves."""
        return is_scenario_over(game, 1 if self.position else 0)

    def play(self, game: Game, move: str) -> None:
        """Plays the learner's move, and then the rivals' replies."""
        game.play(move)
        while game.to_move != LEARNER and not self.is_over(game):
            legal = game.legal_moves()
            game.play(next((reply for reply in self.replies if reply in legal), legal[0]))

    def solved_game(self, lang: str, **changes: Mapping[str, object]) -> Game:
        """The game after the `solution`. The `changes` are as for `start`."""
        game = self.start(lang, **changes)
        for move in self.solution:
            self.play(game, move)
        return game

    def format_text(self, pair: TextPair, lang: str) -> str:
        """Fills in one of the step's texts with the facts of the solved game."""
        return fill_template(pair, lang, **game_facts(self.solved_game(lang), lang))

    def evaluate(self, game: Game, lang: str) -> Feedback:
        """Checks the learner's game against the `goal`. If it fails, the first matching `wrong` entry says why."""
        found = game_facts(game, lang)
        if _matches_facts(self.goal, found):
            return Feedback(True, fill_template(self.success, lang, **found))
        mistake = next(mistake for mistake in self.wrong if _matches_facts(mistake.get("when", {}), found))
        return Feedback(False, fill_template(mistake["text"], lang, **found))

    def answer_choices(self, lang: str) -> dict[int, Feedback]:
        """For a step with a `question`: the right number and the likely wrong ones, ascending, with their feedback."""
        right = game_facts(self.solved_game(lang), lang)[self.question]
        choices = {right: Feedback(True, self.format_text(self.success, lang))}
        for mistake in self.wrong:
            game = self.solved_game(lang, rules=mistake.get("rules", {}), position=mistake.get("position", {}))
            wrong = game_facts(game, lang)[mistake.get("fact", self.question)]
            choices[wrong] = Feedback(False, self.format_text(mistake["text"], lang))
        return dict(sorted(choices.items()))

    def all_hints(self, lang: str) -> list[str]:
        """The step's hints, from the vaguest to the answer itself."""
        game = self.solved_game(lang)
        narrator = Narrator.from_game(game, lang)
        moves = [narrator.format_move(move) for move in game.moves if move in self.solution]
        answer = game_facts(game, lang)[self.question] if self.question else " → ".join(moves)
        return [*(self.format_text(hint, lang) for hint in self.hints), say("learn.answer", lang, answer=answer)]


class Lesson(NamedTuple):
    """A lesson. It `teaches` some rules, `caption` goes under its figure, and `pitfall` warns of a common mistake."""

    id: str
    title: TextPair
    teaches: Sequence[str]
    caption: TextPair
    pitfall: TextPair
    steps: tuple[LessonStep, ...]

    @property
    def number(self) -> int:
        """Its place in the course, from 1."""
        return 1 + [lesson.id for lesson in load_lessons()].index(self.id)

    def heading(self, lang: str) -> str:
        """Its number and title."""
        return say("learn.heading", lang, number=self.number, title=fill_template(self.title, lang))

    def paragraphs(self, lang: str) -> list[str]:
        """The lesson's explanations as prose, with a paragraph for each step."""
        return [" ".join(idea_text(name, lang) for name in step.ideas) for step in self.steps if step.ideas]


@cache
def load_lessons() -> tuple[Lesson, ...]:
    """The lessons, in order. A step's id is "lesson.step"."""
    lessons = []
    for raw in load_tutorial_data("lessons"):
        steps = tuple(LessonStep(**step | {"id": f"{raw['id']}.{step['id']}"}) for step in raw["steps"])
        lessons.append(Lesson(**raw | {"steps": steps}))
    return tuple(lessons)


def get_lesson(id: str) -> Lesson:
    """The lesson that the user has named."""
    lessons = {lesson.id: lesson for lesson in load_lessons()}
    return lessons[check_choice(id, "lesson", lessons)]


def find_lesson_for_rule(rule: str) -> Lesson | None:
    """The first lesson that teaches the rule, if any does."""
    return next((lesson for lesson in load_lessons() if rule in lesson.teaches), None)
