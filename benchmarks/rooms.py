"""Rooms on the loopback: a guest's first page, a move to six devices, ten tables at once, and 1,000 reconnections.

Run with the `test` extra installed: python benchmarks/rooms.py [--seconds 300] [--reconnections 1000]
It exits with 1 if a figure is over its limit.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import websocket

TESTS = Path(__file__).parent.parent / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "browser")]
from devices import Device  # noqa: E402
from driver import QUIET_MS, launched, moves_shown, next_control  # noqa: E402

from dynasty_nb.room.seating import MAX_GUESTS  # noqa: E402

LIMITS = {
    "first page at a table of six, kB": 250,
    "move received by six devices, median ms": 100,
    "ten tables of four, 95th percentile ms": 250,
    "ten tables of four, peak MB": 300,
    "growth over the reconnections, MB": 2,
    "growth over the reconnections, objects": 500,
    "growth over the reconnections, open files and threads": 0,
}
THINKING_SECONDS = (0.5, 1.5)  # quicker than people play
WARM_UP_RECONNECTIONS = 100
# It prints the links, and then for each line of its input the number of objects that are alive, or else simulates.
HOST = """
import contextlib, gc, json, sys
import dynasty_nb
from dynasty_nb import Edition, host
tables, seats = map(int, sys.argv[1:])
with contextlib.redirect_stdout(None):
    rooms = [host(seats, edition=Edition.short(), address="127.0.0.1", port=0) for _ in range(tables)]
print(json.dumps([room.url for room in rooms]), flush=True)
for line in sys.stdin:
    while line.strip() == "simulate":
        dynasty_nb.simulate(200, jobs=1, progress=False)
    gc.collect()
    print(len(gc.get_objects()), flush=True)
"""
NOTE_TIMES = """() => {
  window.shownAt = {};
  addEventListener("click", () => (window.clickedAt = Date.now()), true);
  new MutationObserver(() => (shownAt[document.querySelector("[data-moves]")?.dataset.moves] ??= Date.now()))
    .observe(document.body, { subtree: true, childList: true });
}"""


@contextmanager
def hosting(tables: int, seats: int) -> Iterator[tuple[psutil.Popen, list[str]]]:
    command = [sys.executable, "-c", HOST, str(tables), str(seats)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        tempfile.TemporaryDirectory() as home,
        psutil.Popen(command, env=os.environ | {"DYNASTY_HOME": home}, **pipes) as process,
    ):
        yield process, json.loads(process.stdout.readline())


def wait(devices: list[Device], seconds: float) -> None:
    time.sleep(seconds)
    for device in devices:
        device.sync()


def seat_guests(link: str, count: int) -> list[Device]:
    devices = [Device(link, ("en", "ru")[seat % 2]).sit(f"Guest {seat + 1}", seat) for seat in range(count)]
    wait(devices, QUIET_MS / 1000)
    devices[0].press("start")
    wait(devices, 0)
    return devices


def time_move(devices: list[Device]) -> float | None:
    """The milliseconds from the click that plays a move until every device has it. None if the game is over."""
    mover = next((device for device in devices if device.is_to_move), None)
    if mover is None:
        return None
    before, button = mover.moves_shown, mover.find_move()
    mover.send(mover.request(kind="input", id=button, value=None))
    started = time.perf_counter()
    mover.socket.send(mover.request(kind="input", id=button, value=None))
    for device in devices:
        while device.moves_shown == before:
            device.read()
    return (time.perf_counter() - started) * 1000


def measure_six_devices() -> dict[str, float]:
    with hosting(1, 6) as (_, (link,)):
        devices = seat_guests(link, 6)
        times = []
        while (taken := time_move(devices)) is not None:
            times.append(taken)
            time.sleep(0.1)
    return {
        "move received by six devices, median ms": statistics.median(times),
        "move received by six devices, 95th percentile ms": statistics.quantiles(times, n=20)[-1],
        "move received by six devices, moves": len(times),
    }


def measure_with_watchers(moves: int = 60) -> dict[str, float]:
    """The room is full. The watchers share an address, and so a limit, for which they wait as they come in."""
    with hosting(1, 6) as (_, (link,)):
        devices = seat_guests(link, 6)
        watchers = []
        for number in range(MAX_GUESTS - 6):
            watchers.append(Device(link).watch(f"Watcher {number}"))
            wait(devices + watchers, 0.5)
        times = []
        for _ in range(moves):
            times.append(time_move(devices))
            wait(devices + watchers, 0.7)
    return {"the same with 18 watchers, median ms": statistics.median(times)}


def measure_beside_a_cell(moves: int = 60) -> dict[str, float]:
    with hosting(1, 6) as (process, (link,)):
        devices = seat_guests(link, 6)
        print("simulate", file=process.stdin, flush=True)
        wait(devices, 3)
        times = [time_move(devices) for _ in range(moves)]
        process.kill()
    return {"the same while the host simulates games, median ms": statistics.median(times)}


def measure_in_browser(moves: int = 60) -> dict[str, float]:
    """Six pages of one Chromium, which shares the computer with the host."""
    with hosting(1, 6) as (_, (link,)), launched() as browser:
        pages = [browser.new_page(viewport={"width": 390, "height": 664}, locale="ru") for _ in range(6)]
        for seat, page in enumerate(pages):
            page.goto(link)
            page.fill(".dy-own-name input", f"Guest {seat + 1}")
            page.click(f".dy-sit-{seat}")
            page.evaluate(NOTE_TIMES)
        pages[0].click(".dy-start", delay=QUIET_MS)
        times = []
        for move in range(1, moves + 1):
            pages[0].wait_for_timeout(1000)
            mover = next(page for page in pages if page.title().startswith("●"))
            control = next_control(mover.locator(".dy-table"))
            control.click()
            control.click(delay=200)
            mover.wait_for_timeout(500)
            assert all(moves_shown(page) == move for page in pages)
            shown = max(page.evaluate("move => shownAt[move]", move) for page in pages)
            times.append(shown - mover.evaluate("() => clickedAt"))
        mover = next(page for page in pages if page.title().startswith("●"))
        newcomer = browser.new_context(storage_state=mover.context.storage_state()).new_page()
        responses, frames = [], []
        newcomer.on("response", lambda response: responses.append(response))
        newcomer.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        newcomer.goto(link)
        next_control(newcomer.locator(".dy-table"))
        size = sum(len(each.body()) for each in responses) + sum(len(each.encode()) for each in frames)
    return {
        "first page at a table of six, kB": size / 1e3,
        "move drawn on six pages of one Chromium, median ms": statistics.median(times),
    }


def play_games(link: str, deadline: float) -> tuple[list[float], int]:
    """After each game everyone asks for a review, and then for a rematch. Returns the moves' times and the games."""
    devices = seat_guests(link, 4)
    times, games = [], 0
    while time.monotonic() < deadline:
        wait(devices, random.uniform(*THINKING_SECONDS))
        if (taken := time_move(devices)) is not None:
            times.append(taken)
            continue
        games += 1
        for device in devices:
            device.press("review")
        while any(device.has("running") for device in devices):
            wait(devices, 1)
        for device in devices:
            device.press("rematch")
    return times, games


