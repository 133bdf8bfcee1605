"""`dynasty class` in real browsers. Everything listens and connects on the loopback."""

import pytest
from driver import QUIET_MS, free_port, run_axe
from room_pages import HAND, PHONE, play, running, wait_for_lost, wait_for_text

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300, func_only=True)]
SIZE = "() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]"


def join(page, name):
    page.fill(".dy-own-name input", name)
    page.keyboard.press("Enter")
    page.wait_for_selector(".dy-lesson")
    page.wait_for_timeout(QUIET_MS)


def pick_city(page, name):
    page.locator(".dy-map button", has_text=name).first.dblclick()
    page.wait_for_selector(".dy-again")
    page.wait_for_timeout(QUIET_MS)


def assert_usable(page):
    assert [(each["id"], each["nodes"][0]["html"]) for each in run_axe(page)] == []
    assert page.evaluate(SIZE)[0] <= page.viewport_size["width"]


def test_a_class_learns_and_plays_through_a_restart(open_page, tmp_path):
    arguments = ("class", "--address=127.0.0.1", f"--port={free_port()}", "--lang=ru")
    with running(tmp_path, *arguments) as (process, link, own_link):
        teacher = open_page(own_link)
        with teacher.context.expect_page() as opened:
            teacher.click(".dy-screen")
        screen = opened.value
        pupils = [open_page(link, locale="ru-RU", **PHONE) for _ in range(2)]
        assert_usable(pupils[0])
        for page, name in zip(pupils, ("Аня", "<i>Борис</i>"), strict=True):
            join(page, name)
            pick_city(page, "Тверь")
        anna, boris = pupils
        anna.click(".dy-again")
        pick_city(anna, "Новгород")
        wait_for_text(screen, "Учеников в классе: 2")
        assert_usable(teacher)
        teacher.click(".dy-tab-progress")
        teacher.click(".dy-show-wrong-0")
        wait_for_text(screen, "Ошибка у 2 учеников: Тверь")
        assert "Аня" not in screen.content() and "<i>Борис</i>" in teacher.inner_text(".dy-class-grid")
        for page in (teacher, screen, anna):
            assert_usable(page)
        teacher.click(".dy-tab-games")
        teacher.select_option(".dy-other-rule select", index=1)
        teacher.click(".dy-seat-class")
        for page in pupils:
            play([page], 2)
        (told,) = (page for page in pupils if page.is_visible(".dy-class-notice"))
        told.click(".dy-class-notice")
        told.wait_for_selector(".dy-class-notice", state="hidden")
        assert anna.evaluate(SIZE) == [390, 664]
        hand = anna.evaluate(HAND)
        process.kill()
        wait_for_lost(anna)
    with running(tmp_path, *arguments) as (process, same_link, _):
        wait_for_lost(anna, False)
        assert same_link == link and hand and anna.evaluate(HAND) == hand
        teacher.set_viewport_size(PHONE["viewport"])
        teacher.wait_for_selector(".dy-class-grid .dy-done")
        assert_usable(teacher)
        teacher.click(".dy-tab-games")
        teacher.wait_for_selector(".dy-comparison")
        assert_usable(teacher)
        teacher.click(".dy-tab-invitation")
        with teacher.expect_download() as download:
            teacher.click(".dy-results-link")
        assert "\nАня;1;0;" in download.value.path().read_text(encoding="utf-8-sig")
        teacher.click(".dy-delete-class")
        teacher.click(".dy-confirm-yes", delay=QUIET_MS)
        wait_for_text(boris, "Класс удалён")
        assert process.wait(30) == 0 and not list((tmp_path / "home/classes").iterdir())
