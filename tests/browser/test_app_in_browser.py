"""`dynasty app`: the way in, what it serves, and its kernels."""

import json
import sys
import time

import psutil
import pytest
from driver import TOKEN, Screen, make_move, moves_shown, next_control, serving
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it did not happen within a minute")


def kernels():
    """Those of the servers that this test has started."""
    found = []
    for child in psutil.Process().children(recursive=True):
        try:
            found += [child] * ("ipykernel_launcher" in child.cmdline() and "voila_" in " ".join(child.cmdline()))
        except psutil.Error:  # it has just ended
            continue
    return found


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for a browser is a shell script")
def test_the_app_opens_with_no_login_serves_no_files_and_resumes_after_a_reload(browser, tmp_path):
    (opener := tmp_path / "browser.sh").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    opener.chmod(0o700)
    with serving(tmp_path, "app", "--lang", "en", BROWSER=str(opener)) as address:
        screen = Screen(browser, address)
        page, opened = screen.page, tmp_path / "opened"
        (tmp_path / "Мои блокноты/en/private.png").write_bytes(b"a picture")
        for path in ("api/kernels/none", "voila/files/private.png"):
            assert page.request.get(f"{address}/{path}", max_redirects=0).status in (302, 403)
        until(lambda: opened.exists() and opened.read_text())
        assert TOKEN not in opened.read_text()
        page.goto(opened.read_text().strip())
        screen.click(page.locator(".dy-way-settle"))
        assert "use_language" not in page.inner_text("body")
        page.locator(".dy-tab-referee").click()
        screen.panel("referee").locator('.dy-city[title^="Tver"]').click()
        page.get_by_text("What are the odds?").click()
        expect(page.locator(".dy-ruling")).to_contain_text("Moscow: chance 1 in 3")
        page.locator(".dy-tab-editor").click()
        page.locator(".dy-field-en input").fill("<b>Ann</b>")
        page.locator(".dy-tab-play").click()
        screen.click(page.locator(".dy-change_rules:visible"))
        page.locator(".dy-set-start_coins input").fill("1500")
        page.locator(".dy-tab-editor").click()
        expect(page.locator(".dy-rows option:checked")).to_contain_text("<b>Ann</b>")
        page.locator(".dy-tab-play").click()
        screen.click(page.locator(".dy-start"))
        make_move(table := screen.panel("table"))
        next_control(table)
        (save,) = (tmp_path / "home/games").glob("*.json")
        assert json.loads(save.read_text(encoding="utf-8"))["rules"]["start_coins"] == 1500
        before, (first_kernel,) = (moves_shown(table), table.locator(".dy-card").all_text_contents()), kernels()
        page.reload()
        screen.click(page.locator(".dy-resume:visible"))
        next_control(table)
        assert (moves_shown(table), table.locator(".dy-card").all_text_contents()) == before
        until(lambda: len(kernels()) == 1 and first_kernel not in kernels())
        expect(page.locator(".dy-lost")).to_be_hidden()
        kernels()[0].kill()
        expect(page.locator(".dy-lost")).to_be_visible()
        expect(page.locator(".dy-lost")).to_contain_text("Reload this page")
        assert screen.outside == []
