"""Counts the answers to each question, and those of them that were guesses."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...engine import PASS, Move, Name

if TYPE_CHECKING:
    from ...bots.runner import AnswerRecord
    from ...engine.moves import QuestionId

ANSWERS_COLUMN = "<answers>"  # of a game's row, which has it only if the rules have extras
MAX_GUESSED_SHARE = 0.5  # of a question's answers, for it to count as understood
MIN_HABIT_ANSWERS = 5  # fewer may all be the first option by chance
Place = Literal["first", "middle", "last"]


class Answer(NamedTuple):
    """One answer of a `bot`, and its `place` among the options. `is_guess` is None for a user's bot."""

    question: QuestionId
    prompt: Name | None
    move: Move
    place: Place
    bot: str
    is_guess: bool | None


def count_answers(records: Iterable[AnswerRecord], bots: Sequence[str]) -> Counter[Answer]:
    """The answers of one game. `bots` has the name of each seat's bot."""
    answers: Counter[Answer] = Counter()
    for question, move, is_guess in records:
        assert question.id is not None
        prompt = Name(question.prompt("en"), question.prompt("ru")) if question.prompt else None
        last = PASS if question.may_pass else question.targets[-1]
        place: Place = "first" if move == question.targets[0] else "last" if move == last else "middle"
        answers[Answer(question.id, prompt, move, place, bots[question.seat], is_guess)] += 1
    return answers


class QuestionTally:
    """All the answers to one question. `habits` has the users' bots that always took the first or the last option."""

    def __init__(self, id: QuestionId, answers: Counter[Answer]) -> None:
        self.id = id
        self.total = answers.total()
        self.moves: Counter[Move] = Counter()
        self.prompts: Counter[Name] = Counter()
        self.guesses = 0
        places: dict[str, Counter[Place]] = defaultdict(Counter)
        for answer, count in answers.items():
            self.moves[answer.move] += count
            if answer.prompt:
                self.prompts[answer.prompt] += count
            if answer.is_guess is None:
                places[answer.bot][answer.place] += count
            elif answer.is_guess:
                self.guesses += count
        self.habits: dict[str, Place] = {}
        for bot, taken in places.items():
            ((place, count),) = taken.most_common(1)
            if len(taken) == 1 and place != "middle" and count >= MIN_HABIT_ANSWERS:
                self.habits[bot] = place
                self.guesses += count

    @property
    def guessed(self) -> float:
        """The share of the answers that were guesses, or were given by habit."""
        return self.guesses / self.total

    @property
    def is_understood(self) -> bool:
        return self.guessed <= MAX_GUESSED_SHARE


def tally_questions(games: Iterable[Counter[Answer]]) -> list[QuestionTally]:
    """A tally for each question that was asked in these games, by rule and in the order of its code."""
    questions: dict[QuestionId, Counter[Answer]] = defaultdict(Counter)
    for answers in games:
        for answer, count in answers.items():
            questions[answer.question][answer] += count
    return [QuestionTally(id, questions[id]) for id in sorted(questions)]
