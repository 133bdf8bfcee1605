"""From a click to the updated table, measured inside Chromium in real JupyterLab.

Run with the `test` extra installed: python benchmarks/clicks.py [--lang ru] [--screenshot docs/table.png]
The clock stops at the first frame after the status line, which is sent last, has changed and the map is decoded.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "browser"))
from driver import Screen, launched, make_move, next_control, serving

CELL = 'from dynasty_nb import Edition, play\nplay(3, edition=Edition.short(), seed=2, lang="{lang}")'
STOPWATCH = """table => {
    const moves = () => table.querySelector('[data-moves]').dataset.moves;
    window.timings = [];
    table.addEventListener('click', event => {
        const before = moves(), onMap = event.target.classList.contains('dy-city');
        const watcher = new MutationObserver(async () => {
            if (moves() === before) return;
            watcher.disconnect();
            await table.querySelector('.dy-map img').decode();
            requestAnimationFrame(() => timings.push([onMap, performance.now() - event.timeStamp]));
        });
        watcher.observe(table, {childList: true, subtree: true});
    }, true);
}"""


def main(lang: str, screenshot: Path | None) -> None:
    with tempfile.TemporaryDirectory() as name, serving(Path(name), "--lang=en") as address, launched() as browser:
        screen = Screen(browser, address)
        screen.run(Path(name), CELL.format(lang=lang), name="dynasty")
        table = screen.panel("table")
        table.evaluate(STOPWATCH)
        while make_move(table):
            if screenshot and len(screen.page.evaluate("timings")) > 12 and next_control(table):
                raises, tricks = (table.locator(name).count() for name in (".dy-raise:visible", ".dy-trick"))
                if raises > 1 and tricks > 1:
                    table.screenshot(path=screenshot)
                    screenshot = None
        timings = screen.page.evaluate("timings")
    for label, times in (("all", [ms for _, ms in timings]), ("on the map", [ms for on_map, ms in timings if on_map])):
        print(f"{len(times)} clicks, {label}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", default="en")
    parser.add_argument("--screenshot", type=Path)
    options = parser.parse_args()
    main(options.lang, options.screenshot)
