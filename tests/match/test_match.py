"""A match and its clients, with no widgets, under a real event loop."""

import asyncio
import subprocess
import sys
import threading

import pytest
from helpers import facts, play_out, trick

from dynasty_nb import DynastyError, Edition, Game, Rules, bots, card
from dynasty_nb.bots.coach import compute_hints
from dynasty_nb.match import Match, SeatClient, jobs
from dynasty_nb.workspace import Workspace

SHORT = Edition.short()


class Screen:
    """A started match and one client for all its people, with the turns that it was told of."""

    def __init__(self, match):
        self.match, self.client, self.turns = match, SeatClient(match, match.people), []
        self.client.subscribe(lambda: self.turns.append(match.turn))
        match.start(Workspace.current().autosaves)

    def play(self, move=None):
        self.client.play(move or self.client.view.legal_moves()[0], self.client.turn)


def seated(*players, seed=1):
    return Screen(Match.new(players, None, SHORT, seed))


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
        try:
            assert self.go.wait(60)
        finally:
            self.answered.append(view)
        return view.legal_moves()[0]


async def let_go(bot):
    bot.go.set()
    await until(lambda: len(bot.answered) == len(bot.asked))
    await asyncio.sleep(10 * jobs.POLL_SECONDS)


@pytest.mark.parametrize("meanwhile", ["undo", "stop", "undo and play"])
def test_a_bots_late_answer_is_dropped(meanwhile):
    async def scene():
        screen = seated("You", bot := Late())
        match = screen.match
        screen.play("tver")
        await until(lambda: bot.asked)
        match.stop() if meanwhile == "stop" else screen.client.request_undo()
        if meanwhile == "undo and play":
            screen.play("novgorod")  # which the first answer names
            await asyncio.sleep(10 * jobs.POLL_SECONDS)
            assert len(bot.asked) == 1  # the first call has yet to end
            bot.go.set()
            await until(lambda: len(match.game.moves) == 2)
        await let_go(bot)
        assert not match.stuck
        return match.game.moves

    expected = {"undo": [], "stop": ["tver"], "undo and play": ["novgorod", "beloozero"]}
    assert asyncio.run(scene()) == expected[meanwhile]


def test_a_late_answer_is_not_played_into_a_game_that_a_cell_has_changed():
    async def scene():
        screen = seated("You", bot := Late())
        screen.play("tver")
        await until(lambda: bot.asked)
        screen.match.game.play("murom")
        await let_go(bot)
        assert screen.match.game.moves == ["tver", "murom"] and screen.client.may_move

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
        screen, found = seated("strong", "You"), []
        match = screen.match
        assert await turns_of_the_loop(lambda: screen.client.may_move) > 10
        jobs.JobRunner(lambda action: action()).start(jobs.Job(compute_hints(screen.client.view), found.append))
        assert await turns_of_the_loop(lambda: found) > 10 and [each.hint for each in found[0]] == bots.hints(
            screen.client.view
        )
        assert match.game.moves == [bots.make("strong", "1/0").choose(match.game.after(0).view(0))]
        finished = Match(play_out(Game(2, edition=SHORT, seed=1), "random"), [None, "steady"])
        jobs.JobRunner(lambda action: action()).start(
            jobs.Job(finished.compute_mistakes(finished.people), found.append, bool)
        )
        assert await turns_of_the_loop(lambda: len(found) == 2) > 10
        assert found[1] == [(mistake, 0) for mistake in bots.review(finished.game, 0)] != []

    asyncio.run(scene())
    assert no_threads == []


def test_a_users_bot_plays_where_there_are_no_threads(no_threads):
    async def scene():
        screen = seated(lambda view: view.legal_moves()[0], "steady")
        await until(lambda: screen.match.game.over)
        assert screen.turns == list(range(1, len(screen.match.game.moves) + 2))
        assert facts(Game.load(Workspace.current().autosaves.recent()[0].path)) == facts(screen.match.game)

    asyncio.run(scene())


def test_thinking_for_an_earlier_turn_is_given_up():
    async def scene():
        screen = seated("You", "strong")
        screen.play("tver")
        await asyncio.sleep(0)
        screen.client.request_undo()
        await until(lambda: len(asyncio.all_tasks()) == 1)
        assert screen.match.game.moves == []

    asyncio.run(scene())


def test_a_bot_waits_for_the_pace():
    async def scene():
        screen = seated("You", "steady")
        screen.match.pace = 3600
        screen.play("tver")
        await asyncio.sleep(0.05)
        assert screen.match.game.moves == ["tver"]
        screen.client.pace = 0
        await until(lambda: len(screen.match.game.moves) == 2)

    asyncio.run(scene())


