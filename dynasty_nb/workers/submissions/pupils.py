"""Decides which files are whose.

A file or a folder is one pupil's, unless the folder is a group: an assignment's or a class's, which holds several
pupils. Only names and contents can tell the two apart, so the report names each folder that was taken for a group.
"""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...engine import DynastyError, PathLike, error
from ...files.paths import as_path, error_source
from ...text import say
from .listing import Entry, list_handed_in, normalise_filename, read_code_cells
from .recorder import BOT_NAME
from .statements import find_answered

_MOODLE_NAME = re.compile(r"(?s)(?P<pupil>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)")
_SUSPICIOUS_NAME = re.compile(r"(?i)\(\d+\)$|\bcopy\d*\b|\bкопия\b|^untitled\d*$|^(09-dice|10-map|11-write)-[a-z-]+$")
_GROUP_WORD = re.compile(
    r"homeworks?|hw|assignments?|tasks?|lessons?|week|submissions?|class|groups?|late"
    r"|дз|домашн\w+|домашка|задани[ея]|уроки?|неделя|работ[аы]|класс|групп[аы]"
)
_WORK_WORD = re.compile(
    r"dice|and|decisions|map|as|graphs?|write|bots?|probability|main|my|mine|answers?|solutions?|exercises?|notebook"
    r"|untitled|copy|final|new|old|draft|version|test|src|code|helpers?|utils"
    r"|first|second|last|try|attempt|fixed|done|backup|перв\w+|втор\w+|последн\w+|попытка|исправлен\w+|готов\w+"
    r"|кубики|карта|графы?|бот|вероятность|мой|ответы?|решени[ея]|копия|итог|нов[ыа][йя]|стар[ыа][йя]|черновик|версия"
)
_CLASS_NAME = re.compile(r"\d{1,2}[ _-]?[^\W\d_]")  # 9A, 10 Б


class HandedInFile(NamedTuple):
    """A notebook or a script. Its `name` is its path within the pupil's folder, or "" if it came with no folder."""

    path: Path
    name: str
    has_folder: bool


@dataclass
class Submission:
    """One pupil's `files`, and the `problems` with those that could not be listed or unpacked."""

    files: list[HandedInFile] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@dataclass
class SubmissionFolder:
    """The work by pupil's name, the paths that were `skipped` as not code, and those of the `groups`."""

    submissions: dict[str, Submission] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # that are no one pupil's

    def remarks(self) -> list[str]:
        """What the teacher should know of how the folder was read."""
        suspicious = [name for name in self.submissions if _SUSPICIOUS_NAME.search(name)]
        listed = {"left_out": self.skipped, "odd_names": suspicious, "groups": self.groups}
        return [*(say(f"exercise.{key}", names=names) for key, names in listed.items() if names), *self.problems]


def _words(entry: Entry) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", entry.stem)


def _is_named_for_work(entry: Entry) -> bool:
    words = [word.lower() for word in _words(entry)]
    return bool(words) and all(_WORK_WORD.fullmatch(word) or _GROUP_WORD.fullmatch(word) for word in words)


def _is_named_for_group(entry: Entry) -> bool:
    words = _words(entry)
    return bool(_CLASS_NAME.fullmatch(entry.stem) or (words and _GROUP_WORD.fullmatch(words[0].lower())))


def _is_named_for_person(entry: Entry) -> bool:
    words = _words(entry)
    return bool(words) and words[0][0].isupper() and not (_is_named_for_work(entry) or _is_named_for_group(entry))


def _find_tasks(entry: Entry) -> set[str]:
    """The exercises that its files answer, and the bot's name if one of them has that."""
    tasks = set[str]()
    for _, each in entry.walk():
        if each.is_code:
            with suppress(DynastyError):  # running the file reports it
                code = "\n".join(read_code_cells(each.path))
                tasks.update(find_answered(code), re.findall(rf"(?m)^(?:def |class )?({BOT_NAME})\b", code))
    return tasks


