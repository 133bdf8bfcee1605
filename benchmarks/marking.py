"""What `dynasty grade` costs for each pupil when the work itself takes no time, beside a release's.

Run on an idle machine: python benchmarks/marking.py [--commit e0e1302] [--pupils 200]
It exits with 1 if a mark is wrong, or if a pupil costs more than half of what they did in the release.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

ROOT = Path(__file__).parent.parent
COMPARED_PUPILS = 20
MAX_RATIO = 0.5


def hand_in(folder: Path, pupils: int) -> None:
    """Every second pupil has one answer of two wrong."""
    folder.mkdir()
    for number in range(pupils):
        sources = [
            "from dynasty_nb.teach.exercises import check",
            'check("held_moscow", "5/36")',
            f'check("three_tries", {("0.70", "0.3")[number % 2]})',
        ]
        notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
        nbformat.write(notebook, folder / f"desk {number:03}.ipynb")


def mark(title: str, source: Path, folder: Path, pupils: int, jobs: int) -> float:
    """The seconds that the whole command takes for each pupil."""
    environment = os.environ | {"PYTHONPATH": str(source), "DYNASTY_HOME": f"{folder} home"}
    command = [sys.executable, "-P", "-m", "dynasty_nb", "grade", str(folder), f"--jobs={jobs}", "--lang=en"]
    started = time.monotonic()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    seconds = time.monotonic() - started
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        totals = [row["Total"] for row in csv.DictReader(file)][:pupils]
    assert totals == [("2", "1")[number % 2] for number in range(pupils)]
    print(f"{title}: {pupils} pupils, {jobs} at once: {seconds:.1f} s, {seconds / pupils:.2f} s each", flush=True)
    return seconds / pupils


def main(commit: str, pupils: int) -> int:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        archive = subprocess.check_output(["git", "-C", str(ROOT), "archive", commit, "dynasty_nb"])
        subprocess.run(["tar", "-x", "-C", name], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", name, str(ROOT / "dynasty_nb")], check=True)
        costs = []
        for title, source in ((commit, scratch), ("now", ROOT)):
            hand_in(scratch / title, COMPARED_PUPILS)
            costs.append(mark(title, source, scratch / title, COMPARED_PUPILS, 1))
        hand_in(scratch / "all", pupils)
        for title in ("now", "again, unchanged"):
            mark(title, ROOT, scratch / "all", pupils, 2)
    print(f"a pupil costs {costs[1] / costs[0]:.2f} of what they did in the release (limit {MAX_RATIO})")
    return int(costs[1] / costs[0] > MAX_RATIO)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="e0e1302")
    parser.add_argument("--pupils", type=int, default=200)
    sys.exit(main(**vars(parser.parse_args())))
