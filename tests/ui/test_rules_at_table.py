"""What house rules show at the table: marks, prompts, sealed answers, secrets and changed odds."""

from fractions import Fraction

import pytest
from clicks import click, client_of, find, find_all, markup, move, offers, twice, words
from helpers import example_rules, play_randomly, played, trick, won

from dynasty_nb import BANK, Edition, Game, Position, Rules, card, play, rule, shelf, ui
from dynasty_nb.engine import Option
from dynasty_nb.engine.lookahead.guesses import known_scores
from dynasty_nb.match import Match, SeatClient
from dynasty_nb.teach.previews import describe_stake, preview_target
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.ui.panels.table.panel import TablePanel
from dynasty_nb.ui.widgets.context import Context
from dynasty_nb.workspace import Workspace

PEOPLE = ["Ann", "Bob", "Cy"]
NEIGHBOURS = {"tver": 0, "yaroslavl": 1, "murom": 2}


@rule("setup", en="Favourite good")
def favourite(table):
    for seat in table.seats:
        table.deal_secret(seat, "favourite", table.edition.goods)


@rule("score")
def favourite_counts(table, seat, score):
    goods = [table.edition.cities[city].good for city in table.cities(seat)]
    return score + 300 * goods.count(table.secrets(seat)["favourite"])


FAVOURITES = Rules(extras=[favourite, favourite_counts])


def page(panel):
    """All that the browser holds of the panel, hidden widgets too."""

    def states(widget):
        if "dy-board-controls" in widget._dom_classes:  # it offers to resume the other game of a pair
            return []
        state = {key: value for key, value in widget.get_state().items() if key not in ("children", "layout", "style")}
        return [state, *(state for child in getattr(widget, "children", ()) for state in states(child))]

    board = find(panel, "board")
    return str(states(board)).replace(next(each for each in board._dom_classes if each.startswith("dy-board-")), "")


def labels(table):
    return [button.description for button in find_all(table, "option")]


def test_a_rival_reads_the_offer_and_what_it_costs_him():
    game = won("city_deal", "ryazan", "200", rules=example_rules()["city_deal"])
    table = play(["steady", "You", "steady"], resume=game)
    assert words(table, "prompt").startswith("Deal: Player 1 offers 200 for Ryazan.")
    assert labels(table) == ["accept\n+200, −Ryazan", "refuse"]


def test_a_prompt_and_its_words_and_goods_are_in_russian():
    @card(replaces="gift", ru="Ярмарка")
    def fair(table, winner):
        table.choose(winner, ["sell"], "Sell?", f"{table.names[1]} покупает. Продать?", options_ru=["продать"])
        table.choose(winner, ["honey", "flax"])

    table = play(["You", "steady", "steady"], resume=won("gift", rules=Rules(extras=[fair])), lang="ru")
    assert words(table, "prompt") == "«Ярмарка»: Игрок 2 покупает. Продать?"
    twice(table, "option", "продать")
    assert labels(table) == ["Мёд", "Лён"]


@pytest.mark.parametrize("count", [3, 9])
def test_a_sealed_answer_leaves_no_trace_on_a_shared_screen(count):
    @card(replaces="yarlyk")
    def vote(table, winner):
        for seat in table.seats:
            table.choose(seat, range(10, 10 + count), secret=True, kind="number")

    pages = []
    for answer in (1, 2):
        table = play(resume=won("yarlyk", rules=Rules(extras=[vote])), pace=0)
        click(table, "unlock")
        assert "will not see your answer" in words(table, "prompt")
        if count == 3:
            twice(table, "option", str(10 + answer))
        else:
            find(table, "target-list").value = str(10 + answer)
            click(table, "confirm")
        between_turns = page(table)
        click(table, "unlock")
        click(table, "whole-story")
        assert "Player 1 answers in secret" in words(table, "log")
        pages.append((between_turns, page(table)))
    assert pages[0] == pages[1]
    click(table, "undo")
    assert client_of(table).status == "hand_over" and client_of(table).is_practice
    assert table.game.to_move == 0 and "Player 1 picks" not in page(table)


def test_another_screen_says_which_rule_is_waiting_and_for_whom():
    match = Match(won("yarlyk", rules=example_rules()["sealed_bids"]), [None] * 3)
    table = TablePanel(Context("en", Workspace.current()), SeatClient(match, [1]))
    assert words(table, "status") == "Sealed bids: Player 1 is choosing in secret…" and not words(table, "prompt")


def games_with_other_secrets():
    """Two games that differ only in seat 0's secret."""
    hands = [["red 5 gift", "red 1 time"], ["red 4 city", "blue 1 city"]]
    position = Position(owners={"tver": 0, "pskov": 1}, hands=hands)
    games = [Game(PEOPLE[:2], FAVOURITES, seed=seed, setup=position) for seed in range(40)]
    return [
        next(game for game in games if [game.secrets(seat)["favourite"] for seat in game.seats] == [good, "flax"])
        for good in ("grain", "furs")
    ]


