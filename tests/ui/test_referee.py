"""The referee keeps the score of a game on cardboard."""

import json
import random
import shutil
from pathlib import Path

import pytest
from clicks import click, find, find_all, markup, pick, words
from helpers import SAMPLES, odd_box
from refereeing import NAMES, referee_results, started, won

import dynasty_nb
from dynasty_nb import BANK, Edition, Game, Rules, shelf, ui
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.referee.board import BoardState
from dynasty_nb.referee.score_sheet import read_score_sheet
from dynasty_nb.workspace import Workspace


def score_of(referee):
    return referee._sheet.current.score


def undone(referee):
    click(referee, "undo")
    return words(referee, "taken-back").removeprefix("Taken back: ").removesuffix(".")


def record():
    (path,) = (Workspace.current().home / "scores").glob("????????????????.json")
    return path


@pytest.mark.parametrize("seed", range(24))
def test_the_score_is_that_of_the_engine_under_any_reading(seed):
    chance = random.Random(seed)
    settings = {switch: chance.choice(values) for switch, values in SWITCHES.items()}
    extras = chance.sample([shelf.tithe, shelf.protect_poorest, shelf.most_cities, shelf.clock], seed % 3)
    edition = odd_box() if seed % 4 == 3 else Edition.short()
    game = Game(2 + seed % 2, Rules(raise_price=20, extras=extras, **settings), edition, seed)
    while not game.over:
        game.play(chance.choice(game.legal_moves()))
    reckoning = referee_results(game)[-1]
    for fact in ("coins", "tax", "owners", "yarlyk", "time", "battles", "tricks", "winners", "scores"):
        assert getattr(reckoning.view, fact) == getattr(game, fact), fact


def test_it_moves_coins_tax_tracks_and_time_and_names_every_payment():
    referee = started()
    won(referee, "Olga", "Yarlyk")
    won(referee, "Olga", "Yarlyk")
    won(referee, "Ann", "City", "Novgorod")
    won(referee, "Ann", "Merchant")
    told = words(referee, "last-trick")
    assert "profit 100 − tax 20% to Olga = 80" in told and "Olga receives 20 coins in tax from Ann" in told
    won(referee, "Ann", "Time")
    assert score_of(referee)[:5] == ((360, 300), (10, 20), {"tver": 0, "yaroslavl": 1, "novgorod": 0}, 1, 1)
    assert "Ann: 360 coins, profit 100" in markup(referee) and "step 2 of 14" in words(referee, "time-now")


def test_it_asks_for_each_die_and_undo_takes_back_one_thing_at_a_time():
    referee = started()
    before = score_of(referee)
    won(referee, "Ann", "City", "Yaroslavl")
    for who, face in (("Ann", 3), ("Olga", 3), ("Ann", 1)):
        assert f"What did {who} roll?" in words(referee)
        assert ("both roll again" in words(referee)) == (face == 1)
        click(referee, f"die-{face}")
    click(referee, "undo")
    click(referee, "die-6")
    assert score_of(referee) == before
    click(referee, "die-2")
    assert score_of(referee).owners == {"tver": 0, "yaroslavl": 0}
    click(referee, "undo")
    assert (
        score_of(referee) == before
        and "Who won the trick?" in words(referee)
        and words(referee, "score-title") == "Trick 1"
    )


def screen(referee):
    """All that has been entered, as far as it is in sight."""
    fields = ("raised-0", "raised-1", "who", "action", "played-0", "played-1", "points-0")
    return (
        score_of(referee),
        [
            words(referee, part)
            for part in ("score-title", "score-coins", "prompt-line", "so-far", "last-trick", "history", "ruling")
        ],
        [button.description for button in find_all(referee, "chosen")],
        [field.value for name in fields for field in find_all(referee, name)],
    )


def assert_undone_and_redone(referee, entries):
    """Each of the `entries` is its name, and the function and arguments that enter it."""
    screens = [screen(referee)]
    for _, enter, *arguments in entries:
        enter(referee, *arguments)
        screens.append(screen(referee))
    for (name, *_), before in zip(entries[::-1], screens[-2::-1], strict=True):
        assert name in find(referee, "undo").tooltip and undone(referee) == name and screen(referee) == before
    for after in screens[1:]:
        click(referee, "redo")
        assert screen(referee) == after
    assert not find_all(referee, "redo") and words(referee, "taken-back") == f"Brought back: {entries[-1][0]}."


