"""The table and the lessons on a phone, in Russian, in Chromium and in WebKit."""

import pytest
import webkit
from driver import LEGAL_CARD, QUIET_MS, Screen, serving_app, wait_until
from playwright.sync_api import expect
from saved_positions import LONG_NAMES, crowded_game, game_at, resume

from dynasty_nb import Rules, shelf

expect.set_options(timeout=60_000)
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:setting remote_server_addr")]  # in selenium
PHONE = {"width": 390, "height": 664}
ALWAYS = [".dy-more", ".dy-undo", ".dy-hint", ".dy-time-line", ".dy-players-line", ".dy-map"]
TRICK_AND_HAND = [".dy-laid > div", ".dy-card"]
# Each part must be in the window, be what a finger meets at its centre and near its edges, and overlap no other part.
FIND_FAULTS = """selectors => {
    const root = document.documentElement, faults = [], seen = [];
    if (scrollY || root.scrollHeight > innerHeight || root.scrollWidth > innerWidth) faults.push("the page scrolls");
    for (const css of selectors) {
        const parts = [...document.querySelectorAll(css)].filter(each => each.getClientRects().length);
        if (!parts.length) faults.push(`${css} is missing`);
        for (const part of parts) {
            const {left, right, top, bottom, width, height} = part.getBoundingClientRect();
            if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) faults.push(`${css} is outside`);
            if (Math.min(width, height) < (part.matches("button") ? 39.5 : 16)) faults.push(`${css} is too small`);
            const points = [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]];
            const met = points.map(([x, y]) => document.elementFromPoint(left + x * width, top + y * height));
            if (!met.every(each => part.contains(each))) faults.push(`${css} is covered`);
            for (const [other, box] of seen) {
                const across = Math.min(right, box.right) - Math.max(left, box.left);
                const down = Math.min(bottom, box.bottom) - Math.max(top, box.top);
                if (across > 1 && down > 1) faults.push(`${css} overlaps ${other}`);
            }
            seen.push([css, {left, right, top, bottom}]);
        }
    }
    return faults;
}"""
SHOWN_COINS = """() => [...document.querySelectorAll(".dy-purse b")].map(coins => {
    const [inner, outer] = [coins, coins.closest(".dy-purse")].map(each => each.getBoundingClientRect());
    return inner.width && inner.left >= outer.left && inner.right <= outer.right && inner.bottom <= outer.bottom
        ? Number(coins.textContent) : null;
})"""


@pytest.fixture
def link(tmp_path):
    with serving_app(tmp_path, "--lang=ru") as served:
        yield served


@pytest.fixture
def chromium_phone(browser, link):
    screen = Screen(browser, link.partition("/?")[0], **PHONE, has_touch=True, is_mobile=True)
    yield screen.page
    screen.page.close()
    assert screen.outside == []


@pytest.fixture
def webkit_phone(tmp_path):
    with webkit.webkit_page(tmp_path / "webkit", **PHONE) as page:
        yield page


@pytest.fixture(params=["chromium", "webkit"])
def phone(request):
    return request.getfixturevalue(f"{request.param}_phone")


def assert_in_sight(page, *selectors):
    page.wait_for_selector(selectors[-1])
    assert page.evaluate(FIND_FAULTS, [*ALWAYS, *selectors]) == []


def map_width(page):
    return page.evaluate("() => document.querySelector('.dy-map').offsetWidth")


def tap_lit_city(page):
    classes = page.evaluate("() => document.querySelector('.dy-lit').getAttribute('class')")
    page.click(f".dy-city-{classes.rpartition('-')[2]}")


def test_two_to_six_players_bid_and_pick_a_city_with_everything_in_sight(phone, link, tmp_path):
    for players in range(2, 7):
        resume(phone, link, tmp_path, game := game_at("bid", players))
        assert_in_sight(phone, *TRICK_AND_HAND, ".dy-trick-caption", ".dy-words")
        phone.click(LEGAL_CARD)
        assert_in_sight(phone, *TRICK_AND_HAND, ".dy-words", ".dy-offer")
        assert phone.evaluate(SHOWN_COINS) == list(game.coins) and map_width(phone) >= 370
        resume(phone, link, tmp_path, game := game_at("city", players))
        assert_in_sight(phone, *TRICK_AND_HAND, ".dy-words", ".dy-option")
        tap_lit_city(phone)
        assert_in_sight(phone, *TRICK_AND_HAND, ".dy-option", ".dy-confirm")
        assert phone.evaluate(SHOWN_COINS) == list(game.coins) and map_width(phone) >= 370


def test_an_auction_a_battle_and_a_card_to_pass_are_in_sight(phone, link, tmp_path):
    resume(phone, link, tmp_path, game_at("auction", 4, Rules(raising="auction", start_coins=1500)))
    assert_in_sight(phone, *TRICK_AND_HAND, ".dy-words", ".dy-offer")
    resume(phone, link, tmp_path, game_at("battle", 5))
    phone.click(".dy-option")
    assert_in_sight(phone, *TRICK_AND_HAND, ".dy-option", ".dy-confirm")
    resume(phone, link, tmp_path, game_at("card", 3, Rules(extras=[shelf.pass_left])))
    phone.click(LEGAL_CARD)
    assert_in_sight(phone, *TRICK_AND_HAND, ".dy-house", ".dy-confirm")


