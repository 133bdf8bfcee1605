"""`dynasty app` beside a release's, in headless Chromium: the first page, the clicks, and the memory of each page.

Run with the `bench` and `test` extras installed: python benchmarks/app.py [--commit e0e1302] [--turns 48]
It exits with 1 if the first page or the memory of a further page with a game is over its limit.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
from against_release import extract_release
from clicks import Timings, make_clicker, play_timed  # it puts the driver on the path
from driver import QUIET_MS, TOKEN, Screen, launched, make_move, next_control, serving, serving_app

from dynasty_nb.ui.panels.app.tabs import PLACES

MAX_FIRST_PAGE_BYTES = 250_000
MAX_PAGE_MEGABYTES = 5
VISITS = 5
# What each tab shows, in both versions.
TAB_CONTENTS = {
    "learn": "course", "play": "setup", "referee": "referee", "replay": "replay", "rules": "rule-text",
    "disputes": "readings", "agreement": "agreement", "editor": "editor", "print": "printing", "lab": "lab",
    "files": "my-files",
}  # fmt: skip
# In each tab, clicks that change something: their kind, and the buttons.
FORM_CLICKS = {
    "learn": ("pick a city in a lesson", [f".dy-course .dy-city-{city}" for city in (1, 2, 3)]),
    "agreement": ("tick a house rule", [".dy-agreement .dy-shelf-trumps input"] * 4),
    "referee": ("choose a question for the referee", [f".dy-referee .dy-question >> nth={at}" for at in (1, 2, 3, 0)]),
    "editor": ("pick a city in the editor", [f".dy-editor .dy-city-{city}" for city in (1, 2, 3)]),
}


class App:
    """A running server, and the pages that are open on it."""

    def __init__(self, browser, link: str) -> None:
        self.browser, self.link = browser, link
        self.screens: list[Screen] = []

    def open_page(self) -> tuple[Screen, float, int]:
        """A page in a new profile, the seconds until a click on it was answered, and the bytes before that click."""
        screen = Screen(self.browser, self.link.partition("/?")[0])
        self.screens.append(screen)
        responses, frames = [], []
        screen.page.on("response", lambda response: responses.append(response))
        screen.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        began = time.monotonic()
        screen.page.goto(self.link, wait_until="commit")
        screen.page.locator(".dy-way-settle").wait_for()
        first_responses, first_frames = list(responses), list(frames)
        screen.page.locator(".dy-place-rules, .dy-tab-rules").first.click()
        screen.page.locator(".dy-search").wait_for()
        seconds = time.monotonic() - began
        parts = [each.body() for each in first_responses if each.status == 200]
        parts += [each.encode() if isinstance(each, str) else each for each in first_frames]
        return screen, seconds, sum(map(len, parts))

    def close_pages(self) -> None:
        while self.screens:
            self.screens.pop().page.close()

    def megabytes(self) -> float:
        """The memory of the server and its kernels. What they share is counted once."""
        servers = [child for child in psutil.Process().children() if "dynasty_nb" in child.cmdline()]
        return sum(each.memory_full_info().pss for one in servers for each in [one, *one.children(True)]) / 1e6


def open_tab(screen: Screen, tab: str, click) -> None:
    """In the release every tab has a button. Here, the first tab of a place is opened by the place's."""
    page, content = screen.page, f".dy-{TAB_CONTENTS[tab]}"
    place = next(place for place, tabs in PLACES.items() if tab in tabs)
    button = page.locator(f".dy-tab-{tab}:visible")
    click(button if button.count() else page.locator(f".dy-place-{place}"), content)
    page.locator(f"{content}:visible").first.wait_for()


def start_game(screen: Screen, click=lambda control, until: control.click()) -> None:
    screen.page.evaluate("scrollTo(0, 0)")
    screen.page.locator(".dy-tab-home").click()
    screen.click(screen.page.locator(".dy-way-play"))
    screen.page.locator(".dy-start").wait_for()
    screen.page.wait_for_timeout(QUIET_MS)
    click(screen.page.locator(".dy-start"), ".dy-table .dy-ground svg")
    next_control(screen.panel("table"))


def measure_first_pages(app: App) -> dict[str, float]:
    """Each page is left with a game open. The first, which pays for the imports, gives the base for the memory."""
    seconds, sizes, memory = [], [], []
    for _ in range(VISITS + 1):
        screen, taken, size = app.open_page()
        seconds.append(taken)
        sizes.append(size)
        start_game(screen)
        make_move(screen.panel("table"))
        next_control(screen.panel("table"))
        memory.append(app.megabytes())
    app.close_pages()
    return {
        "first page, kB": max(sizes) / 1e3,
        "first click answered on a new server, s": seconds[0],
        "first click answered on a further page, s": statistics.median(seconds[1:]),
        "server with one page, MB": memory[0],
        "each further page with a game, MB": (memory[-1] - memory[0]) / VISITS,
    }


