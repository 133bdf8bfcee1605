"""The website, from a plain file server under a sub-path, with no HTTPS and with every other host refused."""

import io
import json
import re
import threading
from pathlib import Path

import pytest
from driver import QUIET_MS, chromium, make_move, moves_shown, next_control, run_axe
from helpers import SAMPLES, played
from playwright.sync_api import expect
from pypdf import PdfReader
from test_tutorial_in_browser import solve

from dynasty_nb import Edition, Game, Rules
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.files.agreements import read_rules_spec
from dynasty_nb.teach.puzzles.puzzle_queue import PuzzleQueue
from dynasty_nb.teach.tutorial.lessons import load_lessons
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.website.build.jupyterlite import notebook_url
from dynasty_nb.website.build.notebook_pages import PAGES
from dynasty_nb.workspace.progress import Progress
from dynasty_nb.workspace.puzzle_progress import PuzzleRecord

expect.set_options(timeout=90_000)
pytestmark = pytest.mark.slow
PHONE = {"width": 360, "height": 740, "has_touch": True, "is_mobile": True}


def start_game(tab, *others):
    tab.turn_to("play")
    for seat, kind in enumerate(others, 1):
        tab.page.locator(f".dy-seat-{seat} select:visible").select_option(label=kind)
    tab.click(tab.page.locator(".dy-start"))
    table = tab.panel("table")
    table.locator(".dy-more").click()
    table.locator(".dy-pace select").select_option(index=2)
    table.locator(".dy-more").click()
    return table


def position(table):
    next_control(table)
    return moves_shown(table), table.locator(".dy-card:visible").all_text_contents()


def take_along(tab, kind):
    """Downloads a file into the test's folder."""
    tab.turn_to("files")
    name, content = tab.download(tab.page.locator(f".dy-download-{kind} a").first)
    Path(name).write_bytes(content)
    return Path(name)


def bring(tab, *paths):
    tab.turn_to("files")
    with tab.page.expect_file_chooser() as chooser:
        tab.panel("my-files").locator(".dy-upload").click()
    chooser.value.set_files(paths)
    expect(tab.panel("my-files").locator(".dy-note [role]")).to_have_count(len(paths))


def violations(page):
    """What axe finds outside the app's panels."""
    found = run_axe(page, exclude=["#app"])
    return [(each["id"], node["html"][:200]) for each in found for node in each["nodes"]]


def open_notebook(visitor, lang):
    tab = visitor.open(notebook_url(lang), stage=None)
    tab.page.locator(".jp-Cell").first.wait_for()
    tab.page.locator("#dynasty-loading").wait_for(state="hidden")
    return tab


def test_the_front_page_is_read_while_python_loads_and_then_the_course_begins(visit, site):
    visitor, may_go_on = visit(site, locale="ru-RU"), threading.Event()
    visitor.server.before_each = lambda path: "/bundles/packages" in path and may_go_on.wait(120)
    page = visitor.open(stage="loading").page
    expect(page.get_by_role("heading", name="Игра за одну минуту")).to_be_in_viewport()
    assert "minute" not in page.inner_text("body") and "Династия" in page.title()
    sizes = {path.name.partition("-")[0]: path.stat().st_size for path in (site / "bundles").iterdir()}
    total = sum(sizes.values()) - sizes["notebook"]
    expect(page.locator("#megabytes")).to_have_text(
        f"{(total - sizes['packages']) / 1e6:.1f} / {total / 1e6:.1f}".replace(".", ",")
    )
    page.get_by_role("link", name="Читать учебник").click()
    page.locator("#reading").get_by_role("link", name="Урок 2.").first.click()
    expect(page.locator("#lesson-trick")).to_be_in_viewport()
    page.wait_for_function("document.querySelector('#lesson-trick + div img').naturalWidth > 500")
    top = page.locator("#lesson-trick").bounding_box()["y"]
    may_go_on.set()
    expect(page.locator("#ready")).to_be_in_viewport()
    assert page.locator("#lesson-trick").bounding_box()["y"] == pytest.approx(top, abs=2)
    page.locator("#lesson-trick ~ div .start").first.click()
    expect(page.locator(".dy-page .dy-status")).to_contain_text("Урок 2.")
    assert sum(size for _, size in visitor.server.sent) < 30e6
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator("#lesson-trick ~ div .start").first).to_be_in_viewport()
    assert not [path for path, _ in visitor.server.sent if re.search("/lite/|notebook-|pdf$|whl$", path)]


