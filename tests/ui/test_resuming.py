"""Every way of opening a saved game gives the real game, under its own rules, with its own players."""

import json
import shutil

import pytest
from clicks import click, find, find_all, match_of, move, moves, new_game, table_in, twice, words
from helpers import SAMPLES, facts, odd_box, trick

from dynasty_nb import BANK, Edition, Game, Rules, bots, play, rule, shelf, ui
from dynasty_nb.files.saves import checksum
from dynasty_nb.workspace import Workspace

PLAYERS = ["You", "random"]


def saves():
    return Workspace.current().autosaves.recent()


def offered(panel):
    return [button.description for button in find_all(panel, "resume")]


def resumed(panel):
    click(panel, "resume")
    return table_in(panel)


def play_on_a_copy(back_to=2):
    viewer = ui.replay()
    find(viewer, "slider").value = back_to
    click(viewer, "play_on")
    move(viewer)


WAYS = {"table": lambda: play(PLAYERS), "form": play, "app": ui.app}
every_way = pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)


@every_way
def test_the_real_game_comes_before_a_newer_copy_even_after_an_undo(way):
    real = moves(play(PLAYERS), 4)
    click(real, "undo")
    play_on_a_copy()
    assert len(saves()) == 2 and "a practice copy" in saves()[0].describe("en")
    panel = way()
    first, *others = offered(panel)
    assert "a practice game" in first and all("a practice copy" in each for each in others)
    assert facts(resumed(panel).game) == facts(real.game)


@every_way
def test_a_copy_from_the_review_does_not_hide_an_unfinished_game(way):
    real = moves(play(PLAYERS), 2)
    start = trick(["yellow 1 treasure", "red 1 time"], ["blue 1 city", "blue 2 time"], time=12)
    finished = play(PLAYERS, resume=start)
    for name in ("Treasure", "Time"):
        twice(finished, "card", name)
    finished._replace_match(match_of(finished).replayed_from(0), None)
    twice(finished, "card", "Treasure")
    panel = way()
    assert saves()[0].metadata.is_copy and "practice" not in offered(panel)[0]
    assert facts(resumed(panel).game) == facts(real.game)


def test_a_copy_that_is_resumed_stays_a_copy_and_the_replay_opens_the_real_game():
    real = moves(play(PLAYERS), 4)
    play_on_a_copy()
    click(app := ui.app(), "resume", "practice copy")
    move(app)
    assert facts(ui.replay().game) == facts(real.game) == facts(resumed(play()).game)


def test_the_first_game_goes_on_and_not_its_copy():
    real = moves(ui.first_game(), 3)
    play_on_a_copy(3)
    assert facts(ui.first_game().game) == facts(real.game)


def test_a_practice_game_saved_by_the_first_release_comes_after_a_real_one():
    real = moves(play(PLAYERS), 1)
    data = json.loads((SAMPLES / "save-1.json").read_text(encoding="utf-8"))
    del data["checksum"]
    data["table"] = {"bots": [None, "clever"], "practice": True, "over": False}
    Workspace.current().autosaves.create().path.write_text(json.dumps(data | {"checksum": checksum(data)}))
    lobby = play()
    assert "a practice game" in offered(lobby)[1] and facts(resumed(play()).game) == facts(real.game)
    click(lobby, "resume", "Igor")
    assert "“Igor” was written in a cell" in words(lobby, "alert")


def legacy(amount):
    @rule("setup")
    def windfall(table):
        table.pay(BANK, 0, amount)

    return Rules(extras=[windfall])


@pytest.mark.parametrize("way", [*WAYS.values(), lambda: play(PLAYERS, legacy(2))], ids=[*WAYS, "rule rewritten"])
def test_only_a_game_that_will_open_is_offered(way):
    plain = moves(play(["Ann", "random"], Rules(extras=[shelf.tithe])), 1)
    moves(play(PLAYERS, legacy(1)), 2)
    assert facts(ui.replay().game) == facts(plain.game)
    panel = way()
    assert len(offered(panel)) == 1 and facts(resumed(panel).game) == facts(plain.game) and not words(panel, "alert")


def test_each_entry_says_its_edition_and_its_rules():
    moves(play(2, edition=Edition.long()), 1)
    rules = Rules(gift=45, raising="auction", extras=[shelf.trumps.using(colour="blue")])
    moves(play(2, rules, Edition.short()), 1)
    moves(play(2, legacy(1), odd_box()), 1)
    lobby = play()
    click(lobby, "all-saves")
    cards = [button.description for button in find_all(lobby, "open-save")]
    for listed in (cards, dict(find(ui.replay(), "saves").options)):
        assert [label.split("moves. ")[1] for label in listed] == [
            "Your own box, “Другая коробка”. House rules: windfall. "
            "Opens only in the notebook that has these rules: windfall",
            "Short game. When to raise: in an auction afterwards. Gift: 45. "
            "House rules: Trumps (trump colour: blue; added to a trump's value: 10)",
            "Long game. The default rules",
        ]
    assert "has these rules: windfall" in words(lobby, "save-face")
    assert offered(play(2, lang="ru", edition=Edition.long()))[0].endswith("Долгая партия. Правила по умолчанию")


