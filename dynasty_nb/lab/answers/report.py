"""Shows how the questions were answered, as a data frame, a table and sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ...engine import Edition, Rules
from ...engine.game import check_player_names
from ...text import language, say
from ...text.narrator import Narrator
from .tally import ANSWERS_COLUMN, Answer, QuestionTally, tally_questions

if TYPE_CHECKING:
    import pandas as pd

MAX_ANSWERS_LISTED = 7
FRAME_COLUMNS = ("rule", "question", "prompt", "answer", "count", "share", "guessed", "understood")


class PlayedUnder(Protocol):
    """What is needed of a `Plan` to word its answers."""

    @property
    def bots(self) -> Sequence[object]: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def edition(self) -> Edition: ...


class AnswerGroup(NamedTuple):
    """The `questions` that were asked under one `plan`. The `key` is its side, its value or its entrant."""

    plan: PlayedUnder
    questions: Sequence[QuestionTally]
    key: object = None

    @staticmethod
    def from_games(plan: PlayedUnder, games: pd.DataFrame, key: object = None) -> AnswerGroup:
        answers: Iterable[Counter[Answer]] = games.get(ANSWERS_COLUMN, ())
        return AnswerGroup(plan, tally_questions(answers), key)

    def narrator(self, lang: str) -> Narrator:
        return Narrator(self.plan.edition, self.plan.rules, check_player_names(len(self.plan.bots)), lang)


class Grouping(NamedTuple):
    """What tells the groups apart: the frame's `column`, and functions that word its `title` and each key's `text`."""

    column: str
    title: Callable[[str], str]
    text: Callable[[object, str], str]


class AnswerReport:
    """The answers behind a result. It is false if no rule asked anything."""

    def __init__(self, groups: Iterable[AnswerGroup] = (), grouping: Grouping | None = None) -> None:
        self.groups = list(groups)
        self._grouping = grouping
        self._asked = [(group, question) for group in self.groups for question in group.questions]

    def __bool__(self) -> bool:
        return bool(self._asked)

    @property
    def is_understood(self) -> bool:
        """Whether the bots could tell the answers apart, for every question in every group."""
        return all(question.is_understood for _, question in self._asked)

    def _ids_of_rule(self, question: QuestionTally) -> Sequence[object]:
        return sorted({other.id for _, other in self._asked if other.id.rule == question.id.rule})

    def _number(self, question: QuestionTally) -> int:
        return self._ids_of_rule(question).index(question.id) + 1

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        rows = []
        for group, question in self._asked:
            prompt = question.prompts.most_common(1)[0][0](language()) if question.prompts else ""
            about = (group.key, question.id.rule, self._number(question), prompt)
            verdict = (question.guessed, question.is_understood)
            rows += [(*about, str(move), n, n / question.total, *verdict) for move, n in question.moves.most_common()]
        frame = pd.DataFrame(rows, columns=["key", *FRAME_COLUMNS])
        return frame.rename(columns={"key": self._grouping.column}) if self._grouping else frame.drop(columns="key")

    def _question_text(self, group: AnswerGroup, question: QuestionTally, lang: str) -> str:
        rule = group.narrator(lang).action_name(question.id.rule)
        if question.prompts:
            key = "lab.question_prompt" if len(question.prompts) == 1 else "lab.question_example"
            return say(key, lang, rule=rule, prompt=question.prompts.most_common(1)[0][0])
        key = "lab.question_number" if len(self._ids_of_rule(question)) > 1 else "lab.quoted"
        return say(key, lang, text=rule, number=self._number(question))

    def _answers_text(self, group: AnswerGroup, question: QuestionTally, lang: str) -> str:
        narrator = group.narrator(lang)
        listed = question.moves.most_common(MAX_ANSWERS_LISTED)
        counts = [(narrator.format_move(move, question.id.kind), count) for move, count in listed]
        if rest := question.total - sum(count for _, count in listed):
            counts.append((say("lab.other_answers", lang), rest))
        return "; ".join(f"{text} — {_share_text(count / question.total)}" for text, count in counts)

    def table(self, lang: str) -> tuple[list[str], list[list[str]]]:
        """The header, and a row for each question in each group."""
        header = [say(f"lab.{key}", lang) for key in ("question", "answers", "guessed", "times_asked")]
        rows = []
        for group, question in self._asked:
            texts = [self._question_text(group, question, lang), self._answers_text(group, question, lang)]
            label = [self._grouping.text(group.key, lang)] if self._grouping else []
            rows.append([*label, *texts, _share_text(question.guessed), str(question.total)])
        return [self._grouping.title(lang), *header] if self._grouping else header, rows

    def lines(self, lang: str) -> list[str]:
        """The table as plain text."""
        lines = []
        for *label, question, answers, guessed, total in self.table(lang)[1]:
            line = say("lab.answers_line", lang, question=question, answers=answers, guessed=guessed, total=total)
            lines.append(": ".join([*label, line]))
        return [say("lab.answers_title", lang), *lines] if lines else []

    def warning(self, lang: str | None) -> str:
        """Names the questions whose answers the bots could not tell apart; empty if there are none."""
        lang = language(lang)
        worst: dict[object, str] = {}
        for group, question in sorted(self._asked, key=lambda pair: -pair[1].guessed):
            if not question.is_understood and question.id not in worst:
                habits = [say(f"lab.habit_{place}", lang, bot=bot) for bot, place in question.habits.items()]
                reason = "; ".join(habits) or say("lab.guessed_share", lang, share=_share_text(question.guessed))
                worst[question.id] = f"{self._question_text(group, question, lang)} ({reason})"
        return say("lab.not_understood", lang, questions="; ".join(worst.values())) if worst else ""


def _share_text(share: float) -> str:
    """Only none and all are shown as 0% and 100%."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
