"""The ending's graph and review, the replay's controls, and the story's last lines at the table."""

import asyncio
import re

import pytest
from clicks import click, find, find_all, markup, move, sent_to_browser, table_in, twice, words
from helpers import play_out, played, trick

from dynasty_nb import Edition, Game, Position, Rules, play, shelf, ui
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.teach.move_comparison import compute_difference
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.ui.widgets import tools
from dynasty_nb.ui.widgets.board import playback


def thrown_away(rules=None):
    """The first player wins a trick, and then ends the game while behind."""
    hands = ["red 5 gift", "yellow 6 time", "blue 4 merchant"], ["red 2 city", "yellow 2 city", "blue 1 city"]
    game = trick(*hands, time=12, coins=[950, 1000], rules=rules)
    return played(game, "red 5 gift", "red 2 city", "yellow 6 time", "yellow 2 city")


def click_graph(panel, x, y=0.9):
    graph = find(panel, "graph")
    graph.children[-1].receive({"path": [[x, y]], "is_on_city": False})


def at_move(panel):
    return int(re.match(r"Move (\d+) of", words(panel, "status"))[1])


def test_a_turning_point_opens_the_replay_at_the_decision_and_there_is_a_way_back():
    table = play(["You", "steady"], resume=thrown_away())
    assert "Chance to win" in words(table, "chart") and "estimate" not in words(table, "chart")
    assert all(find_all(table, name) for name in ("ended", "review", "play-again", "watch-replay"))
    click(table, "turning-point", "Trick 2: a decision\nYou play yellow ★6 Time.")
    assert at_move(table) == 2 and len(find_all(table, "card")) == 2
    assert words(table, "moment").startswith("Trick 2: a decision. You play yellow ★6 Time.")
    assert words(table, "status").startswith("Move 2 of 4, after trick 1.")
    click(table, "later")
    assert "trick 2" in words(table, "status") and not words(table, "moment") and "If you" not in words(table, "felt")
    click(table, "later")
    assert find(table, "play_on").disabled
    click(table, "back")
    assert "wins with" in words(table, "status") and not find_all(table, "slider")
    click(table, "watch-replay")
    assert at_move(table) == 0


def test_a_click_on_the_graph_opens_that_moment_and_the_graph_marks_it():
    table = play(resume=thrown_away())
    click_graph(table, 0.5)
    assert at_move(table) == 2
    marks = []
    for x, moves in ((0, 0), (0.55, 2), (1, 4)):
        with sent_to_browser() as sent:
            click_graph(table, x)
        assert find(table, "slider").value == at_move(table) == moves and "Chance to win" not in str(sent)
        marks.append(float(re.search(r"left:([\d.]+)%", find(table, "cursor").value)[1]))
    assert marks[0] < 15 and marks[2] > 90 and marks[1] == pytest.approx((marks[0] + marks[2]) / 2, abs=0.1)


def test_the_second_half_of_a_double_click_on_the_last_move_does_not_leave_the_ending(monkeypatch):
    table = play(resume=thrown_away().after(3))
    move(table)
    click(table, "card", "★2")
    monkeypatch.setattr(tools, "DEBOUNCE_SECONDS", 3600)
    click(table, "card", "★2")
    click_graph(table, 0.5)
    click(table, "turning-point")
    assert table.game.over and not find_all(table, "slider")


def test_after_an_undo_the_graph_is_that_of_the_new_ending():
    table = play(["You", "steady"], resume=thrown_away())
    click(table, "review")
    before = find(table, "chart").value
    click(table, "undo")
    assert not any(find_all(table, name) for name in ("ended", "chart", "turning-point", "mistake-card", "review"))
    twice(table, "card", "Merchant")
    twice(table, "card", "Time")
    assert table.game.over and find(table, "chart").value != before and find_all(table, "review")


def test_the_chances_come_later_than_the_ending_and_are_an_estimate_under_house_rules():
    async def watch():
        table = play(resume=thrown_away(Rules(extras=[shelf.tithe])))
        first = words(table, "chart")
        while not words(table, "graph-note"):
            await asyncio.sleep(0.005)
        return first, words(table, "chart")

    first, then = asyncio.run(watch())
    assert "Working out the chances" in first and "Coins" in first and "a rough estimate" in then


def test_a_game_of_bots_in_teams_has_an_ending_with_no_review():
    setup = Position(time=12, coins=[900, 300, 300, 300])
    table = play(["steady"] * 4, resume=play_out(Game(4, Rules(extras=[shelf.teams]), seed=1, setup=setup)))
    assert "win together" in words(table, "status") and not find_all(table, "review")
    assert find(table, "chart").value.count("stroke-dasharray") == 2  # a partner's line lies on the other's
    assert sorted(re.findall(r"--place:(\d)", markup(table))) == ["1", "1", "3", "3"]


