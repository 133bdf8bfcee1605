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
    """Marks a folder or a zip file, prints the gradebook, and writes it as HTML and CSV. Ctrl+C keeps the marks so far.

    They go into `--dir` or else the folder. Those of a zip file lie beside it, and begin with its name.
    """
    from ..lab.result import to_readable_csv
    from ..teach.exercises.gradebook import grade
    from ..workers.submissions.listing import MARKS_FILE_STEM

    given = {name: value for name in ("seconds", "jobs") if (value := getattr(options, name)) is not None}
    book = grade(options.file, **given)
    print(f"\n{book!r}\n")
    is_folder = options.file.is_dir()
    folder = options.dir or (options.file if is_folder else options.file.parent)
    stem = MARKS_FILE_STEM if options.dir or is_folder else f"{options.file.stem}.{MARKS_FILE_STEM}"
    write_and_report(folder / f"{stem}.html", html_page(say("cli.marks"), _STYLE, book.html(), language()))
    write_and_report(folder / f"{stem}.csv", to_readable_csv(book, language()))
    if book.was_interrupted:
        raise KeyboardInterrupt
