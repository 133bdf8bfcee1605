"""`dynasty grade`: the marks of a folder of handed-in notebooks, on the screen and in two files."""

from __future__ import annotations

import argparse

from ..render.html import Html, html_page
from ..text import language, say
from .kit_command import write_and_report

_STYLE = Html(
    "body{font-family:system-ui,sans-serif;margin:1em}table{border-collapse:collapse}"
    "td,th{border:1px solid #ccc;padding:3px 6px}"
)


def write_grades(options: argparse.Namespace) -> None:
    """Marks a folder, prints the gradebook, and writes it as HTML and CSV into `--dir` or else that folder."""
    from ..lab.result import to_readable_csv
    from ..teach.exercises.gradebook import grade
    from ..workers.submissions.folder import MARKS_FILE_STEM

    given = {name: value for name in ("seconds", "jobs") if (value := getattr(options, name)) is not None}
    book = grade(options.file, **given)
    print(f"\n{book!r}\n")
    folder = options.dir or options.file
    write_and_report(folder / f"{MARKS_FILE_STEM}.html", html_page(say("cli.marks"), _STYLE, book.html(), language()))
    write_and_report(folder / f"{MARKS_FILE_STEM}.csv", to_readable_csv(book, language()))
