"""A class's results as tables of text, for the teacher's page, the big screen and the CSV file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import fmean

from ..lab.csv_export import UserText, encode_readable_csv
from ..lab.measures import format_measure
from ..teach.tutorial.lessons import load_lessons
from ..text import fill_template, say
from .classroom import Classroom
from .comparison import BOT_GAMES, MEASURES, describe_rule, label_measure
from .pupil import Pupil
from .store import RoundRecord, SeatResult, TableRecord

Rows = list[Sequence[str]]
UNKNOWN = "—"


def count_solved(pupil: Pupil) -> list[int]:
    """For each lesson, how many of its exercises the pupil has solved."""
    return [sum(step.id in pupil.solved_steps for step in lesson.steps) for lesson in load_lessons()]


def name_seat(seat: SeatResult, names: Mapping[str, str], lang: str) -> str:
    """Its pupil, from `names` by id, or else "a bot". A removed pupil has no name."""
    if seat.pupil is None:
        return say("class.bot", lang)
    name = names.get(seat.pupil, UNKNOWN)
    return say("class.bot_for", lang, name=name) if seat.has_bot else name


def describe_state(table: TableRecord, is_ended: bool, lang: str) -> str:
    """How far its game has got."""
    key = "finished" if table.measures else "unfinished" if is_ended else "playing"
    key = "by_bots" if table.measures and not table.has_pupils else key
    return say(f"class.state_{key}", lang, tricks=table.tricks)


def compare_with_bots(record: RoundRecord, rule: str, lang: str) -> Rows:
    """A heading and a row for each measure: the mean of the games that pupils finished under it, and the bots'."""
    finished = [table for table in record.tables if table.rule == rule and table.measures and table.has_pupils]
    games = [table.measures or {} for table in finished]
    bots = record.bots.get(rule)
    rows: Rows = [
        [
            describe_rule(rule, lang),
            say("class.class_games", lang, games=len(games)),
            say("class.bot_games", lang, games=BOT_GAMES),
            say("class.bots_range", lang),
        ]
    ]
    for name in MEASURES:
        own = format_measure(fmean(game[name] for game in games), name, lang) if games else UNKNOWN
        mean = format_measure(bots[name].mean, name, lang) if bots else UNKNOWN
        usual = f"{bots[name].low:.0f} … {bots[name].high:.0f}" if bots else UNKNOWN
        rows.append([label_measure(name, lang), own, mean, usual])
    seats = [seat for table in finished for seat in table.seats]
    with_bots = say("class.some_of", lang, count=sum(seat.has_bot for seat in seats), of=len(seats))
    return [*rows, [say("class.bot_seats", lang), with_bots if seats else UNKNOWN, "", ""]]


def _progress_rows(pupils: Sequence[Pupil], lang: str) -> Rows:
    lessons = load_lessons()
    titles = [
        say("class.lesson_column", lang, number=each.number, title=fill_template(each.title, lang), of=len(each.steps))
        for each in lessons
    ]
    totals = [say(f"class.{key}_column", lang, of=len(lessons)) for key in ("lessons", "answered", "right", "puzzles")]
    rows: Rows = [[say("exercise.pupil", lang), *titles, *totals]]
    for pupil in pupils:
        solved = count_solved(pupil)
        done = sum(count == len(lesson.steps) for count, lesson in zip(solved, lessons, strict=True))
        test = pupil.answers.test
        figures = [*solved, done, len(test), sum(test.values()), len(pupil.solved_puzzles)]
        rows.append([UserText(pupil.name), *map(str, figures)])
    return rows


def _game_rows(record: RoundRecord, names: Mapping[str, str], lang: str) -> Rows:
    keys = ("table", "rules", "state", "player", "coins", "winner")
    rows: Rows = [[say(f"class.{key}_column", lang) for key in keys]]
    for number, table in enumerate(record.tables, 1):
        about = [str(number), describe_rule(table.rule, lang), describe_state(table, record.is_ended, lang)]
        for seat in table.seats:
            won = str(int(seat.is_winner)) if table.measures else ""
            rows.append([*about, UserText(name_seat(seat, names, lang)), str(seat.coins), won])
    return rows


def results_csv(classroom: Classroom, lang: str) -> bytes:
    """Each pupil's progress, and then for each round its games and their comparison with the bots'."""
    rows = _progress_rows(classroom.pupils, lang)
    names = {pupil.id: pupil.name for pupil in classroom.pupils}
    for number, record in enumerate(classroom.rounds, 1):
        rows += [[], [say("class.round", lang, number=number)], *_game_rows(record, names, lang)]
        for rule in record.rules:
            rows += [[], *compare_with_bots(record, rule, lang)]
    return encode_readable_csv(rows, lang)
