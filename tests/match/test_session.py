"""The session, with no widgets, under a real event loop."""

import asyncio
import subprocess
import sys
import threading

import pytest
from helpers import facts, play_out, trick

from dynasty_nb import DynastyError, Edition, Game, Rules, bots, card
from dynasty_nb.match import jobs
from dynasty_nb.match.jobs import JobRunner
from dynasty_nb.match.match import Session
from dynasty_nb.workspace import Workspace

SHORT = Edition.short()


class Sitting:
    """A started session, with what a panel would have been told."""

    def __init__(self, session):
        self.session, self.turns, self.errors = session, [], []
        session.start(JobRunner(self.guard), lambda: self.turns.append(session.turn), Workspace.current().autosaves)

    def guard(self, action):
        try:
            action()
        except Exception as failure:
            self.errors.append(failure)

    def play(self, move=None):
        self.session.play(move or self.session.view.legal_moves()[0], self.session.turn)


def seated(*players, seed=1):
    return Sitting(Session.new(players, None, SHORT, seed, "en"))


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.001)


@pytest.fixture
def no_threads(monkeypatch):
    """As in a browser. Lists the attempts."""
    attempts = []

    def refuse(thread):
        attempts.append(thread)
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    return attempts


class Late:
    """A user's bot that answers only when it is let go."""

    def __init__(self):
        self.asked, self.answered, self.go = [], [], threading.Event()

    def choose(self, view):
        self.asked.append(view)
        assert self.go.wait(60)
        self.answered.append(view)
        return view.legal_moves()[0]


async def let_go(bot):
    bot.go.set()
    await until(lambda: len(bot.answered) == len(bot.asked))
    await asyncio.sleep(10 * jobs.POLL_SECONDS)


@pytest.mark.parametrize("meanwhile", ["undo", "stop", "undo and play"])
def test_a_bots_late_answer_is_dropped(meanwhile):
    async def scene():
        sitting = seated("You", bot := Late())
        session = sitting.session
        sitting.play("tver")
        await until(lambda: bot.asked)
        session.stop() if meanwhile == "stop" else session.undo()
        if meanwhile == "undo and play":
            sitting.play("novgorod")  # which the first answer names
            await until(lambda: len(bot.asked) == 2)
        await let_go(bot)
        assert not sitting.errors and not session.stuck
        return session.game.moves

    expected = {"undo": [], "stop": ["tver"], "undo and play": ["novgorod", "beloozero"]}
    assert asyncio.run(scene()) == expected[meanwhile]


def test_a_late_answer_is_not_played_into_a_game_that_a_cell_has_changed():
    async def scene():
        sitting = seated("You", bot := Late())
        sitting.play("tver")
        await until(lambda: bot.asked)
        sitting.session.game.play("murom")
        await let_go(bot)
        assert sitting.session.game.moves == ["tver", "murom"] and sitting.session.may_move and not sitting.errors

    asyncio.run(scene())


@pytest.mark.slow
def test_long_thinking_lets_the_loop_run_and_needs_no_thread(no_threads, monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0.0005)

    async def turns_of_the_loop(condition):
        turns = 0
        while not condition():
            turns += 1
            await asyncio.sleep(jobs.SLICE_GAP_SECONDS)
        return turns

    async def scene():
        sitting, found = seated("strong", "You"), []
        session = sitting.session
        assert await turns_of_the_loop(lambda: session.may_move) > 10
        session.find_hints(found.append)
        assert await turns_of_the_loop(lambda: found) > 10 and [each.hint for each in found[0]] == bots.hints(
            session.view
        )
        assert session.game.moves == [bots.make("strong", "1/0").choose(session.game.after(0).view(0))]
        finished = Session(play_out(Game(2, edition=SHORT, seed=1), "random"), [None, "steady"])
        jobs.JobRunner(lambda action: action()).start(jobs.Job(finished.think_of_mistakes(), found.append, bool))
        assert await turns_of_the_loop(lambda: len(found) == 2) > 10
        assert found[1] == [(mistake, 0) for mistake in bots.review(finished.game, 0)] != []

    asyncio.run(scene())
    assert no_threads == []


