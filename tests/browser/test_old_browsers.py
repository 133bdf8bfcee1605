"""The oldest browsers that the manual names, and older ones. Chromium stands in, with features deleted."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from driver import make_move
from playwright.sync_api import expect
from test_site_in_browser import open_notebook

from dynasty_nb.ui.remote import PAGE_FILES
from dynasty_nb.website.build.jupyterlite import notebook_url

pytestmark = pytest.mark.slow
# What at least one of Safari 16.4, Firefox 114 and Chrome 105 lacks.
OLDEST = """
for (const [owner, names] of [
  [AbortSignal, "any"], [Promise, "withResolvers try"], [Object, "groupBy"], [Map, "groupBy"], [URL, "canParse parse"],
  [Array, "fromAsync"], [Array.prototype, "toSorted toReversed toSpliced with"], [RegExp, "escape"], [Error, "isError"],
  [Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom"],
  [String.prototype, "isWellFormed toWellFormed"], [ArrayBuffer.prototype, "transfer resize"], [Response, "json"],
  [Object.getPrototypeOf(Object.getPrototypeOf([].keys())), "map filter take drop flatMap reduce toArray forEach"],
  [Uint8Array, "fromBase64"], [Uint8Array.prototype, "toBase64"],
  [Response.prototype, "bytes"], [Blob.prototype, "bytes"],
  [WebAssembly, "Suspending promising JSTag"], [globalThis.Element?.prototype ?? {}, "checkVisibility"],
  [globalThis, "Iterator requestIdleCallback scheduler Float16Array"],
]) for (const name of names.split(" ")) delete owner[name];
"""
NO_CONTAINER_QUERIES = "CSS.supports = () => false"
TOO_OLD = [
    NO_CONTAINER_QUERIES,
    "delete window.WebAssembly",
    "delete window.DecompressionStream",
    "window.Worker = function (url) {}",  # as in Firefox 113, which takes no options
]


def test_a_panels_script_runs_in_jupyterlab(start, tmp_path):
    screen = start("lab")
    screen.page.add_init_script(OLDEST)
    screen.run(tmp_path, "from dynasty_nb import play\nplay(2, pace=0)")
    screen.page.locator(".dy[data-table]").wait_for()


def test_the_site_and_its_notebook_work(visit, site):
    visitor = visit(site)
    visitor.context.add_init_script(OLDEST)
    (bundles,) = site.glob("scripts-*/bundles.js")  # both workers run it before Pyodide
    changed = OLDEST + bundles.read_text(encoding="utf-8")
    visitor.context.route("**/bundles.js", lambda route: route.fulfill(body=changed, content_type="text/javascript"))
    tab = visitor.open("#play/first")
    tab.page.locator(".dy[data-table]").wait_for()
    assert tab.page.workers[0].evaluate("typeof Promise.withResolvers") == "undefined"
    tab = open_notebook(visitor, "en")
    tab.run_cell("def alms")
    assert make_move(tab.panel("table"))
    tab.page.locator(".dy[data-table]").wait_for()
    expect(tab.page.locator("#dynasty-too-old")).to_be_hidden()


def test_the_site_and_its_notebook_tell_a_browser_that_is_too_old(visit, site):
    visitor = visit(site, locale="ru-RU")
    page = visitor.context.new_page()
    page.route(re.compile(r"/lite/.*\.js"), lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.add_init_script("eval(decodeURIComponent(location.hash.slice(1)))")
    for lack in TOO_OLD:
        for path in (notebook_url("ru"), ""):
            page.goto(f"{visitor.address}{path}#{lack}")
            expect(page.locator("#dynasty-too-old")).to_contain_text("слишком стар", use_inner_text=True)
            expect(page.locator("#dynasty-too-old")).to_be_in_viewport()
            assert not page.locator("#progress:visible, #dynasty-loading:visible").count()
    page.locator("#dynasty-too-old a:visible").click()
    expect(page.locator("article h1")).to_contain_text("Династи")
    assert not [path for path, _ in visitor.server.sent if "/bundles/" in path]


def test_the_app_tells_only_a_browser_that_is_too_old_for_it(open_app):
    page = open_app("play/first", lang="ru").page
    page.add_init_script(";".join([OLDEST, *TOO_OLD[1:]]))
    page.reload()
    page.locator(".dy[data-table]").wait_for()
    expect(page.locator("#dynasty-too-old")).to_be_hidden()
    page.add_init_script(NO_CONTAINER_QUERIES)
    page.reload()
    expect(page.get_by_text("браузер слишком стар")).to_be_in_viewport()


def test_the_check_is_written_in_es5(site):
    """Node.js has the parser Acorn inside it."""
    inline = re.findall(r"(?s)<script>(.*?)</script>", (site / "index.html").read_text(encoding="utf-8"))
    assert PAGE_FILES["browser_check.js"].read_text(encoding="utf-8") in inline[-1]
    Path("scripts.js").write_text("\n".join(inline), encoding="utf-8")
    parse = (
        "require('internal/deps/acorn/acorn/dist/acorn').parse(fs.readFileSync('scripts.js', 'utf8'), {ecmaVersion: 5})"
    )
    subprocess.run([shutil.which("node"), "--expose-internals", "-e", parse], check=True)
