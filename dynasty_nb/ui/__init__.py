"""The panels. Each function gives one, to be shown as a cell's last line; `lang` is "en" or "ru".

Only these functions read the current language and workspace. They hand them to the panel as its `Context`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from ..bots.factory import BotLike
from ..engine import Edition, Extra, Game, PathLike, Rules, Seed, error
from ..engine.edition import as_edition
from ..engine.errors import check_bool, check_choice, check_int, check_list, format_value, is_integer
from ..engine.game import check_player_names
from ..engine.hooks import normalize_extras
from ..engine.hooks.step_limit import limit_rule_steps
from ..engine.randomness import as_seed
from ..engine.rules import as_rules
from ..files.paths import as_path
from ..files.saves import SaveMetadata
from ..lab.arguments.misplaced import explain_misplaced_arguments
from ..lab.arguments.seats import check_players
from ..match import Match
from ..match.seats import assign_seats, misspelt_bots_warning, replaced_bots_warning
from ..render.print_kit.document import PrintKit
from ..room import Room, RoomSetup
from ..teach.puzzles.puzzle_queue import THEME_CHOICES, PuzzleQueue
from ..teach.tutorial.disputes import get_dispute
from ..teach.tutorial.lessons import get_lesson
from ..text import language
from ..text.narrator import display_names
from ..workspace import Workspace, load_game
from ..workspace.autosaves import copies_last
from ..workspace.edition_file import DEFAULT_EDITION_FILE
from ..workspace.preferences import MAX_PACE
from .panels.agreement.model import AgreementModel
from .panels.agreement.panel import AgreementPanel
from .panels.agreement.rule_sheet import RuleSheet
from .panels.app.model import AppModel
from .panels.contents.panel import DisputesContents, TutorialContents
from .panels.course.figures import FIGURE_NAMES, lesson_figure
from .panels.course.lesson import LessonPanel
from .panels.course.model import CourseModel, LessonModel, QuizModel
from .panels.course.panel import CoursePanel
from .panels.course.quiz import QuizPanel
from .panels.dispute.model import DisputeModel
from .panels.editor.model import EditorModel
from .panels.editor.panel import EditorPanel
from .panels.lobby.model import LobbyModel
from .panels.lobby.panel import LobbyPanel
from .panels.puzzles.model import PuzzlesModel
from .panels.puzzles.panel import PuzzlesPanel
from .panels.referee.model import RefereeModel
from .panels.referee.panel import RefereePanel
from .panels.replay.model import ReplayModel
from .panels.replay.panel import ReplayPanel
from .panels.rule_book.model import RuleBookModel
from .panels.rule_book.panel import RuleBookPanel
from .panels.table.match_panel import MatchPanel, first_game_match
from .panels.table.model import MatchModel, ViewerModel
from .widgets import Context, Panel
from .widgets.model import EditionChoice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "agreement",
    "app",
    "contents",
    "course",
    "dispute",
    "editor",
    "first_game",
    "lab",
    "lesson",
    "play",
    "plot_dispute",
    "plot_lesson",
    "print_kit",
    "puzzles",
    "quiz",
    "referee",
    "replay",
    "rule_book",
    "rule_sheet",
]


def _open_room(setup: RoomSetup | None, workspace: Workspace) -> Room:
    from ..server.rooms.hosting import open_room

    return open_room(setup, workspace)


def _current_context(lang: str | None) -> Context:
    workspace = Workspace.current()
    return Context(language(lang), workspace, open_room=None if workspace.site else _open_room)


@limit_rule_steps()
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
    pace: float | None = None,
) -> MatchPanel | LobbyPanel:
    """A table to play at. If no game is described, a form asks for one first.

    In `players`, a bot's name or a function seats that bot, and any other text a person; the default is you and two
    "steady" bots. `resume` is a game or a save to play on; `players` then only says who is a bot, seat by seat, and
    `rules` only hands in the extras that it needs.
    `suggest` has the coach suggest each move, `auto` plays forced moves, and `pace` is the seconds that a bot waits;
    left out, it is the pace last chosen at a table.

    The form follows the agreement. A game described here is played by just the rules given, or else by the defaults.

    >>> table = play(["You", "steady"], Rules(raise_price=50), Edition.short())
    >>> table.game.names
    ('You', 'Steady')
    """
    context = _current_context(lang)
    if pace is not None and (not isinstance(pace, Real) or pace < 0 or not pace <= MAX_PACE):
        raise error("wrong_type", place="pace", value=format_value(pace), example="0.5")
    settings = (check_bool(suggest, "suggest"), check_bool(auto, "auto"), None if pace is None else float(pace))
    if all(given is None for given in (players, rules, edition, seed, resume)):
        return LobbyPanel(context, LobbyModel(EditionChoice(context.workspace.club_edition), *settings))
    if resume is None:
        match = Match.new(3 if players is None else players, rules, edition, seed, context.lang)
        warning = misspelt_bots_warning([match.game.names[seat] for seat in match.people], context.lang)
        resumable = context.workspace.autosaves.find_resumable(match.game)
        return MatchPanel(context, MatchModel(match, *settings, resumable, warning))
    extras = as_rules(rules).extras
    game, metadata = (resume.copy(), SaveMetadata()) if isinstance(resume, Game) else load_game(resume, extras)
    if players is None:
        match = Match.restored(game, metadata)
    else:
        seats = check_list(assign_seats(players, context.lang)[1], "players", len(game.seats))
        match = Match(game, seats, practice=metadata.practice, is_copy=metadata.may_be_copy)
    return _make_resumed_table(context, MatchModel(match, *settings), metadata)


def _make_resumed_table(context: Context, model: MatchModel, metadata: SaveMetadata) -> MatchPanel:
    """The table for a resumed game. If the cell was run before, it offers the autosave with the later moves."""
    game = model.match.game
    saves = copies_last(context.workspace.autosaves.recent())
    if saved := next((each for each in saves if each.is_continuation_of(game)), None):
        model.match.postpone_saving()
        metadata = metadata if metadata.bots else saved.metadata  # a `Game` and its own saves do not say who was a bot
        if saved.is_unfinished and saved.move_count > len(game.moves) and saved.can_open_with(game.rules.extras):
            model.resumable = saved
    names = display_names(game.names, context.lang)
    model.warning = replaced_bots_warning(metadata.bots, model.match.metadata.bots, names, context.lang)
    return MatchPanel(context, model)


def _optional_path(agreement: PathLike | None) -> Path | None:
    return None if agreement is None or (isinstance(agreement, str) and not agreement) else as_path(agreement)


def _given_or_agreed(rules: Rules | PathLike | None) -> Rules:
    return Workspace.current().agreement().read_rules() if rules is None else as_rules(rules)


def _check_sources(rules: Rules | PathLike | None, edition: Edition | PathLike | None) -> None:
    """Raises an error for a file that does not open. The panel gets the paths, so that it sees later changes."""
    as_rules(rules)
    as_edition(edition)


def contents(notebook: str = "tutorial", *, lang: str | None = None) -> Panel:
    """The contents of the "tutorial", with what is solved, or of the "disputes", with the readings chosen.

    Its links lead to the sections of that notebook, so they work only there.
    """
    panels = {"tutorial": TutorialContents, "disputes": DisputesContents}
    panel: Panel = panels[check_choice(notebook, "notebook", panels)](_current_context(lang))
    return panel


def course(lesson: str | None = None, *, lang: str | None = None) -> Panel:
    """The lessons, from the one named or else from the first step not yet solved."""
    model = CourseModel()
    if lesson is not None:
        model.lessons.step_index = model.lessons.first_step_index(get_lesson(lesson))
    return CoursePanel(_current_context(lang), model)


def lesson(name: str, *, lang: str | None = None) -> Panel:
    """The exercises of one lesson, for a page that explains it. They count towards the course."""
    return LessonPanel(_current_context(lang), LessonModel([get_lesson(name)], explains=False))


def plot_lesson(name: str, ax: Axes | None = None, *, lang: str | None = None) -> Axes:
    """The figure of a lesson, or of the "table", or of a "whole_trick". It returns its matplotlib axes."""
    from ..render.plots import plot_picture

    return plot_picture(lesson_figure(check_choice(name, "name", FIGURE_NAMES), language(lang)), ax)


def quiz(seed: Seed | None = None, *, lang: str | None = None) -> Panel:
    """A question for each lesson, on fresh positions. Each mistake leads back to its lesson."""
    return QuizPanel(_current_context(lang), QuizModel(seed))


def puzzles(
    theme: str | None = None, seed: Seed | None = None, *, count: int | None = None, lang: str | None = None
) -> Panel:
    """Positions in which one move is clearly best, from the easiest on. Your own reviewed mistakes come among them.

    `theme` is "raise", "lead", "lose" (a trick, on purpose), "target", "moscow", "yarlyk" or "clock", or "mistakes" for
    just your own. A `seed` gives everyone the same order, and `count` only so many puzzles, spread over the
    difficulties. Either leaves your own mistakes out.
    """
    queue = PuzzleQueue(
        theme=None if theme is None else check_choice(theme, "theme", THEME_CHOICES),
        seed=None if seed is None else as_seed(seed),
        count=None if count is None else check_int(count, "count", 1),
    )
    return PuzzlesPanel(_current_context(lang), PuzzlesModel(queue))


def first_game(*, lang: str | None = None) -> MatchPanel:
    """A short game against two bots, with a move suggested and each thing explained when it first happens.

    If the last such game was left unfinished, it is continued.
    """
    context = _current_context(lang)
    match = first_game_match(context)
    match.postpone_saving()  # the tutorial shows this panel unasked, which must not rewrite the save
    return MatchPanel(context, MatchModel(match))


def rule_book(
    rules: Rules | PathLike | None = None, edition: Edition | PathLike | None = None, *, lang: str | None = None
) -> Panel:
    """Every rule with its standing, and a search: under `rules`, or else as agreed."""
    _check_sources(rules, edition)
    return RuleBookPanel(_current_context(lang), RuleBookModel(rules, edition))


def rule_sheet(
    rules: Rules | PathLike | None = None, edition: Edition | PathLike | None = None, *, lang: str | None = None
) -> RuleSheet:
    """A sheet of the `rules` given, or else of those agreed. Its `save(path)` writes a page to print."""
    return RuleSheet(_given_or_agreed(rules), as_edition(edition), language(lang))


def print_kit(
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    lang: str | None = None,
    *,
    paper: str = "A4",
    parts: str | Iterable[str] | None = None,
    cards: str | Iterable[str] | None = None,
    backs: bool = False,
    players: int | None = None,
) -> PrintKit:
    """The game to print and play, under `rules`, or else as agreed. Its `save(path)` writes one PDF.

    `paper` is "A4" or "Letter". `parts` are some of "cover", "changes", "rules", "aid", "board", "cards", "mats",
    "timeline", "battles", "yarlyk", "tokens" and "money"; `cards` names single cards instead of the deck. With neither,
    it is the whole kit. `backs` adds the cards' backs, and `players` is how many get mats, tokens and money: by
    default six, or fewer if the deck or the map is too small for six.

    >>> print_kit(cards=["red 4 city"], paper="Letter").save("lost-card.pdf")
    """
    return PrintKit(_given_or_agreed(rules), as_edition(edition), language(lang), paper, parts, cards, backs, players)


def dispute(switch: str, *, agreement: PathLike | None = None, lang: str | None = None, story: bool = True) -> Panel:
    """The readings of one switch, side by side. The choice goes into `agreement`, by default agreement.toml.

    `story=False` leaves out the story and the example, for a page that shows them itself.
    """
    from .panels.dispute.panel import DisputePanel

    model = DisputeModel(switch, _optional_path(agreement), check_bool(story, "story"))
    return DisputePanel(_current_context(lang), model)


def plot_dispute(switch: str, ax: Axes | None = None, *, lang: str | None = None) -> Axes:
    """How one example comes out under each reading of a switch. It returns its matplotlib axes."""
    from ..render.plots import plot_picture
    from .panels.dispute import dispute_html

    return plot_picture(dispute_html.dispute_figure(get_dispute(switch), language(lang)), ax)


def agreement(path: PathLike | None = None, *, lang: str | None = None) -> AgreementPanel:
    """The agreement in `path`, by default agreement.toml, as a form."""
    context = _current_context(lang)
    return AgreementPanel(context, AgreementModel(_optional_path(path), EditionChoice(context.workspace.club_edition)))


def referee(
    players: int | Sequence[str] = 3,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    *,
    lang: str | None = None,
) -> Panel:
    """Keeps the score of a real table and answers questions about it: under `rules`, or else as agreed.

    The score is kept on disk, and a referee for the same `players` and `edition` goes on with it.
    """
    _check_sources(rules, edition)
    names = check_player_names(players)
    model = RefereeModel([""] * len(names) if is_integer(players) else names, rules, edition or Edition.default())
    return RefereePanel(_current_context(lang), model)


def editor(path: PathLike | None = None, edition: Edition | None = None, *, lang: str | None = None) -> EditorPanel:
    """Edits the edition in `path`. It starts from `edition` if given, else from that file, else from the default.

    With neither, it reopens the edition that was last worked on in this folder. The default file is my-box.toml.
    """
    if edition is None:
        return EditorPanel(_current_context(lang), EditorModel(None if path is None else as_path(path)))
    model = EditorModel(as_path(DEFAULT_EDITION_FILE if path is None else path), as_edition(edition))
    return EditorPanel(_current_context(lang), model)


@limit_rule_steps()
def replay(
    game: Game | PathLike | None = None, *, extras: Sequence[Extra] = (), lang: str | None = None
) -> ReplayPanel:
    """Steps through a game or a save; with neither, offers the table's autosaves."""
    model = ReplayModel(extras=normalize_extras(extras))
    if isinstance(game, Game):
        model.viewer = ViewerModel(game, SaveMetadata())
    else:
        model.path = game
    return ReplayPanel(_current_context(lang), model)


