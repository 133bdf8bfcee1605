"""The map as a picture, with a transparent button over each city."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import partial

import ipywidgets as w

from ...draw.layout import HEIGHT, WIDTH
from ...draw.map import painter
from ...engine.edition import Edition
from ..kit.buttons import Buttons, Choice
from ..kit.kit import Kit


class MapView:
    def __init__(self, kit: Kit, on_city: Callable[[str], object] | None = None, once: bool = True) -> None:
        self._lang, self._on_city = kit.lang, on_city
        self._image = w.Image(format="png", layout=kit.layout)
        self._spots = Buttons(kit, "dy-spots", once=once, own_layouts=True)
        self._shown: tuple[object, ...] = (None,)
        self.widget = kit.box([self._image, self._spots.box], "dy-map")

    def show(
        self,
        edition: Edition,
        owners: Mapping[str, int],
        targets: Mapping[str, str] = {},
        marked: Collection[str] = (),
    ) -> None:
        """`targets` are lit, each with its note; `marked` are ringed."""
        wanted = (edition, dict(owners), dict(targets), tuple(marked))
        if wanted == self._shown:
            return
        artist = painter(edition, self._lang)
        self._image.value = artist.png(owners, targets, marked)
        if self._on_city:
            choices = []
            for at, (id, city) in enumerate(edition.cities.items()):
                classes = f"dy-city dy-city-{at}" + " dy-target" * (id in targets)
                tip = f"{city.name(self._lang)} ({edition.goods[city.good].name(self._lang)})"
                choices.append(Choice("", partial(self._on_city, id), classes, tip))
            self._spots.show(choices)
        if edition != self._shown[0]:
            reach = artist.radius * 1.35
            for button, (x, y) in zip(self._spots.box.children, artist.spots.values(), strict=False):
                with button.layout.hold_sync():
                    button.layout.left, button.layout.width = f"{(x - reach) / WIDTH:.2%}", f"{2 * reach / WIDTH:.2%}"
                    button.layout.top, button.layout.height = f"{(y - reach) / HEIGHT:.2%}", f"{2 * reach / HEIGHT:.2%}"
        self._shown = wanted