def test_a_reader_of_the_intro_keeps_their_place_and_what_was_chosen_while_loading_opens(visit, site):
    visitor, may_go_on = visit(site), threading.Event()
    visitor.server.before_each = lambda path: "/bundles/packages" in path and may_go_on.wait(120)
    tab = visitor.open(stage="loading")
    page = tab.page
    assert violations(page) == []
    tab.follow("agreement")
    page.get_by_role("button", name="RU", exact=True).click()
    page.evaluate("scrollTo(0, 300)")
    top = page.locator("#minute").bounding_box()["y"]
    may_go_on.set()
    expect(page.locator("#ready")).to_be_in_viewport()
    assert page.locator("#minute").bounding_box()["y"] == pytest.approx(top, abs=2)
    page.locator("#ready").click()
    expect(page.locator(".dy-agreement")).to_be_in_viewport()
    expect(page.locator("#minute")).to_be_hidden()
    assert page.title() == "Договор · Династия" and page.evaluate("scrollY") == 0
    assert violations(page) == []


def test_links_lead_to_their_parts_and_back_and_forward_retrace_the_way(visit, site):
    tab = visit(site).open("#referee")
    page = tab.page
    way = [("referee", ".dy-referee", "Play")]

    def expect_at(route, part, place):
        expect(page.locator(part).first).to_be_visible()
        expect(page).to_have_url(f"{tab.address}#{route}")
        expect(page.locator(".places [aria-current=true]:visible")).to_have_text(place)

    for link, *stop in (
        ("lab", "lab", ".dy-commands", "Workshop"),
        ("learn/tax", "learn", "[data-step^=tax]", "Learn"),
        ("read/disputes", "read/disputes", "#reading h1", "Rules"),
        ("game", "learn", "[data-step^=tax]", "Learn"),
    ):
        page.goto(f"{tab.address}#{link}")
        expect_at(*stop)
        way.append(stop)
    page.locator(".dy-first-game-tab").click()
    way.append(("play", ".dy-table", "Play"))
    expect_at(*way[-1])
    for go, stops in ((page.go_back, way[-2::-1]), (page.go_forward, way[1:])):
        for stop in stops:
            go()
            expect_at(*stop)
    tab.turn_to("agreement")
    tab.turn_to("files")
    page.locator(".to-rules:visible").click()
    expect_at("agreement", ".dy-agreement", "Rules")
    tab.reload()
    expect_at("agreement", ".dy-agreement", "Rules")


def test_the_articles_are_accessible_and_need_no_javascript(visit, site):
    page = visit(site, java_script_enabled=False).open(stage=None).page
    page.get_by_role("link", name="Узнайте, о каких правилах спорят.").click()
    page.get_by_role("link", name="EN", exact=True).click()
    expect(page.locator("article h1")).to_have_text("Disputes")
    visitor = visit(site, **PHONE)
    for name in PAGES.values():
        (page := visitor.open(f"{name}.ru.html", stage=None).page).wait_for_load_state()
        assert violations(page) == [], name


def test_the_list_of_notebooks_keeps_the_language_and_leads_back_to_the_game(visit, site):
    tab = open_notebook(visit(site), "ru")
    page = tab.page
    page.get_by_role("link", name="Ваши блокноты").click()
    with page.expect_popup() as opening:
        page.locator(".jp-DirListing-itemText", has_text="ru.ipynb").dblclick()
    expect(opening.value.locator(".jp-Notebook")).to_contain_text("def alms")
    expect(opening.value.locator("#dynasty-back")).to_have_text("← Вернуться к игре")
    opening.value.close()
    page.get_by_role("link", name="Вернуться к игре").click()
    expect(page.locator(".to-learn:visible")).to_have_text("Учебник")


