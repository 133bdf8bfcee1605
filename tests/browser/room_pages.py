"""Rooms in real browsers: running the command, and playing on several pages."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
import webkit
from devices import until
from driver import LEGAL_CARD, QUIET_MS, wait_until

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
MOVES = "() => Number(document.querySelector('[data-moves]')?.dataset.moves ?? -1)"
HAND = """() => [...document.querySelectorAll('.dy-card')]
    .filter(card => card.offsetParent).map(card => card.textContent).sort()"""
NEXT_CLICK = f"""() => {{
  const shown = (css) => [...document.querySelectorAll(css)].find(each => each.getClientRects().length);
  const city = shown('.dy-lit')?.getAttribute('class').match(/dy-lit-(\\d+)/)[1];
  return city ? `.dy-city-${{city}}` : ['{LEGAL_CARD}', '.dy-option'].find(shown);
}}"""


def is_shown(page, selector):
    return page.evaluate(
        "css => [...document.querySelectorAll(css)].some(each => each.getClientRects().length)", selector
    )


def wait_for_text(page, text):
    wait_until(page, "text => document.body.innerText.includes(text)", text)


def sit(page, name, seat):
    field = page.wait_for_selector(".dy-own-name input")
    if name:
        (getattr(field, "send_keys", None) or field.type)(name)
    page.click(f".dy-sit-{seat}")
    page.wait_for_selector(".dy-stand")
    page.wait_for_timeout(QUIET_MS)


def find_mover(pages):
    """The page whose title says that it is its turn, once all show the same move. None when the game is over."""

    def look():
        if len({page.evaluate(MOVES) for page in pages}) == 1:
            movers = [page for page in pages if page.evaluate("() => document.title").startswith("● ")]
            assert len(movers) <= 1
            return movers or (all(is_shown(page, ".dy-victor") for page in pages) and [None])
        return None

    try:
        return until(look, 90)[0]
    except AssertionError:
        pytest.fail(str([(page.evaluate(MOVES), page.evaluate("() => document.title")) for page in pages]))


def play(pages, moves=10_000):
    for _ in range(moves):
        if (page := find_mover(pages)) is None:
            return
        before, selector = page.evaluate(MOVES), wait_until(page, NEXT_CLICK)
        selector += "" if isinstance(page, webkit.WebKitPage) else ":visible"
        for _ in range(2):
            page.click(selector)
        wait_until(page, f"before => ({MOVES})() > before", before)


def snapshot(pages):
    find_mover(pages)
    return [(page.evaluate(MOVES), page.evaluate(HAND)) for page in pages]


def wait_for_lost(page, is_lost=True):
    wait_until(page, "wanted => Boolean(document.querySelector('[data-lost]')) === wanted", is_lost)


@contextmanager
def running(folder, *arguments):
    """Yields the process of `dynasty host` or `dynasty class`, and the guests' and the host's links."""
    log = folder / "host.log"
    command = [sys.executable, "-m", "dynasty_nb", *arguments, "--no-browser"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            until(lambda: "Ctrl+C" in log.read_text("utf-8") or process.poll() is not None, 60)
            links = re.findall(r"https?://\S+", log.read_text("utf-8"))
            assert len(links) == 2, log.read_text("utf-8")
            yield process, *links
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text("utf-8"), log.read_text("utf-8")