def test_a_click_for_an_earlier_turn_or_another_seat_is_refused():
    async def scene():
        screen = seated("You", "steady")
        shown = screen.match.turn
        screen.play("tver")
        with pytest.raises(DynastyError, match="has changed"):
            screen.client.play("pskov", shown)
        with pytest.raises(DynastyError, match="not this seat's turn"):
            screen.play("pskov")
        assert screen.match.game.moves == ["tver"]

    asyncio.run(scene())


def test_after_a_rule_has_failed_the_next_good_move_is_played():
    @card(deck=["red 3"])
    def broken(table, winner):
        assert winner == 0

    game = trick("red 3 broken", "red 2 city", rules=Rules(extras=[broken]))
    game.play("red 3 broken")
    match = Screen(Match(game, ["steady", None])).match
    shown = match.turn
    with pytest.raises(DynastyError, match="“broken” failed"):
        match.submit(1, "red 2 city +2", shown)
    match.submit(1, "red 2 city", shown)
    assert match.game.moves[:2] == ["red 3 broken", "red 2 city"]


def test_a_stuck_bot_is_reported_and_steady_can_stand_in():
    match = seated(lambda view: 1 / 0, "You").match
    assert "ZeroDivisionError" in str(match.stuck) and not match.game.moves
    match.stand_in()
    assert match.stuck is None and match.waits_for_person


def test_each_person_sees_a_hand_only_after_the_screen_is_handed_over():
    screen = Screen(Match(trick(["red 3 merchant"], ["blue 6 city"], ["red 1 time"]), [None, None, "steady"]))
    client, seen = screen.client, []
    for _ in range(2):
        seen.append((client.view.hand, client.may_move))
        client.hand_over()
        seen.append((client.view.hand, client.may_move))
        assert client.static_view.hand == ()
        screen.play()
    assert seen == [((), False), (("red 3 merchant",), True), ((), False), (("blue 6 city",), True)]


def test_undo_skips_forced_moves_that_played_themselves():
    screen = Screen(Match(trick(["red 6 yarlyk", "red 6 campaign"], ["blue 1 city", "blue 2 time"]), [None, "steady"]))
    screen.client.auto = True
    screen.play("red 6 yarlyk")
    assert "red 6 campaign" in screen.match.game.moves
    screen.client.request_undo()
    assert screen.match.game.moves == [] and screen.match.practice and not screen.client.can_undo


def test_a_match_loads_no_widgets_and_nothing_heavy():
    code = """
import sys, dynasty_nb.match, dynasty_nb.text.search
assert not {"ipywidgets", "matplotlib", "numpy", "pandas"} & set(sys.modules)"""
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


def test_a_match_plays_and_saves_with_no_listener():
    match = Match.new(["random", "random"], edition=SHORT, seed=1)
    assert not match.game.moves
    match.start(Workspace.current().autosaves)
    assert match.game.over and Workspace.current().autosaves.recent()[0].move_count == len(match.game.moves)


def test_every_listener_is_told_until_it_unsubscribes_even_if_another_fails(caplog):
    match, told = Match.new(["Ann", "Bob"]), []
    remove_faulty = match.subscribe(lambda: 1 / 0)
    remove = match.subscribe(lambda: told.append("first"))
    match.subscribe(lambda: told.append("second"))
    match.submit(0, "tver", match.turn)
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    remove_faulty()
    remove()
    match.submit(1, "pskov", match.turn)
    assert told == ["first", "second", "second"]


def test_a_client_moves_and_undoes_only_for_its_own_seat():
    match = Match.new(["Ann", "Bob", "steady"])
    ann, bob, spectator = SeatClient(match, [0]), SeatClient(match, [1]), SeatClient(match)
    for client in (bob, spectator):
        with pytest.raises(DynastyError, match="not this seat's turn"):
            client.play("tver", client.turn)
    ann.play("tver", ann.turn)
    assert [client.can_undo for client in (ann, bob, spectator)] == [True, False, False]
    bob.play("pskov", bob.turn)
    with pytest.raises(DynastyError):
        ann.request_undo()
    bob.request_undo()
    spectator.pace = 9
    assert match.game.moves == ["tver"] and match.pace == 0 and spectator.view.seat is None
    with pytest.raises(ValueError, match="people's seats"):
        SeatClient(match, [2])


def saved_moves():
    return [saved.save.moves for saved in Workspace.current().autosaves.recent()]


