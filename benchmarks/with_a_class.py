"""The ladder's solutions on their rungs, and how long a class of twenty takes to mark and to play a tournament.

Run on an idle machine: python benchmarks/with_a_class.py
The solutions are those of the teacher's page. Each pupil hands in the whole lesson, with the solutions added.
"""

import tempfile
import time
from pathlib import Path

import nbformat

from dynasty_nb import bots, tournament, use_language
from dynasty_nb.teach.exercises import check, grade
from dynasty_nb.teach.exercises.checking import LESSONS
from dynasty_nb.workers.submissions.listing import read_code_cells

NOTEBOOKS = Path(__file__).parent.parent / "notebooks" / "en"
PUPILS = 20
RUNGS = LESSONS["bot"][1:]
SOLUTIONS = ("miser", "follower", "marksman", "buyer", "planner")
SOLVED = [cell for cell in read_code_cells(NOTEBOOKS / "12-for-teachers.ipynb") if "folder" not in cell]


def solutions():
    """The teacher's bots, one for each rung."""
    names = {"__name__": "solutions", "bots": bots, "check": lambda *_: "", "print": lambda *_: None}
    for cell in SOLVED:
        if "(view" in cell:
            exec(cell, names)
    return [names[name] for name in SOLUTIONS]


def hand_in(folder, lesson, exercises):
    answers = [cell for cell in SOLVED if any(f'"{exercise}"' in cell for exercise in exercises)]
    cells = [nbformat.v4.new_code_cell(cell) for cell in [*read_code_cells(NOTEBOOKS / f"{lesson}.ipynb"), *answers]]
    for desk in range(PUPILS):
        nbformat.write(nbformat.v4.new_notebook(cells=cells), Path(folder, f"desk {desk + 1}.ipynb"))


def timed(name, function, *arguments, **options):
    start = time.monotonic()
    outcome = function(*arguments, **options)
    print(f"{name}: {time.monotonic() - start:.0f} s", flush=True)
    return outcome


if __name__ == "__main__":
    use_language("en")
    below = [lambda view: view.legal_moves()[0], *solutions()]
    for rung, earlier, solution in zip(RUNGS, below, below[1:], strict=False):
        print(timed(rung, check, rung, solution).text.splitlines()[0])
        print("  the bot before it:", *(line for line in check(rung, earlier).text.splitlines() if " won " in line))
    with tempfile.TemporaryDirectory() as dice, tempfile.TemporaryDirectory() as ladder:
        hand_in(dice, "09-dice-and-decisions", LESSONS["dice"])
        print("totals:", set(timed("marking the dice", grade, dice).frame["total"]))
        hand_in(ladder, "11-write-a-bot", RUNGS[:3])
        print("places:", set(timed("the tournament", tournament, ladder, jobs=-1).frame["place"]))
