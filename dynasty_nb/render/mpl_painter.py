"""Paints a `Picture` with matplotlib. Line widths and font sizes scale with the axes, so any size of axes works."""

from __future__ import annotations

import contextlib
import io
import unicodedata
from functools import lru_cache
from itertools import pairwise

import matplotlib.style
import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path
from matplotlib import patheffects, text
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from .shapes import Group, Paint, PathShape, Picture, Point, Shape, Text

PIXELS_PER_INCH = 100
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
Subpath = list[tuple[Point, np.uint8]]  # points, each with its matplotlib path code


class Plot(Figure):
    """A figure that a notebook displays when it is a cell's result, without pyplot."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        with matplotlib.style.context("default"):
            # `savefig` would draw the figure twice, the first time only to lay it out.
            FigureCanvasAgg(self).print_png(picture, metadata={"Software": None})  # type: ignore[no-untyped-call]
        return picture.getvalue()


class _NotebookAxes(Axes):
    """Axes that display their figure when they are a cell's result."""

    def _repr_png_(self) -> bytes | None:
        return self.figure._repr_png_() if isinstance(self.figure, Plot) else None


class _Pen(BasePen):  # type: ignore[misc]
    """Collects the subpaths that fontTools' SVG parser finds. fontTools dictates the method names."""

    def __init__(self) -> None:
        super().__init__()
        self.subpaths: list[Subpath] = []

    def _moveTo(self, point: Point) -> None:
        self.subpaths.append([(point, Path.MOVETO)])

    def _lineTo(self, point: Point) -> None:
        self.subpaths[-1].append((point, Path.LINETO))

    def _curveToOne(self, *points: Point) -> None:
        self.subpaths[-1] += [(point, Path.CURVE4) for point in points]

    def _closePath(self) -> None:
        self.subpaths[-1].append((self.subpaths[-1][0][0], Path.CLOSEPOLY))


def _as_path(part: Subpath) -> Path:
    return Path([point for point, _ in part], [code for _, code in part])


def _orient(part: Subpath, clockwise: bool) -> Subpath:
    points = [point for point, _ in part]
    area = sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in pairwise([*points, points[0]]))
    if (area > 0) == clockwise:
        return part
    codes = [Path.LINETO if code == Path.CLOSEPOLY else code for _, code in part[:0:-1]]
    return list(zip(points[::-1], [Path.MOVETO, *codes], strict=True))


@lru_cache(maxsize=512)
def _parse_svg_path(notation: str, filled: bool) -> Path:
    """matplotlib leaves a hole only where a subpath winds against the one around it, so filled ones are reoriented."""
    parse_path(notation, pen := _Pen())
    paths = list(map(_as_path, pen.subpaths))
    if filled and len(paths) > 1:
        depths = [sum(outer is not path and outer.contains_path(path) for outer in paths) for path in paths]
        paths = [_as_path(_orient(part, depth % 2 == 0)) for part, depth in zip(pen.subpaths, depths, strict=True)]
    return Path.make_compound_path(*paths)


def spell_missing_glyphs(words: str) -> str:
    """The text with each symbol that the font lacks replaced by its Unicode name, such as "[european castle]"."""
    font = get_font(findfont(FontProperties(family=["DejaVu Sans"])))

    def spell(letter: str) -> str:
        if font.get_char_index(ord(letter)):
            return letter
        return f"[{unicodedata.name(letter, '?').lower()}]" if unicodedata.category(letter) == "So" else "\ufffd"

    return "".join(map(spell, words))


def _points_per_unit(artist: Artist) -> float:
    axes = artist.axes
    assert isinstance(axes, Axes)
    (left, _), (right, _) = axes.transData.transform([(0, 0), (1, 0)])
    return float(abs(right - left) * 72 / axes.figure.dpi)


class _ScaledPatch(PathPatch):
    def __init__(self, path: Path, paint: Paint, scale: float, opacity: float) -> None:
        super().__init__(path, alpha=paint.opacity * opacity, capstyle="round", joinstyle="round", snap=False)
        self.set_facecolor(paint.fill or "none")
        self.set_edgecolor(paint.stroke or "none")
        self._paint = paint
        self._scale = scale

    def draw(self, renderer: RendererBase) -> None:
        paint = self._paint
        # A user's `lines.scale_dashes` would change the dashes.
        with matplotlib.rc_context({"lines.scale_dashes": True}) if paint.dashes else contextlib.nullcontext():
            self.set_linewidth(paint.width * self._scale * _points_per_unit(self) if paint.stroke else 0)
            if paint.dashes:
                self.set_linestyle((0, [dash / paint.width for dash in paint.dashes]))
        super().draw(renderer)


class _ScaledText(text.Text):
    def __init__(self, shape: Text, point: Point, scale: float, opacity: float) -> None:
        font = FontProperties(family=["DejaVu Serif", "DejaVu Sans"] if shape.serif else ["DejaVu Sans"])
        font.set_weight("bold" if shape.bold else "normal")
        super().__init__(*point, shape.text, color=shape.colour, fontproperties=font, parse_math=False, usetex=False)
        self.update({"alpha": opacity, "ha": _ALIGNMENTS[shape.anchor], "in_layout": False, "clip_on": True})
        self._shape = shape
        self._scale = scale

    def _update_size(self) -> None:
        unit = self._scale * _points_per_unit(self)
        self.set_fontsize(max(1, self._shape.size * unit))
        if self._shape.halo:
            halo_width = min(3, 0.4 * self._shape.size) * unit
            self.set_path_effects([patheffects.withStroke(linewidth=halo_width, foreground=self._shape.halo)])

    def draw(self, renderer: RendererBase) -> None:
        self._update_size()
        is_vector = isinstance(renderer, MixedModeRenderer)
        super().draw(renderer)
        if self._shape.halo and is_vector:
            self.set_path_effects([])  # text with effects becomes outlines in a PDF, and could not be searched
            super().draw(renderer)


def _add_shape(axes: Axes, shape: Shape, origin: Point, scale: float, opacity: float) -> None:
    if isinstance(shape, PathShape):
        path = _parse_svg_path(shape.path, bool(shape.paint.fill)).transformed(
            Affine2D().scale(scale).translate(*origin)
        )
        axes.add_artist(_ScaledPatch(path, shape.paint, scale, opacity)).set(zorder=1, in_layout=False)
        return
    point = origin[0] + shape.x * scale, origin[1] + shape.y * scale
    if not isinstance(shape, Group):
        axes.add_artist(_ScaledText(shape, point, scale, opacity)).set_zorder(1)
    elif not (shape.motion and shape.motion.is_transient):
        for part in shape.shapes:
            _add_shape(axes, part, point, scale * shape.scale, opacity * shape.opacity)


def paint_on_axes(picture: Picture, axes: Axes | None = None) -> Axes:
    """Paints on the axes, or on those of a new figure, ignoring the user's `rcParams`."""
    with matplotlib.style.context("default"):
        if axes is None:
            size = picture.width / PIXELS_PER_INCH, picture.height / PIXELS_PER_INCH
            axes = Plot(figsize=size, dpi=PIXELS_PER_INCH, layout="constrained").add_subplot(axes_class=_NotebookAxes)
        axes.set(xlim=(0, picture.width), ylim=(picture.height, 0), aspect="equal")
        axes.set_axis_off()
        for shape in picture.shapes:
            _add_shape(axes, shape, (0, 0), 1, 1)
    return axes
