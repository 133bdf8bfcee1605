"""The players' names, signs and colours, as every part of the referee shows them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ....match.seats import fill_names
from ....referee.score_sheet import ScoreEntry
from ....render.colours import PLAYER_STYLES
from ....render.html import Html, tag
from ...widgets import ButtonSpec
from ..common import choice_button


def player_names(entry: ScoreEntry) -> list[str]:
    """The names, all different. A `Narrator` translates that of a player who was given none."""
    return fill_names(entry.names)


def colour_class(seat: int) -> str:
    """The CSS class that sets the variable `--dy-player-colour`."""
    return f"dy-player-colour-{seat}"


def colour_styles() -> Html:
    """The stylesheet that defines each `colour_class`."""
    rules = (f".{colour_class(seat)}{{--dy-player-colour:{each.colour}}}" for seat, each in enumerate(PLAYER_STYLES))
    return tag("style", Html("".join(rules)))


def seat_buttons(
    names: Sequence[str], on_click: Callable[[int], None], classes: str, chosen: int | None
) -> list[ButtonSpec]:
    """A button for each player, with their colour, sign and name."""
    return [
        choice_button(
            f"{PLAYER_STYLES[seat].glyph} {name}",
            partial(on_click, seat),
            f"{classes} dy-player-button {colour_class(seat)}",
            seat == chosen,
        )
        for seat, name in enumerate(names)
    ]