def test_a_users_bot_plays_where_there_are_no_threads(no_threads):
    async def scene():
        sitting = seated(lambda view: view.legal_moves()[0], "steady")
        await until(lambda: sitting.session.game.over or sitting.errors)
        assert sitting.turns == list(range(1, len(sitting.session.game.moves) + 2))
        assert facts(Game.load(Workspace.current().autosaves.recent()[0].path)) == facts(sitting.session.game)

    asyncio.run(scene())


def test_thinking_and_hints_for_an_earlier_turn_are_given_up():
    async def scene():
        sitting, found = seated("You", "strong"), []
        sitting.session.find_hints(found.append)
        sitting.play("tver")
        await asyncio.sleep(0)
        sitting.session.undo()
        await until(lambda: len(asyncio.all_tasks()) == 1)
        assert (found, sitting.session.game.moves, sitting.errors) == ([], [], [])

    asyncio.run(scene())


def test_a_bot_waits_for_the_pace():
    async def scene():
        sitting = seated("You", "steady")
        sitting.session.pace = 3600
        sitting.play("tver")
        await asyncio.sleep(0.05)
        assert sitting.session.game.moves == ["tver"]
        sitting.session.pace, sitting.session.auto = 0, False
        await until(lambda: len(sitting.session.game.moves) == 2)

    asyncio.run(scene())


def test_a_click_for_an_earlier_turn_or_another_seat_is_refused():
    async def scene():
        sitting = seated("You", "steady")
        shown = sitting.session.turn
        sitting.play("tver")
        with pytest.raises(DynastyError, match="has changed"):
            sitting.session.play("pskov", shown)
        with pytest.raises(DynastyError, match="not this seat's turn"):
            sitting.play("pskov")
        assert sitting.session.game.moves == ["tver"]

    asyncio.run(scene())


def test_after_a_rule_has_failed_the_next_good_move_is_played():
    @card(deck=["red 3"])
    def broken(table, winner):
        assert winner == 0

    game = trick("red 3 broken", "red 2 city", rules=Rules(extras=[broken]))
    game.play("red 3 broken")
    session = Sitting(Session(game, ["steady", None])).session
    shown = session.turn
    with pytest.raises(DynastyError, match="“broken” failed"):
        session.play("red 2 city +2", shown)
    session.play("red 2 city", shown)
    assert session.game.moves[:2] == ["red 3 broken", "red 2 city"]


def test_a_stuck_bot_is_reported_and_steady_can_stand_in():
    session = seated(lambda view: 1 / 0, "You").session
    assert "ZeroDivisionError" in str(session.stuck) and not session.game.moves
    session.stand_in()
    assert session.stuck is None and session.may_move


def test_each_person_sees_a_hand_only_after_the_screen_is_handed_over():
    sitting = Sitting(Session(trick(["red 3 merchant"], ["blue 6 city"], ["red 1 time"]), [None, None, "steady"]))
    session, seen = sitting.session, []
    for _ in range(2):
        seen.append((session.view.hand, session.may_move))
        session.hand_over()
        seen.append((session.view.hand, session.may_move))
        assert session.lasting_view.hand == ()
        sitting.play()
    assert seen == [((), False), (("red 3 merchant",), True), ((), False), (("blue 6 city",), True)]


def test_undo_skips_forced_moves_that_played_themselves():
    sitting = Sitting(
        Session(trick(["red 6 yarlyk", "red 6 campaign"], ["blue 1 city", "blue 2 time"]), [None, "steady"])
    )
    sitting.session.auto = True
    sitting.play("red 6 yarlyk")
    assert "red 6 campaign" in sitting.session.game.moves
    sitting.session.undo()
    assert sitting.session.game.moves == [] and sitting.session.practice and not sitting.session.can_undo


def test_a_session_loads_no_widgets_and_nothing_heavy():
    code = """
import sys, dynasty_nb.match.match, dynasty_nb.text.search
assert not {"ipywidgets", "matplotlib", "numpy", "pandas", "rapidfuzz"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_thinking_waits_while_a_websites_page_is_being_answered():
    steps, done = [], []

    async def think():
        jobs.jobs_paused.set()
        try:
            thought = (steps.append(step) for step in range(3))
            jobs.JobRunner(lambda action: action()).start(jobs.Job(thought, done.append, bool))
            await asyncio.sleep(0.05)
            assert not steps
        finally:
            jobs.jobs_paused.clear()
        while not done:
            await asyncio.sleep(0.01)

    asyncio.run(think())
    assert steps == [0, 1, 2]
