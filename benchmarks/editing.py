"""How long an edit takes in the editor at 1,000 cities, from the click to the new map on the screen.

Run with the `test` extra installed and Chromium on the path, on an idle machine: python benchmarks/editing.py
"""

import statistics
import sys
import tempfile
from pathlib import Path

from dynasty_nb import Edition
from dynasty_nb.lab.random_editions import random_board

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/browser"))
from driver import QUIET_MS, Screen, launched, serving

CITIES = 1000
ROUNDS = 5
# From the input to the end of the frame that shows its last change.
WATCH = """editor => {
  for (const name of ["keydown", "pointerup"]) addEventListener(name, () => (window.askedAt = performance.now()), true);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => (window.drawnAt = performance.now()))))
    .observe(editor, { subtree: true, childList: true });
}"""
SETTLED = "() => drawnAt > askedAt && performance.now() - drawnAt > 2000"


def edits(screen, number):
    page, editor = screen.page, screen.panel("editor")

    def enter(column, value):
        editor.locator(f".dy-field-{column} input").fill(value)
        return lambda: page.keyboard.press("Enter")

    def drag():
        box = editor.locator(".dy-draft-map .dy-marks path").first.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 9, y + 9, steps=2)
        return page.mouse.up

    editor.locator(".dy-rows select").select_option(index=900 + number)
    yield "rename a city", lambda: enter("en", f"Kiev {number}")
    yield "remove a city", lambda: editor.locator(".dy-remove").click
    yield "undo", lambda: editor.locator(".dy-undo").click
    yield "drag a city", drag


def measure(screen):
    page, seconds = screen.page, {}
    screen.panel("editor").evaluate(WATCH)
    for number in range(ROUNDS):
        for name, prepare in edits(screen, number):
            page.wait_for_timeout(QUIET_MS)
            prepare()()
            page.wait_for_function(SETTLED, polling=100)
            seconds.setdefault(name, []).append(page.evaluate("drawnAt - askedAt") / 1000)
    return seconds


if __name__ == "__main__":
    data = random_board(1, CITIES).to_data()
    nowhere = data | {"cities": {id: {"good": city["good"]} for id, city in data["cities"].items()}}
    for kind, box in (("with coordinates", data), ("with none", nowhere)):
        with tempfile.TemporaryDirectory() as name, launched() as browser, serving(folder := Path(name)) as address:
            Edition.from_data(box).save(path := folder / "box.toml")
            screen = Screen(browser, address, height=1100)
            screen.run(folder, f"from dynasty_nb import ui\nui.editor({str(path)!r}, lang='en')")
            for edit, seconds in measure(screen).items():
                print(f"{kind}, {edit}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
            screen.page.close()