def test_a_secret_and_the_score_that_it_gives_are_shown_only_to_their_owner():
    pages = []
    for game, secret, points in zip(games_with_other_secrets(), ("Grain", "Furs"), ("600 pts", ""), strict=True):
        table = play(resume=game, pace=0)
        click(table, "unlock")
        assert f"Favourite good: {secret}" in words(table, "house") and points in words(table, "mats")
        click(table, "whole-story")
        assert f"Ann is secretly dealt “{secret}”" in words(table, "log")
        click(table, "whole-story")
        twice(table, "card", "Gift")
        between_turns = page(table)
        click(table, "unlock")
        click(table, "whole-story")
        assert "Favourite good: Flax" in words(table, "house") and words(table, "mats").count("? pts") == 1
        pages.append((between_turns, page(table), table.game.view(1).story(), table.game.story()))
    assert pages[0] == pages[1]


def test_the_end_of_the_game_shows_the_true_scores_and_every_secret():
    game = Game(PEOPLE, FAVOURITES, Edition.short(), 1, setup=Position(owners=NEIGHBOURS))
    assert known_scores(game.view(1)) == (None, game.scores[1], None) and game.view(1).revealed_secrets == []
    ending = words(ui.replay(play_randomly(game)), "ending")
    for seat in game.seats:
        good = game.edition.goods[game.secrets(seat)["favourite"]].name.en
        assert f"(score {game.scores[seat]})" in ending and f"Favourite good: {good}" in ending


def test_a_fortress_and_its_odds_are_on_the_map():
    position = {"owners": NEIGHBOURS, "memory": {"forts": ["yaroslavl"]}, "marks": {"yaroslavl": "Fortress +1"}}
    table = play(["You", "steady", "steady"], resume=won("city", rules=Rules(extras=[shelf.fortress]), **position))
    # The attacker wins 10 of the 36 rolls, and 5 are equal.
    assert "10/31" in words(table, "marks") and 'aria-label="Yaroslavl: Fortress +1"' in markup(table)
    assert "Yaroslavl\n+40 · 10 in 31" in labels(table)


def test_long_marks_stay_text_and_can_be_read_in_full():
    text = "<b>$x$</b> " + "long " * 12 + "end"
    game = trick("red 5 gift", "red 1 time", marks={"tver": text, 1: f"{text}1", None: f"{text}2"})
    for panel in (play(["You", "steady"], resume=game), ui.replay(game)):
        assert f"Tver: {text}" in words(panel, "mark-list") and "<b>$" not in markup(panel)
        assert f"{text}1" in words(panel, "purses") and f"{text}2" in words(panel, "house")


def test_nothing_that_rests_on_a_rivals_secret_is_shown_as_a_fact():
    @rule("setup")
    def walls(table):
        table.deal_secret(1, "walls", [1, 2, 3])

    @rule("roll")
    def hidden_walls(table, seat, purpose, target, face):
        return face + table.secrets(seat).get("walls", 0)

    @card(replaces="treasure")
    def loot(table, winner):
        table.pay(BANK, winner, table.secrets(1)["walls"])

    rules = Rules(extras=[walls, hidden_walls, loot])
    game = won("city", rules=rules, owners=NEIGHBOURS)
    assert "Yaroslavl" in labels(play(["You", "steady", "steady"], resume=game))
    game = played(trick("red 5 gift", "red 1 time", "red 5 kazan", rules=rules), "red 5 gift", "red 1 time")
    tie = played(trick("red 1 time", "red 5 gift", "red 5 kazan", rules=rules), "red 1 time", "red 5 gift")
    table = play(["steady", "steady", "You"], resume=tie)
    click(table, "card")
    assert offers(table)[0][-1] == "ties: dice"
    narrator = Narrator.from_game(game, "en")
    assert describe_stake(game.view(0), 0, "treasure", narrator) == "the outcome depends on a secret"
    assert f"receives {game.secrets(1)['walls']} coin" in describe_stake(game.view(1), 1, "treasure", narrator)


def test_a_target_may_have_odds_but_no_gain():
    view = won("city").view(0)
    option = Option(view.legal_moves()[0], odds=Fraction(1, 3))
    assert preview_target(view, option, Narrator.from_game(view, "en"))[1:4] == ("", "1 in 3", "chance 1 in 3")


@pytest.mark.slow
def test_a_whole_game_under_all_twelve_rules():
    rules = Rules(extras=[extra for each in example_rules().values() for extra in each.extras])
    table = play(PEOPLE, rules, Edition.short(), 3, lang="ru")
    click(table, "whole-story")
    while not table.game.over:
        move(table)
        assert not words(table, "alert")
    assert all(line in words(table, "log") for line in table.game.story("ru").splitlines()[:-1])
