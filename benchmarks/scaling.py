"""How the lab scales with cores and games, and an edition with its size.

Run with the `bench` extra installed, on an idle machine: python benchmarks/scaling.py
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import joblib

from dynasty_nb import Edition, Game, simulate
from dynasty_nb.lab.random_editions import random_board

MEMORY = """
import sys, psutil
from dynasty_nb import simulate
peak = 0
def watch(done, games):
    global peak
    peak = max(peak, psutil.Process().memory_info().rss) if done % 100 == 0 else peak
runs = simulate(int(sys.argv[1]), progress=watch)
watch(0, 0)
print(peak)
"""
OPENING = """
import sys, time
from dynasty_nb import play
loaded = time.process_time()
play(3, edition=sys.argv[1])._repr_mimebundle_()
print(f"{time.process_time() - loaded:.2f} s, after {loaded:.2f} s to start Python and import")
"""


def cores(games: int = 12_000) -> None:
    seconds = []
    for jobs in (1, 2):
        start = time.monotonic()
        simulate(games, jobs=jobs, progress=False)
        seconds.append(time.monotonic() - start)
    print(f"{games} games: {seconds[0]:.1f} s on one core, {seconds[1]:.1f} s on two: {seconds[0] / seconds[1]:.2f} x")


def memory() -> None:
    def peak(games: int) -> int:
        return int(subprocess.check_output([sys.executable, "-c", MEMORY, str(games)]))

    few, many = joblib.Parallel(2, prefer="threads")(joblib.delayed(peak)(games) for games in (2000, 20_000))
    print(
        f"memory: {few / 1e6:.0f} MB at 2,000 games, {many / 1e6:.0f} MB at 20,000: {(many - few) / 18e3:.0f} B a game"
    )


def size(cities: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        random_board(1, cities).save(box := Path(folder) / "box.toml")
        paths = [box.with_stem(f"copy {number}") for number in range(20)]
        for path in paths:  # each differs, as a file that has been read before is not parsed again
            path.write_bytes(f"# {path.stem}\n".encode() + box.read_bytes())
        start = time.process_time()
        for path in paths:
            edition = Edition.load(path)
        loading = (time.process_time() - start) / 20
    start, moves, rng = time.process_time(), 0, random.Random(0)
    for seed in range(300):
        game = Game(4, edition=edition, seed=seed)
        while not game.over:
            game.play(rng.choice(game.legal_moves()))
            moves += 1
    print(
        f"{cities} cities: {loading * 1e3:.1f} ms to load, {(time.process_time() - start) / moves * 1e6:.1f} µs a move"
    )


def opening(cities: int = 1000) -> None:
    """CPU time in a new process, from reading the box to the table's first display."""
    data = random_board(1, cities).to_data()
    nowhere = data | {"cities": {id: {"good": city["good"]} for id, city in data["cities"].items()}}
    for kind, box in (("with coordinates", data), ("with none", nowhere)):
        with tempfile.TemporaryDirectory() as folder:
            Edition.from_data(box).save(path := Path(folder) / "box.toml")
            command, environment = [sys.executable, "-c", OPENING, path], os.environ | {"DYNASTY_HOME": folder}
            print(
                f"a table of {cities} cities {kind}:",
                subprocess.check_output(command, env=environment, text=True),
                end="",
            )


if __name__ == "__main__":
    size(18)
    size(180)
    opening()
    cores()
    memory()
