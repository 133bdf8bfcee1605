"""Tells one pupil's folder from a group: an assignment's or a class's folder, which holds several pupils' work.

Only names and contents can tell the two apart, so the report names each folder that was taken for a group.
"""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress

from ...engine import DynastyError
from .listing import Entry, read_code_cells
from .names import find_proper_words, has_surname, is_group_name, is_team_name, is_work_name
from .recorder import BOT_NAME
from .statements import find_answered

MOODLE_NAME = re.compile(r"(?s)(?P<pupil>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)")


def _find_tasks(entry: Entry) -> set[str]:
    """The exercises that its files answer, and the bot's name if one of them has that."""
    tasks = set[str]()
    for _, each in entry.walk():
        if each.is_code:
            with suppress(DynastyError):  # running the file reports it
                code = "\n".join(read_code_cells(each.path))
                tasks.update(find_answered(code), re.findall(rf"(?m)^(?:def |class )?({BOT_NAME})\b", code))
    return tasks


def _list_named(folder: Entry) -> list[Entry]:
    """The work in it that is not named for what it is. Folders that are, and those of groups, are looked into."""
    named = []
    for child in (each for each in folder.children or () if each.has_work):
        is_plain = is_work_name(child.stem) or (child.children is not None and is_group_name(child.stem))
        inner = _list_named(child) if is_plain else [child]
        named += [child] if not inner and is_team_name(child.stem) else inner
    return named


def list_other_people(folder: Entry) -> list[Entry]:
    """One entry for each name in it that may be a person's, and shares no word with the folder's or an earlier one."""
    known = set(find_proper_words(folder.stem))
    people = []
    for entry in _list_named(folder):
        if (words := find_proper_words(entry.stem)) and not (words <= known or words & find_proper_words(folder.stem)):
            people.append(entry)
        known |= words
    return people


def _holds_several_people(folder: Entry) -> bool:
    """Whether it has Moodle's names in it, two surnames, or the same exercise done under two names."""
    if any(MOODLE_NAME.fullmatch(entry.name) for path, entry in folder.walk() if path):
        return True
    people = list_other_people(folder)
    if has_surname(folder.stem) and not is_group_name(folder.stem):
        return sum(has_surname(each.stem) for each in people) > 1
    if sum(has_surname(each.stem) for each in people) > 1 or any(map(_holds_several_people, _list_named(folder))):
        return True
    tasks = Counter(task for each in people for task in _find_tasks(each)) if len(people) > 1 else Counter()
    return any(count > 1 for count in tasks.values())


def is_group(entry: Entry, is_alone: bool) -> bool:
    """Whether it holds several pupils' work. It `is_alone` if there is no other work beside it."""
    if entry.children is None or MOODLE_NAME.fullmatch(entry.name):
        return False
    named = _list_named(entry)
    if _holds_several_people(entry) or (named and (is_group_name(entry.stem) or is_work_name(entry.stem))):
        return True
    has_folders = bool(named) and all(each.children is not None for each in named)
    is_mostly_named = len(named) > max(1, sum(child.has_work for child in entry.children) / 2)
    return is_alone and not find_proper_words(entry.stem) and (has_folders or is_mostly_named)
