"""The map. Its background is drawn once and kept; each picture only adds owners and targets."""

from __future__ import annotations

import io
import threading
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, cast

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from PIL import Image

from ..engine.edition import Edition
from . import layout
from .layout import HEIGHT, LEGEND, WIDTH
from .style import GOLD, INK, PAPER, PARCHMENT, PLAYERS, ROUTE, good_glyph

SHARPNESS = 2
LONGEST_LABEL = 22
LAND = "#e7e0bd"


class MapPainter:
    """At 72 dpi a point is a pixel of the layout, so all sizes here are in those."""

    def __init__(self, edition: Edition, lang: str) -> None:
        self.edition, self.spots, self.scale = edition, layout.city_spots(edition), layout.scale(edition)
        self.radius = 15 * self.scale
        figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72), dpi=72 * SHARPNESS, facecolor=PARCHMENT)
        self._canvas = cast(Any, FigureCanvasAgg(figure))  # its methods have no type hints
        self._axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0), autoscale_on=False)
        self._axes.set_axis_off()
        self._lock = threading.Lock()
        self._canvas.draw()
        self._draw_land()
        self._draw_legend(lang)
        self.labels = self._draw_labels(lang)
        self._background = self._canvas.copy_from_bbox(figure.bbox)

    def _draw(self, artist: Any) -> None:
        artist.set_figure(self._axes.figure)
        artist.set_transform(self._axes.transData)
        self._axes.draw_artist(artist)

    def _text(self, x: float, y: float, text: str, size: float, colour: str = INK, **style: Any) -> Text:
        made = Text(x, y, text, fontsize=size, color=colour, parse_math=False, ha="center", va="center", **style)
        made.set_figure(self._axes.figure)
        return made

    def _size(self, text: Text) -> tuple[float, float]:
        extent = text.get_window_extent(self._canvas.get_renderer())
        return extent.width / SHARPNESS, extent.height / SHARPNESS

    def _dots(self, cities: Collection[str], marker: str, size: float, face: Any, edge: str, width: float) -> None:
        if cities:
            xs, ys = zip(*(self.spots[city] for city in cities), strict=True)
            look = {"markerfacecolor": face, "markeredgecolor": edge, "markeredgewidth": width * self.scale}
            self._draw(Line2D(xs, ys, linestyle="", marker=marker, markersize=size * self.scale, **look))

    def _roads(self, routes: Collection[tuple[str, str]], colour: str, width: float, dashes: Any = "-") -> None:
        points = np.array([spot for a, b in routes for spot in (self.spots[a], self.spots[b], (np.nan, np.nan))])
        if routes:
            self._draw(Line2D(points[:, 0], points[:, 1], color=colour, linewidth=width * self.scale, linestyle=dashes))

    def _draw_land(self) -> None:
        for size, colour in ((150, "#eee5c8"), (104, LAND)):
            self._dots(self.spots, "o", size, colour, "none", 0)
        self._roads(self.edition.routes, "#f8f1de", 5)
        self._roads(self.edition.routes, ROUTE, 1.8, (0, (3, 1.2)))
        self._dots([self.edition.capital], "*", 52, "#f0cf6e", "#a87900", 0.8)
        self._dots(self.spots, "o", 20, PAPER, "#7d6843", 1.2)
        for city in self.spots:
            self._glyph(city, "#6b5530")

    def _glyph(self, city: str, colour: str) -> None:
        (x, y), entry = self.spots[city], self.edition.cities[city]
        self._draw(self._text(x, y + 0.6 * self.scale, good_glyph(self.edition, entry.good), 13 * self.scale, colour))

    def _draw_legend(self, lang: str) -> None:
        self._draw(Rectangle((0, HEIGHT - LEGEND), WIDTH, LEGEND, facecolor="#dccda4", linewidth=0))
        self._draw(Rectangle((0, 0), WIDTH, HEIGHT, fill=False, edgecolor=ROUTE, linewidth=3))
        goods = self.edition.goods.items()
        line = "     ".join(
            f"{good_glyph(self.edition, id)} {g.name(lang)} +{g.value(1) - g.value(0)}" for id, g in goods
        )
        text = self._text(WIDTH / 2, HEIGHT - LEGEND / 2, line, 11)
        text.set_fontsize(max(4, min(11, 11 * (WIDTH - 16) / self._size(text)[0])))
        self._draw(text)

    def _draw_labels(self, lang: str) -> dict[str, layout.Box]:
        texts, sizes = {}, {}
        for id, city in self.edition.cities.items():
            name = city.name(lang)
            name = name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"
            name = (name.replace(" ", "\n", 1) if len(name) > 11 else name) + (
                f" ×{city.steps}" if city.steps != 1 else ""
            )
            weight = "bold" if id == self.edition.capital else "normal"
            texts[id] = self._text(0, 0, name, max(5.5, 10.5 * self.scale), weight=weight, linespacing=0.95)
            width, height = self._size(texts[id])
            sizes[id] = (width + 2, height + 1)
        boxes = layout.label_boxes(self.edition, sizes, self.radius)
        for id, (left, top, right, bottom) in boxes.items():
            texts[id].set_position(((left + right) / 2, (top + bottom) / 2))
            texts[id].set_bbox({"facecolor": LAND, "alpha": 0.75, "linewidth": 0, "pad": 0.3})
            self._draw(texts[id])
        return boxes

    def png(self, owners: Mapping[str, int], targets: Mapping[str, str] = {}, marked: Collection[str] = ()) -> bytes:
        """`targets` are lit, each with a short note; `marked` are ringed."""
        with self._lock:
            self._canvas.restore_region(self._background)
            self._dots(owners, "o", 22, LAND, "none", 0)  # or the empty city would show round a triangle
            self._dots(targets, "o", 30, "#ffd84d99", GOLD, 2)
            self._dots([city for city in targets if city not in owners], "o", 20, PAPER, "#7d6843", 1.2)
            self._dots(marked, "o", 31, "none", "#111111", 2)
            for seat in sorted(set(owners.values())):
                style, held = PLAYERS[seat], [city for city, owner in owners.items() if owner == seat]
                self._dots(held, style.marker, 25 * style.scale, style.colour, PAPER, 1.2)
            for city in [*owners, *(city for city in targets if city not in owners)]:
                self._glyph(city, "white" if city in owners else "#6b5530")
            self._badges(targets if self.scale > 0.7 else {})
            picture = Image.frombuffer("RGBA", self._canvas.get_width_height(), self._canvas.buffer_rgba()).convert(
                "RGB"
            )
        content = io.BytesIO()
        picture.quantize(128, Image.Quantize.FASTOCTREE).save(content, "png", compress_level=4)
        return content.getvalue()

    def _badges(self, notes: Mapping[str, str]) -> None:
        box = {"boxstyle": "round,pad=0.18", "facecolor": INK, "linewidth": 0}
        sizes = {city: (5.8 * len(note) + 5, 12.0) for city, note in notes.items() if note}
        for city, (x, y) in layout.badge_spots(self.edition, self.labels.values(), sizes, self.radius).items():
            self._draw(self._text(x, y, notes[city], 8.5, "#ffe680", weight="bold", bbox=box))


@lru_cache(maxsize=8)
def painter(edition: Edition, lang: str) -> MapPainter:
    return MapPainter(edition, lang)
