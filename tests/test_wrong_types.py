"""Whatever is passed to a public function, it either works or raises DynastyError."""

import inspect
import itertools
import math
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import surface
from helpers import facts, played, trick, won
from hypothesis import given, settings
from hypothesis import strategies as st

import dynasty_nb as d
from dynasty_nb import DynastyError, Edition, Game, Position, Rules, aec, bots, shelf, ui
from dynasty_nb.lab.studies import dispute_ranking
from dynasty_nb.teach import strategy
from dynasty_nb.teach.exercises import check, grade, plot_share, plot_shares, word

SHORT = Edition.short()
QUICK = {"games": 1, "edition": SHORT, "progress": False, "max_tricks": 2}
DEEP = []
for _ in range(3000):
    DEEP = [DEEP]
ODD = [
    *(None, True, -1, 0, 2.5, math.nan, math.inf, 1j, 10**5000, Decimal(2), Fraction(1, 3), ..., object(), print, int),
    *("", "junk", "\0", "\ud800", "x" * 5000, b"bytes", Path("nowhere/at all"), Rules(), SHORT, Position()),
    *([], [None], [[]], [[None]], ["a", "b"], [1.5, 2.5], [10**5000], (1,), {"a"}, {}, {"a": None}, {1: [2]}, DEEP),
    *(np.int64(2), np.float64(2.5), np.array([1, 2]), np.array(2), [np.array([1, 2])] * 2, {"a": np.array([1, 2])}),
]


def following():
    return played(trick("yellow 1 treasure", "yellow 2 city"), "yellow 1 treasure")


def started():
    environment = aec.env(2, edition=SHORT)
    environment.reset(seed=1)
    return environment


def closing(open_panel):
    def opened(**arguments):
        panel = open_panel(**arguments)
        panel._repr_mimebundle_()
        panel.close()

    opened.__signature__ = inspect.signature(open_panel)
    return opened


@cache
def results():
    things = surface.specimens()
    return {name: things[name] for name in ("runs", "comparison", "parting", "sweep", "standings", "ranking", "sheet")}


def decorating(decorator):
    def decorated(**arguments):
        Game(rules=Rules(extras=[decorator(**arguments)(lambda table, winner: None)]))

    decorated.__signature__ = inspect.signature(decorator)
    return decorated


def from_position(**arguments):
    Game(2, setup=Position(**arguments)).save("position.json")
    Game.load("position.json")


from_position.__signature__ = inspect.signature(Position)


def grading(**arguments):
    """The one file is damaged, so no kernel is started."""
    Path("class").mkdir(exist_ok=True)
    Path("class/desk.ipynb").write_text("{")
    grade(**arguments).html()


grading.__signature__ = inspect.signature(grade)


def hosting(**arguments):
    """A name would be looked up on the network, so none is tried as an address."""
    if not isinstance(arguments.get("address"), str):
        d.host(**arguments).close()


