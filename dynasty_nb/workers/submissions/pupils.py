"""Decides which files are whose, and what each pupil is called."""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...engine import PathLike, error
from ...files.paths import as_path, error_source
from ...text import say
from .groups import MOODLE_NAME, is_group, list_other_people
from .listing import Entry, list_handed_in, normalise_filename
from .names import strip_work_words

_SUSPICIOUS_NAME = re.compile(r"(?i)\(\d+\)$|\bcopy\d*\b|\bкопия\b|^untitled\d*$|^(09-dice|10-map|11-write)-[a-z-]+$")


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
    merged: list[str] = field(default_factory=list)  # the pupils' folders that have other names in them, with those
    alike: list[str] = field(default_factory=list)  # the pupils whose names differ only in words such as "dice"
    problems: list[str] = field(default_factory=list)  # that are no one pupil's

    def remarks(self) -> list[str]:
        """What the teacher should know of how the folder was read."""
        suspicious = [name for name in self.submissions if _SUSPICIOUS_NAME.search(name)]
        listed = {"left_out": self.skipped, "odd_names": suspicious, "groups": self.groups}
        listed |= {"merged": self.merged, "alike": self.alike}
        return [*(say(f"exercise.{key}", names=names) for key, names in listed.items() if names), *self.problems]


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
            if moodle := MOODLE_NAME.fullmatch(child.name):
                name = moodle["pupil"].strip()
                work = self.work.setdefault((_Pupil(name, f"{name} #{moodle['id']}", path), None), Submission())
                self._add_work(work, child, name, moodle["file"])
            elif is_group(child, is_alone):
                self.folder.groups.append(inner)
                self.add_group(child, inner)
            elif child.has_work:
                work = self.work.setdefault((_Pupil(child.stem, child.name, path), child.path), Submission())
                self._add_work(work, child, inner, "")
                if others := list_other_people(child):
                    self.folder.merged.append(f"{inner} ({', '.join(each.name for each in others)})")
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
        names = _name_pupils([pupil for pupil, _ in sorter.work])
        plain = [(strip_work_words(pupil.name), pupil.group) if file else None for pupil, file in sorter.work]
        uses = Counter(each for each in plain if each and each[0])
        folder.alike = [name for name, each in zip(names, plain, strict=True) if each and uses[each] > 1]
        named = zip(names, sorter.work.values(), strict=True)
        folder.submissions = dict(sorted(named, key=lambda each: each[0].casefold().replace("ё", "е")))
        yield folder
