"""A move is made completely or not at all, wherever Ctrl+C lands, and no game can change another."""

import copy
import itertools
import operator
import pickle
import sys

import networkx as nx
import pytest
from helpers import ROOT, facts, play_randomly, played, trick, won

from dynasty_nb import BANK, DynastyError, Edition, Game, Rules, card, rule
from dynasty_nb.lab.studies import dispute_ranking


def interrupted(action, after_lines):
    """Runs the action with Ctrl+C pressed after so many lines of the engine. False if it had finished by then."""
    lines, engine = itertools.count(), str(ROOT / "dynasty_nb")

    def trace(frame, event, _):
        if event == "line" and next(lines) == after_lines:
            raise KeyboardInterrupt
        return trace if frame.f_code.co_filename.startswith(engine) else None

    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(None)
    return False


@rule("trick")
def tally(table, winner):
    table.memory.setdefault("won", []).append(table.roll(winner))


def future(game):
    return facts(play_randomly(game.copy(), 12)), game.memory


@pytest.mark.parametrize("rules", [Rules(), Rules(extras=[tally])])
def test_an_interrupted_move_is_whole_or_not_made_and_the_next_deal_is_the_same(rules):
    def start():
        return played(Game(2, rules.replace(hand_size=1), seed="fresh"), "tver", "pskov")

    model = start()
    while sum(event.kind == "deal" for event in model.events) < 2:
        model.play(model.legal_moves()[0])
    moves = model.moves[2:]
    outcomes = [future(played(start(), *moves[:-1])), future(model)]
    for line in itertools.count():
        game = played(start(), *moves[:-1])
        if not interrupted(lambda game=game: game.play(moves[-1]), line):
            break
        assert future(game) == outcomes[game.moves == model.moves], f"after {line} lines"
    assert line > 50


@pytest.mark.parametrize("rules", [Rules(), Rules(extras=[tally])])
def test_an_interrupted_undo_takes_back_one_move_or_none(rules):
    whole = play_randomly(Game(3, rules, seed=1), 200)
    outcomes = [facts(whole), facts(whole.after(199))]
    for line in itertools.count(step=97):
        if not interrupted((game := whole.copy()).undo, line):
            break
        assert facts(game) in outcomes
    assert line > 1000


def test_a_second_interrupt_while_the_move_is_taken_back_changes_nothing(monkeypatch):
    @rule("trick")
    def endless(table, winner):
        raise KeyboardInterrupt

    def interrupted_once(game, moves, usual=Game._replay):
        monkeypatch.setattr(Game, "_replay", usual)
        raise KeyboardInterrupt

    game = played(trick("yellow 1 treasure", "red 1 time", rules=Rules(extras=[endless])), "yellow 1 treasure")
    before = facts(game)
    monkeypatch.setattr(Game, "_replay", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        game.play("red 1 time")
    assert facts(game) == before


def following():
    return played(trick(["red 3 merchant"], ["red 2 city"]), "red 3 merchant").view(1)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda view: view.edition.cities.pop("tver"),
        lambda view: view.edition.goods.clear(),
        lambda view: view.edition.battles.update(neva=None),
        lambda view: view.edition.battles.popitem(),
        lambda view: view.edition.effects.setdefault("mine"),
        lambda view: operator.delitem(view.edition.neighbours, "tver"),
        lambda view: operator.setitem(view.edition.cities, "tver", None),
        lambda view: operator.ior(view.edition.cities, {"kiev": None}),
        lambda view: pickle.loads(pickle.dumps(view.edition)).cities.clear(),
        lambda view: setattr(view.hand[0], "total", 7),
        lambda view: delattr(view.hand[0], "colour"),
        lambda view: setattr(Game().legal_moves()[0], "points", 1),
        lambda view: setattr(view.trick[0], "strength", 9),
        lambda view: setattr(view.events[-1], "strengths", (9,)),
    ],
)
def test_what_games_share_cannot_be_changed(meddle):
    before = facts(play_randomly(Game(3, seed=1)))
    with pytest.raises(DynastyError, match="shared by all"):
        meddle(following())
    assert facts(play_randomly(Game(3, seed=1))) == before


def test_an_option_cannot_be_changed():
    with pytest.raises(AttributeError):
        following().options()[0].price = 5


def test_what_is_handed_out_as_a_copy_is_the_callers_own():
    box = Edition.default()
    board, cities = box.board, box.cities.copy()
    nx.set_edge_attributes(board, 9, "weight")
    board.nodes["tver"]["good"] = "furs"
    del cities["tver"]
    assert board.edges["tver", "moscow"]["weight"] == 9 and board.nodes["tver"]["good"] == "furs"
    assert box.board.nodes["tver"]["good"] == "grain" and not box.board.edges["tver", "moscow"] and "tver" in box.cities
    assert copy.deepcopy(box.cities) == box.cities
    ranking = dispute_ranking()
    ranking.frame["parted"] = 0.0
    assert dispute_ranking().frame["parted"].any()


@pytest.mark.parametrize("then", [lambda table: None, lambda table: table.choose(0, ["a"]), lambda t: t.end_game()])
@pytest.mark.parametrize("awkward", [lambda: (n for n in range(3)), lambda: {"deep": [sys.stdout]}])
def test_memory_that_cannot_be_copied_names_the_rule_and_takes_the_move_back(awkward, then):
    @card(deck=["red 3"])
    def hoarder(table, winner):
        table.memory["stock"] = awkward()
        table.take(winner, "pskov")
        then(table)

    @rule("capture")
    def innocent(table, seat, city, loser):
        table.memory["last"] = city

    game = played(trick("red 3 hoarder", "red 1 time", rules=Rules(extras=[hoarder, innocent])), "red 3 hoarder")
    before = facts(game)
    with pytest.raises(DynastyError, match=r"“hoarder” failed.*memory\[“stock”\] cannot be copied"):
        game.play("red 1 time")
    assert facts(game.copy()) == before and game.memory == {}


def test_memory_is_public_and_changing_what_is_handed_out_changes_nothing():
    game = won("treasure", rules=Rules(extras=[tally]), dice=[4])
    game.memory["won"].append(0)
    game.view(1).memory["won"].append(0)
    assert game.memory == game.view(1).memory == {"won": [4]}


def test_no_lambda_and_no_namesake_on_another_hook_vanishes():
    first, second = (rule("trick")(lambda table, winner, n=n: table.pay(BANK, winner, n)) for n in (1, 20))
    rules = Rules(extras=[first, second, second])
    game = won("treasure", rules=rules)
    assert game.coins[0] == 421 and rules.extras == (first, second) and rules.replace(gift=0).extras == rules.extras
    game.save("game.json")
    assert facts(Game.load("game.json", extras=[first, second])) == facts(game)

    def bonus(table, *_):
        table.pay(BANK, 0, 5)

    assert won("treasure", rules=Rules(extras=[rule("setup")(bonus), rule("trick")(bonus)])).coins[0] == 410


def test_a_save_in_which_only_the_last_lambda_counted_still_opens():
    first, second = (rule("trick")(lambda table, winner, n=n: table.pay(BANK, winner, n)) for n in (1, 20))
    won("treasure", rules=Rules(extras=[second])).save("game.json")
    assert Game.load("game.json", extras=[first, second]).coins[0] == 420
