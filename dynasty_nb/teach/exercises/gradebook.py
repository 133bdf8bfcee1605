"""Marks a folder of handed-in work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from ...engine import PathLike
from ...engine.errors import check_bool
from ...lab.plots import plot_stacked_bars
from ...lab.result import MULTILINE_CELL_STYLE, LabResult, TextGrid, render_html_grid
from ...render.colours import GAIN, LOSS
from ...render.html import Html, join, tag
from ...render.mpl_painter import Plot
from ...text import catalogue, say
from ...workers import check_seconds, worker_count
from ...workers.submissions.folder import read_submissions
from ...workers.submissions.runner import DEFAULT_FILE_SECONDS, FileResult, TimeLimits, run_submissions
from .checking import LESSONS
from .marks import UNANSWERED

MAX_MISTAKES = 10
MAX_ERRORS = 3
MAX_ANSWERS = 3
EXERCISES = [exercise for lesson in LESSONS.values() for exercise in lesson]
_MARK_STYLES = {"✓": f"background-color:{GAIN};color:#fff", "✗": f"background-color:{LOSS};color:#fff"}
_MARK_VALUES = {"right": 1, "wrong": 0}


class _Answer(NamedTuple):
    correct: bool
    mistake: str
    given: str


def _last_answers(run: FileResult) -> dict[str, _Answer]:
    """Of several answers to one exercise, the last counts."""
    return {
        note["exercise"]: _Answer(note.get("correct") is True, str(note.get("mistake")), str(note.get("answer")))
        for note in run.checks
        if note.get("exercise") in EXERCISES and note.get("mistake") != UNANSWERED
    }


def _best_answers(runs: Sequence[FileResult]) -> dict[str, _Answer]:
    """Of two copies of a notebook, the better one counts."""
    answers = [answer for run in runs for answer in _last_answers(run).items()]
    return dict(sorted(answers, key=lambda answer: answer[1].correct))


def _format_errors(runs: Sequence[FileResult]) -> str:
    errors = list(dict.fromkeys(trouble for run in runs for trouble in run.errors))
    if not errors and not any(run.checks for run in runs):
        return say("exercise.no_checks")
    more = [say("exercise.more_troubles", count=len(errors) - MAX_ERRORS)] if errors[MAX_ERRORS:] else []
    return "\n".join([*errors[:MAX_ERRORS], *more])


def exercise_label(exercise: str, lang: str | None) -> str:
    """As the lessons number it: "Dice 3"."""
    lesson = next(lesson for lesson, exercises in LESSONS.items() if exercise in exercises)
    return say(f"exercise.label_{lesson}", lang, number=LESSONS[lesson].index(exercise) + 1)


def _hint_text(mistake: str, lang: str | None) -> str:
    return say(f"exercise.{mistake}", lang) if mistake in catalogue("exercise") else ""


class Gradebook(LabResult):
    """`frame` has a row for each pupil and a column for each exercise: 1 if right, 0 if wrong, empty if unanswered.

    Its last columns are the `total` and any `trouble` in running the work. `mistakes` has the class's wrong answers,
    the commonest first: the `exercise`, the `count` and names of the `pupils`, their `answers`, and the `hint`'s id.
    """

    _highlights = _MARK_STYLES

    def __init__(self, runs: Mapping[str, Sequence[FileResult]], remarks: Sequence[str]) -> None:
        answers = {pupil: _best_answers(own) for pupil, own in runs.items()}
        checked = [note.get("exercise") for own in runs.values() for run in own for note in run.checks]
        self._exercises = [each for lesson in LESSONS.values() if any(e in checked for e in lesson) for each in lesson]
        self._remarks = remarks
        marks = [
            [int(own[each].correct) if each in own else None for each in self._exercises] for own in answers.values()
        ]
        self.frame = pd.DataFrame(marks, pd.Index(list(runs), name="pupil"), self._exercises, dtype="Int64")
        self.frame["total"] = [sum(answer.correct for answer in own.values()) for own in answers.values()]
        self.frame["trouble"] = [_format_errors(own) for own in runs.values()]
        self.mistakes = _mistakes_frame(answers)

    def plot(self, lang: str | None = None) -> Plot:
        """How many pupils have each exercise right, and how many have it wrong."""
        marks = self.frame[self._exercises]
        counts = {
            say(f"exercise.count_{key}", lang): marks.eq(mark).sum().tolist() for key, mark in _MARK_VALUES.items()
        }
        labels = [exercise_label(exercise, lang) for exercise in self._exercises]
        return plot_stacked_bars(labels, counts, say("exercise.by_exercise", lang), say("exercise.pupils", lang))

    def _paragraphs(self, lang: str | None) -> list[str]:
        with_errors = int((self.frame["trouble"] != "").sum())
        return [say("exercise.marked", lang, pupils=len(self.frame), troubled=with_errors), *self._remarks]

    def _rows(self, signs: Sequence[str]) -> list[list[str]]:
        """`signs` are the symbols for a wrong answer, a right one, and no answer."""
        return [
            [pupil, *(signs[2 if pd.isna(mark) else mark] for mark in marks), str(total), trouble]
            for pupil, *marks, total, trouble in self.frame.itertuples()
        ]

    def _header(self, lang: str | None) -> list[str]:
        pupil, total, trouble = (say(f"exercise.{key}", lang) for key in ("pupil", "total", "trouble"))
        return [pupil, *(exercise_label(exercise, lang) for exercise in self._exercises), total, trouble]

    def _legend(self, lang: str | None) -> str:
        return say("exercise.signs", lang, count=len(self._exercises))

    def _grid(self, lang: str | None) -> TextGrid:
        """To fit a page, only a lesson's first exercise has its name, and the remarks come below."""
        pupil, *labels, total, _ = self._header(lang)
        numbers = [name if name.endswith(" 1") else name.rpartition(" ")[2] for name in labels]
        return TextGrid([pupil, *numbers, total], [row[:-1] for row in self._rows("✗✓–")], self._legend(lang))

    def _mistakes_grid(self, lang: str | None) -> TextGrid:
        header = [say(f"exercise.{key}", lang) for key in ("exercise", "pupils", "answers", "hint_given", "who")]
        rows = [
            [
                exercise_label(row.exercise, lang),
                str(len(row.pupils)),
                "; ".join(row.answers),
                _hint_text(row.hint, lang),
                ", ".join(row.pupils),
            ]
            for row in self.mistakes.head(MAX_MISTAKES).itertuples()
        ]
        return TextGrid(header, rows)

    def _readable_rows(self, lang: str) -> list[Sequence[str]]:
        """Marks are 1 and 0 here, so that a spreadsheet can add them up."""
        header, rows, _ = self._mistakes_grid(lang)
        mistakes: list[Sequence[str]] = [[], [say("exercise.commonest", lang)], header, *rows] if rows else []
        words = [[paragraph] for paragraph in self._paragraphs(lang)]
        return [self._header(lang), *self._rows(("0", "1", "")), *mistakes, [], *words]

    def _appendix_html(self, lang: str | None) -> Html:
        errors = [[pupil, trouble] for pupil, trouble in self.frame["trouble"].items() if trouble]
        remarks = TextGrid([say("exercise.pupil", lang), say("exercise.trouble", lang)], errors)
        parts = []
        for title, table in (("troubles", remarks), ("commonest", self._mistakes_grid(lang))):
            if table.rows:
                parts.append(tag("p", tag("strong", say(f"exercise.{title}", lang))))
                grid = render_html_grid(table.header, table.rows, MULTILINE_CELL_STYLE)
                parts.append(tag("div", grid, style="overflow-x:auto"))
        return join(parts)

    def __repr__(self) -> str:
        """For a terminal, where a column for each exercise would not fit."""
        lessons = {lesson: own for lesson, own in LESSONS.items() if own[0] in self._exercises}
        signs = self.frame[self._exercises].map(lambda mark: "–" if pd.isna(mark) else "✗✓"[int(mark)])
        columns = {
            say(f"exercise.lesson_{lesson}"): signs[list(own)].agg("".join, axis=1) for lesson, own in lessons.items()
        }
        table = pd.DataFrame(columns | {say("exercise.total"): self.frame["total"]}).rename_axis(None)
        lines = [*self._paragraphs(None), "", table.to_string(), self._legend(None), ""]
        lines += [f"{pupil}: {trouble}" for pupil, trouble in self.frame["trouble"].items() if trouble]
        if rows := self._mistakes_grid(None).rows:
            lines += ["", say("exercise.commonest")]
            lines += [
                f"{count} × {name}{f' ({given})' if given else ''}: {hint}" for name, count, given, hint, _ in rows
            ]
        return "".join(sign if sign.isprintable() or sign in "\n\u00a0" else "?" for sign in "\n".join(lines).strip())


