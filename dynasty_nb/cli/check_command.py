"""`dynasty check`: reads a file, and prints what is in it or what is wrong with it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..engine import DynastyError, Edition, Game, Rules, error
from ..engine.errors import closest_match, problem
from ..engine.game import MIN_PLAYERS
from ..engine.rules import SETTINGS
from ..files.agreements import RulesSpec, read_rules_spec
from ..files.edition_warnings import find_edition_warnings
from ..files.editions import read_edition
from ..files.file_kinds import detect_file_kind
from ..files.paths import locate_file, real_path
from ..files.saves import read_save
from ..files.sheets import to_sheets
from ..text import format_problem, language, say
from ..text.narrator import Narrator
from ..text.rulebook import describe_extra, describe_setting, summarize_edition
from ..workspace import Workspace


def _describe_edition(path: Path) -> list[str]:
    edition = read_edition(path)
    parts = [
        f"{say(f'editor.{sheet}')}: " + "; ".join(" ".join(map(str, row.values())) for row in rows)
        for sheet, rows in to_sheets(edition).items()
        if rows
    ]
    found_warnings = [say("cli.doubt", text=format_problem(warning)) for warning in find_edition_warnings(edition)]
    heading = say("cli.edition", name=edition.name, facts=summarize_edition(edition, language()))
    return [heading, *parts, *found_warnings]


def _compatibility_error(rules: Rules, edition: Edition) -> DynastyError | None:
    try:
        Game(MIN_PLAYERS, rules, edition, seed=0)
    except DynastyError as failure:
        first = failure.problems[0]
        if first.id == "no_such_colour":
            return DynastyError(first._replace(suggestion=closest_match(first.args["value"], edition.colours)))
        return failure
    return None


def _check_compatibility(path: Path, edition_path: Path | None) -> list[str]:
    """Refuses an agreement that cannot be played with the given edition.

    With none given, it must fit the default edition, or else one in its own folder, which the returned line names.
    """
    settings, extras = read_rules_spec(path)
    rules = RulesSpec(settings, tuple(each for each in extras if each.is_from_shelf)).to_rules(())
    edition = read_edition(locate_file(edition_path)) if edition_path else Edition.default()
    if (failure := _compatibility_error(rules, edition)) is None:
        return []
    if edition_path is None:
        workspace = replace(Workspace.current(), folder=real_path(path.parent))
        for label, other in workspace.editions.by_label().items():
            with suppress(DynastyError):  # skip an edition that does not open
                if _compatibility_error(rules, read_edition(other)) is None:
                    return [say("cli.fits_only", box=label)]
        failure.remark = problem("fits_no_box")
    failure.source = str(path)
    raise failure


def _describe_agreement(path: Path) -> list[str]:
    rules = Rules.load(path)
    settings = [describe_setting(name, getattr(rules, name), None) for name in SETTINGS]
    return [say("cli.agreement"), *settings, *(describe_extra(extra, language()) for extra in rules.extras)]


def _describe_save(path: Path) -> list[str]:
    game = Game.load(path)
    state = Narrator.from_game(game, language()).describe_result(game.winners) if game.over else say("cli.unfinished")
    balances = [f"{name} {coins}" for name, coins in zip(game.names, game.coins, strict=True)]
    heading = say("cli.save", name=game.edition.name, moves=len(game.moves), state=state, purses=balances)
    return [heading, repr(game.rules)]


def describe_file(path: Path, edition_path: Path | None = None) -> list[str]:
    """The lines that describe an edition, a save or an agreement. An agreement must also fit its edition."""
    kind = detect_file_kind(path := locate_file(path))
    if edition_path and kind != "agreement":
        raise error("box_only_for_agreement")
    fit = _check_compatibility(path, edition_path) if kind == "agreement" else []
    return [*_describe_contents(path, kind), *fit]


def _describe_contents(path: Path, kind: str) -> list[str]:
    try:
        return {"edition": _describe_edition, "agreement": _describe_agreement, "save": _describe_save}[kind](path)
    except DynastyError as failure:
        if failure.problems[0].id != "extras_missing":
            raise
        # Users' rules are checked last, so the rest of the file is valid.
        moves = len(read_save(path).moves) if kind == "save" else 0
        return [say(f"cli.{kind}_with_extras", moves=moves, names=failure.problems[0].args["names"])]
