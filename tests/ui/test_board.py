"""The text and the animations of the board."""

import re

import pytest
from clicks import click, find, find_all, finish, live_widgets, markup, match_of, moves, offers, pick, twice, words
from helpers import examples, odd_box, play_out, play_randomly, played, trick, won

from dynasty_nb import Edition, Game, Rules, card, play, ui
from dynasty_nb.engine.public_state import PublicState
from dynasty_nb.teach.money_sources import SOURCES, coins_by_source
from dynasty_nb.text.last_event import make_headline
from dynasty_nb.text.narrator import Narrator

SHORT = Edition.short()


def at_table(game, **options):
    """A person is to move, among bots."""
    return play(["You" if seat == game.to_move else "steady" for seat in game.seats], resume=game, **options)


def motions(table, piece):
    """The name and the beat of each."""
    return [
        (name, float(at))
        for name, at in re.findall(r'dy-moving dy-(\w+)" style="--at:([\d.]+)', find(table, piece).value)
    ]


def test_a_click_lifts_a_card_and_offers_each_total_with_its_price_and_effect():
    table = at_table(played(trick("red 5 gift", "red 4 city", "blue 1 city"), "red 5 gift"))
    assert not offers(table) and "The best so far is 5 (Player 1)" in words(table, "prompt")
    click(table, "card")
    assert table.game.moves == ["red 5 gift"] and find(table, "lifted").description == "red ♥4 City"
    assert offers(table) == [
        ["Play 4", "free", "loses"],
        ["Raise to 5", "100 coins", "ties: dice, 1 in 2"],
        ["Raise to 6", "200 coins", "wins so far"],
    ]
    click(table, "offer", "Raise to 6")
    assert table.game.moves[1] == "red 4 city +2"


def test_the_last_to_play_wins_outright_and_a_second_click_plays_unraised():
    table = at_table(
        played(trick(["red 1 time", "blue 1 city"], ["red 5 gift", "red 6 yarlyk"], coins=[0, 0]), "red 1 time")
    )
    click(table, "card", "♥6")
    click(table, "card", "♥5")
    assert offers(table) == [["Play 5", "free", "wins"]] and len(table.game.moves) == 1
    click(table, "card", "♥5")
    assert table.game.moves[1] == "red 5 gift"


@pytest.mark.parametrize(
    ("card", "asked"), [("blue 1 city", "pick one to discard"), ("red 1 time", "cannot win this trick")]
)
def test_a_hand_that_cannot_win_is_told_so(card, asked):
    assert asked in words(at_table(played(trick("red 6 yarlyk", card), "red 6 yarlyk")), "prompt")


def test_a_hint_for_a_card_says_what_is_kept_for_later():
    table = at_table(played(trick(["red 3 merchant", "blue 1 city"], ["red 4 city", "red 6 yarlyk"]), "red 3 merchant"))
    click(table, "hint")
    sentence = "It wins Merchant for sure. If you take the trick: profit 40. You keep red ♥6 Yarlyk for later."
    assert sentence in words(table, "advice")


def test_no_hint_raises_a_card_that_is_sure_to_win_for_less():
    table = at_table(played(trick("red 3 merchant", "red 4 city"), "red 3 merchant"))
    click(table, "hint")
    assert (
        words(table, "advice").startswith("Best: red ♥4 City (about") and find(table, "advice").value.count("<b>") == 1
    )


def test_the_stake_names_no_player_where_it_is_ones_own_tax_marker():
    table = at_table(played(trick("red 4 yarlyk", "red 5 gift", yarlyk=1), "red 4 yarlyk"))
    assert "If you win: the tax marker moves to 20%." in words(table, "felt")


def test_of_two_equal_cards_the_one_clicked_is_lifted_and_played():
    edition = SHORT.with_card("red 5 gift")
    table = at_table(
        Game(2, Rules(hand_size=2), edition, 0, deals=[[["red 5 gift"] * 2, ["blue 1 city", "blue 2 time"]]])
    )
    first, second = find_all(moves(table, 1), "card")
    second.click()
    assert find_all(table, "lifted") == [second]
    second.click()
    assert find_all(table, "card") == [first]