def _holds_several_people(folder: Entry) -> bool:
    """Whether it has Moodle's names in it, or the same exercise done under the names of two people."""
    children = [child for child in folder.children or () if child.has_work]
    if any(_MOODLE_NAME.fullmatch(child.name) or _holds_several_people(child) for child in children):
        return True
    people = {
        " ".join(word for word in _words(child) if word[0].isupper() and not _WORK_WORD.fullmatch(word.lower())): child
        for child in children
        if _is_named_for_person(child) and set(_words(child)).isdisjoint(_words(folder))
    }
    return len(people) > 1 and any(
        count > 1 for count in Counter(task for child in people.values() for task in _find_tasks(child)).values()
    )


def _is_group(entry: Entry, is_alone: bool) -> bool:
    if entry.children is None or _MOODLE_NAME.fullmatch(entry.name):
        return False
    children = [child for child in entry.children if child.has_work]
    others = [child for child in children if not _is_named_for_work(child)]
    if _holds_several_people(entry) or (others and (_is_named_for_group(entry) or _is_named_for_work(entry))):
        return True
    has_folders = bool(others) and all(child.children is not None for child in others)
    is_mostly_others = len(others) > max(1, len(children) / 2)
    return is_alone and not _is_named_for_person(entry) and (has_folders or is_mostly_others)


class _Pupil(NamedTuple):
    """`tag` tells two of one name in one `group` apart: Moodle's number, or else the whole name of the file."""

    name: str
    tag: str
    group: str


def _name_pupils(pupils: Sequence[_Pupil]) -> list[str]:
    """The shortest names that differ. Work in two groups is never put together, as two pupils may have one name."""
    in_group = Counter((pupil.name, pupil.group) for pupil in pupils)
    short = [pupil.name if in_group[pupil.name, pupil.group] == 1 else pupil.tag for pupil in pupils]
    uses = Counter(short)
    names: list[str] = []
    for name, pupil in zip(short, pupils, strict=True):
        longer = f"{name} ({pupil.group})" if uses[name] > 1 and pupil.group else name
        names.append(f"{longer} ({len(names) + 1})" if longer in names else longer)
    return names


class _Sorter:
    def __init__(self) -> None:
        self.folder = SubmissionFolder()
        self.work: dict[tuple[_Pupil, Path | None], Submission] = {}

    def add_group(self, group: Entry, path: str) -> None:
        self.folder.problems += [f"{path or group.name}: {problem}" for problem in group.problems]
        children = group.children or []
        is_alone = sum(child.has_work for child in children) == 1
        for child in children:
            inner = f"{path}/{child.name}" if path else child.name
            if moodle := _MOODLE_NAME.fullmatch(child.name):
                name = moodle["pupil"].strip()
                work = self.work.setdefault((_Pupil(name, f"{name} #{moodle['id']}", path), None), Submission())
                self._add_work(work, child, name, moodle["file"])
            elif _is_group(child, is_alone):
                self.folder.groups.append(inner)
                self.add_group(child, inner)
            elif child.has_work:
                work = self.work.setdefault((_Pupil(child.stem, child.name, path), child.path), Submission())
                self._add_work(work, child, inner, "")
            else:
                self.folder.skipped.append(inner)

    def _add_work(self, work: Submission, entry: Entry, owner: str, own_name: str) -> None:
        for path, each in entry.walk(own_name):
            work.problems += [f"{path or each.name}: {problem}" for problem in each.problems]
            if each.is_code:
                work.files.append(HandedInFile(each.path, path, has_folder=each is not entry))
            elif not (each.children or each.problems):
                self.folder.skipped.append(f"{owner}/{path}".removesuffix("/"))


@contextmanager
def open_submissions(given: PathLike) -> Iterator[SubmissionFolder]:
    """The pupils' work in a folder or a zip file. What has been unpacked is deleted after the block."""
    path = as_path(given).absolute()
    with tempfile.TemporaryDirectory(prefix="dynasty-", ignore_cleanup_errors=True) as scratch:
        sorter = _Sorter()
        with error_source(path):
            sorter.add_group(list_handed_in(path, Path(scratch)), "")
        folder = sorter.folder
        if not sorter.work:
            raise error("nothing_handed_in", path=normalise_filename(str(path)), text=" ".join(folder.remarks()))
        named = zip(_name_pupils([pupil for pupil, _ in sorter.work]), sorter.work.values(), strict=True)
        folder.submissions = dict(sorted(named, key=lambda each: each[0].casefold().replace("ё", "е")))
        yield folder
