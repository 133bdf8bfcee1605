"""Saved games, the review, and what is remembered."""

from unittest.mock import patch

import pytest
from clicks import click, find, find_all, finish, legal_cards, match_of, move, moves, pick, table_in, twice, words
from helpers import facts, lock_for_a_moment, played, trick

from dynasty_nb import Edition, Game, Rules, play, ui
from dynasty_nb.files import paths
from dynasty_nb.ui.panels.replay import save_pager
from dynasty_nb.workspace import Workspace, file_watcher
from dynasty_nb.workspace.autosaves import Autosaves

SHORT = Edition.short()


def saves():
    return Workspace.current().autosaves.recent()


@pytest.mark.slow
def test_every_saved_game_is_listed_and_can_be_opened_or_deleted():
    tables = [moves(play([f"Name {number}.", "steady"]), 1) for number in range(35)]
    lobby = play()
    click(lobby, "all-saves", "all 35")
    pick(lobby, "saves-page", "6 · ")
    click(lobby, "delete", "Name 1.")
    click(lobby, "delete-no")
    assert len(saves()) == 35 and len(find_all(lobby, "open-save")) == 5
    click(lobby, "delete", "Name 1.")
    click(lobby, "delete-yes")
    assert len(find_all(lobby, "open-save")) == 4 and "Name 1." not in [each.save.players[0] for each in saves()]
    assert not find_all(lobby, "delete-yes")
    click(lobby, "open-save", "Name 0.")
    assert facts(lobby.game) == facts(tables[0].game)


def test_a_game_that_has_been_played_on_since_the_question_is_not_deleted():
    table, lobby = moves(play(2), 1), play()
    click(lobby, "all-saves")
    click(lobby, "delete")
    match_of(table).submit(0, table.game.legal_moves()[0], match_of(table).turn)
    click(lobby, "delete-yes")
    assert "was not deleted" in words(lobby, "alert") and len(saves()) == 1


def test_a_game_that_another_program_is_reading_is_deleted_all_the_same(monkeypatch):
    _, lobby = moves(play(2), 1), play()
    refusals = lock_for_a_moment(monkeypatch, "unlink", saves()[0].path.name)
    for button in ("all-saves", "delete", "delete-yes"):
        click(lobby, button)
    assert not refusals and saves() == []


def test_resuming_a_game_that_another_program_is_reading_leaves_no_older_copy(monkeypatch):
    _, lobby = moves(play(2), 1), play()
    refusals = lock_for_a_moment(monkeypatch, "unlink", saves()[0].path.name)
    for button in ("all-saves", "open-save"):
        click(lobby, button)
    moves(lobby, 1)
    assert not refusals and [facts(Game.load(each.path)) for each in saves()] == [facts(lobby.game)]


def test_a_game_that_stays_locked_is_kept_and_the_reason_is_given(monkeypatch):
    _, lobby = moves(play(2), 1), play()
    monkeypatch.setattr(paths, "RETRY_DELAYS", ())
    lock_for_a_moment(monkeypatch, "unlink", saves()[0].path.name)
    for button in ("all-saves", "delete", "delete-yes"):
        click(lobby, button)
    assert "could not be deleted: in use" in words(lobby, "alert") and len(saves()) == 1


@pytest.mark.slow
@pytest.mark.parametrize("opened_again", [False, True])
def test_undo_after_the_end_leaves_the_finished_game_as_it_was(opened_again):
    table = finish(play(2, edition=SHORT, seed=1))
    (finished,) = saves()
    content = finished.path.read_bytes()
    if opened_again:
        table = play()
        click(table, "all-saves")
        click(table, "open-save")
    click(table, "undo")
    assert not table.game.over and len(saves()) == 1
    finish(table)
    assert finished.path.read_bytes() == content and len(saves()) == 2 and saves()[0].save.table.practice


def badly_played():
    start = trick(["yellow 1 treasure", "red 1 time"], ["blue 1 city", "blue 2 time"], time=12, coins=[300, 0])
    table = play(["You", "steady"], resume=start)
    click(table, "card", "Treasure")
    click(table, "raise", "★1+3")
    twice(table, "card")
    return table


