"""Games come out the same wherever they are played, and none is lost."""

import importlib
import math
import os
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path
from random import choice

import numpy as np
import pytest

from dynasty_nb import DynastyError, Edition, Rules, compare, rule, simulate, sweep, tournament, use_language
from dynasty_nb.lab import runner
from dynasty_nb.lab.tournament.runner import _Tournament
from dynasty_nb.workers import calls

QUICK = {"edition": Edition.short(), "progress": False}


def by_numpy(view):
    return view.legal_moves()[np.random.randint(len(view.legal_moves()))]


class Moody:
    def __init__(self):
        self.mood = random.random()

    def choose(self, view):
        return view.legal_moves()[0] if self.mood < 0.5 else choice(view.legal_moves())


class Holder:
    def __init__(self):
        self.choose_from = random.choice

    def choose(self, view):
        return self.choose_from(view.legal_moves())


def test_global_streams_give_the_same_games_anywhere_and_are_left_alone():
    options = {"bots": [by_numpy, Moody, Holder()], "measures": {"luck": lambda game: random.random()}, **QUICK}
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert simulate(8, jobs=2, **options).frame.equals(simulate(8, jobs=1, **options).frame)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


def test_workers_play_the_code_that_is_loaded(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    source = "def bot(view):\n    return view.legal_moves()[{}]\n"
    (file := tmp_path / "my_reloaded_bot.py").write_text(source.format(0))
    module, stories = importlib.import_module("my_reloaded_bot"), set()
    for is_reloaded in (False, False, True):
        if is_reloaded:
            importlib.reload(module)
        alone, shared = (simulate(4, [module.bot, "steady"], jobs=jobs, **QUICK).frame for jobs in (1, 2))
        assert alone.equals(shared)
        stories.add(tuple(alone.fingerprint))
        file.write_text(source.format(-1))
    del sys.modules["my_reloaded_bot"]
    assert len(stories) == 2


@pytest.mark.slow
def test_workers_start_with_a_cyrillic_temporary_folder_and_a_log_gets_no_bars(tmp_path):
    (folder := tmp_path / "Пользователь").mkdir()
    code = "from dynasty_nb import simulate; print(len(simulate(4, jobs=2).frame))"
    environment = os.environ | {"JOBLIB_TEMP_FOLDER": str(folder), "TMPDIR": str(folder)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("4\n", "")
    assert not Path(calls.UNUSED_FOLDER).exists()


def at_game(number, mishap):
    return {"mishap": lambda game: mishap() if game.seed == f"0/{number}" else 0}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_keeps_the_finished_games_and_speaks_the_users_language(jobs):
    def refuse():
        try:
            Rules(gift=-1)
        except DynastyError as refusal:
            raise RuntimeError(str(refusal)) from None

    use_language("ru")
    with pytest.raises(DynastyError, match=r"(?s)RuntimeError: gift: [А-Яа-я].*сыграно: 7 партий") as caught:
        simulate(40, measures=at_game(7, refuse), jobs=jobs, **QUICK)
    assert list(caught.value.finished.frame.fingerprint) == list(simulate(7, **QUICK).frame.fingerprint)


@pytest.mark.slow
def test_a_dying_worker_keeps_the_finished_games():
    with pytest.raises(DynastyError, match="has died") as caught:
        compare(Rules(), Rules(gift=0), 400, measures=at_game(300, lambda: os._exit(1)), jobs=2, skill=False, **QUICK)
    assert 100 < caught.value.finished.games <= 300


def test_a_base_is_played_once_but_users_code_every_time(monkeypatch):
    played, play_row = [], runner.play_row
    monkeypatch.setattr(runner, "play_row", lambda plan, number: played.append(plan.rules) or play_row(plan, number))
    runner.clear_game_cache()
    simulate(3, **QUICK)
    reused = compare(Rules(), Rules(gift=0), 5, skill=False, **QUICK)
    assert played.count(Rules()) == 5
    runner.clear_game_cache()
    assert reused.base.frame.equals(compare(Rules(), Rules(gift=0), 5, skill=False, **QUICK).base.frame)
    own = Rules(extras=[rule("trick")(lambda table, winner: None)])
    for _ in range(2):
        compare(Rules(), own, 2, skill=False, **QUICK)
    assert played.count(own) == 4


def test_no_finished_game_is_said_in_words():
    def interrupt(view):
        raise KeyboardInterrupt

    options = {"bots": [interrupt] * 2, **QUICK}
    for result in (simulate(**options), compare(Rules(), Rules(gift=0), **options), sweep("gift", [0, 9], **options)):
        assert "No game was finished" in result.html() and "nan%" not in result.html()


def test_a_huge_tournament_starts_at_once_in_little_memory(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(_Tournament, "play_scheduled_game", interrupt)
    tracemalloc.start()
    try:
        standings = tournament(["steady", "random"], games=10**9, move_seconds=math.inf, **QUICK)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert list(standings.frame.games) == [0, 0] and peak < 50e6


def test_a_bot_class_that_needs_arguments_is_named():
    class Needy:
        def __init__(self, depth):
            self.depth = depth

    with pytest.raises(DynastyError, match=r"“Needy” could not be made.*pass the object"):
        simulate(1, [Needy, "steady"], **QUICK)
