"""Forms, and the app around them."""

import re

import pytest
from clicks import click, find, find_all, markup, moves, pick, table_in, words
from helpers import facts

from dynasty_nb import Rules, play, ui
from dynasty_nb.workspace import Workspace

CODE = re.compile(r"\w=|\w_\w|players:|Rules\(")


def test_a_large_number_is_taken_as_typed():
    lobby = play()
    click(lobby, "change_rules")
    find(lobby, "set-start_coins").value = 1500
    click(lobby, "start")
    assert lobby.game.coins == (1500,) * 3


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize(
    "entered",
    [
        {"set-hand_size": 20},
        {"set-hand_size": 0},
        {"set-max_value": 999},
        {"name-0": "x" * 99},
    ],
)
def test_the_form_refuses_in_words_with_no_code_and_keeps_what_was_typed(entered, lang):
    lobby = play(lang=lang)
    click(lobby, "change_rules")
    for name, value in entered.items():
        find(lobby, name).value = value
    click(lobby, "start")
    assert lobby.game is None and words(lobby, "alert") and not CODE.search(words(lobby))
    assert {name: find(lobby, name).value for name in entered} == entered


def referee_for_a_correction():
    referee = ui.referee()
    click(referee, "correct")
    return referee


def lab_for_a_sweep():
    lab = ui.lab()
    click(lab, "question-sweep")
    return lab


def lab_with_its_settings():
    click(lab := ui.lab(games=4), "lab_settings")
    return lab


@pytest.mark.parametrize(
    ("open_panel", "field", "button"),
    [
        (ui.agreement, "set-gift", "save"),
        (referee_for_a_correction, "coins-0", "question"),
        (lab_with_its_settings, "games", "find_out"),
        (lab_for_a_sweep, "sweep-to", "find_out"),
    ],
)
@pytest.mark.parametrize("typed", [-5, 12.5, 2_000_000_000])
def test_no_field_changes_a_number_in_silence(open_panel, field, button, typed):
    panel = open_panel()
    find(panel, field).value = typed
    click(panel, button)
    assert f"cannot be {typed}" in words(panel, "alert") and find(panel, field).value == typed


@pytest.mark.parametrize(("size", "warning"), [(12, "enough cards for only 4 players"), (30, "Deal 24 or fewer")])
def test_the_agreement_warns_of_a_hand_that_the_deck_cannot_deal_to_a_full_table(size, warning):
    agreement = ui.agreement()
    find(agreement, "set-hand_size").value = size
    assert warning in words(agreement, "warning") and warning in words(ui.agreement(), "warning")
    find(agreement, "set-hand_size").value = 8
    assert not words(agreement, "warning") and agreement.rules.hand_size == 8


def test_the_referee_names_its_rules_in_words_and_moves_a_single_token():
    referee = ui.referee(rules=Rules(city_tokens="one", gift=5))
    click(referee, "correct")
    for city in ("Tver", "Pskov"):
        click(referee, "city", city)
    assert "Gift: 5" in words(referee) and not CODE.search(words(referee)) and not words(referee, "alert")
    assert 'aria-label="The map; Pskov: Player 1"' in markup(referee)


@pytest.mark.parametrize(("way", "sign"), [("learn", "intro"), ("play", "start"), ("settle", "search")])
def test_the_front_page_says_what_this_is_and_leads_in(way, sign):
    app = ui.app()
    assert "A board game" in words(app) and "Evgeny Sokolov" in words(app)
    click(app, f"way-{way}")
    assert find_all(app, sign)


TYPED = {
    "play": {"name-0": "Оля", "seat-2": "random"},
    "rules": {"search": "tax"},
    "disputes": {"long": "campaign"},
    "referee": {"name-2": "Ира"},
    "editor": {"field-en": "Muscovy", "path": "ours.toml"},
    "lab": {"games": 70, "number": "gift", "sweep-to": 33},
    "replay": {"path": "evening.json"},
}


def test_tabs_keep_what_was_typed_also_in_the_other_language():
    app = ui.app()
    for tab, entered in TYPED.items():
        click(app, f"tab-{tab}")
        if tab == "lab":
            click(app, "question-sweep")
            click(app, "lab_settings")
        for name, value in entered.items():
            find(app, name).value = value
    for language, title in (("ru", "Игра"), ("en", "Play")):
        click(app, f"to-{language}")
        for tab, entered in TYPED.items():
            click(app, f"tab-{tab}")
            assert {name: find(app, name).value for name in entered} == entered and not words(app, "alert")
        assert find(app, "place-play").description == title


@pytest.mark.parametrize(
    ("tab", "button"), [("agreement", "play_this"), ("editor", "play_this"), ("replay", "play_on")]
)
def test_a_trial_game_goes_on_in_the_other_language_with_our_names_translated(tab, button):
    moves(play(3), 1)
    app = ui.app()
    click(app, f"tab-{tab}")
    click(app, button)
    hand = len(find_all(moves(app, 2), "card"))
    click(app, "to-ru")
    assert len(find_all(app, "card")) == hand and words(app, "status").startswith("Ваш ход")
    assert "Знаток 2" in words(app, "mats") and not re.search("You|Steady", words(app, "mats"))


def test_a_form_that_holds_a_wrong_number_keeps_it_in_the_other_language():
    lobby = play()
    click(lobby, "change_rules")
    find(lobby, "name-0").value, find(lobby, "set-gift").value = "Оля", -5
    pick(lobby, "language", "Русский")
    assert "поля «Подарок»." in words(lobby, "alert")
    click(lobby, "start")
    assert (find(lobby, "name-0").value, find(lobby, "set-gift").value) == ("Оля", -5) and "-5" in words(lobby, "alert")


def test_a_game_goes_on_in_the_other_language_which_is_remembered():
    app = ui.app()
    click(app, "way-play")
    click(app, "start")
    before = facts(table_in(moves(app, 3)).game)
    click(app, "to-ru")
    assert facts(table_in(app).game) == before and "Ваш ход" in words(app, "status")
    after = facts(table_in(moves(app, 3)).game)
    assert after != before and len(Workspace.current().autosaves.recent()) == 1
    reloaded = ui.app()
    click(reloaded, "resume", "Продолжить")
    assert facts(table_in(reloaded).game) == after and "Dynasty" in words(ui.app(lang="en"))
