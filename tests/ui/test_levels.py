"""The levels of bots at the table: their seats and names, the first game, and the suggestion of another level."""

import pytest
from clicks import click, find, find_all, match_of, move, new_game, pick, words
from helpers import played

from dynasty_nb import Edition, Game, Position, Rules, bots, play, shelf, ui
from dynasty_nb.files.saves import SaveMetadata
from dynasty_nb.match import Match
from dynasty_nb.teach.tutorial.first_game import new_first_game_seed
from dynasty_nb.workspace import Workspace


def autosave(game, seats, **metadata):
    metadata = {"over": game.over, "own_bots": []} | metadata
    Workspace.current().autosaves.create().write(game, SaveMetadata(bots=seats, **metadata))


def last_trick(is_won, seed=0, rules=None):
    """Ann has the only Time card, and the richer player has fewer cities."""
    coins, owners = ([900, 100], {"tver": 1}) if is_won else ([100, 900], {"tver": 0})
    position = Position(time=12, coins=coins, owners=owners, hands=[["yellow 6 time"], ["blue 1 city"]])
    return Game(["Ann", "Bot"], rules, seed=seed, setup=position)


def keep_results(results, seats=(None, "novice"), rules=None, **metadata):
    """Saves finished games, the oldest first: "w" for one in which Ann has more coins."""
    for result in results:
        seed = 1 + len(Workspace.current().autosaves.recent())
        game = played(last_trick(result == "w", seed, rules), "yellow 6 time", "blue 1 city")
        autosave(game, list(seats), **metadata)


def ending(result, level="novice", **options):
    table = play(["Ann", level], resume=last_trick(result == "w"), **options)
    assert not find_all(table, "next-level")
    move(table)
    assert table.game.over
    return table


def test_the_form_offers_each_level_in_order_with_a_line_of_its_own():
    lobby = play(lang="ru")
    labels = [label for label, _ in find(lobby, "seat-1").options][1:]
    assert labels == [f"Бот {name}" for name in ("Простак", "Новичок", "Любитель", "Знаток", "Мастер")]
    lines = set()
    pick(lobby, "seat-2", "Бот Знаток")
    for label in reversed(labels[1:]):
        pick(lobby, "seat-1", label)
        lines.add(find_all(lobby, "bot-level")[1].value)
    click(lobby, "start")
    assert len(lines - {""}) == 4 and match_of(lobby).seats == [None, "novice", "steady"]


@pytest.mark.parametrize(
    ("later", "metadata", "level"),
    [
        ([None, "casual"], {}, "casual"),
        ([None, "casual"], {"practice": True}, "strong"),
        ([None, "casual"], {"own_bots": [1]}, "strong"),
        ([None, "never_raise"], {}, "strong"),
        ([None, None], {}, "strong"),
    ],
)
def test_a_new_form_offers_novices_and_then_the_level_that_was_last_played(later, metadata, level):
    def offered():
        return [find(play(), f"seat-{seat}").value for seat in range(3)]

    assert offered() == ["person", "novice", "novice"]
    keep_results("w", [None, "strong"])
    autosave(Game(2), later, **metadata)
    assert offered() == ["person", level, level]


def test_levels_and_styles_take_seats_by_name_and_keep_them_in_a_save():
    players = ["Ann", "novice", "Casual", *bots.STYLES[:3]]
    move(table := play(players))
    assert table.game.names == ("Ann", "Novice", "Casual", "Saver", "Sprinter", "Besieger")
    click(lobby := play(lang="ru"), "resume")
    assert match_of(lobby).seats == [None, "novice", "casual", *bots.STYLES[:3]] and "Торопыга" in words(lobby)
    new_game(lobby)
    assert [find(lobby, f"seat-{seat}").value for seat in (2, 3)] == ["casual", "steady"]
    assert "only_yarlyk" in words(play(["Ann", "only_yarlik"]), "alert")


@pytest.mark.parametrize("own_bots", [None, [1]])
def test_a_person_or_a_users_bot_with_a_levels_name_in_a_stored_save_stays_who_they_were(own_bots):
    def casual(view):
        return view.legal_moves()[0]

    game, saved = Game(["novice", "casual"]), SaveMetadata(bots=[None, "casual"], own_bots=own_bots)
    assert Match.restored(game, saved, [None, casual]).seats == [None, casual]
    alone = Match.restored(game, saved)
    assert (alone.seats, alone.absent, alone.metadata.own_bots) == ([None, "steady"], {1: "casual"}, [1])


def test_the_first_game_is_against_novices():
    assert match_of(ui.first_game()).seats == [None, "novice", "novice"]


def test_a_stored_first_game_keeps_its_rivals():
    game = played(Game(["You", "Steady 1", "Steady 2"], None, Edition.short(), new_first_game_seed()), "tver")
    autosave(game, [None, "steady", "steady"])
    assert match_of(ui.first_game()).seats == [None, "steady", "steady"]


@pytest.mark.parametrize(
    ("results", "level", "told", "offered"),
    [
        ("www", "novice", "won 3 games in a row at the Novice level", "Casual"),
        ("wwwlwlw", "casual", "won 3 of your last 5 games at the Casual level", "Steady"),
        ("wlll", "casual", "lost 3 games in a row at the Casual level", "Novice"),
        ("ww", "novice", "", ""),
        ("wwllwlw", "novice", "", ""),
        ("wwwwl", "novice", "", ""),
        ("www", "strong", "", ""),
        ("lll", "random", "", ""),
    ],
)
def test_after_a_few_results_the_ending_suggests_another_level(results, level, told, offered):
    keep_results(results[:-1], [None, level])
    table = ending(results[-1], level)
    assert told in words(table, "level-advice") and bool(find_all(table, "next-level")) == bool(told)
    if told:
        click(table, "play-level", offered)
        assert table.game.names == ("Ann", offered) and match_of(table).seats == [None, offered.lower()]
        assert not table.game.over and not find_all(table, "next-level")


@pytest.mark.parametrize(
    "other",
    [
        {"practice": True},
        {"own_bots": [1]},
        {"own_bots": None},
        {"over": False},
        {"seats": [None, None]},
        {"seats": ["novice", "novice"]},
        {"seats": [None, "casual"]},
        {"rules": Rules(extras=[shelf.most_cities])},  # these were lost
    ],
    ids=str,
)
def test_only_real_wins_of_one_person_against_that_level_count(other):
    keep_results("w")
    keep_results("w", **other)
    assert not find_all(ending("w"), "next-level")


def test_a_game_counts_once_however_often_it_was_saved():
    keep_results("w")
    ending("w")
    assert not find_all(ending("w"), "next-level")


def test_an_undo_takes_the_suggestion_away_for_good():
    keep_results("ww")
    table = ending("w", lang="ru")
    assert "вы выиграли 3 партии подряд" in words(table, "level-advice")
    click(table, "undo")
    assert not find_all(table, "next-level")
    move(table)
    assert table.game.over and not find_all(table, "next-level")


def test_in_the_lobby_the_suggested_game_has_the_same_rules_and_fills_the_form():
    keep_results("ww")
    autosave(last_trick(True, rules=Rules(gift=45)), [None, "novice"])
    click(lobby := play(), "resume")
    move(lobby)
    click(lobby, "play-level")
    assert lobby.game.rules == Rules(gift=45) and match_of(lobby).seats == [None, "casual"]
    new_game(lobby)
    assert (find(lobby, "name-0").value, find(lobby, "seat-1").value) == ("Ann", "casual")
