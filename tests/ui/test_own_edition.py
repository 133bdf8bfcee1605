"""The editor, the referee and the other panels on a user's own edition."""

import re
from pathlib import Path

import pytest
from clicks import click, find, find_all, finish, pick, words
from helpers import odd_box, play_out
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import DynastyError, Edition, Game, Rules, bots, compare, play, ui
from dynasty_nb.editor import Draft
from dynasty_nb.referee.board import BoardState
from dynasty_nb.referee.queries import Referee
from dynasty_nb.text import format_error


def test_entering_a_box_without_code():
    editor = ui.editor("моя коробка.toml", Edition.short())
    click(editor, "city", "Chernigov")
    click(editor, "add")
    find(editor, "field-ru").value = "Киев"
    pick(editor, "field-good", "Honey")
    find(editor, "field-id").value = "kiev"
    click(editor, "sheet-routes")
    for city in ("Киев", "Bryansk", "Moscow", "Tver"):
        click(editor, "city", city)
    click(editor, "sheet-effects")
    click(editor, "add")
    find(editor, "field-ru").value, find(editor, "field-gains").value = "Ярмарка", "70"
    pick(editor, "field-who", "everyone")
    click(editor, "sheet-deck")
    click(editor, "add-card", "Ярмарка")
    click(editor, "sheet-timeline")
    click(editor, "add")
    pick(editor, "field-event", "Ярмарка")
    click(editor, "save")
    box = Edition.load("моя коробка.toml")
    assert set(box.board["kiev"]) == {"chernigov", "bryansk"} and not box.board.has_edge("moscow", "tver")
    assert (box.cities["kiev"].name.en, len(box.deck), box.timeline[1].event) == ("Киев", 49, "effects_1")
    assert "Everyone gains 70 coins" in repr(ui.rule_sheet(edition=box))
    lobby = play()
    pick(lobby, "box", "моя коробка")
    click(lobby, "start")
    finish(lobby)
    assert lobby.game.edition == box


def test_a_fault_is_listed_is_not_saved_and_can_be_undone():
    editor = ui.editor()
    click(editor, "sheet-battles")
    find(editor, "field-faces").value = "7"
    click(editor, "save")
    assert "Battles 1 › Faces" in words(editor, "verdict") and not Path("my-box.toml").exists()
    click(editor, "undo")
    assert editor.edition == Edition.default()


def test_every_sheet_survives_being_emptied():
    editor = ui.editor(edition=odd_box())
    for sheet in ("routes", "goods", "tax", "effects", "timeline", "cities"):
        click(editor, f"sheet-{sheet}")
        while find_all(editor, "remove"):
            click(editor, "remove")
        click(editor, "add")
    click(editor, "sheet-deck")
    while find_all(editor, "remove-colour"):
        click(editor, "remove-colour")
    click(editor, "add-card")
    assert "problems" in words(editor, "verdict")


def test_unsaved_changes_come_back_and_other_files_are_not_replaced_unasked():
    find(ui.editor(), "field-en").value = "Moskva"
    editor = ui.editor()
    click(editor, "resume")
    odd_box().save("other.xlsx")
    find(editor, "path").value = "other.xlsx"
    click(editor, "save")
    assert Edition.load("other.xlsx") == odd_box()
    click(editor, "replace")
    assert Edition.load("other.xlsx").cities["moscow"].name.en == "Moskva"


def test_the_referee_itemises_names_the_rule_and_warns_of_other_readings():
    referee = ui.referee(["Ann", "Olga"])
    click(referee, "question", "Who pays")
    for city in ("Tver", "Yaroslavl", "Novgorod"):
        click(referee, "city", city)
    pick(referee, "holder", "Olga")
    pick(referee, "tax-1", "20")
    pick(referee, "action", "Kazan")
    ruling = words(referee, "ruling")
    assert (
        "profit 140 + bonus 40 − tax 20% to Olga = 144. [rule: Kazan" in ruling and "per city. Ann receives" in ruling
    )
    assert "Olga receives 36 coins in tax from Ann. [rule: Tax" in ruling and "In all: Ann +144, Olga +36." in ruling
    Rules(market_bonus="per_city").save("agreement.toml")
    click(referee, "question", "Who pays")
    assert "Ann receives profit 140 + bonus 60 − tax 20% to Olga = 160. [rule" in words(referee, "ruling")
    click(referee, "question", "odds")
    assert "Moscow: chance 1 in 3" in words(referee, "ruling")