def replay_position(game: Game, at_move: int, seat: int | None, caption: str, lang: str | None) -> ReplayPanel:
    """For reports on bots: the game after `at_move` moves, with one `seat`'s hand shown, under a `caption`."""
    bots = [] if seat is None else [None if other == seat else "steady" for other in game.seats]
    viewer = ViewerModel(game, SaveMetadata(bots=bots), at_move)
    return ReplayPanel(_current_context(lang), ReplayModel(viewer, caption=caption))


@explain_misplaced_arguments
def lab(
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    games: int | None = None,
    *,
    players: int | None = None,
    lang: str | None = None,
) -> Panel:
    """`compare`, `diagnose`, `sweep` and `tune` as a form, which starts from `rules`, or else from the agreement.

    Unless `games` is given, a comparison plays until it is settled, for a minute at most. `players` is the number
    of bots at a table that the form starts with.
    """
    from .panels.lab import LabModel, LabPanel

    _check_sources(rules, edition)
    fixed = None if games is None else check_int(games, "games", 1)
    model = LabModel(rules, edition or Edition.default(), fixed)
    if players is not None:
        model.experiment.players = check_players(players)
    return LabPanel(_current_context(lang), model)


def app(*, lang: str | None = None) -> Panel:
    """A front page, and all the panels in four places. With no `lang`, it is in the language last chosen there."""
    from .panels.app.panel import AppPanel

    return AppPanel(_current_context(lang), AppModel(), uses_preferred_language=lang is None)