def type_in(referee, name, value):
    find(referee, name).value = value


def test_undo_names_and_takes_back_just_the_last_thing_said_and_redo_brings_it_back():
    entries = [
        ("the change of players", type_in, "name-1", "Ира"),
        ("the change of box", pick, "box", "Short"),
        ("a start city (Ann starts in Tver)", click, "city", "Tver"),
        ("“Our game is already under way”", click, "no-target"),
        ("trick 1 (Ann wins: Treasure)", won, "Ann", "Treasure"),
        ("Ира as the trick's winner", click, "winner", "Ира"),
        ("Ann as the trick's winner", click, "winner", "Ann"),
        ("the raise of +2 by Ира", pick, "raised-1", "+2"),
        ("the action City", click, "won-action", "City"),
        ("the choice of Moscow", click, "city", "Moscow"),
        ("the start of a new game", click, "new_game"),
    ]
    assert_undone_and_redone(ui.referee(NAMES), entries)


def test_undo_names_each_correction():
    click(referee := started(), "correct")
    entries = [
        ("the correction of the coins", type_in, "coins-0", 5),
        ("the correction of the tax", pick, "tax-1", "30"),
        ("the change of a city's owner", click, "city", "Pskov"),
        ("the change of the Yarlyk's holder", pick, "holder", "Olga"),
        ("the move of the time token", pick, "time", "1257"),
        ("the change of the battles on the table", click, "won", "Neva"),
    ]
    assert_undone_and_redone(referee, entries)


def test_in_a_question_undo_takes_back_its_picks_and_never_a_trick():
    won(referee := started(), "Ann", "Treasure")
    click(referee, "question", "Who wins")
    assert not find_all(referee, "undo")
    entries = [
        ("red ♥5 Gift in the question “Who wins this trick?”", pick, "played-0", "♥5 Gift"),
        ("blue ♠1 City in the question “Who wins this trick?”", pick, "played-1", "♠1 City"),
        ("Olga in the question “Who wins this trick?”", pick, "who", "Olga"),
    ]
    assert_undone_and_redone(referee, entries)
    click(referee, "question", "Keep")
    assert [undone(referee) for _ in range(4)] == [
        *(name for name, *_ in entries[::-1]),
        "trick 1 (Ann wins: Treasure)",
    ]
    click(referee, "question", "Who pays")
    pick(referee, "action", "Gift")
    click(referee, "question", "Keep")
    click(referee, "redo")
    assert words(referee, "taken-back").startswith("Brought back: trick 1")
    assert score_of(referee).coins == (400, 300)


def test_a_questions_picks_and_its_position_are_undone_in_their_order():
    click(referee := ui.referee(NAMES), "question", "Who pays")
    entries = [
        ("Gift in the question “Who pays whom?”", pick, "action", "Gift"),
        ("the change of a city's owner", click, "city", "Pskov"),
        ("Merchant in the question “Who pays whom?”", pick, "action", "Merchant"),
    ]
    assert_undone_and_redone(referee, entries)


def test_undo_after_a_refused_number_takes_back_only_that():
    won(referee := started(), "Ann", "Treasure")
    click(referee, "correct")
    find(referee, "coins-0").value = -5
    assert undone(referee) == "the entry that was not accepted" and not words(referee, "alert")
    assert find(referee, "coins-0").value == 400 and score_of(referee).tricks == 1


def test_a_number_typed_back_as_it_was_is_no_entry():
    click(referee := started(), "correct")
    for coins in (-5, 300):
        find(referee, "coins-0").value = coins
    assert undone(referee) == "a start city (Olga starts in Yaroslavl)"


def test_the_choice_of_a_box_that_no_longer_opens_can_be_undone():
    Edition.short().save("box.toml")
    referee = ui.referee(NAMES)
    Path("box.toml").write_text("cities = [")
    pick(referee, "box", "box.toml")
    assert "box.toml" in words(referee, "alert")
    assert undone(referee) == "the change of box" and not words(referee, "alert")


