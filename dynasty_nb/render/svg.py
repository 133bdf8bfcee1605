"""The painter for panels and pages. The motions' animations are in the panels' stylesheet."""

from __future__ import annotations

import base64
import html
import re

from .shapes import Group, Outline, Paint, Picture, Shape, Text, short

# None is wider than DejaVu, which `lettering` measures.
SANS, SERIF = "system-ui,'Segoe UI',Roboto,'DejaVu Sans',sans-serif", "Georgia,'DejaVu Serif',serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _escaped(words: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", words))


def _paint(paint: Paint) -> str:
    look = f' fill="{paint.fill or "none"}"'
    if paint.stroke:
        look += f' stroke="{paint.stroke}" stroke-width="{short(paint.width)}"'
    if paint.dashes:
        look += f' stroke-dasharray="{" ".join(map(short, paint.dashes))}"'
    return look if paint.opacity == 1 else f'{look} opacity="{paint.opacity:g}"'


def _text(text: Text) -> str:
    look = f'x="{short(text.x)}" y="{short(text.y)}" font-size="{short(text.size)}" fill="{text.colour}"'
    if text.anchor != "start":
        look += f' text-anchor="{text.anchor}"'
    if text.bold:
        look += ' font-weight="bold"'
    if text.serif:
        look += f' font-family="{SERIF}"'
    if text.halo:
        look += f' stroke="{text.halo}" stroke-width="3" paint-order="stroke"'
    return f"<text {look}>{_escaped(text.words)}</text>"


def _group(group: Group) -> str:
    inside = "".join(map(_shape, group.shapes))
    if motion := group.motion:
        # In a group of its own, as the animation would take the place of the outer one's transform.
        across, down = map(short, motion.offset)
        timing = f'style="--at:{motion.beat:.2f};--x:{across}px;--y:{down}px"'
        hidden = ' opacity="0"' if motion.is_passing else ""
        inside = f'<g class="dy-moving dy-{motion.name}" {timing}{hidden}>{inside}</g>'
    moves = [f"translate({short(group.x)} {short(group.y)})"] if group.x or group.y else []
    moves += [f"scale({group.scale:.3g})"] if group.scale != 1 else []
    look = f' transform="{" ".join(moves)}"' if moves else ""
    look += f' opacity="{group.opacity:g}"' if group.opacity != 1 else ""
    look += f' class="{group.name}"' if group.name else ""
    title = f"<title>{_escaped(group.title)}</title>" if group.title else ""
    return f"<g{look}>{title}{inside}</g>"


def _shape(shape: Shape) -> str:
    if isinstance(shape, Outline):
        return f'<path d="{shape.path}"{_paint(shape.paint)}/>'
    return _text(shape) if isinstance(shape, Text) else _group(shape)


def svg(picture: Picture) -> str:
    """The picture as markup for a widget."""
    width, height = short(picture.width), short(picture.height)
    role = f'role="img" aria-label="{_escaped(picture.description)}"' if picture.description else 'aria-hidden="true"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'{role} font-family="{SANS}" fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round">'
        f"{''.join(map(_shape, picture.shapes))}</svg>"
    )


def image(picture: Picture, width: float | None = None) -> str:
    """The picture for a page or a stored notebook, which would lose inline SVG until it is trusted."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg(picture).encode()).decode()}"
    size = f'width="{round(width or picture.width)}" style="max-width:100%;vertical-align:top"'
    return f'<img alt="{_escaped(picture.description)}" {size} src="{source}">'
