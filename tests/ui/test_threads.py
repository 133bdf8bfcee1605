"""Users' bots, which think in threads, and clicks that come from several threads."""

import asyncio
import contextlib
import threading

import pytest
from clicks import click, find, find_all, move, words

from dynasty_nb import play, ui
from dynasty_nb.engine.hooks.step_limit import StepLimit, StepLimitExceeded
from dynasty_nb.match import jobs
from dynasty_nb.match import match as match_module


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.001)


def test_a_slow_bot_is_called_once_for_its_turn_whatever_is_changed_meanwhile():
    calls, go = [], threading.Event()

    def slow(view):
        calls.append(view)
        go.wait(30)
        return view.legal_moves()[0]

    async def scene():
        app = ui.app(lang="en")
        click(app, "tab-play")
        app._pages["play"].panel._start(match_module.Match.new(["You", slow], seed=1))
        move(app)
        await until(lambda: calls)
        click(app, "more")
        for change in ("auto", "auto", "pace", "language"):
            if change == "language":
                click(app, "to-ru")
            else:
                find(app, change).value = 0.0 if change == "pace" else not find(app, change).value
            await asyncio.sleep(2 * jobs.POLL_SECONDS)
        go.set()
        game = app._pages["play"].panel.game
        await until(lambda: len(game.moves) > 1)
        assert [view.phase for view in calls].count("start") == 1

    asyncio.run(scene())


@pytest.mark.parametrize("way_out", ["stand-in", "close", "undo"])
def test_a_bot_that_never_returns_is_stopped(monkeypatch, way_out):
    monkeypatch.setattr(match_module, "SLOW_BOT_SECONDS", 0)
    threads, is_test_over = [], threading.Event()

    def endless(view):
        threads.append(threading.current_thread())
        while view.phase == "start" and not is_test_over.is_set():
            with contextlib.suppress(Exception):
                view.legal_moves()
        return view.legal_moves()[0]

    async def scene():
        table = play(["You", endless], seed=1, pace=0)
        move(table)
        await until(lambda: threads and find_all(table, "stand-in"))
        assert "taking a long time" in words(table, "status")
        table.close() if way_out == "close" else click(table, way_out)
        await until(lambda: not threads[0].is_alive())
        assert min(len(table.game.moves), 2) == {"stand-in": 2, "close": 1, "undo": 0}[way_out]

    try:
        asyncio.run(scene())
    finally:
        is_test_over.set()


def test_a_bot_that_is_stopped_releases_its_lock():
    lock, limit = threading.Lock(), StepLimit()

    def bot():
        for _ in range(3):
            with lock:
                limit.stop()

    with pytest.raises(StepLimitExceeded):
        limit.run(bot)
    assert not lock.locked()


def test_a_click_waits_for_one_that_another_thread_is_handling():
    first, second = ui.rule_book(), ui.quiz()
    order = []
    other = threading.Thread(target=second.tools.button("next", lambda: order.append("second")).click)

    def handle():
        other.start()
        other.join(0.2)  # it would be done at once, if it could get in
        order.append("first")

    first.tools.button("next", handle).click()
    other.join(30)
    assert order == ["first", "second"]
