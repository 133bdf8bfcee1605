"""Marks a folder of handed-in work."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ...engine import PathLike
from ...engine.errors import check_bool
from ...files.paths import file_stamp, real_path
from ...lab.csv_export import UserText
from ...lab.plots import plot_stacked_bars
from ...lab.result import MULTILINE_CELL_STYLE, LabResult, TextGrid, render_html_grid
from ...render.colours import GAIN, LOSS
from ...render.html import Html, join, tag
from ...render.mpl_painter import Plot
from ...text import catalogue, say
from ...workers import check_seconds, worker_count
from ...workers.submissions.pupils import open_submissions
from ...workers.submissions.results import Check, FileResult
from ...workers.submissions.runner import DEFAULT_FILE_SECONDS, ClassResults, TimeLimits, run_submissions
from ...workers.submissions.stored_results import StoredResults
from .checking import LESSONS
from .marks import OUT_OF_TIME

MAX_MISTAKES = 10
MAX_ERRORS = 3
MAX_ANSWERS = 3
EXERCISES = [exercise for lesson in LESSONS.values() for exercise in lesson]
_MARK_STYLES = {"✓": f"background-color:{GAIN};color:#fff", "✗": f"background-color:{LOSS};color:#fff"}
_SIGNS = "✗✓–?"
_MARK_VALUES = {"right": 1, "wrong": 0}


def _last_answers(result: FileResult) -> dict[str, Check]:
    """Of several answers to one exercise, the last counts. If that was not marked, a right one before it stands."""
    answers: dict[str, Check] = {}
    for check in result.checks:
        stands = check.correct is None and check.exercise in answers and answers[check.exercise].correct
        if check.exercise in EXERCISES and check.is_answered and not stands:
            answers[check.exercise] = check
    return answers


def _best_answers(results: Sequence[FileResult]) -> dict[str, Check]:
    """Of two copies of a notebook, the better one counts. An answer that was not marked may yet be right."""
    answers = [answer for result in results for answer in _last_answers(result).items()]
    return dict(sorted(answers, key=lambda answer: [False, None, True].index(answer[1].correct)))


def _list_copies(results: Sequence[FileResult]) -> list[str]:
    """The names of the files that answer an exercise which another of them answers too."""
    answered = [_last_answers(result) for result in results]
    uses = Counter(exercise for answers in answered for exercise in answers)
    return [each.name for each, own in zip(results, answered, strict=True) if any(uses[name] > 1 for name in own)]


def _format_remarks(results: Sequence[FileResult], answers: Mapping[str, Check]) -> str:
    if not all(result.was_run for result in results):
        return say("exercise.not_run_yet")
    errors = list(dict.fromkeys(message for result in results for message in result.errors))
    first_errors = {result.errors[0] for result in results if result.errors}  # so that every such file is named
    shown = [message for at, message in enumerate(errors) if at < MAX_ERRORS or message in first_errors]
    lines = [*shown, *([say("exercise.more_troubles", count=len(errors) - len(shown))] if errors != shown else [])]
    if unmarked := [each for each in EXERCISES if each in answers and answers[each].correct is None]:
        is_slow = any(answers[each].mistake == OUT_OF_TIME for each in unmarked)
        names = [exercise_label(each, None) for each in unmarked]
        lines.insert(0, say("exercise.unmarked_slow" if is_slow else "exercise.unmarked", names=names))
        if any(result.worth_retrying for result in results):
            lines.append(say("exercise.will_retry"))
    if not errors and not any(result.checks for result in results):
        lines.append(say("exercise.no_checks" if results else "exercise.no_files"))
    elif unchecked := [each.name for each in results if not (each.checks or each.errors or each.notes)]:
        lines.append(say("exercise.no_checks_in", names=unchecked))
    if copies := _list_copies(results):
        lines.append(say("exercise.copies", names=copies))
    return "\n".join([*lines, *dict.fromkeys(note for result in results for note in result.notes)])


def exercise_label(exercise: str, lang: str | None) -> str:
    """As the lessons number it: "Dice 3"."""
    lesson = next(lesson for lesson, exercises in LESSONS.items() if exercise in exercises)
    return say(f"exercise.label_{lesson}", lang, number=LESSONS[lesson].index(exercise) + 1)


def _hint_text(mistake: str, lang: str | None) -> str:
    return say(f"exercise.{mistake}", lang) if mistake in catalogue("exercise") else ""


class Gradebook(LabResult):
    """`frame` has a row for each pupil and a column for each exercise: 1 if right, 0 if wrong, and otherwise empty.

    Its last columns are the `total` and any `trouble` in running the work. `not_marked` has, by pupil, the exercises
    that were answered but not marked, as when time ran out. `mistakes` has the class's wrong answers, the commonest
    first: the `exercise`, the `count` and names of the `pupils`, their `answers`, and the `hint`'s id.
    If marking `was_interrupted`, some work has not been run.
    """

    _highlights = _MARK_STYLES

    def __init__(self, results: ClassResults, remarks: Sequence[str]) -> None:
        runs = results.by_pupil
        answers = {pupil: _best_answers(own) for pupil, own in runs.items()}
        checked = {check.exercise for own in runs.values() for run in own for check in run.checks}
        self._exercises = [each for lesson in LESSONS.values() if checked.intersection(lesson) for each in lesson]
        self._remarks = remarks
        self._waiting = {pupil for pupil, own in runs.items() if not all(run.was_run for run in own)}
        self.was_interrupted = results.was_interrupted
        marks = [[own[each].correct if each in own else None for each in self._exercises] for own in answers.values()]
        self.frame = pd.DataFrame(marks, pd.Index(list(runs), name="pupil"), self._exercises, dtype="Int64")
        self.frame["total"] = [sum(bool(answer.correct) for answer in own.values()) for own in answers.values()]
        self.frame["trouble"] = [_format_remarks(own, answers[pupil]) for pupil, own in runs.items()]
        unmarked = {
            pupil: [each for each in EXERCISES if each in own and own[each].correct is None]
            for pupil, own in answers.items()
        }
        self.not_marked = {pupil: exercises for pupil, exercises in unmarked.items() if exercises}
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
        with_errors = int((self.frame["trouble"] != "").sum()) - len(self._waiting)
        summary = say("exercise.marked", lang, pupils=len(self.frame), troubled=with_errors)
        waiting = [say("exercise.interrupted", lang, count=len(self._waiting))] if self._waiting else []
        return [summary, *waiting, *self._remarks]

    def _rows(self, signs: Sequence[str]) -> list[list[str]]:
        """`signs` are the symbols for a wrong answer, a right one, no answer, and one that was not marked."""
        rows = []
        for pupil, *marks, total, trouble in self.frame.itertuples():
            unmarked = self.not_marked.get(pupil, ())
            cells = [
                signs[3 if exercise in unmarked else 2 if pd.isna(mark) else mark]
                for exercise, mark in zip(self._exercises, marks, strict=True)
            ]
            rows.append([UserText(pupil), *cells, signs[3] if pupil in self._waiting else str(total), trouble])
        return rows

    def _header(self, lang: str | None) -> list[str]:
        pupil, total, trouble = (say(f"exercise.{key}", lang) for key in ("pupil", "total", "trouble"))
        return [pupil, *(exercise_label(exercise, lang) for exercise in self._exercises), total, trouble]

    def _legend(self, lang: str | None) -> str:
        return say("exercise.signs", lang, count=len(self._exercises))

    def _grid(self, lang: str | None) -> TextGrid:
        """To fit a page, only a lesson's first exercise has its name, and the remarks come below."""
        pupil, *labels, total, _ = self._header(lang)
        numbers = [name if name.endswith(" 1") else name.rpartition(" ")[2] for name in labels]
        return TextGrid([pupil, *numbers, total], [row[:-1] for row in self._rows(_SIGNS)], self._legend(lang))

    def _mistakes_grid(self, lang: str | None) -> TextGrid:
        header = [say(f"exercise.{key}", lang) for key in ("exercise", "pupils", "answers", "hint_given", "who")]
        rows = [
            [
                exercise_label(row.exercise, lang),
                str(len(row.pupils)),
                UserText("; ".join(row.answers)),
                _hint_text(row.hint, lang),
                UserText(", ".join(row.pupils)),
            ]
            for row in self.mistakes.head(MAX_MISTAKES).itertuples()
        ]
        return TextGrid(header, rows)

    def _readable_rows(self, lang: str) -> list[Sequence[str]]:
        """Marks are 1 and 0 here, so that a spreadsheet can add them up."""
        header, rows, _ = self._mistakes_grid(lang)
        mistakes: list[Sequence[str]] = [[], [say("exercise.commonest", lang)], header, *rows] if rows else []
        words = [[paragraph] for paragraph in self._paragraphs(lang)]
        return [self._header(lang), *self._rows(("0", "1", "", "?")), *mistakes, [], *words]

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
        cells = [row[1:-1] for row in self._rows(_SIGNS)]
        signs = pd.DataFrame(cells, self.frame.index, [*self._exercises, "total"])
        columns = {
            say(f"exercise.lesson_{lesson}"): signs[list(own)].agg("".join, axis=1) for lesson, own in lessons.items()
        }
        table = pd.DataFrame(columns | {say("exercise.total"): signs["total"]}).rename_axis(None)
        lines = [*self._paragraphs(None), "", table.to_string(), self._legend(None), ""]
        lines += [f"{pupil}: {trouble}" for pupil, trouble in self.frame["trouble"].items() if trouble]
        if rows := self._mistakes_grid(None).rows:
            lines += ["", say("exercise.commonest")]
            lines += [
                f"{count} × {name}{f' ({given})' if given else ''}: {hint}" for name, count, given, hint, _ in rows
            ]
        return "".join(sign if sign.isprintable() or sign in "\n\u00a0" else "?" for sign in "\n".join(lines).strip())