def test_the_referee_on_a_trick():
    referee = ui.referee(["Ann", "Olga"])
    click(referee, "question", "Who wins")
    pick(referee, "played-0", "♥3 Merchant")
    pick(referee, "played-1", "♥4 City")
    assert "Olga wins: Merchant" in words(referee, "ruling") and "Olga wins: City" in words(referee, "ruling")
    pick(referee, "points-0", "+1")
    assert "A tie at 4" in words(referee, "ruling")
    pick(referee, "points-1", "+3")
    assert "cannot be raised above 6" in words(referee, "ruling")
    pick(referee, "played-1", "♥3 Merchant")
    assert "used 2 times" in words(referee, "alert")


def test_the_referee_answers_for_every_card_of_any_box():
    for box in (Edition.default(), odd_box()):
        referee = ui.referee(6, edition=box, lang="ru")
        click(referee, "question", "Кто кому")
        for at in range(len(find(referee, "action").options)):
            find(referee, "action").index = at
            assert "правило:" in words(referee, "ruling")


@st.composite
def any_box(draw):
    data = odd_box(draw(st.integers(3, 9)), draw(st.integers(1, 10))).to_data()
    data["tax"] = sorted(draw(st.sets(st.integers(0, 100), min_size=1, max_size=3)))
    data["battles"] = draw(st.sampled_from([{}, {"Град 1": {"faces": [1, 2, 3, 4, 5, 6], "prize": 0}}]))
    effect = {
        "who": st.sampled_from(["winner", "rivals", "richest", "holder"]),
        "party": st.sampled_from(["bank", "winner"]),
    }
    data["effects"]["голод"] = draw(st.fixed_dictionaries(effect, optional={"gains": st.integers(0, 90)}))
    actions = st.sampled_from(sorted({card.action for card in Edition.default().deck} | {"голод"}))
    cards = st.lists(st.builds("{} {}".format, st.integers(0, 9), actions), min_size=10, max_size=12)
    colours = draw(st.lists(st.sampled_from(["red", "<b>", "серый", "white"]), min_size=1, unique=True))
    return Edition.from_data(data | {"deck": {colour: ["9 time", "9 time", *draw(cards)] for colour in colours}})


@pytest.mark.slow
@settings(max_examples=8)
@given(any_box())
def test_table_bots_lab_referee_and_sheet_work_on_any_valid_box(box):
    table = play(["You", "steady"], edition=box, seed=1)
    click(table, "hint")
    finish(table)
    assert play_out(Game(2, edition=box, seed=1), bots.make("strong", simulations=20)).over
    assert compare(
        Rules(), Rules(gift=0), 2, bots=["steady"] * 2, edition=box, progress=False
    ).base.frame.finished.all()
    referee = ui.referee(2, edition=box)
    click(referee, "question", "odds")
    assert "[rule:" in words(referee, "ruling") and "Голод." in repr(ui.rule_sheet(edition=box, lang="ru")).title()


@pytest.mark.parametrize(
    ("sheet", "at", "column", "value", "said"),
    [
        ("timeline", 1, "amount", "", "«Сумма»"),
        ("timeline", 0, "amount", 5, "Событию «ничего»"),
        ("timeline", 13, "event", "nothing", "Шкала времени: "),
        ("routes", 0, "to", "novgorod", "Новгород — Новгород"),
        ("battles", 0, "prize", "", "«Награда»"),
        ("cities", 2, "lat", 500, "Города 3 › Широта"),
        ("deck", 0, "value", "", "«Время»"),
        ("goods", 1, None, None, "Товара «Мёд» нет"),
    ],
)
def test_the_editor_names_a_fault_in_its_own_words(sheet, at, column, value, said):
    draft = Draft(Edition.default())
    draft.set_cell(sheet, at, column, value) if column else draft.remove_row(sheet, at)
    with pytest.raises(DynastyError) as caught:
        draft.to_edition("ru")
    assert said in (message := format_error(caught.value, "ru")) and not re.search("[a-z]", message)


def test_the_referee_names_a_card_that_was_picked_twice_as_players_do():
    referee = Referee(["Аня", "Боря"], Rules(), Edition.default(), BoardState(), "ru")
    with pytest.raises(DynastyError) as caught:
        referee.judge_trick(0, ["red 4 city", "red 4 city +1"])
    assert format_error(caught.value, "ru").startswith("Карточек «красная ♥4 Город» выбрано 2")
