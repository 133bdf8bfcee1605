"""Describes the public names of whichever dynasty_nb is importable.

To pin a new release: python tests/release/surface.py > tests/samples/api-N.json, after listing its new names here.
"""

import dataclasses
import inspect
import json
from importlib import import_module

MODULES = ("dynasty_nb", "dynasty_nb.bots", "dynasty_nb.ui", "dynasty_nb.aec", "dynasty_nb.teach.exercises")
NAMED_BY_PICKLES = (
    "dynasty_nb.engine.game:Game",
    "dynasty_nb.engine.rules:Rules",
    "dynasty_nb.engine.edition:Edition",
    "dynasty_nb.engine.position:Position",
    "dynasty_nb.engine.errors:DynastyError",
    "dynasty_nb.engine.errors:IllegalMove",
)


def named(name):
    module, attribute = name.split(":")
    return getattr(import_module(module), attribute)


def specimens():
    """An object of each kind that the public functions hand out."""
    from dynasty_nb import Edition, Game, Position, Rules, bots, compare, rule, simulate, sweep, tournament, ui
    from dynasty_nb.lab.studies import dispute_ranking
    from dynasty_nb.teach.exercises import check

    tables, box, quick = [], Edition.short(), {"edition": Edition.short(), "progress": False}
    hands = [["yellow 1 treasure"], ["yellow 2 city"]]
    game = Game(2, Rules(extras=[rule("setup")(lambda table: tables.append(table))]), setup=Position(hands=hands))
    game.play("yellow 1 treasure")
    view = game.view(1)
    game.play("yellow 2 city +3")
    comparison = compare(Rules(), Rules(start_coins=0), 2, **quick)
    return {
        "game": game,
        "view": view,
        "table": tables[0],
        "rules": Rules(),
        "position": Position(),
        "edition": box,
        "city": box.cities["tver"],
        "good": box.goods["furs"],
        "battle": box.battles["neva"],
        "step": box.timeline[0],
        "card": box.deck[0],
        "move": Game().legal_moves()[0],
        "play": view.trick[0],
        "event": game.events[0],
        "bot": bots.make("steady"),
        "hint": bots.hints(view)[0],
        "mistake": bots.review(game, 1)[0],
        "runs": simulate(2, **quick),
        "comparison": comparison,
        "parting": comparison.example(),
        "sweep": sweep("gift", [0], games=2, **quick),
        "standings": tournament(["random", "random"], 1, **quick),
        "ranking": dispute_ranking(),
        "sheet": ui.rule_sheet(),
        "mark": check("diameter", 1),
        "table panel": ui.play(2),
        "set-up form": ui.play(),
        "agreement panel": ui.agreement(),
        "editor panel": ui.editor(),
        "replay panel": ui.replay(),
    }


def members(thing):
    """The names with no underscore, less those that a string or a tuple has anyway."""
    inherited = dir(str) if isinstance(thing, str) else dir(tuple) if isinstance(thing, tuple) else ()
    return [name for name in dir(thing) if not name.startswith("_") and name not in inherited]


def parameters(function):
    """Each parameter's name, kind and default; None for what is not a function of ours."""
    if not (inspect.isfunction(function) or inspect.ismethod(function) or inspect.isclass(function)):
        return None
    if dataclasses.is_dataclass(function):
        function = function.__init__
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]


def public_names():
    names = [f"{module}:{name}" for module in MODULES for name in import_module(module).__all__]
    return [*names, "dynasty_nb.lab.studies:dispute_ranking", *NAMED_BY_PICKLES]


if __name__ == "__main__":
    things = specimens()
    surface = {name: parameters(named(name)) for name in public_names()}
    for kind, thing in things.items():
        surface |= {f"{kind}.{name}": parameters(getattr(thing, name)) for name in members(thing)}
    surface |= {f"fields of {kind}": thing._fields for kind, thing in things.items() if isinstance(thing, tuple)}
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface.items()) + "\n}")
