"""Thirty pupils at once under `dynasty class`, on the loopback: the time of a click, and the server's memory.

Run with the `test` extra installed, on an idle machine: python benchmarks/classroom.py [--pupils 30] [--seconds 90]
It exits with 1 if a median click or the memory is over its limit.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

TESTS = Path(__file__).parent.parent / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "browser")]
from devices import Device  # noqa: E402
from room_pages import running  # noqa: E402

MAX_MEDIAN_MS = 100
MAX_MEGABYTES = 300
THINKING_SECONDS = (1, 3)  # quicker than people read
SECOND_CLICK_SECONDS = 0.3
PUZZLE_SHARE = 1 / 3  # of the pupils, who do puzzles while the others do the lessons and the test


class Pupil:
    """Clicks whatever leads on, right or wrong, and times each click until its answer has been received."""

    def __init__(self, link: str, number: int) -> None:
        self.random = random.Random(number)
        self.times: list[float] = []
        self.device = Device(link, ("en", "ru")[number % 2]).press("own-name", f"Pupil {number + 1}")
        self.click(self.device.id("join"))

    def click(self, button: int) -> None:
        started = time.perf_counter()
        self.device.send(self.device.request(kind="input", id=button, value=None))
        self.times.append((time.perf_counter() - started) * 1000)
        self.device.received.clear()

    def take_step(self) -> None:
        device = self.device.sync()
        if device.ids("again") and not device.ids("next") and self.random.random() < 0.5:  # gives up on this task
            self.click(self.random.choice(device.ids("solution") or device.ids("lesson") + device.ids("test-tab")))
        elif onward := device.ids("next") or device.ids("again") or device.ids("answer") or device.ids("review"):
            self.click(self.random.choice(onward))
        elif device.is_to_move or not device.ids("room"):
            with suppress(StopIteration):  # a puzzle's verdict is still being worked out
                button = device.find_move()
                self.click(button)
                if button not in device.ids("offer"):
                    time.sleep(SECOND_CLICK_SECONDS)
                    self.click(button)

    def work(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(self.random.uniform(*THINKING_SECONDS))
            self.take_step()


def report(phase: str, pupils: list[Pupil]) -> float:
    times = [taken for pupil in pupils for taken in pupil.times]
    for pupil in pupils:
        pupil.times.clear()
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{phase:34} {len(times):5} clicks, median {median:5.0f} ms, 95th percentile {slow:5.0f} ms", flush=True)
    return median


def main(pupils: int, seconds: float) -> int:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(pupils) as pool:
        os.environ["DYNASTY_HOME"] = folder
        with running(Path(folder), "class", "--address=127.0.0.1", "--port=0", "--lang=en") as (process, link, own):
            teacher, screen = Device(own).press("tab-progress"), Device(own, route="screen")
            peak = 0

            def let_work(group: list[Pupil]) -> None:
                nonlocal peak
                working = [pool.submit(pupil.work, seconds) for pupil in group]
                while not all(each.done() for each in working):
                    peak = max(peak, psutil.Process(process.pid).memory_info().rss)
                    for page in (teacher, screen):
                        page.sync().received.clear()
                    time.sleep(0.5)
                for each in working:
                    each.result()

            group = list(pool.map(lambda number: Pupil(link, number), range(pupils)))
            report("all give their names at once", group)
            for pupil in group[: round(pupils * PUZZLE_SHARE)]:
                pupil.device.press("tab-puzzles")
            let_work(group)
            medians = [report("lessons, the test and puzzles", group)]
            teacher.press("show-wrong-0").press("tab-games").pick("other-rule", "Trumps")
            started = time.perf_counter()
            teacher.press("seat-class")
            for pupil in group:
                assert pupil.device.has("room")
            print(f"seating, until all have their table: {time.perf_counter() - started:.1f} s")
            let_work(group)
            medians.append(report("at tables of four", group))
    print(f"the most resident memory: {peak / 1e6:.0f} MB (limit {MAX_MEGABYTES}; a median's is {MAX_MEDIAN_MS} ms)")
    return int(max(medians) > MAX_MEDIAN_MS or peak > MAX_MEGABYTES * 1e6)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=90, help="of the lessons, and again of the games")
    sys.exit(main(**vars(parser.parse_args())))
