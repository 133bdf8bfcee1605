"""What `dynasty check` understood of a file."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ..engine.edition import Edition
from ..engine.errors import DynastyError, error, nearest, problem
from ..engine.game import MIN_PLAYERS, Game
from ..engine.rules import SETTINGS, Rules
from ..files.agreements import Terms, read_terms
from ..files.edition_warnings import doubts_about
from ..files.editions import read_edition
from ..files.file_kinds import kind_of
from ..files.paths import located, real_path
from ..files.saves import read_save
from ..files.sheets import to_sheets
from ..shelf.registry import PREFIX
from ..text import explain_problem, language, say
from ..text.narrator import Narrator
from ..text.rulebook import edition_facts, extra_text, setting_text
from ..workspace import Workspace
from ..workspace.home import home_folder


def _edition(path: Path) -> list[str]:
    edition = read_edition(path)
    parts = [
        f"{say(f'editor.{sheet}')}: " + "; ".join(" ".join(map(str, row.values())) for row in rows)
        for sheet, rows in to_sheets(edition).items()
        if rows
    ]
    doubts = [say("cli.doubt", text=explain_problem(doubt)) for doubt in doubts_about(edition)]
    return [say("cli.edition", name=edition.name, facts=edition_facts(edition, language())), *parts, *doubts]


def _misfit(rules: Rules, edition: Edition) -> DynastyError | None:
    try:
        Game(MIN_PLAYERS, rules, edition, seed=0)
    except DynastyError as failure:
        first = failure.problems[0]
        if first.id == "no_such_colour":
            return DynastyError(first._replace(suggestion=nearest(first.args["value"], edition.colours)))
        return failure
    return None


def _fit(path: Path, box: Path | None) -> list[str]:
    """Refuses an agreement that cannot be played with the `box`, or else with ours or any that lies beside it."""
    settings, extras = read_terms(path)
    rules = Terms(settings, tuple(each for each in extras if each.id.startswith(PREFIX))).rules(())
    failure = _misfit(rules, read_edition(located(box)) if box else Edition.default())
    if failure is None:
        return []
    if box is None:
        for label, other in Workspace(real_path(path.parent), home_folder()).boxes.by_label().items():
            with suppress(DynastyError):  # a box that does not open is no answer
                if _misfit(rules, read_edition(other)) is None:
                    return [say("cli.fits_only", box=label)]
        failure.remark = problem("fits_no_box")
    failure.source = str(path)
    raise failure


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


def describe(path: Path, box: Path | None = None) -> list[str]:
    """An agreement is also tried with the `box` that it is meant for."""
    kind = kind_of(path := located(path))
    if box and kind != "agreement":
        raise error("box_only_for_agreement")
    fit = _fit(path, box) if kind == "agreement" else []
    return [*_described(path, kind), *fit]


def _described(path: Path, kind: str) -> list[str]:
    try:
        return {"edition": _edition, "agreement": _agreement, "save": _save}[kind](path)
    except DynastyError as failure:
        if failure.problems[0].id != "extras_missing":
            raise
        # Users' rules are looked for last, so all that comes before them is sound.
        moves = len(read_save(path).moves) if kind == "save" else 0
        return [say(f"cli.{kind}_with_extras", moves=moves, names=failure.problems[0].args["names"])]
