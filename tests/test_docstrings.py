"""Shift-Tab is the reference: every public member says what it is, and the examples in it run."""

import doctest
import importlib
import inspect
import pkgutil

import surface
from helpers import won

import dynasty_nb
from dynasty_nb import Game, Position, Rules, bots, ui, use_language
from dynasty_nb.engine.rules import SETTINGS, SWITCHES

MODULES = [
    each.name for each in pkgutil.walk_packages(dynasty_nb.__path__, "dynasty_nb.") if "__main__" not in each.name
]
MAIN = "Game Rules Position Edition card event rule play simulate compare sweep use_language"


def is_described(thing, name):
    """A method or property has a docstring of its own; a plain attribute is named in that of its class."""
    member = inspect.getattr_static(type(thing), name, None)
    if isinstance(member, property | staticmethod) or hasattr(member, "func") or inspect.isfunction(member):
        return bool(getattr(type(thing), name).__doc__)
    return any(f"`{name}`" in (each.__doc__ or "") for each in type(thing).__mro__)


def test_every_public_name_and_member_is_described():
    view = won("city").view(0)
    things = surface.specimens() | {
        "option": view.options()[0],
        "question": view.question,
        "income": view.income_of([]),
        "trial": bots.lookahead.imagine(view),
        "own rule": dynasty_nb.rule("end")(lambda table: None),
        **{name: bots.make(name) for name in bots.NAMES},
        **{name: getattr(ui, name)() for name in ("course", "rule_book", "referee", "lab", "app")},
    }
    names = [*surface.public_names(), *(f"dynasty_nb.engine.lookahead:{name}" for name in bots.lookahead.__all__)]
    silent = [name for name in names if callable(surface.named(name)) and not surface.named(name).__doc__]
    silent += [kind for kind, thing in things.items() if not type(thing).__doc__]
    silent += [
        f"{kind}.{name}"
        for kind, thing in things.items()
        for name in surface.members(thing)
        if not is_described(thing, name)
    ]
    assert silent == []


def test_the_main_names_have_an_example():
    things = [*(getattr(dynasty_nb, name) for name in MAIN.split()), Game.play, Game.undo, bots.make, bots.hints]
    assert [thing for thing in things if ">>>" not in thing.__doc__] == []


def test_examples_run():
    names = {name: getattr(dynasty_nb, name) for name in (*dynasty_nb.__all__, "bots")}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for module in MODULES:
        for example in doctest.DocTestFinder().find(importlib.import_module(module), extraglobs=names):
            use_language("en")
            runner.run(example)
    assert runner.failures == 0 < runner.tries


def test_rules_and_position_show_their_settings():
    shown = inspect.signature(Rules).parameters
    assert list(shown) == [*SETTINGS, "extras"] and shown["raise_price"].default == 100
    assert all(
        f'"{value}"' in Rules.__doc__ for values in SWITCHES.values() for value in values if isinstance(value, str)
    )
    assert list(inspect.signature(Position).parameters)[:4] == ["coins", "tax", "hands", "owners"]