def test_a_target_is_lifted_on_the_map_or_in_the_panel_and_then_taken():
    table = at_table(won("city"))
    click(table, "city", "Moscow")
    assert find(table, "lifted").description.startswith("Moscow") and table.game.phase == "target"
    assert find(table, "confirm").description == "Attack Moscow (chance 1 in 3, profit +120)"
    assert "1 in 3" in words(table, "marks")
    click(table, "option", "Novgorod")
    click(table, "confirm")
    assert table.game.owners["novgorod"] == 0


def test_a_users_question_is_offered_as_the_view_gives_it():
    @card(deck=["red 3"])
    def raid(table, winner):
        table.pay(table.choose(winner, table.rivals(winner)), winner, 10)

    table = at_table(won("raid", rules=Rules(extras=[raid])))
    assert "pick a player" in words(table, "prompt") and not words(table, "marks")
    twice(table, "option", "Player 3")
    assert table.game.coins[2] == 290


def test_scores_that_are_not_coins_are_shown_and_decide_the_ending(monkeypatch):
    monkeypatch.setattr(PublicState, "scores", property(lambda game: (7, 9)))
    table = play(resume=play_randomly(Game(2, edition=SHORT, seed=1)))
    assert "7 pts" in words(table, "mats") and "Player 2 wins with a score of 9!" in words(table, "status")


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_card_says_what_it_does(lang):
    for edition, rules in (
        (SHORT, Rules(extras=[examples()["plague"]], hand_size=24)),
        (odd_box(), Rules(hand_size=10)),
    ):
        table = moves(play(2, rules, edition, 1, lang=lang), 1)
        tips = re.findall(
            r'role="tooltip"><b>[^<]+</b> [^<]{15}', " ".join(face.value for face in find_all(table, "face"))
        )
        assert len(tips) == rules.hand_size


def test_a_trick_is_shown_step_by_step():
    game = trick("red 3 merchant", "red 3 time", "blue 1 city", dice=[6, 1], yarlyk=1, to_move=0, coins=[0, 0, 0])
    table = play(["Ann", "Bob", "Cy"], resume=game)
    assert not motions(table, "felt") and motions(moves(table, 2), "felt") == [("appear", 0), ("lay", 0)]
    trick_area, mats = (motions(moves(table, count), piece) for count, piece in ((4, "felt"), (0, "mats")))
    beats = {name: max(beat for each, beat in trick_area if each == name) for name in ("lay", "roll", "appear")}
    income, tax = (beat for name, beat in mats if name == "fly")
    assert beats["lay"] < beats["roll"] < beats["appear"] < income < tax
    assert "dy-winner" in markup(table) and "tax 4" in words(table, "mats") and "+36" in words(table, "mats")


def test_a_city_changes_colour_and_time_steps_on_unless_there_are_no_pauses():
    table = play(resume=won("key"))
    moves(table, 2)
    assert [name for name, _ in motions(table, "realms")] == ["vanish", "appear"]
    for pace, expected in ((0.6, ["slide"]), (0, [])):
        table = moves(play(resume=trick("red 1 time", "blue 1 city"), pace=pace), 4)
        assert [name for name, _ in motions(table, "timeline")] == expected


def test_bots_wait_for_the_motion_and_people_do_not():
    for pace in (0.6, 1.4, 0):
        table = play(
            ["Ann", "Bob"], resume=trick(["yellow 1 treasure", "red 1 time"], ["blue 1 city", "blue 2 time"]), pace=pace
        )
        moves(table, 4)
        assert match_of(table).animation_delay == pytest.approx(6 * min(pace / 2, 1)) and find_all(table, "unlock")


@pytest.mark.parametrize(
    ("game", "english", "russian"),
    [
        (
            won("city", "ryazan", owners={"moscow": 0, "ryazan": 1}, dice=[5, 2]),
            "Olga wins the City trick and takes Ryazan from you (dice: 5 against 2).",
            "Olga берёт взятку («Город») и захватывает Рязань (на кубиках 5 против 2); вы теряете город.",
        ),
        (
            won("city", "moscow", dice=[3]),
            "Olga wins the City trick but fails to take Moscow (the die shows 3).",
            "Olga берёт взятку («Город»), но взять Москву не удаётся (на кубике 3).",
        ),
        (
            won("gift"),
            "Olga wins the Gift trick and receives 40 coins.",
            "Olga берёт взятку («Подарок») и получает 40 монет.",
        ),
    ],
)
def test_one_sentence_tells_the_last_thing_that_happened(game, english, russian):
    told = [
        make_headline(game.events, Narrator(game.edition, game.rules, ["Olga", you, "Igor"], lang, viewer=1))
        for lang, you in (("en", "You"), ("ru", "Вы"))
    ]
    assert told == [english, russian]


