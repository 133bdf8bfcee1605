"""From a click to the updated table, measured inside Chromium in real JupyterLab, for every kind of click.

Run with the `test` extra installed: python benchmarks/clicks.py [--lang ru]
The clock runs from the click to the end of the frame that shows the last change which that click made; for a hint,
which takes thought, to the frame that says so.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "browser"))
from driver import QUIET_MS, Screen, launched, next_control, serving

CELL = 'from dynasty_nb import *\nplay({players}, Rules({rules}), Edition.short(), {seed}, lang="{lang}", pace=0.6)'
GAMES = [("3", "", 2), ("2", "", 3), ('["Ann", "Bob"]', 'raising="auction"', 4)]
# A bot answers no sooner than 600 ms after a move, so what changes within 450 ms is the click's own work.
STOPWATCH = """table => {
    window.timed = null;
    table.addEventListener('click', event => {
        let shown = null, hasCome = false, finish;
        const afterPaint = new MessageChannel();
        afterPaint.port1.onmessage = () => {
            shown = performance.now() - event.timeStamp;
            if (until) finish();
        };
        const watcher = new MutationObserver(() => {
            const isThere = () => [...table.querySelectorAll(until)].some(each => each.checkVisibility());
            if (hasCome || (until && !isThere())) return;
            hasCome = Boolean(until);
            requestAnimationFrame(() => afterPaint.port2.postMessage(0));
        });
        watcher.observe(table, {childList: true, subtree: true, attributeFilter: ['class']});
        window.timed = new Promise(done => {
            finish = () => { watcher.disconnect(); done(shown ?? Infinity); };
            setTimeout(finish, until ? 20000 : 450);
        });
    }, true);
}"""


Timings = dict[str, list[float]]  # milliseconds, by the kind of click


def make_clicker(screen: Screen, panel, timings: Timings):
    """A function that clicks in this panel and records the time. `until` is what must appear, if that is slow."""
    panel.evaluate(STOPWATCH)

    def click(kind, control, until=None):
        screen.page.evaluate("selector => { window.until = selector; }", until)
        control.click()
        timings[kind].append(screen.page.evaluate("() => timed"))

    return click


def play_timed(screen: Screen, timings: Timings, turns: int | None = None) -> None:
    table = screen.panel("table")
    click = make_clicker(screen, table, timings)
    for turn, by_button in enumerate(islice(cycle((False, True)), turns)):
        if (control := next_control(table)) is None:
            return
        screen.page.wait_for_timeout(QUIET_MS)
        classes = control.get_attribute("class")
        if "dy-unlock" in classes or "dy-offer" in classes:
            click("show my cards" if "dy-unlock" in classes else "answer in an auction", control)
            continue
        if turn % 8 == 7:
            for name in ("more", "more", "whole-story", "whole-story"):
                click("open or close the menu or the story", table.locator(f".dy-{name}"))
        if turn % 8 == 3:
            click("ask for a hint", table.locator(".dy-hint"), until=".dy-advice .widget-html-content:not(:empty)")
            table.locator(".dy-advice b").first.wait_for()
            click("put a hint away", table.locator(".dy-put_away"))
            click(
                "open the rule book",
                table.locator(".dy-rules"),
                until=".dy-rule-text b",
            )
            screen.page.wait_for_timeout(QUIET_MS)
            click("back from the rule book", table.locator(".dy-back:visible"))
            screen.page.wait_for_timeout(QUIET_MS)
            if table.locator(".dy-unlock:visible").count():  # the rule book turns a shared screen's hand face down
                continue
        thing = "a card" if "dy-card" in classes else "a city on the map" if "dy-city" in classes else "a target"
        click(f"lift {thing}", control)
        if by_button:
            click("play by the panel's button", table.locator(".dy-offer:visible, .dy-confirm:visible").first)
        else:
            click(f"play {thing}", control)
        if turn % 16 == 15 and next_control(table):
            screen.page.wait_for_timeout(QUIET_MS)
            click("undo", table.locator(".dy-undo"))


def main(lang: str) -> None:
    timings: Timings = defaultdict(list)
    with tempfile.TemporaryDirectory() as name, serving(Path(name), "--lang=en") as address, launched() as browser:
        for players, rules, seed in GAMES:
            screen = Screen(browser, address)
            screen.run(Path(name), CELL.format(players=players, rules=rules, seed=seed, lang=lang), name=f"game{seed}")
            play_timed(screen, timings)
            screen.page.close()
    for kind, times in sorted(timings.items()):
        print(f"{kind}: {len(times)} clicks, median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", default="en")
    main(parser.parse_args().lang)