def test_a_lesson_and_a_short_game_across_a_reload_and_a_restart_of_the_browser(visit, site):
    visitor = visit(site, locale="ru-RU")
    tab = visitor.open()
    for step in load_lessons()[0].steps:
        solve(tab, tab.panel("course"), step)
    table = start_game(tab, "Бот Мастер", "Бот Простак")
    for _ in range(6):
        make_move(table)
    next_control(table)
    table.locator(".dy-hint").click()
    expect(table.locator(".dy-advice [data-news]")).to_be_visible()
    before = position(table)
    tab.reload().click(tab.page.locator(".dy-resume:visible"))
    assert position(table) == before
    make_move(table)
    before = position(table)
    visitor.restart()
    tab = visitor.open()
    tab.click(tab.page.locator(".dy-resume:visible"))
    table = tab.panel("table")
    assert position(table) == before
    while make_move(table):
        pass
    table.locator(".dy-review").click()
    expect(table.locator(".dy-reviewed")).to_have_text("Тренер думает…")
    tab.turn_to("learn")  # while it thinks
    expect(tab.page.locator(".dy-lesson.dy-done")).to_have_count(1)
    tab.turn_to("play")
    expect(table.locator(".dy-mistake").first).to_be_visible()
    tab.turn_to("replay")
    tab.page.locator(".dy-earlier").click()
    game = Game.load(take_along(tab, "games"))
    assert (
        game.over and played(Game(game.names, edition=Edition.short(), seed=game.seed), *game.moves).coins == game.coins
    )
    assert Progress(take_along(tab, "progress")).solved() == {step.id for step in load_lessons()[0].steps}
    assert not tab.page.locator(".dy-alert [role]").count()


def test_a_rule_is_written_in_a_cell_and_a_seed_is_the_same_game_as_here(visit, site):
    visitor = visit(site)
    app = visitor.open()
    app.turn_to("files")
    assert app.page.get_by_role("link", name="Change a rule").get_attribute("href") == notebook_url("en")
    app.turn_to("agreement")
    tab = open_notebook(visitor, "en")
    page = tab.page
    source = '''from dynasty_nb import *
@rule("deal")
def windfall(table):
    """Each deal pays the first player."""
    table.pay(BANK, 0, 4321)
Rules(gift=45).save("agreement.toml")
play(["You", "steady"], Rules(extras=[windfall]), Edition.short(), pace=0)'''
    tab.run_cell("def alms", source)
    make_move(table := tab.panel("table"))
    expect(table.locator(".dy-mats")).to_contain_text("4621")
    expect(app.page.locator(".dy-set-gift input")).to_have_value("45")

    tab.run_cell("def plague")
    make_move(with_card := page.locator(".jp-Cell", has_text="def plague").locator(".dy-table"))
    expect(with_card).to_contain_text("Plague")

    games = """from dynasty_nb import *
from dynasty_nb import bots
told = []
for seed in (1, "Москва", 2**70):
    game = Game(3, Rules(extras=[shelf.trumps] * (seed == 1)), Edition.short(), seed)
    seats = [bots.make("random"), bots.make("steady"), bots.make("strong", simulations=20)]
    while not game.over:
        game.play(seats[game.to_move].choose(game.view(game.to_move)))
    told.append(f"{','.join(game.moves)} {game.coins}")
"""
    exec(games, here := {})
    tab.run_cell("def plague", f"{games}print(told)")
    expect(page.locator(".jp-Cell", has_text="told = []").locator(".jp-OutputArea-output")).to_have_text(
        str(here["told"])
    )

    for number, call in enumerate(
        ["compare(Rules(), Rules())", "Game().plot()", "ui.lab()", "ui.print_kit().save('k.pdf')"]
    ):
        tab.run_cell("compare", f"from dynasty_nb import Game, Rules, compare, ui\nprint('try', {number})\n{call}")
        output = page.locator(".jp-Cell", has_text="compare, ui").locator(".jp-OutputArea")
        expect(output).to_contain_text(
            re.compile(f"try {number}.*this site does not have.*pip install {tab.address}", re.S)
        )
        assert "Traceback" not in output.inner_text()

    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    page.reload()
    cell = page.locator(".jp-Cell", has_text="def windfall")
    cell.wait_for()
    page.locator("#dynasty-loading").wait_for(state="hidden")
    cell.get_by_role("button", name="Start").click()
    tab.click(cell.locator(".dy-resume"))
    expect(cell.locator(".dy-mats")).to_contain_text("4621")


