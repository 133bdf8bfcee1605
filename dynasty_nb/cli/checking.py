"""What `dynasty check` understood of a file."""

from __future__ import annotations

from pathlib import Path

from ..engine.errors import DynastyError
from ..engine.game import Game
from ..engine.rules import SETTINGS, Rules
from ..files.doubts import doubts_about
from ..files.editions import read_edition
from ..files.paths import located
from ..files.saves import read_save
from ..files.sheets import to_sheets
from ..files.sniff import kind_of
from ..text import explain_problem, language, say
from ..text.log import Narrator
from ..text.rulebook import edition_facts, extra_text, setting_text


def _edition(path: Path) -> list[str]:
    edition = read_edition(path)
    parts = [
        f"{say(f'editor.{sheet}')}: " + "; ".join(" ".join(map(str, row.values())) for row in rows)
        for sheet, rows in to_sheets(edition).items()
        if rows
    ]
    doubts = [say("cli.doubt", text=explain_problem(doubt)) for doubt in doubts_about(edition)]
    return [say("cli.edition", name=edition.name, facts=edition_facts(edition, language())), *parts, *doubts]


def _agreement(path: Path) -> list[str]:
    rules = Rules.load(path)
    settings = [setting_text(name, getattr(rules, name), None) for name in SETTINGS]
    return [say("cli.agreement"), *settings, *(extra_text(extra, language()) for extra in rules.extras)]


def _save(path: Path) -> list[str]:
    game = Game.load(path)
    state = Narrator.of(game, language()).result(game.winners) if game.over else say("cli.unfinished")
    purses = [f"{name} {coins}" for name, coins in zip(game.names, game.coins, strict=True)]
    return [
        say("cli.save", name=game.edition.name, moves=len(game.moves), state=state, purses=purses),
        repr(game.rules),
    ]


def describe(path: Path) -> list[str]:
    kind = kind_of(path := located(path))
    try:
        return {"edition": _edition, "agreement": _agreement, "save": _save}[kind](path)
    except DynastyError as failure:
        if failure.problems[0].id != "extras_missing":
            raise
        # Users' rules are looked for last, so all that comes before them is sound.
        moves = len(read_save(path).moves) if kind == "save" else 0
        return [say(f"cli.{kind}_with_extras", moves=moves, names=failure.problems[0].args["names"])]
