"""What a first visit to the website costs: the bytes and the seconds until the first lesson is live.

Run with the `test` extra installed and Chromium on the path, on an idle machine: python benchmarks/site_start.py SITE
where SITE is a folder that `dynasty site` has built. Exits with 1 if the download has grown.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from dynasty_nb.website.build.jupyterlite import notebook_url

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/browser"))
from driver import make_move
from visiting import Visitor, hosting

ROUNDS = 5
MOST_MB = 16.3
SECONDS = "performance.now() / 1000"  # since the page was asked for
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime / 1000"
WATCH_FOR_FREEZES = """() => {
  window.longestTask = 0;
  new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => {
    longestTask = Math.max(longestTask, task.duration);
  })).observe({ type: "longtask" });
}"""


def first_lesson(visitor):
    page = visitor.open(stage=None).page
    page.locator('.dy-city[title^="Novgorod"]').click()
    page.locator(".dy-confirm").wait_for()
    return page, page.evaluate(SECONDS)


def while_thinking(visitor):
    """The seconds that a click on another tab takes while a whole game is being reviewed, and the longest freeze."""
    tab = visitor.open("#play")
    tab.click(tab.page.locator(".dy-start"))
    (table := tab.panel("table")).locator(".dy-more").click()
    table.locator(".dy-pace select").select_option(index=2)
    while make_move(table):
        pass
    for name in ("rules", "play"):
        tab.turn_to(name)
    tab.page.evaluate(WATCH_FOR_FREEZES)
    table.locator(".dy-review").click()
    table.get_by_text("is thinking…").wait_for()
    began = tab.page.evaluate(SECONDS)
    tab.page.locator(".to-rules:visible").click()
    tab.wait_for_tab("rules")
    answered = tab.page.evaluate(SECONDS) - began
    tab.turn_to("play")
    assert table.get_by_text("is thinking…").is_visible(), "the review was over before the click was answered"
    table.get_by_text("is thinking…").wait_for(state="hidden")
    return {
        "seconds for a review": tab.page.evaluate(SECONDS) - began,
        "seconds for a click during it": answered,
        "seconds of the page's longest freeze during it": tab.page.evaluate("longestTask / 1000"),
    }


def one_visit(playwright, site):
    """In a new profile, so with nothing in the cache."""
    with hosting(site) as server, tempfile.TemporaryDirectory() as profile:
        visitor = Visitor(playwright, profile, server.address)
        page, seconds = first_lesson(visitor)
        figures = {"MB to the first click": sum(size for _, size in server.sent) / 1e6}
        figures["seconds to a lesson that has answered a click"] = seconds
        figures["seconds to the front page"] = page.evaluate(FIRST_PAINT)
        page.close()
        figures |= while_thinking(visitor)
        server.sent.clear()
        page = visitor.open(notebook_url("en"), stage=None).page
        page.locator(".jp-Cell").first.wait_for()
        page.locator("#dynasty-loading").wait_for(state="hidden")
        figures["seconds to the notebook's Python"] = page.evaluate(SECONDS)
        figures["MB more for the notebook"] = sum(size for _, size in server.sent) / 1e6
        visitor.context.close()
    return figures


if __name__ == "__main__":
    with sync_playwright() as playwright:
        visits = [one_visit(playwright, Path(sys.argv[1])) for _ in range(ROUNDS)]
    medians = {name: statistics.median(visit[name] for visit in visits) for name in visits[0]}
    for name, median in medians.items():
        print(f"{name}: median {median:.2f}, worst {max(visit[name] for visit in visits):.2f}")
    sys.exit(medians["MB to the first click"] > MOST_MB)