def test_a_notebook_survives_renaming_and_leaving_and_the_next_pupil_can_start_afresh(visit, site):
    visitor = visit(site)
    tab = open_notebook(visitor, "en")
    page = tab.page
    tab.run_cell("raise_price=50, campaign", "%pip install pandas")
    expect(page.locator(".jp-OutputArea").first).to_contain_text("cannot add packages on this site")
    page.locator("#jp-title").click()
    page.locator(".jp-Dialog input").fill("Маша 1.ipynb")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"index\.html\?path=%D0"))
    page.reload()
    page.locator("#dynasty-loading").wait_for(state="hidden")
    notebook = page.url
    page.locator(".cm-content", has_text="def alms").click()
    page.keyboard.insert_text("# my last words")
    page.locator("#dynasty-back").click()
    make_move(start_game(tab.wait_until()))
    page.goto(notebook)
    expect(page.locator(".jp-Notebook")).to_contain_text("# my last words")
    page.locator("#dynasty-back").click()
    expect(tab.wait_until().page.locator(".dy-resume")).to_be_visible()
    page.once("dialog", lambda question: question.accept())
    page.locator("#afresh").click()
    tab.wait_for_tab("learn")
    page.goto(visitor.address + "lite/tree/index.html")
    expect(page.locator(".jp-DirListing-itemText")).to_have_text(
        [f"change-a-rule.{each}.ipynb" for each in ("en", "ru")]
    )
    page.get_by_role("link", name="Back to the game").click()
    tab.wait_for_tab("learn")


def test_all_that_a_visitor_has_made_comes_back_from_one_archive_after_the_storage_is_erased(visit, site):
    visitor = visit(site)
    # The site has no HTTPS, and so no `navigator.storage`. This one agrees when it is asked.
    visitor.context.add_init_script(
        "navigator.storage = { persisted: async () => false, persist: async () => (window.wasAsked = true) }"
    )
    notebook = open_notebook(visitor, "en")
    page = notebook.page
    notebook.run_cell("def alms", "%%html\n<b>Masha's</b><script>window.hasRun = true</script>")
    page.wait_for_function("window.hasRun && window.wasAsked && !jupyterapp.shell.currentWidget.context.model.dirty")
    page.close()
    tab = visitor.open("#files")
    expect(tab.page.locator(".dy-may-be-erased")).to_be_visible()
    assert not tab.page.evaluate("window.wasAsked")
    bring(tab, SAMPLES / "progress-1.json", SAMPLES / "agreement-1.toml")
    expect(tab.page.locator(".dy-may-be-erased")).to_be_hidden()
    make_move(table := start_game(tab))
    before = position(table)
    tab.turn_to("files")
    tab.page.locator(".dy-pack").click()
    archive = take_along(tab, "archive")
    tab.page.once("dialog", lambda question: question.accept())
    tab.page.locator("#afresh").click()
    tab.wait_for_tab("learn")
    for told in ("lessons done, 1 game, the agreement, notebooks, preferences.", "is here already"):
        bring(tab, archive)
        expect(tab.page.locator(".dy-file-results")).to_contain_text(told)
    assert take_along(tab.reload(), "agreement").read_bytes() == (SAMPLES / "agreement-1.toml").read_bytes()
    tab.turn_to("play")
    tab.click(tab.page.locator(".dy-resume:visible"))
    assert position(table) == before
    page = visitor.open(notebook_url("en"), stage=None).page
    expect(page.locator(".jp-OutputArea b")).to_have_text("Masha's")
    assert not page.evaluate("window.hasRun")


