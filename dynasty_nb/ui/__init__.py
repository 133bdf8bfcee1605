"""The panels. Each function gives one, to be shown as a cell's last line; `lang` is "en" or "ru"."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING

from ..bots import BotLike
from ..engine.chance import Seed
from ..engine.edition import Edition
from ..engine.errors import brief, error
from ..engine.extras import Extra
from ..engine.files import PathLike
from ..engine.game import Game, as_edition
from ..engine.position import checked_list, checked_number
from ..engine.record import TableNotes, load_game
from ..engine.rules import Rules, as_rules
from ..engine.setup import prepare
from ..text import language
from .agreement_panel import AgreementPanel
from .editor_panel import EditorPanel
from .lesson_panel import LessonPanel
from .lobby import Lobby
from .referee_panel import RefereePanel
from .replay_panel import ReplayPanel
from .rule_book_panel import RuleBookPanel
from .sheet import RuleSheet
from .sitting import Sitting, misspelt_bots, seated
from .table import PACES, TablePanel

if TYPE_CHECKING:
    from .panel import Panel

__all__ = [
    "agreement",
    "app",
    "course",
    "dispute",
    "editor",
    "lab",
    "play",
    "referee",
    "replay",
    "rule_book",
    "rule_sheet",
]


def play(
    players: int | Sequence[BotLike] | None = None,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    seed: Seed | None = None,
    *,
    lang: str | None = None,
    resume: Game | PathLike | None = None,
    suggest: bool = False,
    auto: bool = False,
    pace: float = PACES["usual"],
) -> TablePanel | Lobby:
    """The table, or with no game described, a form that asks for one.

    In `players`, a bot's name or a function seats that bot, and any other text a person; the default is you and two
    "steady" bots. `resume` is a game or a save to play on, and `rules` then only hands in the extras that it needs.
    `suggest` shows what "steady" would do, `auto` plays forced moves, and `pace` is the seconds that a bot waits.
    """
    lang = language(lang)
    if not isinstance(pace, Real) or not 0 <= float(pace) <= 60:
        raise error("wrong_type", place="pace", value=brief(pace), example="0.5")
    if all(given is None for given in (players, rules, edition, seed, resume)):
        return Lobby(lang, auto, suggest=suggest, pace=pace)
    if resume is None:
        sitting = Sitting.new(3 if players is None else players, rules, edition, seed, lang)
    else:
        game, notes = (
            (resume.copy(), TableNotes()) if isinstance(resume, Game) else load_game(resume, as_rules(rules).extras)
        )
        sitting = Sitting.restored(game, notes)
        if players is not None:
            sitting = Sitting(game, checked_list(seated(players, lang)[1], "players", len(game.seats)), notes.practice)
    sitting.auto = auto
    table = TablePanel(sitting, lang, suggest=suggest, pace=pace, offer_resume=resume is None)
    if resume is None and (doubts := misspelt_bots(sitting, lang)):
        table._warn(doubts)
    return table


def course(lesson: str | None = None, *, lang: str | None = None) -> Panel:
    """The lessons, from the one named or else from the first step not yet solved."""
    return LessonPanel(lesson, lang)


def rule_book(
    rules: Rules | PathLike | None = None, edition: Edition | PathLike | None = None, *, lang: str | None = None
) -> Panel:
    """Every rule with its standing, and a search."""
    return RuleBookPanel(prepare(as_edition(edition), as_rules(rules)), lang)


def rule_sheet(
    rules: Rules | PathLike | None = None, edition: Edition | PathLike | None = None, *, lang: str | None = None
) -> RuleSheet:
    """Just the rules agreed. Its `save(path)` writes a page to print."""
    return RuleSheet(as_rules(rules), as_edition(edition), language(lang))


def dispute(switch: str, *, agreement: PathLike | None = None, lang: str | None = None) -> Panel:
    """The readings of one switch, side by side. The choice goes into `agreement`, by default agreement.toml."""
    from .dispute_panel import DisputePanel

    return DisputePanel(switch, agreement, lang)


def agreement(path: PathLike | None = None, *, lang: str | None = None) -> AgreementPanel:
    """The agreement in `path`, by default agreement.toml, as a form."""
    return AgreementPanel(path, lang)


def referee(
    players: int | Sequence[str] = 3,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    *,
    lang: str | None = None,
) -> Panel:
    """Answers questions about a real table: under `rules`, or else under agreement.toml if there is one."""
    if rules is not None:
        as_rules(rules)
    names = [""] * checked_number(players, "players", 2, 6) if isinstance(players, int) else Game(players).names
    return RefereePanel(names, rules, as_edition(edition), lang)


def editor(path: PathLike = "my-box.toml", edition: Edition | None = None, *, lang: str | None = None) -> EditorPanel:
    """Edits the box in `path`. It starts from `edition` if given, else from that file, else from ours."""
    return EditorPanel(path, None if edition is None else as_edition(edition), lang)


def replay(
    game: Game | PathLike | None = None, *, extras: Sequence[Extra] = (), lang: str | None = None
) -> ReplayPanel:
    """Steps through a game or a save; with neither, offers the table's autosaves."""
    return ReplayPanel(game, extras, lang)


def lab(
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    games: int = 500,
    *,
    lang: str | None = None,
) -> Panel:
    """`compare` and `sweep` with dropdowns and sliders."""
    from .lab_panel import LabPanel

    return LabPanel(as_rules(rules), as_edition(edition), checked_number(games, "games", 1), lang)


def app(*, lang: str | None = None) -> Panel:
    """All the panels under tabs."""
    from .app_panel import AppPanel

    return AppPanel(lang)
