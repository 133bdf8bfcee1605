import errno
import gc
import os
import random
import runpy
import time
from functools import cache
from pathlib import Path

import nbformat
import networkx as nx
from hypothesis import strategies as st

import dynasty_nb
from dynasty_nb import Edition, Game, Position, Rules, bots
from dynasty_nb.engine.rules import SWITCHES

ROOT = Path(__file__).parent.parent
# These have an example, a study and a place on the article's page. A switch that is added later need not.
ARTICLE_SWITCHES = {
    *("action_from", "raising", "raise_paid_by", "follow_colour", "clash_tie", "tax_rises", "market_bonus"),
    *("last_city", "city_tokens", "campaign", "tax_reset"),
}
SAMPLES = ROOT / "tests" / "samples"
EXAMPLE_RULES = ROOT / "docs" / "example_rules.py"
NASTY_NAMES = ["<b>Ann</b>", "$x^$", "=1+1"]
OWNERS = {"tver": 0, "ryazan": 1, "murom": 2}
# A variant's file, as a person might write it. Each player starts the first hand with 777 + 111 coins.
VARIANT = """\
import math
from dynasty_nb import *

SHARE = 110.5


@rule("setup", en="Dowry", ru="Приданое", text_ru="Каждый получает приданое.")
def dowry(table, *, times=1):
    "Everyone gets a dowry."
    for seat in table.seats:
        table.pay(BANK, seat, times * math.ceil(SHARE))


rules = Rules(start_coins=777, extras=[dowry, shelf.trumps])
"""
NO_PANEL_FAILED = """
from ipywidgets.widgets.widget import _instances
assert not [w.value for w in _instances.values() if "dy-alert" in getattr(w, "_dom_classes", ()) and w.value]
"""

any_rules = st.builds(
    Rules,
    **{name: st.sampled_from(values) for name, values in SWITCHES.items()},
    start_coins=st.sampled_from([0, 30, 300, 1000]),
    hand_size=st.integers(1, 8),
    raise_price=st.sampled_from([0, 15, 100]),
    max_value=st.sampled_from([0, 3, 6, 8]),
    gift=st.sampled_from([0, 20, 500]),
    moscow_roll=st.integers(1, 7),
    sarai=st.sampled_from([0, 33]),
)


def facts(game):
    """All that can be seen of a game."""
    names = "phase to_move coins tax hands owners yarlyk time battles winners trick tricks events question"
    strengths = [[play.strength for play in plays] for plays in (game.trick, *(event.plays for event in game.events))]
    return {name: getattr(game, name) for name in names.split()} | {"legal": game.legal_moves(), "strengths": strengths}


def play_randomly(game, moves=10_000, seed=0):
    rng = random.Random(seed)
    for _ in range(moves):
        if not game.over:
            game.play(rng.choice(game.legal_moves()))
    return game


def play_out(game, bot="steady", rivals=None):
    """`bot` plays every seat, or only the first if there are `rivals`."""
    player = bots.make(bot)
    rival = player if rivals is None else bots.make(rivals)
    while not game.over:
        game.play((rival if game.to_move else player).choose(game.view(game.to_move)))
    return game


def trick(*hands, dice=(), rules=None, **position):
    """A game at these hands, each a card or a list of cards."""
    hands = [[hand] if isinstance(hand, str) else hand for hand in hands]
    owners = {city: seat for city, seat in OWNERS.items() if seat < len(hands)}
    return Game(len(hands), rules, seed=0, dice=dice, setup=Position(**{"owners": owners, "hands": hands} | position))


def played(game, *moves):
    for move in moves:
        game.play(move)
    return game


def won(action, *targets, rules=None, **position):
    """Seat 0 of three has led the action, and the others have discarded."""
    deck = Game(3, rules).deck
    lead = next(card for card in deck if card.action == action)
    cards = [lead, *[card for card in deck if card.colour != lead.colour][:2]]
    return played(trick(*cards, rules=rules, **position), *cards, *targets)


def notebook(name, lang="en"):
    return nbformat.read(ROOT / "notebooks" / lang / f"{name}.ipynb", as_version=4)


def example_cells():
    return [
        cell.source for cell in notebook("06-tweak-a-rule").cells if cell.cell_type == "code" and cell.source[0] == "@"
    ]


@cache
def examples():
    """The rules that the notebook defines, run from its own cells."""
    names = {name: getattr(dynasty_nb, name) for name in ("BANK", "Edition", "Rules", "card", "event", "rule")}
    names |= {"nx": nx, "play": lambda *_, **__: None, "__name__": "__main__"}
    for source in example_cells():
        exec(source, names)
    return {name: value for name, value in names.items() if type(value).__name__ == "Extra"}


@cache
def example_rules():
    """The twelve rules of the manual's file, as `Rules` by name."""
    return runpy.run_path(str(EXAMPLE_RULES), run_name="__main__")["EXAMPLES"]


def tiny_edition(steps=1):
    """The default edition, but the game ends at this many Time cards."""
    data = Edition.default().to_data()
    return Edition.from_data(data | {"timeline": [*data["timeline"][:steps], data["timeline"][-1]]})


def odd_box(cities=7, goods=2, colours=("purple", "чёрный")):
    """Nothing like ours: names in one language, no coordinates, no battles, and effects entered without code."""
    names = [f"Град {number}" for number in range(cities)]
    actions = ["city", "merchant", "time", "yarlyk", "key", "kazan", "campaign", "Голод", "city", "gift"]
    return Edition.from_data(
        {
            "name": "Другая коробка",
            "capital": names[0],
            "tax": [5, 25],
            "goods": {f"товар {number}": {"track": [0, 30 + number, 90]} for number in range(goods)},
            "cities": {name: {"good": f"товар {at % goods}"} for at, name in enumerate(names)},
            "routes": [[names[at], names[at // 3]] for at in range(1, cities)] + [[names[1], names[2]]],
            "effects": {"Голод": {"text_ru": "Неурожай", "who": "все", "pays": 10, "per": "город"}},
            "deck": {colour: [f"{at % 7 + 1} {action}" for at, action in enumerate(actions)] for colour in colours},
            "timeline": [{"event": event} for event in ("nothing", "Голод", "annex", "all_collect", "end")],
        }
    )


def reachable(root):
    """Objects that `root` leads to, short of code and of the edition's fixed tables."""
    seen, stack = {}, [root]
    while stack:
        thing = stack.pop()
        if id(thing) not in seen and not callable(thing) and type(thing).__name__ != "GameConfig":
            seen[id(thing)] = thing
            stack += gc.get_referents(thing)
    return list(seen.values())


def backdate(paths, seconds=60):
    """By default, makes files old enough for a save to tidy them away if they are not locked."""
    for path in paths:
        os.utime(path, (time.time() - seconds,) * 2)


def lock_for_a_moment(monkeypatch, method, name):
    """Makes a method of `Path` fail three times for this file, as on Windows. Returns the refusals still to come."""
    usual, refusals = getattr(Path, method), [PermissionError(errno.EACCES, "in use")] * 3

    def locked(path, *arguments, **options):
        if refusals and name in {each.name for each in (path, *arguments) if isinstance(each, Path)}:
            raise refusals.pop()
        return usual(path, *arguments, **options)

    monkeypatch.setattr(Path, method, locked)
    return refusals


def hand_in(path, *cells, outputs=()):
    """Writes a notebook of these code cells, each with these stored `outputs`."""
    (path := Path(path)).parent.mkdir(parents=True, exist_ok=True)
    cells = [nbformat.v4.new_code_cell(source, outputs=list(outputs)) for source in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path