def test_starting_afresh_is_not_undone_by_tabs_that_are_still_open(visit, site):
    visitor = visit(site)
    notebook, other = open_notebook(visitor, "en"), visitor.open()
    notebook.run_cell("def alms", "from dynasty_nb import *\nRules(gift=45).save('agreement.toml')\nplay(2, pace=0)")
    make_move(notebook.panel("table"))
    make_move(start_game(other))
    tab = visitor.open()
    tab.page.once("dialog", lambda question: question.accept())
    notebook.page.evaluate(
        """() => {
          const { cells } = jupyterapp.shell.currentWidget.model;
          setInterval(() => cells.get(0).sharedModel.setSource(`Masha types ${Math.random()}`), 100);
        }"""
    )
    tab.page.locator("#afresh").click()
    for each in (tab, other, notebook):
        each.wait_for_tab("learn")
    visitor.restart()
    tab = visitor.open("#files")
    expect(tab.panel("my-files").get_by_text("Nothing here yet")).to_be_visible()
    cells = open_notebook(visitor, "en").page.locator(".jp-Notebook")
    expect(cells).to_contain_text("def alms")
    assert "Masha" not in cells.inner_text()


def test_the_closing_test_a_puzzle_and_an_agreements_comments_survive_a_reload(visit, site):
    Path("ours.toml").write_bytes("# так играет бабушка\nGift = 45  # не больше\n".encode("cp1251"))
    tab = visit(site, **PHONE).open("?lang=ru#learn/test")
    tab.click(tab.panel("quiz").locator(".dy-answer:visible").first)
    tab.page.locator(".dy-quiz .dy-next:visible").wait_for()
    tab.turn_to("puzzles")
    puzzle = PuzzleQueue().next_puzzle(PuzzleRecord(), ())
    card = Narrator.from_game(puzzle.view, "ru").format_move(puzzle.solution.card)
    tab.click(tab.page.locator(".dy-card:visible", has_text=card))
    tab.click(tab.page.locator(".dy-offer:visible").nth(puzzle.solution.points))
    expect(tab.page.locator(".dy-puzzle-right")).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".dy-puzzle-steps .dy-next")).to_be_in_viewport(ratio=1)
    tab.click(tab.page.locator(".dy-more:visible"))  # a table hides the site's header until its menu is open
    bring(tab, Path("ours.toml"))
    tab.turn_to("agreement")
    for typed, told in (("1.000", "не подходит для поля"), ("1000", "agreement.backup-1.toml")):
        tab.page.locator(".dy-agreement .dy-set-start_coins input").fill(typed)
        tab.page.keyboard.press("Enter")
        expect(tab.panel("agreement")).to_contain_text(told)
    agreement = take_along(tab.reload(), "agreement")
    assert Rules.load(agreement) == Rules(gift=45, start_coins=1000)
    assert agreement.read_text(encoding="utf-8").startswith("# так играет бабушка\nGift = 45  # не больше\n")
    tab.turn_to("learn")
    tab.click(tab.page.locator(".dy-test-tab"))
    expect(tab.panel("quiz")).to_contain_text("Вопрос 2 из 11")
    tab.turn_to("puzzles")
    expect(tab.page.locator(".dy-tally")).to_contain_text("Решено: 1")


def test_the_notebook_says_that_a_cell_can_neither_ask_nor_be_interrupted(visit, site):
    tab = open_notebook(visit(site), "en")
    page = tab.page
    tab.run_cell("def alms", 'print("got", input("price? "))')
    expect(page.locator(".jp-OutputArea", has_text="cannot ask for typed answers")).to_be_visible()
    tab.run_cell("price?", "while True: pass")
    page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'busy'")
    page.get_by_role("button", name="Interrupt the kernel").click()
    expect(page.locator("#dynasty-unstoppable")).to_be_visible()
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }")
    expect(page.locator("#dynasty-unstoppable")).to_be_hidden()


def test_a_save_during_another_is_not_taken_for_a_change_in_a_second_tab(visit, site):
    page = open_notebook(visit(site), "en").page
    page.evaluate(
        """() => {
          const { context } = jupyterapp.shell.currentWidget;
          const contents = jupyterapp.serviceManager.contents;
          const save = contents.save.bind(contents);
          contents.save = async (...given) => {
            contents.save = save;
            const saved = await save(...given);
            context.save().then(() => (window.isSavedTwice = true));
            await new Promise((resolve) => setTimeout(resolve, 1000));  // as a slow disk would
            return saved;
          };
          context.save();
        }"""
    )
    page.wait_for_function("window.isSavedTwice || document.querySelector('.jp-Dialog')")
    assert not page.locator(".jp-Dialog").count()