def test_a_save_whose_rules_make_no_sense_is_listed_as_damaged():
    data = json.loads((SAMPLES / "save-1.json").read_text(encoding="utf-8"))
    del data["checksum"]
    data["rules"]["gift"] = "lots"
    (path := Workspace.current().autosaves.create().path).parent.mkdir(parents=True)
    path.write_text(json.dumps(data | {"checksum": checksum(data)}))
    assert "does not open" in offered(play())[0] and not offered(play(2)) and not offered(ui.app())


class Picky:
    def __init__(self, at):
        self.at = at

    def choose(self, view):
        return view.legal_moves()[self.at]


def steady(view):
    return view.legal_moves()[0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: ["You", Picky(0), Picky(-1)],
        lambda: [lambda view: view.legal_moves()[0], "You", lambda view: view.legal_moves()[-1]],
        lambda: ["You", steady, "steady"],
        lambda: ["You", "random", bots.make("random", 5)],
    ],
    ids=["one class", "lambdas", "a function named as our bot", "our bot as an object"],
)
def test_namesakes_get_their_own_seats_back(make):
    moves(play(make()), 2)
    again = resumed(play(players := make()))
    assert match_of(again).seats == [None if each == "You" else each for each in players] and not words(again, "alert")


def play_on():
    click(viewer := ui.replay(), "play_on")
    return table_in(viewer)


@pytest.mark.parametrize("bot", [Picky(0), steady], ids=["picky", "steady"])
@pytest.mark.parametrize(
    "way",
    [*(lambda way=way: resumed(way()) for way in WAYS.values()), lambda: play(resume=saves()[0].path), play_on],
    ids=[*WAYS, "file", "replay"],
)
def test_a_stand_in_is_announced_and_the_bot_gets_its_seat_back_later(way, bot):
    name = moves(play(["You", bot]), 1).game.names[1]
    table = way()
    assert words(table, "alert") == f"The bot “{name}” was written in a cell and is not here, so Steady takes its seat."
    move(table)
    assert match_of(resumed(play(["You", bot]))).seats == [None, bot]


def test_a_stand_in_is_announced_in_the_next_game_too():
    moves(play(["You", Picky(0)]), 1)
    new_game(table := resumed(play(PLAYERS)))
    assert not table.game.moves and "Steady takes its seat" in words(table, "alert")


def test_with_too_few_namesakes_at_hand_none_plays_twice():
    moves(play(["You", Picky(0), Picky(-1)]), 1)
    table = resumed(play(["You", only := Picky(0), "random"]))
    assert match_of(table).seats == [None, only, "steady"] and "“picky 2” was written" in words(table, "alert")


def test_resuming_in_a_cell_says_which_bots_it_has_replaced():
    table = moves(play(["You", Picky(0), "random"], resume=Game(["Ann", "Bob", "Cy"])), 1)
    shutil.copy(saves()[0].path, "kept.json")
    assert not words(play(["You", Picky(0), "random"], resume="kept.json"), "alert")
    assert words(play(3, resume="kept.json"), "alert") == (
        "“Bob” was played by the bot picky, and is now played by the bot steady. "
        "“Cy” was played by the bot random, and is now played by the bot steady."
    )
    table.game.save("own.json")
    for source in (table.game, "own.json"):
        assert "“Bob” was played by the bot picky, and is now seated as a person" in words(play(resume=source), "alert")


def test_running_a_resuming_cell_again_offers_what_was_played_since():
    game = Game(["Ann", "Bob"], seed=7)
    game.play("tver")
    game.save("evening.json")
    first = moves(play(["random", "You"], resume="evening.json"), 3)
    again = play(["random", "You"], resume="evening.json")
    assert again.game.moves == ["tver"] and len(saves()) == 1
    assert facts(resumed(again).game) == facts(first.game) and len(saves()) == 1


def test_another_position_with_the_same_seed_is_another_game():
    move(play(["You", "random"], resume=trick(["red 1 time", "red 2 city"], ["blue 1 city", "blue 2 time"])))
    other = play(resume=trick("red 5 gift", "blue 1 city"))
    assert not offered(other) and not words(other, "alert")


@every_way
@pytest.mark.parametrize("people", [("Ann", "Bob"), ("You",)])
def test_a_new_game_keeps_the_players_of_the_one_that_was_resumed(way, people):
    first = moves(play(["random", *people, "random"]), 2)
    resumed(panel := way())
    new_game(panel)
    for start in find_all(panel, "start"):
        start.click()
    table = table_in(panel)
    assert table.game.names == first.game.names and match_of(table).seats == match_of(first).seats
    assert table.game.seed != first.game.seed


def test_the_players_are_kept_through_a_change_of_language():
    moves(play(["You", "random"]), 1)
    resumed(app := ui.app())
    click(app, "to-ru")
    new_game(app)
    click(app, "start")
    assert table_in(app).game.names == ("Вы", "Простак")