def test_each_list_of_raises_begins_with_the_sign_of_its_players_button():
    click(referee := started(), "winner", "Ann")
    lists = [find(referee, f"raised-{seat}").label for seat in range(2)]
    assert lists == [f"+0 {button.description}" for button in find_all(referee, "winner")]
    assert lists[0][:4] != lists[1][:4]


def test_a_correction_keeps_the_winner_and_the_raise():
    click(referee := started(), "winner", "Ann")
    pick(referee, "raised-0", "+4")
    click(referee, "correct")
    find(referee, "coins-0").value = 500
    click(referee, "correct")
    click(referee, "won-action", "Treasure")
    assert score_of(referee).coins == (200, 300)


def test_a_winner_and_what_was_undone_survive_a_reload_until_something_new_is_entered():
    won(first := started(), "Ann", "Treasure")
    click(first, "winner", "Olga")
    assert undone(ui.referee(NAMES)) == "Olga as the trick's winner" and score_of(first).tricks == 1
    click(first, "undo")
    click(reloaded := ui.referee(NAMES, lang="ru"), "redo", "взятка № 1")
    assert score_of(reloaded).coins == (400, 300) and "победителя взятки (Olga)" in find(reloaded, "redo").tooltip
    click(reloaded, "winner", "Ann")
    assert not find_all(ui.referee(NAMES), "redo")


def test_a_questions_picks_can_be_undone_after_a_change_of_language():
    click(app := ui.app(), "tab-referee")
    click(app, "question", "Who pays")
    for action in ("Gift", "Merchant"):
        pick(app, "action", action)
    click(app, "question", "Keep")
    click(app, "to-ru")
    click(app, "question", "Кто кому")
    assert find(app, "action").value == "merchant"
    click(app, "undo")
    assert find(app, "action").value == "gift" and "«Купец» в вопросе" in words(app, "taken-back")


@pytest.mark.parametrize(("payer", "coins"), [("all", (200, 100)), ("winner", (200, 300))])
def test_raises_are_paid_by_those_whom_the_rules_name(payer, coins):
    referee = started(rules=Rules(raise_paid_by=payer))
    click(referee, "winner", "Ann")
    pick(referee, "raised-0", "+4")
    click(referee, "won-action", "Treasure")
    assert "costs 400 coins, and Ann has only 300" in words(referee, "alert") and not score_of(referee).tricks
    for seat in range(2):
        if find_all(referee, f"raised-{seat}"):
            pick(referee, f"raised-{seat}", "+2")
    click(referee, "won-action", "Treasure")
    assert score_of(referee).coins == coins


def test_the_position_survives_a_reload_even_within_a_trick_and_in_the_other_language():
    first = started()
    won(first, "Ann", "Treasure")
    won(first, "Olga", "Campaign", "Kulikovo")
    first.close()
    second = ui.referee(NAMES, lang="ru")
    assert "Olga бросает кубик" in words(second) and "«Клад»" in words(second, "history")
    click(second, "die-6")
    assert score_of(ui.referee(NAMES)).coins == (400, 800) and score_of(ui.referee(3)) == BoardState()
    for _ in range(2):
        click(second, "undo")
    assert score_of(second).coins == (300, 300)


def test_names_the_box_and_corrections_survive_too_and_a_new_game_can_be_undone():
    first = ui.referee()
    click(first, "remove-seat-2")
    find(first, "name-1").value = "Ира"
    pick(first, "box", "Short")
    click(first, "no-target")
    click(first, "correct")
    find(first, "coins-1").value = 75
    click(first, "won", "Neva")
    click(first, "new_game")
    second = ui.referee()
    assert words(second, "score-title") == "Who is playing?"
    click(second, "undo")
    assert "Ира: 75 coins" in markup(second) and "step 1 of 7" in words(second) and score_of(first).won == ("neva",)


def test_setting_up_asks_for_names_and_then_for_cities_and_keeps_its_step_in_the_other_language():
    click(app := ui.app(), "tab-referee")
    assert not find_all(app, "coins-0") and not find_all(app, "tax-0") and not find_all(app, "target-list")
    for _ in range(3):
        click(app, "add_player")
    assert not find_all(app, "add_player")
    assert any(name.startswith("dy-focus-") for name in find(app, "name-5")._dom_classes)
    find(app, "name-5").value = "Ира"
    for _ in range(4):
        click(app, "remove-seat-0")
    assert find(app, "name-1").value == "Ира" and find(app, "remove-seat-0").disabled
    click(app, "to-cities")
    click(app, "to-ru")
    assert "Где начинает Игрок 1?" in words(app) and words(app, "score-coins") == "● 300 Игрок 1■ 300 Ира"
    click(app, "to-players")
    assert find_all(app, "name-1") and not find_all(app, "name-2")