def test_two_tabs_lose_nothing(visit, site):
    visitor = visit(site, locale="ru-RU")
    tabs = [visitor.open(f"#learn/{lesson.id}") for lesson in load_lessons()[:2]]
    for tab, lesson in zip(tabs, load_lessons(), strict=False):
        solve(tab, tab.panel("course"), lesson.steps[0])
    for tab, (name, value) in zip(tabs, {"gift": "35", "treasure": "250"}.items(), strict=True):
        tab.turn_to("agreement")
        tab.page.locator(f".dy-set-{name} input").fill(value)
    for tab in tabs:  # as nearly at once as can be
        tab.page.keyboard.press("Enter")
    for tab in tabs:
        make_move(table := start_game(tab))
        next_control(table)
    visitor.restart()
    tab = visitor.open("#play")
    expect(tab.page.locator(".dy-setup .dy-resume:visible")).to_have_count(2)
    assert Progress(take_along(tab, "progress")).solved() == {lesson.steps[0].id for lesson in load_lessons()[:2]}
    versions = [Rules.load(take_along(tab, "agreement"))]
    versions += [Rules.load(take_along(tab, "others"))] if tab.page.locator(".dy-download-others a").count() else []
    assert 35 in {each.gift for each in versions} and 250 in {each.treasure for each in versions}


def test_a_tab_that_is_behind_does_not_overwrite_the_storage(visit, site):
    page = visit(site).open("tutorial.en.html", stage=None).page
    (store,) = site.glob("scripts-*/store.js")
    answers = page.evaluate(
        """async (path) => {
          const { exchange } = await import(new URL(path, location));
          const offer = (checksum, a) =>
            exchange(JSON.stringify({ known: { a }, changes: { a: checksum && { checksum } } }));
          const atOnce = await Promise.all([offer("1"), offer("2")]);
          return [...atOnce, await offer(null, "0"), await offer(null, "1"), await offer("3", "1")];
        }""",
        store.relative_to(site).as_posix(),
    )
    first = {"a": {"checksum": "1"}}
    assert list(map(json.loads, answers)) == [{}, first, first, {}, {"a": None}]


def test_what_a_release_stored_in_the_browser_opens(visit, site):
    visitor = visit(site)
    visitor.open("tutorial.en.html", stage=None).page.evaluate(
        """(files) => new Promise((done) => {
          const request = indexedDB.open(`dynasty ${new URL(".", location).pathname}`, 1);
          request.onupgradeneeded = () => {
            const [store, index] = ["files", "index"].map((name) => request.result.createObjectStore(name));
            for (const [path, file] of files) store.put(file, path);
            index.put(new Map(files.map(([path, file]) => [path, file.checksum])), "checksums");
          };
          request.onsuccess = () => done(request.result.close());
        })""",
        list(json.loads((SAMPLES / "browser-storage-1.json").read_bytes()).items()),
    )
    tab = visitor.open()
    assert take_along(tab, "games").read_bytes() == (SAMPLES / "save-1.json").read_bytes()
    assert take_along(tab, "agreement").read_bytes() == (SAMPLES / "agreement-1.toml").read_bytes()
    tab.turn_to("editor")
    expect(tab.page.locator(".dy-editor .dy-resume")).to_contain_text("Bring back the unsaved changes")


def test_where_the_browser_cannot_store_it_says_so_and_plays_on(visit, site, tmp_path):
    (settings := tmp_path / "profile-0/Default/Preferences").parent.mkdir(parents=True)
    settings.write_text(json.dumps({"profile": {"default_content_setting_values": {"cookies": 2}}}))
    visitor = visit(site, executable_path=chromium(with_settings=True))
    tab = visitor.open()
    expect(tab.page.locator("#unkept")).to_be_in_viewport()
    make_move(table := start_game(tab))
    made, _ = position(table)
    tab.page.locator("#unkept a").click()
    assert len(Game.load(take_along(tab, "games")).moves) == made
    tab = open_notebook(visitor, "en")
    expect(tab.page.locator("#dynasty-unkept")).to_be_visible()
    tab.run_cell("def alms")
    assert make_move(tab.panel("table"))


