"""The signs of goods, cards, events, players and dice. Each is drawn about a point, `size` across."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from ..engine.edition import Edition
from ..engine.names import normalize_name
from ..engine.rules import MARKETS
from .colours import INK, PAPER, PLAYER_STYLES
from .shapes import Group, Paint, PathShape, Shape, Text, circle_path, rectangle

DATA_DIR = Path(__file__).parent / "data"
_ICON_SIZE = 24
_ACTION_ICONS = {
    **{action: action for action in ("city", "key", "merchant", "campaign", "treasure", "gift", "yarlyk", "time")},
    **dict.fromkeys(MARKETS, "market"),
    "nothing": "church",
    "annex": "key",
    "gain": "treasure",
    "all_pay": "pay",
    "all_collect": "merchant",
    "yarlyk_returns": "yarlyk",
    "end": "crown",
}
# For each icon, its colour and the goods that it suits.
_GOOD_ICONS = {
    "furs": ("#7a4a1e", "furs fur pelts меха мех пушнина"),
    "honey": ("#b87400", "honey mead мёд"),
    "flax": ("#3868b5", "flax linen hemp лён пенька"),
    "grain": ("#67800f", "grain bread wheat rye хлеб зерно пшеница рожь"),
    "fish": ("#1f7590", "fish caviar рыба икра"),
    "timber": ("#2c6b3c", "timber wood лес древесина"),
    "iron": ("#4d5560", "iron copper weapons железо медь оружие"),
    "salt": ("#6d7f94", "salt stone соль камень"),
    "wax": ("#a8831a", "wax воск"),
    "cloth": ("#a8326e", "cloth silk wool сукно ткани шёлк шерсть"),
    "wine": ("#86203a", "wine вино"),
    "gem": ("#6a4bb0", "gems amber silver gold самоцветы янтарь серебро золото"),
}
_FALLBACK_ICONS = ("barrel", "leaf", "wheel", "bell", "moon", "banner", "cross", "star")
_FALLBACK_COLOURS = ("#8a4b12", "#2f7a45", "#3f5aa8", "#a23a3a", "#6a4bb0")
_PIPS = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}  # places in a grid of three by three


class GoodIcon(NamedTuple):
    """An `draw_icon`, or where those have run out, a `number`."""

    icon: str
    colour: str
    number: int = 0


@cache
def _load_icons() -> Mapping[str, str]:
    return dict(json.loads((DATA_DIR / "icons.json").read_text(encoding="utf-8")))


def draw_icon(name: str, x: float, y: float, size: float, colour: str) -> Group:
    return Group([PathShape(_load_icons()[name], Paint(colour))], x - size / 2, y - size / 2, size / _ICON_SIZE)


def _draw_monogram(letters: str, x: float, y: float, size: float, colour: str, ground: str) -> Group:
    height = size * (0.58 if len(letters) < 2 else 0.42)
    mark = Text(x, y + height * 0.3, letters, height, ground, "middle", bold=True, serif=True)
    return Group([draw_icon("seal", x, y, size, colour), mark])


def draw_action_icon(
    action: str, name: str, x: float, y: float, size: float, colour: str, ground: str = PAPER
) -> Shape:
    """For a card or an event. A user's own has a seal with the first letter of its `name`."""
    if action in _ACTION_ICONS:
        return draw_icon(_ACTION_ICONS[action], x, y, size, colour)
    return _draw_monogram(name.strip()[:1].upper(), x, y, size, colour, ground)


@lru_cache(maxsize=16)
def assign_good_icons(edition: Edition) -> dict[str, GoodIcon]:
    """A different sign for each good: its likeness if we have one, or else an emblem."""
    unused = {name: (colour, set(normalize_name(words).split())) for name, (colour, words) in _GOOD_ICONS.items()}
    emblems = iter(_FALLBACK_ICONS)
    colours = cycle(_FALLBACK_COLOURS)
    signs = {}
    for number, (id, good) in enumerate(edition.goods.items(), 1):
        names = {normalize_name(name) for name in good.name}
        if likeness := next((name for name, (_, words) in unused.items() if names & words), None):
            signs[id] = GoodIcon(likeness, unused.pop(likeness)[0])
        else:
            signs[id] = GoodIcon(next(emblems, ""), next(colours), number)
    return signs


def draw_good_icon(sign: GoodIcon, x: float, y: float, size: float, ground: str = PAPER) -> Shape:
    """In its own colour on paper, and in white on any other ground."""
    colour = sign.colour if ground == PAPER else PAPER
    if sign.icon:
        return draw_icon(sign.icon, x, y, size, colour)
    return _draw_monogram(str(sign.number), x, y, size, colour, ground)


def draw_player_icon(seat: int, x: float, y: float, size: float, rim: float = 0) -> Group:
    style = PLAYER_STYLES[seat]
    return Group([PathShape(style.path, Paint(style.colour, PAPER if rim else "", rim))], x, y, size / _ICON_SIZE)


def draw_die(face: int, x: float, y: float, size: float, colour: str = PAPER) -> Group:
    """A white die, or one of a player's colour."""
    pips = "".join(circle_path(int(at) % 3 * 6 - 6, int(at) // 3 * 6 - 6, 2.3) for at in _PIPS[face])
    ink = INK if colour == PAPER else PAPER
    body = rectangle(-11.5, -11.5, 23, 23, Paint(colour, ink, 1.3), 4.5)
    return Group([body, PathShape(pips, Paint(ink))], x, y, size / _ICON_SIZE)