def test_six_people_with_twelve_cards_and_house_rules_fit_also_after_a_reload(phone, link, tmp_path):
    resume(phone, link, tmp_path, game := crowded_game(), with_bots=False)
    assert_in_sight(phone, ".dy-laid > div", ".dy-hand", ".dy-words", ".dy-unlock")
    phone.wait_for_timeout(QUIET_MS)
    phone.click(".dy-unlock")
    phone.click(LEGAL_CARD)
    for size in (PHONE, {"width": 360, "height": 640}):
        phone.set_viewport_size(size)
        assert_in_sight(phone, *TRICK_AND_HAND, ".dy-house", ".dy-offer")
        assert phone.evaluate(SHOWN_COINS) == list(game.coins) and map_width(phone) >= 0.85 * size["width"]
    assert phone.evaluate("() => document.querySelectorAll('.dy-card').length") == 12
    phone.reload()
    assert_in_sight(phone, ".dy-laid > div", ".dy-hand", ".dy-words")


def test_a_hint_and_a_first_games_note_cover_nothing_that_the_move_needs(phone, link, tmp_path):
    resume(phone, link, tmp_path, game_at("bid", 3))
    phone.click(LEGAL_CARD)
    phone.click(".dy-hint")
    phone.wait_for_selector(".dy-advice small")
    assert_in_sight(phone, *TRICK_AND_HAND, ".dy-offer", ".dy-notes")
    phone.click(".dy-put_away")
    wait_until(phone, "() => document.querySelector('.dy-map').offsetWidth >= 370")
    resume(phone, link, tmp_path, game_at("city", 3))
    phone.click(".dy-hint")
    phone.wait_for_selector(".dy-advice small")
    tap_lit_city(phone)
    assert_in_sight(phone, ".dy-notes", ".dy-option", ".dy-confirm")
    assert map_width(phone) >= 370
    phone.evaluate("() => { location.hash = 'play/first'; }")
    assert_in_sight(phone, ".dy-words", ".dy-explainer")
    assert map_width(phone) >= 370


def test_a_lessons_hint_and_verdicts_appear_in_webkit(webkit_phone, link):
    page = webkit_phone

    def wait_until_in_view(selector):
        wait_until(
            page,
            """css => {
                const box = document.querySelector(css)?.getBoundingClientRect();
                return box?.height > 0 && box.top >= 0 && box.bottom <= innerHeight + 1;
            }""",
            selector,
        )

    page.goto(f"{link}#learn")
    page.click(".dy-hint")
    wait_until_in_view(".dy-hinted")
    for city, verdict in (("Тверь", ".dy-wrong"), ("Новгород", ".dy-right")):
        page.evaluate("() => scrollTo(0, 0)")
        page.wait_for_selector(".dy-lit")
        page.evaluate("name => document.querySelector(`.dy-city[title^=${name}]`).click()", city)
        page.click(".dy-confirm")
        wait_until_in_view(verdict)
        assert page.evaluate("() => document.querySelector('.dy-task').getClientRects().length") == 0
        page.wait_for_timeout(QUIET_MS)
        page.click(".dy-again")


def test_all_that_has_no_room_is_a_tap_away(chromium_phone, link, tmp_path):
    page = chromium_phone
    resume(page, link, tmp_path, game_at("bid", 3))
    root, navigation = page.locator("html"), page.locator(".dy-top")
    expect(root).to_have_attribute("data-at-table", "")
    expect(navigation).to_be_hidden()
    page.tap(".dy-show_mats")
    for part in (".dy-mats", ".dy-battles", ".dy-timeline"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(195, 300)
    expect(page.locator(".dy-mats")).to_be_hidden()
    page.tap(".dy-more")
    expect(root).not_to_have_attribute("data-at-table", "")
    for part in (".dy-top", ".dy-pace", ".dy-new_game"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.tap(".dy-menu-story")
    expect(page.locator(".dy-scroll")).to_contain_text(LONG_NAMES[0])
    expect(page.locator(".dy-scroll")).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(366, 24)
    expect(page.locator(".dy-scroll")).to_be_hidden()
    for way_out, way_back in ((".dy-menu-rules", ".dy-back"), (".dy-place-rules", ".dy-place-play")):
        page.tap(".dy-more")
        page.tap(way_out)
        expect(page.locator(".dy-rule-book")).to_be_visible()
        expect(navigation).to_be_visible()
        page.wait_for_timeout(QUIET_MS)
        page.tap(way_back)
        expect(root).to_have_attribute("data-at-table", "")
        assert_in_sight(page, *TRICK_AND_HAND)
    page.tap(".dy-more")
    page.tap(".dy-new_game")
    page.wait_for_selector(".dy-start")
    page.wait_for_timeout(QUIET_MS)
    page.tap(".dy-start")
    assert_in_sight(page, ".dy-laid > div", ".dy-words")


def test_a_long_press_explains_a_card_and_does_not_lift_it(chromium_phone, link, tmp_path):
    page = chromium_phone
    resume(page, link, tmp_path, game_at("bid", 2))
    box, finger = page.locator(LEGAL_CARD).first.bounding_box(), page.context.new_cdp_session(page)
    point = {"x": box["x"] + 9, "y": box["y"] + 9}
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    expect(page.locator(".dy-tip:visible")).to_be_in_viewport(ratio=1)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(500)
    assert not page.locator(".dy-lifted").count()