hosting.__signature__ = inspect.signature(d.host)
HANDS = [["red 1 time"], ["red 2 city"]]
# For each public function, how to get it, and arguments with which it works.
CALLS = {
    "Game": (lambda: Game, {}),
    "Rules": (lambda: Rules, {}),
    "Position": (lambda: from_position, {"hands": HANDS}),
    "card": (lambda: decorating(d.card), {"deck": ["red 3"]}),
    "event": (lambda: decorating(d.event), {"year": 1300}),
    "rule": (lambda: decorating(d.rule), {"hook": "trick"}),
    "use_language": (lambda: d.use_language, {"lang": "en"}),
    "simulate": (lambda: d.simulate, QUICK),
    "compare": (lambda: d.compare, QUICK | {"base": Rules(), "variant": Rules(gift=0), "skill": False}),
    "tune": (lambda: d.tune, QUICK | {"number": "gift", "between": (0, 1), "target": {"tricks": 3}, "games": 2}),
    "diagnose": (lambda: d.diagnose, QUICK | {"max_tricks": 2}),
    "sweep": (lambda: d.sweep, QUICK | {"number": "gift", "values": [0]}),
    "tournament": (lambda: d.tournament, QUICK | {"entrants": ["random", "random"]}),
    "playtests": (lambda: d.playtests, {"games": [following()]}),
    "host": (lambda: hosting, {}),
    "make": (lambda: bots.make, {"name": "strong", "simulations": 5}),
    "hints": (lambda: bots.hints, {"view": following().view(1)}),
    "win_chances": (lambda: bots.win_chances, {"view": following().view(1)}),
    "review": (lambda: bots.review, {"game": following(), "seat": 1}),
    **{
        f"{name}.choose": (lambda name=name: bots.make(name).choose, {"view": following().view(1)})
        for name in bots.NAMES
    },
    "imagine": (lambda: bots.lookahead.imagine, {"view": following().view(1)}),
    "try_action": (lambda: bots.lookahead.try_action, {"view": following().view(1), "winner": 0, "action": "city"}),
    "try_target": (lambda: bots.lookahead.try_target, {"view": won("city").view(0), "move": "moscow"}),
    "strengths_against": (lambda: bots.lookahead.strengths_against, {"view": Game().view(0), "led": "red 1 time"}),
    "try_capture": (lambda: bots.lookahead.try_capture, {"view": following().view(1), "seat": 0, "city": "pskov"}),
    "try_trick": (lambda: bots.lookahead.try_trick, {"view": following().view(1), "winner": 0, "card": "red 1 time"}),
    "final_scores": (lambda: bots.lookahead.final_scores, {"view": following().view(1)}),
    "attack_odds": (lambda: bots.lookahead.attack_odds, {"view": following().view(1), "seat": 0, "city": "pskov"}),
    "battle_odds": (lambda: bots.lookahead.battle_odds, {"view": following().view(1), "seat": 0, "battle": "ice"}),
    "strength_as_lead": (lambda: bots.lookahead.strength_as_lead, {"view": Game().view(0), "card": "red 1 time"}),
    "without": (lambda: bots.lookahead.without, {"view": following().view(1)}),
    "using": (
        lambda: lambda colour, bonus: shelf.trumps.using(colour=colour, bonus=bonus),
        {"colour": "red", "bonus": 1},
    ),
    "trial.play_out": (
        lambda: bots.lookahead.imagine(following().view(1)).play_out,
        {"move": "yellow 2 city", "choose": bots.make("steady").choose},
    ),
    "env": (lambda: aec.env, {}),
    "env.reset": (lambda: started().reset, {}),
    "env.step": (lambda: started().step, {"action": 1}),
    **{
        f"env.{name}": (lambda name=name: getattr(started(), name), {"agent": "player_0"})
        for name in ("observe", "action_space", "observation_space")
    },
    "check": (lambda: check, {"exercise": "diameter", "answer": 1}),
    "check a city": (lambda: check, {"exercise": "crossroads", "answer": "tver"}),
    "check a simulation": (lambda: check, {"exercise": "simulate_trip", "answer": ...}),
    "check a bot": (lambda: check, {"exercise": "warm_up", "answer": ...}),
    "grade": (lambda: grading, {"folder": "class", "progress": False}),
    "plot_share": (lambda: plot_share, {"outcomes": [True, False], "chance": 0.5}),
    "plot_shares": (lambda: plot_shares, {"outcomes": {"a": [True]}, "title": "b"}),
    "standings.game": (lambda: results()["standings"].game, {"number": 0}),
    "standings.replay": (lambda: results()["standings"].replay, {"which": 0}),
    "word": (lambda: word, {"name": "tver"}),
    "word of your own": (lambda: word, {"name": "degree", "ru": "степень"}),
    "ranking.about": (lambda: dispute_ranking().about, {"switch": "raising"}),
    "runs.game": (lambda: results()["runs"].game, {"number": 0}),
    "runs.to_csv": (lambda: results()["runs"].to_csv, {"path": "out.csv"}),
    **{
        f"{kind}.{name}": (lambda kind=kind, name=name: getattr(results()[kind], name), {})
        for kind in ("runs", "comparison", "sweep", "standings", "ranking")
        for name in ("plot", "html")
    },
    "parting.html": (lambda: results()["parting"].html, {}),
    "sheet.save": (lambda: results()["sheet"].save, {"path": "sheet.html"}),
    "check_rule": (lambda: strategy.check_rule, {"topic": "raise", "games": 1, "progress": False}),
    **{
        name: (lambda name=name: getattr(strategy, name), {"games": 1, "progress": False})
        for name in strategy.__all__
        if name != "check_rule"
    },
    "find_rule": (lambda: d.find_rule, {"question": "debt"}),
    "contents": (lambda: closing(ui.contents), {"notebook": "disputes"}),
    "lesson": (lambda: closing(ui.lesson), {"name": "trick"}),
    "plot_lesson": (lambda: ui.plot_lesson, {"name": "treasure"}),
    "plot_dispute": (lambda: ui.plot_dispute, {"switch": "raising"}),
    "print_kit": (lambda: ui.print_kit, {"parts": "yarlyk"}),
    "kit.save": (lambda: ui.print_kit(parts="yarlyk").save, {"path": "kit.pdf"}),
    "rule_sheet": (lambda: ui.rule_sheet, {}),
    "play": (lambda: closing(ui.play), {"players": 2, "edition": SHORT}),
    "play on": (lambda: closing(ui.play), {"resume": following()}),
    "dispute": (lambda: closing(ui.dispute), {"switch": "clash_tie"}),
    **{
        name: (lambda name=name: closing(getattr(ui, name)), {})
        for name in (
            "course",
            "quiz",
            "puzzles",
            "first_game",
            "rule_book",
            "agreement",
            "referee",
            "editor",
            "replay",
            "lab",
            "app",
        )
    },
    **{
        f"game.{name}": (lambda name=name: getattr(following(), name), {"seat": 0})
        for name in ("view", "cities", "tracks", "profit", "bonus_count", "targets", "rivals", "neighbours", "secrets")
    },
    "game.play": (lambda: following().play, {"move": "yellow 2 city"}),
    "game.play a city": (lambda: Game().play, {"move": "tver"}),
    "game.after": (lambda: following().after, {"moves": 0}),
    "game.income_of": (lambda: following().income_of, {"cities": []}),
    "game.save": (lambda: following().save, {"path": "game.json"}),
    "game.load": (lambda: following().save("game.json") or Game.load, {"path": "game.json"}),
    "view.sample": (lambda: following().view(1).sample, {}),
    "view.refusal": (lambda: following().view(1).refusal, {"move": "tver"}),
    "rules.replace": (lambda: Rules().replace, {"gift": 1, "extras": ()}),
    "rules.has_hook": (lambda: lambda hook: Rules(extras=[d.shelf.fortress]).has_hook(hook), {"hook": "roll"}),
    "rules.save": (lambda: Rules().save, {"path": "rules.toml"}),
    "rules.export": (lambda: Rules().export, {"path": "variant.py"}),
    "rules.load": (lambda: Rules().save("rules.toml") or Rules.load, {"path": "rules.toml"}),
    "good.value": (lambda: SHORT.goods["furs"].value, {"steps": 1}),
    "edition.save": (lambda: SHORT.save, {"path": "box.toml"}),
    "edition.load": (lambda: SHORT.save("box.toml") or Edition.load, {"path": "box.toml"}),
    "edition.from_data": (lambda: Edition.from_data, {"data": SHORT.to_data()}),
    "edition.plot": (lambda: SHORT.plot, {"values": {"tver": 1}}),
    "game.plot": (lambda: Game(2).plot, {}),
    "game.plot_history": (lambda: Game(2).plot_history, {}),
    "game.story": (lambda: following().story, {"lang": "ru"}),
    "view.story": (lambda: following().view(0).story, {"lang": "ru"}),
    "edition.find_city": (lambda: SHORT.find_city, {"name": "tver"}),
    "edition.with_route": (lambda: SHORT.with_route, {"start": "tver", "end": "pskov"}),
    "edition.without_route": (lambda: SHORT.without_route, {"start": "tver", "end": "moscow"}),
    "edition.with_city": (
        lambda: SHORT.with_city,
        {"id": "kiev", "routes": ["tver"], "good": "furs", "en": "K", "steps": 1},
    ),
    "edition.without_city": (lambda: SHORT.without_city, {"city": "ustyug"}),
    "edition.with_battle": (lambda: SHORT.with_battle, {"id": "ugra", "faces": [1], "prize": 5, "year": 1480}),
    "edition.without_battle": (lambda: SHORT.without_battle, {"battle": "ice"}),
    "edition.with_card": (lambda: SHORT.with_card, {"card": "red 1 city"}),
    "edition.without_card": (lambda: SHORT.without_card, {"card": "red 1 time"}),
}
# These start processes or draw, for each value that they accept.
SLOW = {
    *(name for name in CALLS if name.endswith((".plot", ".plot_history", ".html"))),
    *strategy.__all__,
    "tournament",
    "check a simulation",
    "check a bot",
    "grade",
    "plot_share",
    "plot_shares",
    "play",
    "play on",
    "dispute",
    "course",
    "rule_book",
    "agreement",
    "referee",
    "editor",
    "lab",
    "app",
}