def test_storage_that_is_full_is_told_of_and_caught_up_with_once_there_is_room(visit, site):
    visitor = visit(site)
    tab = visitor.open("tutorial.en.html", stage=None)
    origin, browser = {"origin": tab.page.evaluate("location.origin")}, visitor.context.new_cdp_session(tab.page)
    browser.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    tab.page.goto(visitor.address)
    make_move(table := start_game(tab.wait_until()))
    made, _ = position(table)
    expect(tab.page.locator("#unkept")).to_be_visible()
    browser.send("Storage.overrideQuotaForOrigin", origin)
    expect(tab.page.locator("#unkept")).to_be_hidden()
    assert len(Game.load(take_along(tab.reload(), "games")).moves) == made


def test_a_download_that_fails_is_told_and_a_reload_mends_it(visit, site):
    visitor = visit(site)
    for bundle in ("wasm", "packages", "loader"):

        def cut_off(path, bundle=bundle):
            if f"/bundles/{bundle}" in path:
                raise ConnectionAbortedError

        visitor.server.before_each = cut_off
        visitor.context.new_cdp_session(visitor.context.pages[0]).send("Network.clearBrowserCache")
        tab = visitor.open(stage="failed")
        expect(tab.page.locator(".when-failed")).to_contain_text("Check your connection")
    visitor.server.before_each = bool
    tab.page.locator("#again").click()
    expect(tab.page.locator(".dy-task")).to_be_visible()
    tab.page.goto((site / "index.html").as_uri())
    expect(tab.page.locator(".when-unserved")).to_be_visible()


