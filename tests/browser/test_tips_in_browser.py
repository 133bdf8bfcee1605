"""No tip covers the task, the prompt, the feedback or the buttons that answer them."""

import pytest
from driver import LEGAL_CARD, QUIET_MS, wait_until
from saved_positions import game_at, resume

from dynasty_nb import Rules, shelf

pytestmark = pytest.mark.slow
SIZES = [{"width": 1366, "height": 768}, {"width": 390, "height": 664}]
FIND_FAULTS = """() => {
    const shown = css => [...document.querySelectorAll(css)].filter(each => each.getClientRects().length);
    const [tip] = shown(".dy-tip").map(each => each.getBoundingClientRect());
    if (!tip) return null;
    const needed = `.dy-task, .dy-words, .dy-feedback, .dy-refusal, .dy-headline, .dy-latest, .dy-notes, .dy-offer,
        .dy-option, .dy-confirm, .dy-ways-on button`;
    const faults = shown(needed).filter(part => {
        const {left, right, top, bottom} = part.getBoundingClientRect();
        return Math.min(right, tip.right) - Math.max(left, tip.left) > 1
            && Math.min(bottom, tip.bottom) - Math.max(top, tip.top) > 1;
    }).map(part => part.className);
    if (tip.left < 0 || tip.top < 0 || tip.right > innerWidth || tip.bottom > innerHeight) faults.push("out of sight");
    return {faults};
}"""


def assert_tip_is_clear(page):
    page.evaluate("() => new Promise(requestAnimationFrame)")
    assert wait_until(page, FIND_FAULTS)["faults"] == []


def hover_over_all(panel):
    parts = panel.locator(".dy-tipped:visible", has=panel.page.locator(".dy-tip")).all()
    assert parts
    for part in parts:
        for _ in range(20):  # after a resize, the page may yet move from under the mouse
            part.hover()
            panel.page.evaluate("() => new Promise(requestAnimationFrame)")
            if part.evaluate("part => part.matches(':hover')"):
                break
        assert_tip_is_clear(panel.page)


def check_an_exercise(panel):
    """Before the move, with a hint and a card's totals shown, and after a wrong move."""
    hover_over_all(panel)
    panel.locator(".dy-hint").click()
    panel.locator(".dy-hinted").wait_for()
    panel.locator(LEGAL_CARD).first.click()
    panel.locator(".dy-offer").first.wait_for()
    hover_over_all(panel)
    panel.locator(".dy-offer").first.click()
    panel.locator(".dy-wrong").wait_for()
    hover_over_all(panel)
    panel.page.wait_for_timeout(QUIET_MS)
    panel.locator(".dy-again").click()
    panel.locator(LEGAL_CARD).first.wait_for()


def check_a_table(panel):
    hover_over_all(panel)
    panel.locator(LEGAL_CARD).first.click()
    panel.locator(".dy-offer").first.wait_for()
    hover_over_all(panel)


@pytest.mark.parametrize("size", SIZES, ids=["desktop", "phone"])
def test_tips_are_clear_in_the_app(open_app, tmp_path, size):
    screen = open_app("learn/raise", lang="ru", **size)
    page = screen.page
    check_an_exercise(screen.panel("course"))
    page.mouse.move(0, 0)
    page.locator(LEGAL_CARD).first.focus()
    page.keyboard.press("ArrowRight")
    assert_tip_is_clear(page)
    resume(page, screen.link, tmp_path, game_at("bid", 3, Rules(start_coins=1500, extras=[shelf.trumps])))
    check_a_table(screen.panel("table"))


def test_a_long_press_shows_a_clear_tip(open_app):
    page = open_app("learn/trick", lang="ru", **SIZES[1], has_touch=True, is_mobile=True).page
    box = page.locator(LEGAL_CARD).first.bounding_box()
    touch = {"type": "touchStart", "touchPoints": [{"x": box["x"] + 9, "y": box["y"] + 9}]}
    page.context.new_cdp_session(page).send("Input.dispatchTouchEvent", touch)
    assert_tip_is_clear(page)


def test_a_lesson_opens_on_a_phone_with_its_whole_position_in_sight(open_app):
    for lesson in ("goal", "trick"):
        page = open_app(f"learn/{lesson}", lang="ru", **SIZES[1]).page
        pieces, desk = (page.locator(part).bounding_box() for part in (".dy-pieces", ".dy-desk"))
        assert pieces["y"] + pieces["height"] <= desk["y"] and desk["y"] + desk["height"] <= SIZES[1]["height"]


def test_tips_are_clear_in_jupyterlab(start, tmp_path):
    screen = start("--lang", "ru")
    game = "Game(2, setup=Position(hands=[['red 4 yarlyk'], []], trick=['red 3 time'], to_move=0))"
    imports = "from dynasty_nb import Game, Position, play, ui"
    screen.run(tmp_path, imports, "ui.lesson('raise')", f"play(['You', 'steady'], resume={game})")
    screen.panel("table").wait_for()
    screen.page.evaluate("() => jupyterapp.shell.collapseLeft()")
    for size in SIZES:
        screen.page.set_viewport_size(size)
        screen.page.wait_for_timeout(1000)  # JupyterLab lays itself out again, some frames later
        screen.panel("course").evaluate("panel => panel.scrollIntoView()")
        check_an_exercise(screen.panel("course"))
        hover_over_all(screen.panel("table"))