def arguments_of(name):
    function, usual = CALLS[name]
    parameters = inspect.signature(function()).parameters.values()
    named = [each.name for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
    return list(dict.fromkeys([*named, *usual]))


def raw_error(name, argument, value):
    function, usual = CALLS[name]
    try:
        function()(**usual | {argument: value})
    except DynastyError as failure:
        assert str(failure)
    except Exception as failure:
        return f"{argument}={type(value).__name__}: {type(failure).__name__}: {failure}"[:200]
    finally:
        d.use_language("en")
    return None


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in CALLS])
def test_odd_values_in_every_argument(name):
    function, usual = CALLS[name]
    function()(**usual)
    # A number of jobs would start workers, and a function given as `progress` is the caller's own affair.
    pairs = itertools.product(arguments_of(name), ODD)
    tried = [
        (argument, value)
        for argument, value in pairs
        if not (argument == "jobs" and isinstance(value, int | np.integer))
        and not (argument == "progress" and callable(value))
    ]
    assert [found for argument, value in tried if (found := raw_error(name, argument, value))] == []


atoms = (
    st.none() | st.booleans() | st.integers(-3, 3) | st.floats() | st.text("ab1 +", max_size=3) | st.binary(max_size=2)
)
atoms |= st.sampled_from(["tver", "red 1 time", "steady", "gift", "ru"])
anything = st.recursive(atoms, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(atoms, inner, max_size=2))