def test_when_a_player_leaves_the_others_keep_what_they_have():
    referee = ui.referee(["Ann", "Olga", "Igor"])
    for city in ("Tver", "Pskov", "Murom"):
        click(referee, "city", city)
    for action in ("Treasure", "Yarlyk", "Yarlyk"):
        won(referee, "Igor", action)
    before = score_of(referee)
    click(referee, "winner", "Igor")
    click(referee, "correct")
    click(referee, "remove-seat-1")
    assert score_of(referee)[:4] == ((300, 400), before.tax[::2], {"tver": 0, "murom": 1}, 1)
    assert before.tax[1] != before.tax[2] and referee._sheet.current.pending_trick is None
    assert undone(referee) == "the change of players" and score_of(referee) == before


@pytest.mark.parametrize("hiding", ["remove-seat-2", "new_game"])
def test_a_wrong_number_in_a_field_that_has_been_hidden_is_no_error(hiding):
    referee = ui.referee(3)
    for step in ("no-target", "correct"):
        click(referee, step)
    find(referee, "coins-2").value = -5
    click(referee, "correct")  # Done does not drop it unnoticed
    assert "-5" in words(referee, "alert") and find(referee, "coins-2").value == -5
    click(referee, hiding)
    assert not words(referee, "alert") and not find_all(referee, "coins-2")
    click(referee, "undo")
    assert "not accepted" not in words(referee, "taken-back")


def test_the_error_about_a_box_goes_when_it_is_mended_and_the_score_is_back():
    Edition.short().save("box.toml")
    referee = ui.referee(NAMES)
    pick(referee, "box", "box.toml")
    click(referee, "no-target")
    won(referee, "Ann", "Treasure")
    Path("box.toml").unlink()
    click(referee, "question", "Keep")
    assert "no file" in words(referee, "alert") and "score is safe" in words(referee, "alert")
    assert find_all(referee, "box") and find_all(referee, "new_game") and not find_all(referee, "winner")
    Edition.short().save("box.toml")
    assert not words(referee, "alert") and words(referee, "score-coins") == "● 400 Ann■ 300 Olga"


def test_a_game_ends_with_its_winner():
    referee = started(edition=Edition.short())
    won(referee, "Olga", "Treasure")
    while find_all(referee, "winner"):
        won(referee, "Olga", "Time")
        if find_all(referee, "no-target"):
            click(referee, "no-target")
    assert "The winner: Olga" in words(referee, "prompt-line") and score_of(referee).is_over
    for question in ("Who wins", "Who pays", "odds"):
        click(referee, "question", question)
        assert not words(referee, "alert")


def test_a_tithe_is_named_and_a_score_stands_apart_from_the_coins():
    referee = started(rules=Rules(extras=[shelf.tithe, shelf.most_cities]))
    for action in ("Treasure", "Merchant"):
        won(referee, "Ann", action)
    assert "profit 40 − Tithe on the leader 4 = 36" in words(referee, "last-trick")
    assert "Ann: 436 coins" in markup(referee) and "1 pts" in words(referee, "mats")


def test_a_click_on_the_map_that_means_nothing_says_so():
    referee = started()
    click(referee, "city", "Pskov")
    assert "No city is being picked" in words(referee, "alert")
    won(referee, "Ann", "Key")
    click(referee, "city", "Chernigov")
    assert "Chernigov cannot be picked" in words(referee, "alert")
    click(referee, "city", "Moscow")
    assert score_of(referee).owners["moscow"] == 0


def test_a_trick_under_way_follows_a_change_of_the_agreement():
    referee = started()
    won(referee, "Ann", "City", "Yaroslavl", 3, 3)
    Rules(clash_tie="defender").save("agreement.toml")
    click(referee, "write-down")
    assert score_of(referee).tricks == 1 and score_of(referee).owners["yaroslavl"] == 1