def test_a_move_made_while_the_match_is_stopped_is_saved_when_it_starts_again():
    screen = seated("Ann", "Bob")
    match = screen.match
    match.submit(0, "tver", match.turn)
    match.stop()
    match.submit(1, "pskov", match.turn)
    match.start(Workspace.current().autosaves)
    assert saved_moves() == [["tver", "pskov"]]


@pytest.mark.parametrize("noticed_by", ["catch_up", "stop"])
def test_a_move_made_in_a_cell_is_saved(noticed_by):
    match = seated("Ann", "Bob").match
    match.game.play("tver")
    getattr(match, noticed_by)()
    assert saved_moves() == [["tver"]]


def test_a_failed_autosave_is_tried_again_when_the_match_stops():
    screen = seated("Ann", "Bob")
    folder = Workspace.current().autosaves.folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.write_text("a file is in the way")
    screen.match.submit(0, "tver", screen.match.turn)
    assert screen.client.save_failure
    folder.unlink()
    screen.match.stop()
    assert saved_moves() == [["tver"]] and not screen.client.save_failure


def test_a_rules_exception_shows_no_hidden_card_on_another_screen():
    @card(deck=["red 3"])
    def broken(table, winner):
        raise KeyError(table.hand(0)[0])

    hands = ["red 3 broken", "blue 6 city"], ["red 2 city", "red 1 time"], ["blue 1 city", "blue 2 time"]
    game = trick(*hands, rules=Rules(extras=[broken]))
    game.play("red 3 broken")
    game.play("red 2 city")
    match = Match(game, [None, None, lambda view: "blue 1 city"])
    match.start()
    assert "blue 6 city" in str(SeatClient(match, [0, 1]).problem)
    for seats in ([1], []):
        problem = str(SeatClient(match, seats).problem)
        assert "“broken” failed at line" in problem and "blue 6" not in problem


def test_a_rule_that_fails_on_a_persons_move_shows_them_no_other_persons_card():
    @card(deck=["red 3"])
    def broken(table, winner):
        raise KeyError(table.hand(0)[0])

    game = trick(["red 3 broken", "blue 6 city"], ["red 2 city", "red 1 time"], rules=Rules(extras=[broken]))
    game.play("red 3 broken")
    client = SeatClient(Match(game, [None, None]), [1])
    with pytest.raises(DynastyError, match="“broken” failed at line") as caught:
        client.play("red 2 city", client.turn)
    assert "blue 6" not in str(caught.value) and caught.value.__cause__ is None


def test_an_unexpected_error_on_a_bots_move_is_shown_and_the_game_can_go_on(monkeypatch, caplog):
    screen = seated("You", "steady")
    with monkeypatch.context() as patch:
        patch.setattr(screen.match.autosaver, "save", lambda game, _: 1 / (len(game.moves) - 2))
        screen.play()
    caplog.clear()
    assert screen.client.status == "stuck" and "ZeroDivisionError" in str(screen.client.problem)
    screen.client.stand_in()
    assert screen.client.status == "your_turn" and len(screen.match.game.moves) == 2


def test_a_spectator_cannot_change_how_long_the_bots_wait():
    match = Match.new(["Ann", "steady"])
    SeatClient(match, [0]).hold_bots(5)
    SeatClient(match).release_bots()
    assert match.animation_delay == 5


def test_a_bot_that_calls_next_on_nothing_is_told_its_own_exception():
    match = seated(lambda view: next(iter([])), "You").match
    assert "StopIteration" in str(match.stuck) and "RuntimeError" not in str(match.stuck)


def test_jobs_take_turns_so_that_the_loop_is_free_after_every_slice(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0.001)
    log = []

    def thinking(name):
        while len(log) < 60:
            if log[-1:] != [name]:
                log.append(name)
            yield None

    async def run():
        for name in "abc":
            jobs.JobRunner(lambda action: action()).start(jobs.Job(thinking(name), bool))
        while len(asyncio.all_tasks()) > 1:
            if log[-1:] != ["click"]:
                log.append("click")
            await asyncio.sleep(0)

    asyncio.run(run())
    assert set(log[:60:2]) == {"click"} and set(log[1:60:2]) == {"a", "b", "c"}


def test_a_shared_computation_runs_once_and_outlives_the_job_that_began_it():
    steps = []

    def counting():
        for step in range(4):
            yield steps.append(step)
        return "done"

    shared = jobs.SharedComputation(counting())
    next(first := shared.join())
    first.close()
    assert [jobs.run_to_completion(shared.join()) for _ in range(2)] == ["done"] * 2 and steps == [0, 1, 2, 3]