@pytest.mark.slow
@settings(max_examples=600)
@given(st.data())
def test_any_value_in_any_argument(data):
    name = data.draw(st.sampled_from([name for name in CALLS if name not in SLOW]))
    argument = data.draw(st.sampled_from([each for each in arguments_of(name) if each != "jobs"]))
    assert raw_error(name, argument, data.draw(anything)) is None


def test_every_public_function_with_an_argument_is_tried():
    things = surface.specimens()
    wanted = {name.partition(":")[2] for name in surface.public_names() if surface.parameters(surface.named(name))}
    for kind in ("game", "rules", "edition"):
        wanted |= {
            f"{kind}.{name}"
            for name in surface.members(things[kind])
            if surface.parameters(getattr(things[kind], name))
        }
    assert wanted - set(CALLS) == {"DynastyError", "IllegalMove", "Edition"}  # users do not call these


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: bots.make("steady", simulations=5), "no option “simulations”"),
        (lambda: bots.make(type("Needy", (), {"__init__": lambda self, depth: None})), "“Needy” could not be made"),
        (lambda: aec.env(["A", "B"]), "players: .* whole number"),
        (lambda: started().step("tver"), "action: “tver” is not one of the choices"),
        (lambda: Rules("auction"), "must be passed by keyword"),
        (lambda: Game(dice=itertools.cycle([1])), "no end"),
        (lambda: (panel := ui.course(), panel.close(), panel.close(), panel._repr_mimebundle_()), "has been closed"),
    ],
)
def test_the_cause_is_named(attempt, words):
    with pytest.raises(DynastyError, match=words):
        attempt()


def test_numpys_integers_are_whole_numbers():
    two = np.int64(2)

    @d.card(deck=["red 3"])
    def raid(table, winner):
        table.pay(table.choose(winner, np.array(table.rivals(winner))), winner, two)

    assert facts(Game(two, Rules(gift=two), seed=two, dice=[two])) == facts(Game(2, Rules(gift=2), seed=2, dice=[2]))
    raided = won("raid", "seat 2", rules=Rules(extras=[raid]))
    assert raided.coins == (302, 300, 298) and raided.view(two).seat == 2
    assert len(ui.play(two).game.seats) == len(aec.env(two).possible_agents) == 2 and ui.referee(two)
    assert d.event(year=np.int64(1300))(lambda table, winner: None).year == 1300
    assert len(d.simulate(two, jobs=np.int64(1), edition=SHORT, progress=False).frame) == 2
    environment = started()
    environment.step(np.int64(1))
    assert environment.unwrapped.game.moves == ["novgorod"]