def test_users_rules_keep_their_memory_and_those_about_cards_are_left_to_the_players():
    @dynasty_nb.card(deck=["red 1"], en="Hoard")
    def hoard(table, winner):
        table.memory[winner] = table.memory.get(winner, 0) + 1
        table.pay(BANK, winner, 10 * table.memory[winner])
        table.hand(winner)

    rules = Rules(extras=[hoard])
    won(started(rules=rules), "Ann", "Hoard")
    won(referee := ui.referee(NAMES, rules), "Ann", "Hoard")
    assert score_of(referee).coins == (330, 300) and "Carry it out yourselves" in words(referee, "last-trick")


def test_who_pays_whom_names_what_is_paid_when_a_city_is_taken():
    @dynasty_nb.rule("capture", en="Ransom")
    def ransom(table, seat, city, loser):
        if loser is not None:
            table.pay(seat, loser, 35)

    referee = started(rules=Rules(extras=[ransom]))
    click(referee, "question", "Who pays")
    pick(referee, "action", "Key")
    assert "If Yaroslavl is taken: Ransom: Ann pays Olga 35 coins" in words(referee, "ruling")


def test_a_score_changed_in_another_kernel_is_not_overwritten():
    referee = started()
    click(referee, "winner", "Ann")
    data = json.loads(record().read_text())
    data["entries"][-1]["coins"] = [1234, 5]
    record().write_text(json.dumps(data))
    click(referee, "won-action", "Treasure")
    assert "changed in another window" in words(referee, "alert") and score_of(referee).coins == (1234, 5)


@pytest.mark.parametrize("spoil", [lambda text: text[:90], lambda text: text.replace('"None"', '"exit()"')])
def test_a_damaged_record_is_reported_and_kept(spoil):
    started().close()
    record().write_text(spoilt := spoil(record().read_text()))
    referee = ui.referee(NAMES)
    assert "record of your game is damaged" in words(referee, "alert")
    click(referee, "city", "Pskov")
    assert (
        record().with_suffix(".backup-1.json").read_text() == spoilt and read_score_sheet(record())[0][-1].score.owners
    )


def test_the_score_goes_on_when_it_cannot_be_written():
    Path("home").mkdir()
    Path("home/scores").write_text("a file in the way")
    won(referee := started(), "Ann", "Treasure")
    assert "a reload would lose it" in words(referee, "alert") and score_of(referee).coins == (400, 300)


def test_a_record_of_format_1_opens():
    started().close()
    shutil.copy(SAMPLES / "score-1.json", record())
    referee = ui.referee(NAMES)
    assert score_of(referee).coins == (400, 300) and "What did Olga roll?" in words(referee)
    assert [undone(referee) for _ in range(4)] == [
        "the choice of Battle of Kulikovo",
        "the action Campaign",
        "Olga as the trick's winner",
        "trick 1 (Ann wins: Treasure)",
    ]


def test_a_record_of_format_2_opens():
    started().close()
    shutil.copy(SAMPLES / "score-2.json", record())
    referee = ui.referee(NAMES)
    assert score_of(referee).coins == (400, 300) and find(referee, "raised-1").value == 1
    for step in ("redo", "redo", "die-6"):
        click(referee, step)
    assert score_of(referee).coins == (400, 700)


def test_the_score_goes_on_when_its_folder_cannot_be_looked_into(monkeypatch):
    usual = Path.stat

    def denying(path, **options):
        if "scores" in path.parts:
            raise PermissionError(13, "Permission denied")
        return usual(path, **options)

    monkeypatch.setattr(Path, "stat", denying)
    won(referee := started(), "Ann", "Treasure")
    assert score_of(referee).coins == (400, 300)


def test_a_question_does_not_change_a_score_that_is_being_kept():
    before = score_of(referee := started())
    click(referee, "question", "Who pays")
    click(referee, "city", "Yaroslavl")
    assert score_of(referee) == before and not find_all(referee, "holder")
    click(referee, "correct")
    click(referee, "city", "Yaroslavl")
    assert score_of(referee).owners["yaroslavl"] == 0


def test_after_a_reload_the_apps_front_page_leads_back_to_the_score():
    click(ui.referee(), "no-target")
    click(app := ui.app(), "resume-score")
    assert words(app, "score-title") == "Trick 1"