def _mistakes_frame(answers: Mapping[str, Mapping[str, _Answer]]) -> pd.DataFrame:
    made: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for exercise in EXERCISES:
        for pupil, own in answers.items():
            if exercise in own and not own[exercise].correct:
                made[exercise, own[exercise].mistake][pupil] = own[exercise].given
    rows = [
        (exercise, len(given), tuple(given), tuple(filter(None, dict.fromkeys(given.values())))[:MAX_ANSWERS], mistake)
        for (exercise, mistake), given in made.items()
    ]
    rows.sort(key=lambda row: -row[1])
    return pd.DataFrame(rows, columns=["exercise", "count", "pupils", "answers", "hint"])


def grade(
    folder: PathLike, *, seconds: float = DEFAULT_FILE_SECONDS, jobs: int | None = -1, progress: bool = True
) -> Gradebook:
    """Marks the notebooks in a folder by running them. That runs the pupils' code, and is no sandbox.

    Each notebook or script in the folder is one pupil's, and so is each folder of them. A file may run for `seconds`,
    and one of its cells for half of that. `jobs` files run at once; by default, one on each core.
    """
    seconds = check_seconds(seconds, "seconds")
    workers = worker_count(jobs)
    progress = check_bool(progress, "progress")
    work = read_submissions(folder)
    print(say("exercise.no_sandbox"), flush=True)
    return Gradebook(
        run_submissions(work.submissions, "marks", TimeLimits(seconds, seconds / 2), workers, progress), work.remarks()
    )
