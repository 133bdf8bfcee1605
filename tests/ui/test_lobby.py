"""The new-game form: its seats, lengths and rules, and the cards of saved games."""

import json
import re
from unittest.mock import patch

import ipywidgets as w
import pytest
from clicks import click, find, find_all, markup, match_of, new_game, pick, words
from helpers import examples, odd_box

from dynasty_nb import Edition, Game, Position, Rules, play, shelf, ui
from dynasty_nb.files.saves import SaveMetadata, checksum
from dynasty_nb.render.colours import PLAYER_STYLES
from dynasty_nb.workspace import Workspace, autosaves, file_watcher


def autosave(game):
    file = Workspace.current().autosaves.create()
    file.write(game, SaveMetadata(bots=[None] * len(game.names)))
    return file.path


def rewrite(path, **changes):
    data = json.loads(path.read_text(encoding="utf-8")) | changes
    del data["checksum"]
    path.write_text(json.dumps(data | {"checksum": checksum(data)}))


def test_seats_are_added_up_to_six_and_removed_down_to_two():
    lobby = play()
    pick(lobby, "seat-2", "Person")
    find(lobby, "name-2").value = "Ira"
    for _ in range(3):
        click(lobby, "add_player")
    find(lobby, "name-4").value = "Oleg"
    assert not find_all(lobby, "add_player")
    assert re.findall(r'seat-sign" style="background-color:(#\w+)[^>]*>(.)', markup(lobby)) == [
        (style.colour, style.glyph) for style in PLAYER_STYLES
    ]
    for seat in (5, 3, 0):
        click(lobby, f"remove-seat-{seat}")
    assert find(lobby, "name-2").value == "Oleg"
    click(lobby, "remove-seat-1")
    assert all(button.disabled for button in find_all(lobby, "remove-seat"))
    click(lobby, "start")
    assert lobby.game.names == ("Novice", "Oleg") and match_of(lobby).people == [1]


def test_the_length_is_one_of_three_unless_a_box_of_ones_own_is_chosen():
    lobby = play()
    assert not find_all(lobby, "box") and "Short" in find(lobby, "chosen").description
    click(lobby, "length-long")
    pick(lobby, "language", "Русский")
    click(lobby, "start")
    assert lobby.game.edition == Edition.long()
    new_game(lobby)
    odd_box().save("ours.toml")
    pick(lobby, "box", "ours.toml")
    assert not find_all(lobby, "chosen")
    click(lobby, "length-full")
    click(lobby, "start")
    assert lobby.game.edition == Edition.default()


def test_the_rules_are_short_until_asked_for_and_changes_can_be_taken_back():
    Rules(gift=45, extras=[shelf.tithe]).save("agreement.toml")
    app = ui.app()
    click(app, "tab-play")
    assert words(app, "rules-summary") == "As agreed in agreement.toml. Gift: 45."
    assert len(find_all(app, "house-text")) == 1 and not find_all(app, "set-gift") and not find_all(app, "language")
    click(app, "explain-house-rules")
    assert len(find_all(app, "house-text")) == len(shelf.ALL)
    find(app, "shelf-tithe").value = False
    click(app, "reset_rules")
    assert not find_all(app, "reset_rules")
    click(app, "start")
    assert match_of(app).game.rules == Rules(gift=45, extras=[shelf.tithe])


def test_a_card_has_the_map_the_standings_and_the_rules_and_nothing_of_the_hands():
    faces = []
    for seed in (1, 2):
        position = Position(coins=[10, 70], owners={"tver": 1, "pskov": 1, "murom": 0}, to_move=0)
        autosave(Game(["<b>Ann", "Bob"], Rules(gift=45), seed=seed, setup=position))
        app = ui.app()
        faces.append(find(app, "save-face").value.partition("<svg")[2])
    assert re.search(r"■Bob 70●<b>Ann 10Full game. Gift: 45$", words(app, "save-face"))
    assert [faces[0].count(style.path) for style in PLAYER_STYLES[:3]] == [1, 2, 0] and len(faces[0]) < 4000
    assert faces[0] == faces[1]


def test_the_standings_follow_a_rule_that_changes_the_score():
    position = Position(coins=[500, 0], owners={"tver": 1, "pskov": 1, "murom": 0}, to_move=0)
    autosave(Game(["Ann", "Bob"], Rules(extras=[shelf.most_cities]), setup=position))
    assert "Bob score 2●Ann score 1" in words(play(), "save-face")


def test_only_the_cards_in_sight_are_replayed_and_each_only_once():
    for number in range(8):
        autosave(Game([f"Name {number}.", "Bob"], seed=number))
    with patch.object(autosaves, "replay_save", side_effect=autosaves.replay_save) as replayed:
        lobby = play()
        play(lang="ru")
        assert replayed.call_count == 3
        click(lobby, "all-saves", "all 8")
        assert replayed.call_count == len(find_all(lobby, "open-save")) == 6
        click(lobby, "older-saves")
        assert replayed.call_count == 8 and find(lobby, "older-saves").disabled
    for _ in range(2):
        click(lobby, "delete")
        click(lobby, "delete-yes")
    assert len(find_all(lobby, "open-save")) == 6 and not find_all(lobby, "saves-page")


def test_the_question_stays_with_its_game_while_others_are_saved():
    doomed = autosave(Game(["Ann", "Bob"]))
    lobby = play()
    click(lobby, "delete")
    other = autosave(Game(["Cy", "Di"]))
    file_watcher.notify_listeners()
    click(lobby, "delete-yes")
    assert other.exists() and not doomed.exists()


@pytest.mark.parametrize(
    "changes",
    [{"moves": ["nonsense"]}, {"coins": [1]}, {"players": ["x"] * 50}, {"position": {"junk": 1}}, {"deals": [[]]}],
    ids=lambda changes: next(iter(changes)),
)
def test_a_save_that_does_not_replay_has_a_card_that_says_so(changes):
    rewrite(autosave(Game(2)), **changes)
    lobby = play()
    assert words(lobby, "save-face").startswith("Does not open") and not words(lobby, "alert")


def test_a_game_that_cannot_be_replayed_here_or_in_time_has_its_coins_and_no_map(monkeypatch):
    monkeypatch.setattr(autosaves, "MAX_PREVIEW_CITIES", 10)
    autosave(Game(["Ann", "Bob"], Rules(extras=[examples()["hoard"]]), odd_box()))
    autosave(Game(["Ann", "Bob"]))
    lobby = play()
    click(lobby, "all-saves")
    assert words(lobby, "save-face").count("Bob 300") == 2 and "<svg" not in markup(lobby)


@pytest.mark.parametrize("open_panel", [play, ui.agreement, ui.rule_book])
def test_every_input_has_a_name(open_panel):
    autosave(Game(2))
    parts = [open_panel().widget]
    for part in parts:
        parts += getattr(part, "children", ())
    inputs = [part for part in parts if isinstance(part, w.ValueWidget) and not isinstance(part, w.HTML)]
    assert inputs and [part for part in inputs if not part.tooltip and not part.description] == []