def measure_tabs(app: App, timings: Timings) -> dict[str, float]:
    memory = []
    for _ in range(VISITS + 1):
        screen = Screen(app.browser, app.link.partition("/?")[0])
        app.screens.append(screen)
        screen.page.goto(app.link)
        click = make_clicker(screen, screen.panel("app"), timings)
        for tab in TAB_CONTENTS:
            open_tab(screen, tab, partial(click, "open a tab for the first time"))
            kind, buttons = FORM_CLICKS.get(tab, ("", []))
            for button in buttons:
                screen.page.wait_for_timeout(QUIET_MS if button == buttons[0] else 0)
                click(kind, screen.page.locator(button))
            screen.page.evaluate("scrollTo(0, 0)")
        for tab in ("editor", "print", "files"):
            click("return to a tab", screen.page.locator(f".dy-tab-{tab}"), f".dy-{TAB_CONTENTS[tab]}")
        start_game(screen, partial(click, "start a game"))
        memory.append(app.megabytes())
    app.close_pages()
    return {"each further page with every tab opened, MB": (memory[-1] - memory[0]) / VISITS}


def measure_table(app: App, timings: Timings, turns: int) -> None:
    """A short game may end sooner, so each has half of the turns."""
    for _ in range(2):
        screen, *_ = app.open_page()
        start_game(screen)
        play_timed(screen, timings, turns // 2)
    app.close_pages()


def measure_neighbours(app: App, timings: Timings) -> None:
    """One page lifts a city at its table, while another page asks for hints, and then while it runs the lab."""
    (busy, *_), (other, *_) = app.open_page(), app.open_page()
    for screen in (busy, other):
        start_game(screen)
    for _ in range(2):
        make_move(busy.panel("table"))
    next_control(busy.panel("table"))
    click = make_clicker(other, other.panel("table"), timings)
    cities = [each.get_attribute("class").rpartition("-")[2] for each in other.page.locator(".dy-lit").all()[:2]]
    for at in range(20):
        busy.page.locator(".dy-hint").click()
        click("lift a city during another page's hint", other.page.locator(f".dy-table .dy-city-{cities[at % 2]}"))
        busy.page.locator(".dy-advice b").first.wait_for()
        busy.page.locator(".dy-put_away").click()
    busy.page.evaluate("location.hash = 'lab'")
    for name in ("question-sweep", "find_out"):
        busy.click(busy.page.locator(f".dy-{name}"))
    for at in range(20):
        click("lift a city during another page's lab run", other.page.locator(f".dy-table .dy-city-{cities[at % 2]}"))
    assert busy.page.locator(".dy-running").is_visible(), "the run ended too soon"
    app.close_pages()


@contextmanager
def serving_release(folder: Path, commit: str):
    extract_release(commit, folder / "release", "dynasty_nb", "notebooks")
    with serving(folder, "app", "--lang=ru", PYTHONPATH=str(folder / "release"), PYTHONSAFEPATH="1") as address:
        yield f"{address}/?token={TOKEN}"


def main(commit: str, turns: int) -> int:
    figures: dict[str, dict[str, float]] = defaultdict(dict)
    servers = {"then": lambda folder: serving_release(folder, commit), "now": lambda f: serving_app(f, "--lang=ru")}
    for side, serve in servers.items():
        timings: Timings = defaultdict(list)
        with tempfile.TemporaryDirectory() as name, launched() as browser, serve(Path(name)) as link:
            app = App(browser, link)
            found = measure_first_pages(app)
            found |= measure_tabs(app, timings)
            measure_table(app, timings, turns)
            if side == "now":
                measure_neighbours(app, timings)
        found |= {f"{kind}, ms": statistics.median(times) for kind, times in sorted(timings.items())}
        for row, figure in found.items():
            figures[row][side] = figure
            figures[row]["count"] = len(timings.get(row.removesuffix(", ms"), ()))
    for row, sides in figures.items():
        then, now = (f"{sides[side]:9,.2f}" if side in sides else " " * 9 for side in servers)
        print(f"{row:50} {then} then {now} now  {sides['count'] or ''}")
    is_too_large = figures["first page, kB"]["now"] * 1e3 > MAX_FIRST_PAGE_BYTES
    return int(is_too_large or figures["each further page with a game, MB"]["now"] > MAX_PAGE_MEGABYTES)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="e0e1302")
    parser.add_argument("--turns", type=int, default=48, help="of the games in which the table's clicks are timed")
    sys.exit(main(**vars(parser.parse_args())))
