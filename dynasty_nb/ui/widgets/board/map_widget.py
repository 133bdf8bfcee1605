"""The map in its layers, with a transparent button over each city."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import ipywidgets as w

from ....engine.edition import Edition
from ....render.animation import STILL, Cues
from ....render.map.layout import HEIGHT, ROOMY_GAP, WIDTH
from ....render.map.renderer import Atlas, Badge, atlas_of
from ....render.svg import svg
from ..buttons import Buttons, Choice
from ..tools import HIDDEN, Kit, reveal

MOST_BUTTONS = 200  # more cities are too small to hit, and are picked from a list


class MapView:
    def __init__(
        self, kit: Kit, on_city: Callable[[str], object] | None = None, listed_elsewhere: bool = False
    ) -> None:
        """If its cities are `listed_elsewhere`, the Tab key passes the map by, and a big board gets no list."""
        self._kit, self._on_city, self._listed_elsewhere = kit, on_city, listed_elsewhere
        self._atlas: Atlas | None = None
        self._ground, self._realms, self._marks = (kit.html("", f"dy-{name}") for name in ("ground", "realms", "marks"))
        self._spots = Buttons(kit, "dy-spots", once=False, tabbable=not listed_elsewhere)
        self._places = kit.html("", HIDDEN)
        self._list = kit.watch(w.Dropdown(), self._listed_city_picked, "dy-city-list", HIDDEN)
        self.widget = kit.box(
            [self._ground, self._realms, self._marks, self._spots.box, self._places, self._list], "dy-map"
        )

    def show(self, edition: Edition, owners: Mapping[str, int], names: Sequence[str] = (), cues: Cues = STILL) -> None:
        """Shows who holds what. The marks stay as they are."""
        atlas = atlas_of(edition, self._kit.lang)
        if atlas is not self._atlas:
            self._atlas, self._ground.value = atlas, svg(atlas.ground)
            if self._on_city:
                self._offer_cities(atlas, self._on_city)
        self._realms.value = svg(atlas.realms(owners, cues)._replace(description=atlas.description(owners, names)))

    def mark(self, lit: Collection[str] = (), badges: Mapping[str, Badge] = {}, ringed: Collection[str] = ()) -> None:
        """Cities that are `lit` can be picked, and `ringed` ones are pointed out."""
        self._marks.value = svg(self._atlas.marks(lit, badges, ringed)) if self._atlas and (lit or ringed) else ""

    def _offer_cities(self, atlas: Atlas, on_city: Callable[[str], object]) -> None:
        kit, edition = self._kit, atlas.edition
        names = {id: city.name(kit.lang) for id, city in edition.cities.items()}
        has_buttons = len(names) <= MOST_BUTTONS
        choices = []
        for at, (id, name) in enumerate(names.items() if has_buttons else ()):
            tip = f"{name} ({edition.goods[edition.cities[id].good].name(kit.lang)})"
            choices.append(Choice(name, partial(on_city, id), f"dy-city dy-city-{at}", tip))
        self._spots.show(choices)
        if choices:
            self._place_buttons(atlas)
        has_list = not has_buttons and not self._listed_elsewhere
        listed = sorted((name, id) for id, name in names.items()) if has_list else []
        kit.set_options(self._list, [(kit.say("table.pick_from_list"), None), *listed], None)
        reveal(self._list, has_list)

    def _place_buttons(self, atlas: Atlas) -> None:
        """By one stylesheet: a layout widget for each button would take longer than all the rest of the table."""
        size = f"{0.75 * ROOMY_GAP * atlas.scale / WIDTH:.2%}"
        rules = [f".dy-city{{--size:{f'max({size},40px)' if atlas.scale == 1 else size}}}"]
        rules += [
            f".dy-city-{at}{{left:{x / WIDTH:.2%};top:{y / HEIGHT:.2%}}}"
            for at, (x, y) in enumerate(atlas.spots.values())
        ]
        scope = f"dy-spots-{zlib.crc32(''.join(rules).encode()):x}"
        self._spots.box._dom_classes = ("dy-buttons", "dy-spots", scope)
        self._places.value = f"<style>{''.join(f'.{scope} {rule}' for rule in rules)}</style>"

    def _listed_city_picked(self) -> None:
        city = self._list.value
        with self._kit.quietly():
            self._list.index = 0
        if city is not None and self._on_city:
            self._on_city(city)
