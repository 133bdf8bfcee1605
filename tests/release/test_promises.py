"""What a release has promised: its names, its seeds, its files and its notebooks. Never change a sample to pass."""

import hashlib
import json
import re
from importlib import metadata

import nbclient
import nbformat
import pytest
import surface
from helpers import NO_PANEL_FAILED, ROOT, SAMPLES, played

import dynasty_nb
from dynasty_nb import Game, Rules


def sample(name):
    return json.loads((SAMPLES / name).read_text(encoding="utf-8"))


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def accepts_every_old_call(old, new):
    """A default may give way to None, which leaves the choice to the function."""
    by_position = [each for each in old if each[1].startswith("POSITIONAL")]
    defaults = {name: default for name, _, default in new}
    added = [each for each in new if each[0] not in [name for name, _, _ in old]]
    return (
        [each[:2] for each in new[: len(by_position)]] == [each[:2] for each in by_position]
        and all(
            name in defaults and (default is None or defaults[name] in (default, "None")) for name, _, default in old
        )
        and all(default is not None or kind.startswith("VAR") for _, kind, default in added)
    )


def test_every_released_name_is_there_and_takes_the_same_arguments():
    things, broken = surface.specimens(), []
    for name, old in sample("api-1.json").items():
        if name.startswith("fields of "):
            kept = list(things[name.removeprefix("fields of ")]._fields) == old
        else:
            kind, _, member = name.partition(".")
            now = surface.named(name) if ":" in name else getattr(things[kind], member)
            kept = old is None or accepts_every_old_call(old, surface.parameters(now))
        if not kept:
            broken.append(name)
    assert broken == []


def test_the_version_is_the_installed_one_and_has_a_changelog_entry():
    assert dynasty_nb.__version__ == metadata.version("dynasty-nb")
    assert f"## {dynasty_nb.__version__}" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def test_a_changed_signature_would_be_noticed():
    old = surface.parameters(lambda a, b=1: None)
    changed = [lambda b, a=1: None, lambda a, b=2: None, lambda a: None, lambda a, b=1, *, c: None, lambda a, *, b=1: 0]
    assert not any(accepts_every_old_call(old, surface.parameters(new)) for new in changed)
    assert accepts_every_old_call(old, surface.parameters(lambda a, b=1, c=2: None))
    assert accepts_every_old_call(old, surface.parameters(lambda a, b=None: None))
    assert not accepts_every_old_call(old, surface.parameters(lambda a, b: None))


@pytest.mark.parametrize("record", sample("seeded-games.json"))
def test_a_seed_is_the_same_game_in_every_release(record):
    game = played(Game(record["players"], Rules(**record["rules"]), seed=record["seed"]), *record["moves"].split(","))
    assert game.over and list(game.coins) == record["coins"]


@pytest.mark.parametrize("record", sample("seeded-chance.json"), ids=lambda record: str(record["seed"]))
def test_a_seed_gives_the_same_deals_dice_and_events(record):
    game, deals = Game(record["players"], Rules(**record["rules"]), seed=record["seed"]), []
    while not game.over:
        legal = sorted(game.legal_moves())
        game.play(legal[7 * len(game.moves) % len(legal)])
        if sum(event.kind == "deal" for event in game.events) > len(deals):
            deals.append(game.hands)
    assert [",".join(hand) for hand in deals[0]] == record["first_deal"] and digest(deals) == record["deals"]
    assert "".join(str(event.amount) for event in game.events if event.kind == "roll") == record["dice"]
    assert digest(game.events) == record["events"]


@pytest.mark.slow
@pytest.mark.parametrize("name", sample("notebooks-1.json"))
def test_the_notebooks_that_users_hold_still_run(name):
    """With fewer games, on one core. The Russian ones have the same code."""
    sources = [
        re.sub(r"(?m)^GAMES = \d+$", "GAMES = 8", source)
        .replace("jobs=-1", "jobs=1")
        .replace('"jobs": -1', '"jobs": 1')
        for source in sample("notebooks-1.json")[name]
    ]
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in (*sources, NO_PANEL_FAILED)])
    nbclient.execute(book, cwd=".")
    outputs = [output for cell in book.cells for output in cell.outputs]
    assert outputs and not [output for output in outputs if output.output_type == "error"]