@pytest.mark.parametrize("rules", [Rules(), Rules(raising="auction", tax_rises="for_payers", city_tokens="one")])
def test_there_is_a_sentence_after_every_move(rules):
    game = Game(4, rules.replace(extras=list(examples().values())), seed=1)
    while not game.over:
        play_randomly(game, 1, len(game.moves))
        assert all(make_headline(game.events, Narrator.from_game(game, lang)).endswith(".") for lang in ("en", "ru"))


@pytest.mark.slow
def test_the_whole_story_is_a_click_away_and_keeps_up():
    table = moves(play(3, edition=SHORT, seed=1), 12)
    assert not find_all(table, "log")
    click(table, "whole-story")
    moves(table, 5)
    click(table, "undo")
    finish(table)
    story = re.findall(r"<summary[^>]*>(.*?)</summary>", " ".join(each.value for each in find_all(table, "log")))
    assert story == [line.text for line in Narrator.from_game(table.game, "en").narrate(table.game.events)]


def test_the_end_says_who_won_why_and_where_the_money_came_from():
    game = trick(["red 3 merchant", "red 1 time"], ["blue 1 city", "blue 2 time"], time=12, yarlyk=1, coins=[400, 250])
    table = play(resume=played(game, "red 3 merchant +1", "blue 1 city", "red 1 time", "blue 2 time"))
    assert words(table, "status") == (
        "Player 1 wins with 336 coins! The game has ended, and the richest player wins. That is 82 more than Player 2 "
        "has. The biggest difference between them: Start, 150 coins."
    )
    assert "336 Start +400 Trade +40 Tax paid −4 Raises −100 2." in words(table, "ending")
    assert words(table, "ending").endswith("254 Start +250 Tax collected +4")


def test_the_ledger_of_a_whole_game_leaves_only_the_starting_coins_unexplained():
    game = play_out(Game(4, Rules(extras=list(examples().values())), seed=2))
    assert {sums["start"] for sums in coins_by_source(game)} == {game.rules.start_coins}
    assert {tuple(sums) for sums in coins_by_source(play_out(Game(4, seed=2)))} == {SOURCES}


def test_a_board_of_a_thousand_cities_needs_no_widget_for_each():
    before, edition = live_widgets(), odd_box(1000)
    table = play(2, edition=edition, seed=1)
    assert live_widgets() - before < 120
    pick(table, "target-list", "Град 500")
    click(table, "confirm")
    assert table.game.cities(0) == [edition.find_city("Град 500")]
    referee = ui.referee(2, edition=edition)
    pick(referee, "city-list", "Град 999")
    assert "Град 999: Player 1" in markup(referee)


def test_the_stake_of_a_lifted_card_names_it_as_the_advice_may_be_another():
    table = at_table(trick(["red 5 gift", "blue 6 treasure"], ["red 1 time", "blue 1 city"]), suggest=True)
    click(table, "card", "Gift")
    assert words(table, "prompt").startswith("With red ♥5, Gift is at stake.")


def test_a_card_in_the_trick_is_described_with_its_raise_its_dice_and_its_fate():
    game = trick("red 3 merchant", "red 2 city", "blue 1 city", dice=[1, 6])
    table = play(resume=played(game, "red 3 merchant", "red 2 city +1", "blue 1 city"))
    assert re.findall(r'role="img" aria-label="([^"]*)"', find(table, "felt").value) == [
        "Player 1 plays red 3, Merchant. Dice: 1.",
        "Player 2 plays red 2, City, raised to 3. Dice: 6. Wins the trick.",
        "Player 3 plays blue 1, City, discard.",
    ]


def test_the_phones_lines_show_the_coins_the_yarlyk_and_the_next_event():
    table = at_table(trick("red 4 yarlyk", "red 5 gift", yarlyk=1, coins=[120, 340]))
    first, second = find(table, "purses").value.split('class="dy-purse"')
    assert ">120<" in first and ">340<" in second and ["Yarlyk" in each for each in (first, second)] == [False, True]
    assert words(table, "brief-timeline") == "1240 Next: everyone pays 20"
