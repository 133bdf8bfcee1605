"""The form in which the user names the players, and corrects the position."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from ....engine import DynastyError, error
from ....engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ....referee.board import BoardState
from ....referee.score_sheet import ScoreEntry
from ....render.html_fragments import seat_sign_html
from ....text.narrator import Narrator
from ....workspace import EditionSource
from ...widgets import ButtonGroup, ButtonSpec, PanelTools, request_focus, set_visible
from ...widgets.buttons import ReusableButton
from ...widgets.forms import EditionChooser
from ...widgets.model import EditionChoice
from ...widgets.number_fields import number_field, read_integer
from ..common import choice_button, field_grid
from .seats import colour_class

NO_HOLDER = -1


class _PlayerRow:
    def __init__(
        self, tools: PanelTools, seat: int, on_change: Callable[[str], None], on_remove: Callable[[int], None]
    ) -> None:
        def control(widget: w.ValueWidget, kind: str) -> w.ValueWidget:
            widget.tooltip = f"{unnamed}: {tools.say(kind)}"
            return tools.on_value_change(widget, partial(on_change, kind), f"dy-{kind}-{seat}")

        unnamed = tools.say("log.player", number=seat + 1)
        self.name = control(tools.make(w.Text, placeholder=unnamed, continuous_update=False), "name")
        self.coins = control(number_field(tools, step=10), "coins")
        self.tax = control(tools.make(w.Dropdown), "tax")
        label = tools.say("remove_player", number=seat + 1)
        remove = ButtonSpec(label, partial(on_remove, seat), f"dy-remove-seat dy-remove-seat-{seat}")
        self.remove = ReusableButton(tools, once=False, spec=remove).widget
        cells = [tools.html(seat_sign_html(seat)), self.name, self.coins, self.tax, self.remove]
        self.row = tools.box(cells, "dy-player", colour_class(seat))


class PositionForm:
    """Shows an entry of the score sheet, and passes the edited entry to `on_change`."""

    def __init__(self, tools: PanelTools, edition: EditionSource, on_change: Callable[[ScoreEntry], None]) -> None:
        self._tools = tools
        self._on_change = on_change
        self.edition_chooser = EditionChooser(tools, EditionChoice(edition), partial(self._on_field_change, "box"))
        self._entry = ScoreEntry((), self.edition_chooser.key)
        self._shown: object = None
        self._players = [
            _PlayerRow(tools, seat, self._on_field_change, self._remove_player) for seat in range(MAX_PLAYERS)
        ]
        self._add_button = ButtonGroup(tools, "dy-row", once=False)
        self._yarlyk = tools.make(w.Dropdown, tooltip=tools.say("yarlyk"))
        tools.on_value_change(self._yarlyk, partial(self._on_field_change, "holder"), "dy-holder")
        self._time = tools.make(w.Dropdown, tooltip=tools.say("now"))
        tools.on_value_change(self._time, partial(self._on_field_change, "time"), "dy-time")
        self._battles = ButtonGroup(tools, "dy-row", once=False)
        self._header = tools.box(map(tools.label, ("name", "coins", "tax")), "dy-player-headings")
        tokens = field_grid(tools, {"yarlyk": self._yarlyk, "now": self._time})
        self._tokens = tools.box([tokens, tools.label("battles_left"), self._battles.widget], "dy-column")
        players = [self._header, *(player.row for player in self._players), self._add_button.widget]
        edition_field = field_grid(tools, {"box": self.edition_chooser.widget})
        self.widget = tools.box([*players, edition_field, self._tokens], "dy-column", "dy-position-form")

    def show_details(self, is_shown: bool) -> None:
        """Shows or hides the coins, the tax and the tokens. Invalid input in a hidden field is dropped."""
        amounts = [field for player in self._players for field in (player.coins, player.tax)]
        for part in (self._header, *amounts, self._tokens):
            set_visible(part, is_shown)
        if not is_shown:
            self.discard_invalid_input()

    def _add_player(self) -> None:
        names = self._entry.names
        self._on_change(self._entry._replace(names=(*names, "")))
        request_focus(self._players[len(names)].name)

    def _remove_player(self, seat: int) -> None:
        count = len(self._entry.names)
        if seat < count and count > MIN_PLAYERS:  # a notebook may send a click on a button that has just gone
            self._on_change(self._entry.without_seat(seat))

    @property
    def _active_rows(self) -> list[_PlayerRow]:
        return self._players[: len(self._entry.names)]

    def read_coins(self) -> tuple[int, ...]:
        """The players' coins as typed. Raises an error if a field has been given an invalid amount."""
        shown = dict(enumerate(self._entry.score.coins))
        label = self._tools.say("coins")
        return tuple(
            shown[seat] if shown.get(seat) == player.coins.value else read_integer(player.coins, label)
            for seat, player in enumerate(self._active_rows)
        )

    @property
    def has_invalid_input(self) -> bool:
        """Whether a field holds something that was refused."""
        try:
            self.read_coins()
            self._read_names()
        except DynastyError:
            return True
        return False

    def discard_invalid_input(self) -> None:
        """Makes the next `show_score` overwrite the invalid input."""
        self._shown = None

    def _read_names(self) -> tuple[str, ...]:
        names = tuple(player.name.value.strip() for player in self._active_rows)
        for name in names:
            if len(name) > MAX_NAME_LENGTH:
                raise error("bad_name", value=name[:MAX_NAME_LENGTH], limit=MAX_NAME_LENGTH)
        return names

    def _on_field_change(self, field: str) -> None:
        """Reads only that field, as the others may show values that were adjusted to fit the edition and rules."""
        entry = self._entry
        if field == "box":
            self._on_change(entry._replace(edition_key=self.edition_chooser.key))
        elif field == "name":
            self._on_change(entry._replace(names=self._read_names()))
        else:
            self._on_change(entry._replace(score=self._read_score(field)))

    def _read_score(self, field: str) -> BoardState:
        score = self._entry.score
        if field == "coins":
            return score._replace(coins=self.read_coins())
        if field == "tax":
            return score._replace(tax=tuple(player.tax.value for player in self._active_rows))
        if field == "holder":
            return score._replace(yarlyk=None if self._yarlyk.value == NO_HOLDER else self._yarlyk.value)
        return score._replace(time=self._time.value, is_over=False)

    def _toggle_battle(self, battle: str) -> None:
        score = self._entry.score
        won = tuple(sorted(set(score.won) ^ {battle}))
        self._on_change(self._entry._replace(score=score._replace(won=won)))

    def show_players(self, entry: ScoreEntry) -> None:
        """Shows the players and the choice of edition. It works even if that edition does not open."""
        self._entry = entry
        self.edition_chooser.select(entry.edition_key)
        count = len(entry.names)
        add = ButtonSpec(self._tools.say("add_player"), self._add_player, "dy-add_player")
        self._add_button.show([add] if count < MAX_PLAYERS else [])
        for seat, player in enumerate(self._players):
            set_visible(player.row, seat < count)
            player.remove.disabled = count <= MIN_PLAYERS
        with self._tools.muted():
            for player, name in zip(self._players, entry.names, strict=False):
                player.name.value = name

    def show_score(self, score: BoardState, narrator: Narrator) -> None:
        """Shows the entry's `score`, which the caller has fitted to the narrator's edition and rules."""
        tools = self._tools
        config = narrator.config
        seats = [(name, seat) for seat, name in enumerate(narrator.names)]
        tools.set_options(self._yarlyk, [(tools.say("in_bank"), NO_HOLDER), *seats], score.yarlyk)
        steps = config.timeline if score.is_over else config.timeline[:-1]
        tools.set_options(self._time, [(narrator.describe_step(step), at) for at, step in enumerate(steps)], score.time)
        for player, coins, rate in zip(self._active_rows, score.coins, score.tax, strict=True):
            tools.set_options(player.tax, [(f"{step}%", step) for step in config.edition.tax], rate)
            if self._shown != (self._entry, score):  # until then, invalid input stays beside its error
                with tools.muted():
                    player.coins.value = coins
        self._shown = self._entry, score
        battles = [
            choice_button(battle.name(tools.lang), partial(self._toggle_battle, id), "dy-won", id not in score.won)
            for id, battle in config.edition.battles.items()
        ]
        self._battles.show(battles)