def test_from_a_reviewed_decision_there_is_a_way_back():
    table = badly_played()
    click(table, "review")
    click(table, "mistake", "★1+3 Treasure (chance to win: about")
    assert len(legal_cards(table)) == 2 and len(saves()) == 1 and "The coach suggests" in words(table, "status")
    move(table)
    click(table, "back")
    assert table.game.over and find_all(table, "mistake") and "You win with" in words(table, "status")


def test_a_review_and_the_game_played_on_from_it_go_on_in_the_other_language():
    badly_played()
    app = ui.app()
    click(app, "tab-play")
    click(app, "all-saves")
    click(app, "open-save")
    click(app, "review")
    click(app, "mistake")
    click(app, "to-ru")
    assert len(legal_cards(app)) == 2 and "Тренер советует" in words(app, "status")
    click(app, "back")
    assert find_all(app, "mistake", "Клад")


def test_a_change_of_language_leaves_the_save_alone_and_lists_it_with_our_names_translated():
    app = ui.app()
    click(app, "tab-play")
    click(app, "start")
    moves(app, 2)
    (before,) = saves()
    click(app, "to-ru")
    click(app, "tab-home")
    assert saves() == [before] and find_all(app, "resume", "Вы, Новичок 1, Новичок 2")


def test_the_replay_has_a_review_too():
    badly_played()
    viewer = ui.replay()
    click(viewer, "review")
    click(viewer, "mistake", "Treasure")
    assert viewer.game.moves == [] and find_all(viewer, "mistake")


def test_the_pace_is_remembered_unless_one_is_given():
    table = play(2)
    click(table, "more")
    pick(table, "pace", "Slow")
    lobby = play()
    click(lobby, "start")
    tables = (play(2), lobby, play(2, pace=0.6), play(2, pace=0), play(2))
    assert [match_of(each).pace for each in tables] == [1.4, 1.4, 0.6, 0, 1.4]


def test_a_damaged_record_of_the_pace_is_told_and_left():
    path = Workspace.current().preferences.path
    path.parent.mkdir()
    path.write_text('{"pace": "fast"}')
    table = play(2)
    assert "pace and language is damaged" in words(table, "warning")
    click(table, "more")
    pick(table, "pace", "No pauses")
    assert match_of(table).pace == 0 and path.read_text() == '{"pace": "fast"}'


def test_playing_on_with_one_city_token_keeps_the_city_taken_last():
    hands = ["green 2 key", "red 5 gift"], ["blue 1 city", "blue 2 time"]
    game = played(trick(*hands, owners={"novgorod": 0, "tver": 0, "murom": 1}), "green 2 key", "blue 1 city", "pskov")
    viewer = ui.replay(game)
    click(viewer, "change_rules")
    find(viewer, "set-city_tokens").value = "one"
    click(viewer, "play_on")
    assert "the city that they took last" in words(viewer, "alert")
    branch = table_in(viewer).game
    assert branch.owners == {"pskov": 0, "murom": 1} and branch.rules == Rules(city_tokens="one")
    branch.save("branch.json")
    assert facts(Game.load("branch.json")) == facts(branch)


def test_a_move_lists_the_saves_once_and_sends_only_a_page_of_them(monkeypatch):
    monkeypatch.setattr(save_pager, "SAVES_PER_PAGE", 2)
    tables = [moves(play([f"Name {number}.", "steady"], edition=SHORT), 1) for number in range(5)]
    panel = ui.replay()

    def numbers():
        return [int(label.split(".")[0]) for label, _ in find(panel, "saves").options]

    assert numbers() == [1, 2] and not find_all(panel, "newer-saves")
    click(panel, "older-saves")
    click(panel, "older-saves")
    assert numbers() == [1, 5] and not find_all(panel, "older-saves")  # the selected game stays listed
    pick(panel, "saves", "Name 0.")
    click(panel, "newer-saves")
    assert numbers() == [3, 4, 5] and "Name 0." in find(panel, "saves").label

    match = match_of(tables[2])
    with patch.object(Autosaves, "recent", autospec=True, side_effect=Autosaves.recent) as recent:
        match.submit(0, match.game.legal_moves()[0], match.turn)
        file_watcher.notify_listeners()
    assert recent.call_count == 1
