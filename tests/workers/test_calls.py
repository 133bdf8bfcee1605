"""Users' code that a thread wants to run goes to a process, so that both have their own random streams."""

import asyncio
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import joblib
import numpy as np
import psutil
import pytest
from clicks import click, words

from dynasty_nb import BANK, DynastyError, Edition, Rules, compare, rule, simulate, ui
from dynasty_nb.engine.hooks.step_limit import RuleWarning
from dynasty_nb.lab import runner
from dynasty_nb.lab.result import to_readable_csv
from dynasty_nb.workers import BackgroundProcess, calls

QUICK = {"edition": Edition.short(), "progress": False}


@rule("trick")
def windfall(table, winner):
    table.pay(BANK, winner, random.randint(1, 90) + int(np.random.randint(90)))


def draw():
    return random.random(), np.random.random()


def assert_drawn_from_seed(drawn, seed):
    python, numpy = random.Random(seed), np.random.RandomState(seed)
    assert drawn == [(python.random(), numpy.random()) for _ in drawn]
    assert vars(random.choice.__self__).keys() == vars(random.Random()).keys(), "the global generator is patched"


def in_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


@pytest.fixture(scope="module")
def process():
    with closing(BackgroundProcess()) as process:
        yield process


def ignore(done, total):
    pass


def test_the_panel_and_the_notebook_do_not_share_random_numbers_and_closing_ends_the_process():
    async def run_while_drawing():
        panel = ui.lab(Rules(extras=[windfall]), Edition.short(), games=6)
        click(panel, "find_out")
        while "Example 1" not in words(panel) and not words(panel, "alert"):
            drawn.append(draw())
            await asyncio.sleep(0.002)
        return panel

    drawn = []
    others = set(psutil.Process().children())
    random.seed(5)
    np.random.seed(5)
    panel = asyncio.run(run_while_drawing())
    assert_drawn_from_seed([*drawn, draw()], 5)
    in_a_cell = compare(Rules(), Rules(extras=[windfall]), 6, jobs=1, **QUICK)
    assert panel._model.last_run[1].csv["en"] == to_readable_csv(in_a_cell, "en") and "Example 1 of 6" in words(panel)
    (worker,) = set(psutil.Process().children()) - others
    panel.close()
    assert not worker.is_running()


def test_threads_of_joblib_play_the_same_games_while_another_thread_draws():
    def keep_drawing():
        while not done.wait(0.001):
            drawn.append(draw())

    def progress(*_):
        if not drawer.ident:  # the run has checked its arguments in this process by now
            random.seed(5)
            np.random.seed(5)
            drawer.start()

    drawn, done, drawer = [], threading.Event(), threading.Thread(target=keep_drawing)
    options = {"rules": Rules(extras=[windfall]), "edition": Edition.short(), "progress": progress}
    with joblib.parallel_config(backend="threading"):
        frame = simulate(24, jobs=2, **options).frame
    done.set()
    drawer.join()
    assert_drawn_from_seed([*drawn, draw()], 5)
    assert frame.equals(simulate(24, jobs=1, **options).frame)


def test_stopping_keeps_the_finished_games_and_the_next_call_reuses_them(process):
    def stop_at_three(done, total):
        if done == 3:
            raise KeyboardInterrupt

    def play(progress):
        return simulate(50, edition=Edition.short(), progress=progress)

    assert len(in_thread(process.call, play, stop_at_three).frame) == 3
    assert in_thread(process.call, lambda _: [*map(len, runner._game_cache.values())], ignore) == [3]


def test_a_failing_rule_is_reported_with_its_line_and_the_finished_games(process):
    @rule("trick")
    def fragile(table, winner):
        table.pay(BANK, winner, 1 // (3 - len(finished)))

    def play(progress):
        return simulate(
            9, rules=Rules(extras=[fragile]), edition=Edition.short(), progress=lambda *_: finished.append(1)
        )

    finished = []
    with pytest.raises(DynastyError, match=r"“fragile” failed at line \d+ \(“table.pay\(BANK") as caught:
        in_thread(process.call, play, ignore)
    assert len(caught.value.finished.frame) == 3


def test_a_process_that_dies_is_reported_and_replaced(process):
    with pytest.raises(DynastyError, match="has died"):
        in_thread(process.call, lambda _: os._exit(1), ignore)
    assert in_thread(process.call, lambda _: "again", ignore) == "again"


def test_code_stays_here_in_the_main_thread_or_if_it_cannot_be_pickled(process):
    lock = threading.Lock()
    assert process.call(lambda _: os.getpid(), ignore) == os.getpid()
    assert in_thread(process.call, lambda _: lock and os.getpid(), ignore) == os.getpid()
    assert in_thread(process.call, lambda _: os.getpid(), ignore) != os.getpid()


@pytest.mark.slow
def test_closing_in_the_middle_of_a_run_ends_joblibs_workers_too(capfd):
    def close(done, total):
        started.extend(set(psutil.Process().children(recursive=True)) - others)
        process.close()

    started, others, process = [], set(psutil.Process().children(recursive=True)), BackgroundProcess()
    with pytest.raises(DynastyError, match="has died"):
        in_thread(process.call, lambda progress: simulate(10**5, jobs=2, progress=progress), close)
    _, alive = psutil.wait_procs(started, timeout=20)
    assert len(started) >= 3 and all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
    assert capfd.readouterr().err == ""


def test_an_idle_process_ends_and_the_next_call_starts_another(process, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(calls, "IDLE_SECONDS", 0.05)
        first = in_thread(process.call, lambda _: psutil.Process().pid, ignore)
    process._idle_timer.join(30)
    assert not psutil.pid_exists(first)
    assert psutil.pid_exists(in_thread(process.call, lambda _: psutil.Process().pid, ignore))


def test_the_process_follows_the_notebooks_folder(process, tmp_path, monkeypatch):
    in_thread(process.call, lambda _: None, ignore)
    (folder := tmp_path / "other").mkdir()
    monkeypatch.chdir(folder)
    assert folder.samefile(in_thread(process.call, lambda _: Path.cwd(), ignore))


def test_a_warning_about_a_rule_reaches_the_notebook_once(process):
    rules = Rules(extras=[rule("end")(lambda table: [0])])
    with pytest.warns(RuleWarning, match="is not used") as caught:
        in_thread(process.call, lambda _: len(simulate(2, rules=rules, **QUICK).frame), ignore)
    assert len(caught) == 1
