"""Icons of goods, actions, players and dice. Each is centred on (x, y) and is `size` wide."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from ..engine import Edition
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
# For each icon: its colour, and the names of the goods that it depicts.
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
_PIPS = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}  # cells of a 3×3 grid, numbered row by row


class GoodIcon(NamedTuple):
    """How a good is shown: by the icon named `icon`, or by its `number` if the icons have run out."""

    icon: str
    colour: str
    number: int = 0


@cache
def _load_icons() -> Mapping[str, str]:
    return dict(json.loads((DATA_DIR / "icons.json").read_text(encoding="utf-8")))


def draw_icon(name: str, x: float, y: float, size: float, colour: str) -> Group:
    """An icon from data/icons.json."""
    return Group([PathShape(_load_icons()[name], Paint(colour))], x - size / 2, y - size / 2, size / _ICON_SIZE)


def _draw_monogram(letters: str, x: float, y: float, size: float, colour: str, background: str) -> Group:
    height = size * (0.58 if len(letters) < 2 else 0.42)
    label = Text(x, y + height * 0.3, letters, height, background, "middle", bold=True, serif=True)
    return Group([draw_icon("seal", x, y, size, colour), label])


def draw_action_icon(
    action: str, name: str, x: float, y: float, size: float, colour: str, background: str = PAPER
) -> Shape:
    """The icon of a card's action or a timeline event. An extra gets a seal with the first letter of its `name`."""
    if action in _ACTION_ICONS:
        return draw_icon(_ACTION_ICONS[action], x, y, size, colour)
    return _draw_monogram(name.strip()[:1].upper(), x, y, size, colour, background)


@lru_cache(maxsize=16)
def assign_good_icons(edition: Edition) -> dict[str, GoodIcon]:
    """A distinct icon for each good, by id: a picture of the good if its name is known, otherwise a generic symbol."""
    unused = {name: (colour, set(normalize_name(keywords).split())) for name, (colour, keywords) in _GOOD_ICONS.items()}
    fallbacks = iter(_FALLBACK_ICONS)
    colours = cycle(_FALLBACK_COLOURS)
    icons = {}
    for number, (id, good) in enumerate(edition.goods.items(), 1):
        names = {normalize_name(name) for name in good.name}
        if match := next((name for name, (_, keywords) in unused.items() if names & keywords), None):
            icons[id] = GoodIcon(match, unused.pop(match)[0])
        else:
            icons[id] = GoodIcon(next(fallbacks, ""), next(colours), number)
    return icons


def draw_good_icon(icon: GoodIcon, x: float, y: float, size: float, background: str = PAPER) -> Shape:
    """A good's icon: in its own colour on a `PAPER` background, and in `PAPER` on any other."""
    colour = icon.colour if background == PAPER else PAPER
    if icon.icon:
        return draw_icon(icon.icon, x, y, size, colour)
    return _draw_monogram(str(icon.number), x, y, size, colour, background)


def draw_player_icon(seat: int, x: float, y: float, size: float, outline: float = 0) -> Group:
    """A seat's symbol in its colour, with a light outline of the given width."""
    style = PLAYER_STYLES[seat]
    return Group(
        [PathShape(style.path, Paint(style.colour, PAPER if outline else "", outline))], x, y, size / _ICON_SIZE
    )


def draw_die(face: int, x: float, y: float, size: float, colour: str = PAPER) -> Group:
    """A die showing `face`, white by default."""
    pips = "".join(circle_path(int(cell) % 3 * 6 - 6, int(cell) // 3 * 6 - 6, 2.3) for cell in _PIPS[face])
    ink = INK if colour == PAPER else PAPER
    body = rectangle(-11.5, -11.5, 23, 23, Paint(colour, ink, 1.3), 4.5)
    return Group([body, PathShape(pips, Paint(ink))], x, y, size / _ICON_SIZE)
