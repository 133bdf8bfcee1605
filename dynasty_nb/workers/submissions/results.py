"""What one of a pupil's files gave, worked out from the records of its process."""

from __future__ import annotations

import base64
from collections.abc import Collection, Iterable, Sequence

from pydantic import BaseModel, Field

from ...text import say
from .process import Record


class Check(BaseModel):
    """One answer. `correct` is None if it was not marked: time ran out, or its line failed or was not reached."""

    exercise: str
    correct: bool | None = None
    mistake: str = ""
    answer: str = ""
    is_answered: bool = True  # False for the three dots


class FileResult(BaseModel):
    """A file's `checks` in order, its `errors`, and `notes` on what was done otherwise than in the pupil's notebook.

    It is `worth_retrying` if another run may give more, as after running out of time. Of several files' bots, that
    with the highest `bot_rank` is the best.
    """

    name: str = ""
    checks: list[Check] = []
    errors: list[str] = []
    notes: list[str] = []
    was_run: bool = True
    worth_retrying: bool = False
    bot: bytes = Field(default=b"", exclude=True)
    bot_rank: tuple[int, ...] = Field(default=(), exclude=True)

    def add_unmarked(self, exercises: Iterable[str]) -> None:
        """Notes these answers as not marked, unless the file has a result for them."""
        known = {check.exercise for check in self.checks}
        self.checks += [Check(exercise=exercise) for exercise in exercises if exercise not in known]

    def keep_marks_from(self, earlier: FileResult) -> None:
        """Where this run of the same file did not mark an answer, an earlier run's mark stands."""
        marked = {check.exercise: check for check in earlier.checks}
        self.checks = [marked.get(check.exercise, check) if check.correct is None else check for check in self.checks]


def _group_by_statement(records: Sequence[Record]) -> dict[int, list[Record]]:
    groups: dict[int, list[Record]] = {}
    number = -1
    for record in records:
        number = record["number"] if record["kind"] == "start" else number
        groups.setdefault(number, []).append(record)
    return groups


def _add_record(result: FileResult, record: Record, place: str, is_in_doubt: bool) -> None:
    match record["kind"]:
        case "check":
            check = Check(**record["check"])
            is_doubtful = is_in_doubt and not check.correct and (check.is_answered or record["is_empty_text"])
            result.checks.append(Check(exercise=check.exercise) if is_doubtful else check)
            result.worth_retrying |= check.correct is None
        case "error":
            result.errors.append(record["text"])
            result.worth_retrying |= record.get("is_temporary", False)
        case "stopped":
            result.errors.append(f"{say('exercise.cell_stopped')} {record['place'] or place}")
            result.worth_retrying = True
        case "note":
            result.notes.append(record["text"])


def read_result(records: Sequence[Record], cut_short: Collection[int]) -> FileResult:
    """`cut_short` has the numbers of the statements that the process was ended in, or that were skipped for that.

    An answer that is not right counts as not marked if it may rest on a statement that did not run as it did for the
    pupil: on any that was stopped, or on a name that one has failed to set or has read with `input()`.
    """
    result = FileResult()
    statements = records[0]["statements"] if records else []
    groups = _group_by_statement(records)
    has_stopped = False
    doubtful_names = set[str]()
    for number, statement in enumerate(statements):
        own = groups.get(number, [])
        kinds = {record.get("key", record["kind"]) for record in own}
        is_in_doubt = "input_was_empty" in kinds or not doubtful_names.isdisjoint(statement["reads"])
        is_in_doubt |= has_stopped and bool(statement["reads"])
        for record in own:
            _add_record(result, record, statement["place"], is_in_doubt)
        doubtful_names.difference_update(statement["writes"])
        if is_in_doubt or "error" in kinds:
            doubtful_names.update(statement["writes"])
        has_stopped |= "stopped" in kinds or number in cut_short
        if not own or kinds & {"stopped", "error"} or number in cut_short:
            checked = {record["check"]["exercise"] for record in own if record["kind"] == "check"}
            result.checks += [Check(exercise=each) for each in statement["answered"] if each not in checked]
    for record in groups.get(len(statements), []):
        _add_record(result, record, "", False)
    bots = {record["number"]: record for record in records if record["kind"] == "bot"}
    if ranked := [(tuple(record["rank"]), number) for number, record in bots.items() if record["code"]]:
        result.bot_rank, number = max(ranked)
        result.bot = base64.b64decode(bots[number]["code"])
    return result