def _mistakes_frame(answers: Mapping[str, Mapping[str, Check]]) -> pd.DataFrame:
    made: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for exercise in EXERCISES:
        for pupil, own in answers.items():
            if exercise in own and own[exercise].correct is False:
                made[exercise, own[exercise].mistake][pupil] = own[exercise].answer
    rows = [
        (exercise, len(given), tuple(given), tuple(filter(None, dict.fromkeys(given.values())))[:MAX_ANSWERS], mistake)
        for (exercise, mistake), given in made.items()
    ]
    rows.sort(key=lambda row: -row[1])
    return pd.DataFrame(rows, columns=["exercise", "count", "pupils", "answers", "hint"])


def _describe_installation() -> str:
    """Changes whenever Dynasty is updated, so that no mark from an earlier version is reused."""
    files = sorted(Path(__file__).parents[2].rglob("*.py"))
    return str([file_stamp(file) for file in files])


def grade(
    folder: PathLike, *, seconds: float = DEFAULT_FILE_SECONDS, jobs: int | None = -1, progress: bool = True
) -> Gradebook:
    """Marks the notebooks in a folder or a zip file by running them. That runs the pupils' code, and is no sandbox.

    Each notebook or script in the folder is one pupil's, and so is each folder or zip file of them. A file may run for
    `seconds`, and one of its statements for half of that. `jobs` files run at once; by default, one on each core.

    An interrupt returns the marks so far. The next call runs only what is new, has changed or was not finished.
    """
    seconds = check_seconds(seconds, "seconds")
    workers = worker_count(jobs)
    progress = check_bool(progress, "progress")
    with open_submissions(folder) as work:
        print(say("exercise.no_sandbox"), flush=True)
        stored = StoredResults(f"{real_path(folder)} {_describe_installation()}")
        results = run_submissions(
            work.submissions, "marks", TimeLimits(seconds, seconds / 2), workers, progress, stored
        )
    if results.reused:
        print(say("exercise.reused", count=results.reused))
    return Gradebook(results, work.remarks())