def measure_ten_tables(seconds: float) -> dict[str, float]:
    with hosting(10, 4) as (process, links), ThreadPoolExecutor(10) as pool:
        tables = [pool.submit(play_games, link, time.monotonic() + seconds) for link in links]
        peak = 0
        while not all(table.done() for table in tables):
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.2)
        times = [taken for table in tables for taken in table.result()[0]]
    return {
        "ten tables of four, median ms": statistics.median(times),
        "ten tables of four, 95th percentile ms": statistics.quantiles(times, n=20)[-1],
        "ten tables of four, peak MB": peak / 1e6,
        "ten tables of four, moves": len(times),
        "ten tables of four, finished games": sum(table.result()[1] for table in tables),
    }


def reconnect(devices: list[Device], count: int) -> None:
    """Every other time the connection just breaks. The room's limit on requests stays in force."""
    for number in range(count):
        device = devices[number % len(devices)]
        device.disconnect() if number // len(devices) % 2 else device.socket.shutdown()
        while True:
            try:
                device.connect().received.clear()
                break
            except websocket.WebSocketBadStatusException:
                time.sleep(0.1)


def measure_reconnections(count: int) -> dict[str, float]:
    with hosting(1, 6) as (process, (link,)):
        devices = seat_guests(link, 6)
        for _ in range(15):
            time_move(devices)

        def read_figures() -> tuple[float, int, int]:
            wait(devices, 1)
            print(file=process.stdin, flush=True)
            objects = int(process.stdout.readline())
            return process.memory_info().rss / 1e6, objects, process.num_fds() + process.num_threads()

        reconnect(devices, WARM_UP_RECONNECTIONS)
        before = read_figures()
        reconnect(devices, count)
        after = read_figures()
        assert time_move(devices)
    units = ("MB", "objects", "open files and threads")
    return {f"growth over the reconnections, {unit}": b - a for unit, a, b in zip(units, before, after, strict=True)}


def main(seconds: float, reconnections: int) -> int:
    is_over = False
    parts = [measure_in_browser, measure_six_devices, measure_with_watchers, measure_beside_a_cell]
    parts += [lambda: measure_ten_tables(seconds), lambda: measure_reconnections(reconnections)]
    for measure in parts:
        for row, figure in measure().items():
            print(f"{row:56} {figure:9,.1f}", f"(limit {LIMITS[row]})" if row in LIMITS else "", flush=True)
            is_over |= figure > LIMITS.get(row, figure)
    return int(is_over)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="for which the ten tables play")
    parser.add_argument("--reconnections", type=int, default=1000)
    sys.exit(main(**vars(parser.parse_args())))