def test_on_a_phone_every_tab_fits_and_the_desktops_files_come_and_go(visit, site):
    visitor = visit(site, **PHONE)
    tab = visitor.open("?lang=ru")
    page = tab.page
    names = (
        "progress-1-whole.json",
        "save-1.json",
        "agreement-1.toml",
        "edition-1.xlsx",
        "draft-1.json",
        "score-1.json",
    )
    bring(tab, *(SAMPLES / name for name in names))
    expect(page.locator(".dy-note .dy-right")).to_have_count(len(names))
    tab.turn_to("editor")
    page.locator(".dy-editor .dy-resume").tap()
    page.locator(".dy-editor .dy-field-ru input").fill("Китеж")
    tab.turn_to("rules")
    page.locator(".dy-search input").fill("кто ходит первым")
    expect(page.locator(".dy-direct").first).to_be_visible()
    visitor.restart()
    tab = visitor.open("?lang=ru#files")
    page = tab.page
    for kind, name in (("games", "save-1.json"), ("boxes", "edition-1.xlsx"), ("score", "score-1.json")):
        assert take_along(tab, kind).read_bytes() == (SAMPLES / name).read_bytes()
    assert "Китеж" in take_along(tab, "drafts").read_text(encoding="utf-8")
    for name in "home learn play rules disputes agreement referee editor replay files print".split():  # noqa: SIM905
        tab.turn_to(name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert not page.locator(".dy-alert [role]").count(), name
    name, content = tab.download(page.locator(".dy-not-here a:visible"))
    assert name == "kit.ru.pdf" and len(PdfReader(io.BytesIO(content)).pages) > 15
    page.get_by_role("button", name="EN", exact=True).tap()
    expect(page.locator(".dy-not-here")).to_contain_text("Print the whole game")
    expect(tab.reload().page.locator(".dy-not-here")).to_contain_text("Print the whole game")
    for name in ("tutorial", "disputes"):
        tab.follow(f"read/{name}")
        expect(page.locator("#reading h1")).to_have_text({"tutorial": "Learn Dynasty", "disputes": "Disputes"}[name])
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_on_a_phone_the_site_opens_at_its_top_and_a_city_just_above_the_desk_takes_two_taps(visit, site):
    page = visit(site, locale="ru-RU", **PHONE).open().page
    expect(page.locator(".dy-page")).to_be_in_viewport(ratio=0.99)
    page.wait_for_timeout(QUIET_MS)
    assert page.evaluate("scrollY") == 0
    city = page.locator('.dy-city[title^="Тверь"]')
    box, desk = city.bounding_box(), page.locator(".dy-desk").bounding_box()
    page.evaluate("by => scrollBy(0, by)", box["y"] + box["height"] - desk["y"])
    box = city.bounding_box()
    for answer in (".dy-confirm", ".dy-wrong"):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.locator(answer).wait_for(timeout=20_000)


def test_on_a_phone_what_became_of_each_upload_comes_into_sight_however_long_the_choosing(visit, site):
    tab = visit(site, **PHONE).open("?lang=ru#files")
    with tab.page.expect_file_chooser() as chooser:
        tab.page.locator(".dy-upload").tap()
    tab.page.wait_for_timeout(2500)
    tab.page.evaluate("scrollTo(0, 0)")
    chooser.value.set_files([SAMPLES / "progress-1.json", SAMPLES / "save-1.json"])
    for at in (0, 1):
        expect(tab.page.locator(".dy-note .dy-right").nth(at)).to_be_in_viewport(ratio=0.95, timeout=20_000)


def test_on_a_phone_a_dispute_is_settled_a_score_is_kept_and_a_city_is_placed(visit, site):
    tab = visit(site, **PHONE).open("#disputes/raising")
    page = tab.page
    tab.click(page.locator(".dy-reading").last.get_by_role("button", name="We play this way"))
    tab.turn_to("referee")
    for city in ("Tver", "Ryazan", "Murom"):
        tab.click(tab.panel("referee").locator(f'.dy-city[title^="{city}"]'))
    tab.turn_to("editor")
    cities = (board := page.locator(".dy-draft-map")).locator(".dy-city:visible")
    expect(cities).to_have_count(18)
    size = board.bounding_box()
    board.tap(position={"x": 0.88 * size["width"], "y": 0.8 * size["height"]})
    expect(cities).to_have_count(19)
    assert Rules.load(take_along(tab.reload(), "agreement")).raising == SWITCHES["raising"][-1]
    assert len(json.loads(take_along(tab, "drafts").read_bytes())["sheets"]["cities"]) == 19
    tab.turn_to("home")
    expect(page.locator(".dy-resume-score")).to_contain_text("trick 1")


def test_a_club_has_its_box_and_variant_built_in(visit, clubs_site):
    tab = visit(clubs_site).open()
    page = tab.page
    expect(table := start_game(tab)).to_contain_text("777")
    expect(table.locator('.dy-city[title^="<b>Kiev</b>"]')).to_have_count(1)
    make_move(table)
    expect(table).to_contain_text("888")
    before = position(table)
    tab.reload().turn_to("play")
    tab.click(page.locator(".dy-resume:visible").first)
    assert position(tab.panel("table")) == before
    tab.turn_to("referee")
    expect(tab.panel("referee").locator('.dy-city[title^="<b>Kiev</b>"]')).to_have_count(1)
    tab.turn_to("rules")
    expect(tab.panel("rule-book")).to_contain_text("Everyone gets a dowry.")
    tab.turn_to("agreement")
    (coins := page.locator(".dy-agreement .dy-set-start_coins input")).fill("500")
    page.keyboard.press("Enter")
    expect(page.locator(".dy-agreement .dy-note")).to_contain_text("Saved among your files as variant-")
    assert read_rules_spec(take_along(tab.reload(), "agreement")).settings.start_coins == 500
    tab.turn_to("agreement")
    expect(coins).to_have_value("500")
    tab.click(page.locator(".dy-back_to_variant"))
    expect(coins).to_have_value("777")
    tab.turn_to("print")
    _, content = tab.download(page.locator("#app").get_by_role("link", name="as this club plays it"))
    printed = "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(content)).pages)
    assert "777" in printed and "Dowry" in printed