def test_the_review_shows_the_position_both_cards_and_why():
    game = thrown_away()
    table = play(["You", "steady"], resume=game)
    click(table, "review")
    card = find(table, "mistake-content").value
    position, own, better = re.findall(r'<svg [^>]*aria-label="([^"]*)"', card)
    assert (own, better) == ("yellow ★6 Time", "blue ♠4 Merchant")
    assert own in position and better in position and "City" not in position
    view = game.after(2).view(0)
    narrator = Narrator(game.edition, game.rules, game.names, "en", 0)
    moves = {str(each): each for each in view.legal_moves()}
    reason = run_to_completion(compute_difference(view, moves["yellow 6 time"], moves["blue 4 merchant"], narrator))
    assert reason in words(table, "mistake-content")


def test_the_review_names_a_target_and_shows_the_map():
    hands = ["green 2 key", "red 3 merchant", "red 1 time"], ["blue 1 city", "blue 2 time", "yellow 2 city"]
    game = play_out(played(trick(*hands, time=12, coins=[200, 300]), "green 2 key", "blue 1 city", "pass"))
    table = play(["You", "steady"], resume=game)
    click(table, "review")
    card = next(each.value for each in find_all(table, "mistake-content") if "dy-named" in each.value)
    assert re.findall(r'dy-named">(.*?)<', card) == ["Pass", "Moscow"] and "Novgorod" in card


def test_the_replay_steps_by_trick():
    game = play_out(Game(3, edition=Edition.short(), seed=1)).after(20)
    viewer = ui.replay(game)
    find(viewer, "slider").value = 0
    seen = []
    for step in ["later_trick"] * 3 + ["later", "earlier_trick", "earlier_trick"]:
        click(viewer, step)
        seen.append((viewer.game.tricks, len(viewer.game.trick)))
    assert seen == [(0, 0), (1, 0), (2, 0), (2, 1), (2, 0), (1, 0)]
    for _ in range(9):
        click(viewer, "later_trick")
    assert at_move(viewer) == 20


def test_play_on_is_beside_its_form():
    viewer = ui.replay(Game(2))
    click(viewer, "change_rules")
    assert find(viewer, "branch").children[1:] == (find(viewer, "asked-for"), find(viewer, "play_on"))


def test_with_no_event_loop_autoplay_makes_one_step():
    viewer = ui.replay(thrown_away())
    find(viewer, "slider").value = 1
    click(viewer, "autoplay")
    assert at_move(viewer) == 2 and find_all(viewer, "autoplay")


@pytest.fixture
def quick_autoplay(monkeypatch):
    monkeypatch.setattr(playback, "AUTOPLAY_SECONDS", -60)


async def settle():
    while len(asyncio.all_tasks()) > 1:
        await asyncio.sleep(0.002)


def test_autoplay_shows_every_move_and_stops_at_the_end(quick_autoplay):
    async def watch():
        viewer = ui.replay(thrown_away())
        seen = []
        find(viewer, "slider").observe(lambda change: seen.append(change.new), "value")
        click(viewer, "autoplay")
        assert find_all(viewer, "pause")
        await settle()
        assert seen == [0, 1, 2, 3, 4] and find_all(viewer, "autoplay")

    asyncio.run(watch())


@pytest.mark.parametrize("stop", ["pause", "earlier", "play_on", "tab-rules", "close"])
def test_autoplay_stops(quick_autoplay, stop):
    async def watch():
        play(resume=thrown_away().after(3)).close()
        app = ui.app()
        click(app, "tab-replay")
        slider = find(app, "slider")
        click(app, "autoplay")
        app.close() if stop == "close" else click(app, stop)
        await settle()
        assert slider.value == 0 and not find_all(app, "pause")

    asyncio.run(watch())


def test_a_replay_that_was_opened_from_the_table_survives_a_change_of_language():
    table = play(resume=thrown_away().after(3))
    move(table)
    app = ui.app()
    click(app, "resume")
    while not table_in(app).game.over:
        move(app)
    click_graph(app, 0.5)
    click(app, "to-ru")
    assert "Ход 2 из 4" in words(app, "status")
    click(app, "back")
    assert find_all(app, "turning-point", "Взятка 2: решение")


def test_the_box_under_the_prompt_has_the_last_lines_of_the_story():
    table = play(["Ann", "Bob"], resume=play_out(Game(2, edition=Edition.short(), seed=1)).after(21))
    newest_first = re.findall(r"<div>(.*?)</div>", find(table, "last-lines").value)
    story = [line.text for line in Narrator.from_game(table.game, "en").narrate(table.game.events)]
    assert newest_first[::-1] == story[-6:]


def test_the_last_lines_lose_a_secret_when_the_screen_is_passed_on():
    table = play(resume=Game(2, Rules(extras=[shelf.secret_goals]), seed=1, setup=Position(owners={"tver": 0})))
    assert "dealt a secret" in words(table, "last-lines") and "secretly dealt" not in words(table, "last-lines")
    move(table)
    assert words(table, "last-lines").count("secretly dealt") == 1
    move(table)
    assert "secretly dealt" not in words(table, "last-lines")


def test_a_cards_tip_has_its_rule_and_the_rule_book_has_the_standings():
    table = play(["You", "steady"], resume=trick("green 2 key", "blue 1 city"))
    tip = words(table, "face")
    click(table, "rules")
    assert "Moscow" in tip and not re.search("stated|inferred|invented", tip) and "inferred" in words(table)
