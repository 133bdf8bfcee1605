"""`dynasty app`: the way in, reloads and lost connections, the history, the theme, and files."""

import json
import re
import sys
import time

import pytest
from driver import QUIET_MS, Screen, make_move, moves_shown, next_control, open_tab, serving_app, wait_until
from helpers import SAMPLES, VARIANT
from playwright.sync_api import expect

expect.set_options(timeout=60_000)
# Lets a test reach the page's socket, and refuse new ones.
WATCH_SOCKETS = """
    window.WebSocket = class extends WebSocket {
        constructor(url) {
            super(window.isOffline ? String(url).replace("/socket", "/nowhere") : url);
            window.socket = this;
        }
    };
"""


def until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it did not happen within a minute")


def start_a_game(screen):
    screen.click(screen.page.locator(".dy-start"))
    make_move(table := screen.panel("table"))
    next_control(table)
    return table


@pytest.mark.slow
def test_a_variant_is_played_and_its_game_is_there_after_a_reload(open_app, tmp_path):
    (tmp_path / "variant.py").write_text(VARIANT, encoding="utf-8")
    screen = open_app("play", f"--rules={tmp_path / 'variant.py'}")
    expect(screen.panel("setup")).to_contain_text("As agreed in variant.py.")
    expect(table := start_a_game(screen)).to_contain_text("888")
    screen.page.reload()
    expect(table).to_contain_text("888")
    assert make_move(table)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for a browser is a shell script")
def test_the_app_opens_with_no_login_and_says_when_it_has_been_stopped(browser, tmp_path):
    (opener := tmp_path / "browser.sh").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    opener.chmod(0o700)
    with serving_app(tmp_path, "--lang", "en", BROWSER=str(opener)) as link:
        address, _, token = link.partition("/?token=")
        screen = Screen(browser, address)
        page, opened = screen.page, tmp_path / "opened"
        assert address.startswith("http://127.0.0.1:") and page.goto(address).status == 403
        until(lambda: opened.exists() and opened.read_text())
        assert token not in opened.read_text()
        page.goto(opened.read_text().strip())
        screen.click(page.locator(".dy-way-settle"))
        expect(page).to_have_url(f"{address}/#rules")
        expect(page.locator(".dy-lost")).to_be_hidden()
    expect(page.locator(".dy-lost")).to_be_visible()
    expect(page.locator(".dy-lost")).to_contain_text("start it again")
    assert screen.outside == []


@pytest.mark.slow
def test_a_reload_returns_to_the_form_as_typed_and_to_the_game_and_back_and_forward_work(open_app, tmp_path):
    screen = open_app("editor")
    page = screen.page
    page.locator(".dy-field-en input").fill("<b>Ann</b>")
    open_tab(page, "play")
    screen.click(page.locator(".dy-change_rules:visible"))
    page.locator(".dy-set-start_coins input").fill("1500")  # the cursor is still in the field
    page.reload()
    expect(page.locator(".dy-set-start_coins input")).to_have_value("1500")
    page.go_back()
    expect(page.locator(".dy-rows option:checked")).to_contain_text("<b>Ann</b>")
    expect(page).to_have_title("Your box · Dynasty")
    page.go_forward()
    table = start_a_game(screen)
    (save,) = (tmp_path / "home/games").glob("*.json")
    assert json.loads(save.read_text(encoding="utf-8"))["rules"]["start_coins"] == 1500
    before = moves_shown(table), table.locator(".dy-card").all_text_contents()
    page.reload()
    next_control(table)
    assert (moves_shown(table), table.locator(".dy-card").all_text_contents()) == before
    page.evaluate("location.hash = '#learn/tax'")
    expect(page.locator("[data-step^=tax]")).to_be_visible()
    page.go_back()
    next_control(table)
    second = open_app()
    second.click(second.page.locator(".dy-resume").first)
    make_move(second.panel("table"))
    next_control(second.panel("table"))
    expect(table.locator("[data-moves]")).to_have_attribute("data-moves", str(moves_shown(second.panel("table"))))
    assert moves_shown(table) > before[0] and len(list((tmp_path / "home/games").glob("*.json"))) == 1


@pytest.mark.slow
def test_a_dropped_or_silent_connection_comes_back_by_itself_with_what_was_typed(open_app):
    page = open_app("rules").page
    page.add_init_script(WATCH_SOCKETS)
    page.reload()
    field = page.locator(".dy-search input")
    field.press_sequentially("who goes ")
    page.evaluate("window.isOffline = true; socket.close()")
    page.keyboard.type("first")
    expect(page.locator(".dy-lost")).to_be_visible()
    page.evaluate("window.isOffline = false")
    expect(page.locator(".dy-lost")).to_be_hidden()
    expect(field).to_be_focused()
    page.reload()
    expect(field).to_have_value("who goes first")
    # As after a phone has slept: nothing arrives, and no event says so.
    page.evaluate("socket.send = () => {}; window.silent = socket; dispatchEvent(new Event('visibilitychange'))")
    wait_until(page, "() => socket !== silent && socket.readyState === WebSocket.OPEN")
    page.wait_for_timeout(QUIET_MS)
    field.evaluate("input => { input.value = 'tax \\ud83d'; input.dispatchEvent(new Event('input')); }")
    expect(field).to_have_value("tax \ufffd")
    with page.expect_popup() as duplicated:  # it gets a copy of the tab's storage
        page.evaluate("window.open(location.href) && null")
    expect(duplicated.value.locator(".dy-search input")).to_have_value("")
    field.fill("When should I raise?")
    page.get_by_role("link", name="Practise on the Puzzles tab").click()
    expect(page.locator(".dy-puzzles")).to_be_visible()
    open_tab(page, "referee")


@pytest.mark.slow
@pytest.mark.parametrize(("options", "light_systems", "dark_systems"), [((), 248, 39), (("--theme=dark",), 39, 39)])
def test_the_theme_follows_the_system_unless_it_is_given(open_app, options, light_systems, dark_systems):
    page = open_app("", *options).page
    for scheme, red in (("light", light_systems), ("dark", dark_systems)):
        page.emulate_media(color_scheme=scheme)
        for part in ("body", ".dy"):
            expect(page.locator(part)).to_have_css("background-color", re.compile(rf"rgb\({red},"))


@pytest.mark.slow
def test_a_file_goes_up_and_comes_down_unchanged_and_one_over_the_limit_is_named_as_such(open_app, tmp_path):
    page = open_app("files").page
    page.add_init_script(WATCH_SOCKETS)
    page.reload()
    content = (SAMPLES / "edition-1.xlsx").read_bytes()

    def upload(name, content):
        with page.expect_file_chooser() as chooser:
            page.locator(".dy-upload").dispatch_event("click")
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})

    upload("huge.toml", b" " * 9_000_000)
    expect(page.locator(".dy-alert:visible")).to_contain_text("over the limit of 5 MB")
    page.evaluate("window.isOffline = true; socket.close()")  # as a phone may while its file chooser is open
    upload("Наш набор.xlsx", content)
    page.wait_for_timeout(QUIET_MS)
    page.evaluate("window.isOffline = false")
    with page.expect_download() as download:
        page.locator('a[download="Наш набор.xlsx"]').click()
    assert download.value.path().read_bytes() == content and not page.locator(".dy-alert:visible").count()
