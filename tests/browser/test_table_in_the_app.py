"""The app's table on a large screen, and through a screen reader."""

import re

import pytest
from driver import LEGAL_CARD, QUIET_MS, make_move, open_tab, wait_until
from helpers import play_randomly, played, trick
from playwright.sync_api import expect
from saved_positions import crowded_game, game_at, resume
from test_accessibility import find_violations

from dynasty_nb import Edition, Game, Position, Rules, shelf

expect.set_options(timeout=60_000)
pytestmark = pytest.mark.slow
HIDE_TAB = """() => {
    Object.defineProperty(document, "hidden", {value: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_the_table_grows_with_the_window_and_the_navigation_stays_in_its_place(open_app, tmp_path):
    screen = open_app(lang="ru")
    page = screen.page
    resume(page, screen.link, tmp_path, crowded_game())
    page.click(LEGAL_CARD)
    page.wait_for_selector(".dy-offer")
    for width, height, least in ((1366, 768, 945), (2560, 1440, 1850), (1920, 1080, 1350)):
        page.set_viewport_size({"width": width, "height": height})
        wait_until(page, "least => document.querySelector('.dy-board').offsetWidth >= least", least)
        assert page.evaluate("document.documentElement.scrollHeight") == height
    assert page.evaluate("parseFloat(getComputedStyle(document.querySelector('.dy-words')).fontSize)") > 19
    at_table = page.locator(".dy-places").bounding_box()
    open_tab(page, "referee")
    expect(page.locator(".dy-app")).to_have_css("max-width", "940px")
    assert page.locator(".dy-places").bounding_box() == pytest.approx(at_table, abs=1)


def test_a_screen_reader_follows_the_trick_and_the_hand(open_app, tmp_path):
    screen = open_app()
    page = screen.page
    hands = ["red 5 gift", "green 1 merchant"], ["red 4 city", "blue 6 treasure"], ["blue 1 city", "blue 2 time"]
    resume(page, screen.link, tmp_path, played(trick(*hands), "red 5 gift"))
    expect(page.locator(".dy-place-play")).to_have_attribute("aria-current", "page")
    expect(page.locator(".dy-felt")).to_match_aria_snapshot("""
        - group "This trick":
          - img "Player 1 plays red 5, Gift. Best so far."
          - 'img "You: no card yet."'
          - 'img "Player 3: no card yet."'""")
    playable = page.get_by_role("button", name="red 4, City", exact=True)
    expect(playable).to_have_attribute("aria-pressed", "false")
    expect(page.locator(".dy-refused")).to_have_attribute(
        "aria-label", "blue 6, Treasure. Cannot be played. You hold a red card, so you must play red."
    )
    page.get_by_role("log").evaluate("""log => {
        window.spoken = [];
        const note = change => change.addedNodes.forEach(line => spoken.push(line.textContent));
        new MutationObserver(changes => changes.forEach(note)).observe(log, {childList: true});
    }""")
    playable.click()
    expect(playable).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Raise to 6").click()
    wait_until(page, "() => spoken.at(-1) === 'Your turn.'")
    spoken = [line for line in page.evaluate("spoken") if "thinking" not in line]
    own, price, last, winner, *gifts, _ = spoken
    assert (own, winner) == ("You play red 4, City, raised to 6.", "You win the Gift trick.")
    assert "200 coins" in price and re.fullmatch(r"Player 3 plays blue \d, \w+, discard\.", last)
    assert len(gifts) == 2 and all("20 coins" in line for line in gifts)


def test_what_was_read_out_to_one_person_is_gone_before_the_next_takes_the_screen(open_app, tmp_path):
    screen = open_app()
    page = screen.page
    resume(page, screen.link, tmp_path, game_at("card", 2, Rules(extras=[shelf.pass_left])), with_bots=False)
    for _ in range(2):
        page.wait_for_timeout(QUIET_MS)
        page.click(".dy-unlock")
        page.dblclick(LEGAL_CARD)
    page.wait_for_timeout(QUIET_MS)
    if page.locator(".dy-unlock").count():
        page.click(".dy-unlock")
    secret = page.get_by_role("log").locator("p", has_text=re.compile("[♥♠♣★]")).last.text_content()
    page.dblclick(LEGAL_CARD)
    expect(page.get_by_role("log")).to_contain_text("Hand the screen to")
    assert secret not in page.content() and "red" not in page.locator(".dy-hand").aria_snapshot()


@pytest.mark.slow
def test_the_menu_closes_on_escape_and_on_a_click_elsewhere(open_app):
    page = open_app("play/first").page
    for close in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.locator(".dy-words").click(),
    ):
        page.locator(".dy-more").click()
        page.locator(".dy-menu").wait_for()
        close()
        expect(page.locator(".dy-menu")).to_be_hidden()


def test_marks_and_secrets_on_a_phone_that_is_passed_round(open_app, tmp_path):
    screen = open_app(width=390, height=664, has_touch=True)
    page = screen.page
    text = "<b>$x$</b> " + "a long mark " * 5 + "ends here"
    setup = Position(owners={"tver": 0, "pskov": 1}, marks={"tver": text})
    game = Game(["Ann", "Bob"], Rules(extras=[shelf.secret_goals, shelf.contract]), seed=1, setup=setup)
    resume(page, screen.link, tmp_path, game, with_bots=False)
    page.tap(".dy-mark-list summary")
    expect(page.locator(".dy-mark-list p")).to_be_in_viewport()
    expect(page.locator(".dy-mark-list p")).to_have_text(f"Tver: {text}")
    screen.click(page.locator(".dy-unlock"))
    expect(page.locator(".dy-secret-chip")).to_contain_text(game.edition.goods[game.secrets(0)["goal"]].name.en)
    expect(page.get_by_role("log")).to_contain_text("Contract: How many tricks will you win?")
    screen.click(page.get_by_role("button", name="3", exact=True))
    confirm = page.locator(".dy-confirm")
    expect(confirm).to_be_visible()
    expect(question := page.locator(".dy-prompt")).to_be_visible()
    assert question.bounding_box()["y"] >= confirm.bounding_box()["y"] + confirm.bounding_box()["height"]
    screen.click(confirm)
    expect(page.locator(".dy-purse p")).to_have_text("Bid 3, won 0")
    assert "secretly dealt" not in page.content() and not page.locator(".dy-secret-chip").count()
    screen.click(page.locator(".dy-unlock"))
    expect(page.locator(".dy-secret-chip")).to_be_visible()
    page.reload()
    expect(page.locator(".dy-unlock")).to_be_visible()
    assert not page.locator(".dy-secret-chip").count() and page.evaluate("document.documentElement.scrollHeight") == 664
    screen.click(page.locator(".dy-undo"))
    expect(page.locator(".dy-purse p")).to_have_count(0)


def test_the_ending_and_the_replay_are_in_sight_and_the_graph_takes_a_tap(open_app, tmp_path):
    screen = open_app(lang="ru", has_touch=True, reduced_motion="reduce")
    page = screen.page
    game = play_randomly(Game(3, edition=Edition.short(), seed=1))
    resume(page, screen.link, tmp_path, game.after(len(game.moves) - 1))
    expect(page.locator(".dy-last-lines > * > div > div").first).to_be_in_viewport(ratio=1)
    make_move(screen.panel("table"))
    expect(page.locator(".dy-victor")).to_be_in_viewport(ratio=0.99)
    for width, height in ((1366, 768), (390, 664)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        for name in ("victor", "graph", "review", "play-again", "watch-replay", "turning-point"):
            expect(page.locator(f".dy-{name}").first).to_be_in_viewport(ratio=0.99)
        assert find_violations(page, "the ending") == []
        page.wait_for_timeout(QUIET_MS)
        page.tap(".dy-graph")
        for name in ("back", "earlier_trick", "autoplay", "later_trick", "slider", "map"):
            expect(page.locator(f".dy-{name}:visible")).to_be_in_viewport(ratio=0.99)
        opened = int(page.locator(".dy-slider input").input_value())
        assert 0.3 < opened / len(game.moves) < 0.6
        page.click(".dy-autoplay")
        wait_until(page, "at => document.querySelector('.dy-slider input').value > at + 1", opened)
        page.locator(".dy-turning-point:visible").last.press("Enter")
        expect(page.locator(".dy-autoplay")).to_be_in_viewport()
        screen.click(page.locator(".dy-back"))
        expect(page.locator(".dy-victor")).to_be_in_viewport(ratio=0.99)
        page.wait_for_timeout(QUIET_MS)
    screen.click(page.locator(".dy-watch-replay"))
    screen.click(page.locator(".dy-autoplay"))
    expect(page.locator(".dy-pause")).to_be_visible()
    page.evaluate(HIDE_TAB)
    expect(page.locator(".dy-autoplay")).to_be_visible()
    assert int(page.locator(".dy-slider input").input_value()) < len(game.moves) / 2  # it paused, and did not end


def test_on_a_phone_the_way_to_the_next_puzzle_stays_in_sight_when_the_answer_ends_the_game(open_app):
    screen = open_app("puzzles/clock", lang="ru", width=360, height=664, has_touch=True, reduced_motion="reduce")
    page = screen.page
    screen.click(page.locator(".dy-hint"))
    screen.click(page.locator(".dy-solution"))
    page.locator(".dy-board.dy-over").wait_for()
    expect(page.locator(".dy-advice")).to_contain_text("одна из возможных концовок")
    expect(page.locator(".dy-puzzle-steps .dy-next")).to_be_in_viewport(ratio=1)
