"""The painter for panels and pages. The motions' animations are in the panels' stylesheet."""

from __future__ import annotations

import base64
import html
import re

from .shapes import Group, Paint, PathShape, Picture, Shape, Text, format_length

# None is wider than DejaVu, which `lettering` measures.
SANS = "system-ui,'Segoe UI',Roboto,'DejaVu Sans',sans-serif"
SERIF = "Georgia,'DejaVu Serif',serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _escape(words: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", words))


def _paint_attributes(paint: Paint) -> str:
    look = f' fill="{paint.fill or "none"}"'
    if paint.stroke:
        look += f' stroke="{paint.stroke}" stroke-width="{format_length(paint.width)}"'
    if paint.dashes:
        look += f' stroke-dasharray="{" ".join(map(format_length, paint.dashes))}"'
    return look if paint.opacity == 1 else f'{look} opacity="{paint.opacity:g}"'


def _render_text(text: Text) -> str:
    look = (
        f'x="{format_length(text.x)}" y="{format_length(text.y)}" '
        f'font-size="{format_length(text.size)}" fill="{text.colour}"'
    )
    if text.anchor != "start":
        look += f' text-anchor="{text.anchor}"'
    if text.bold:
        look += ' font-weight="bold"'
    if text.serif:
        look += f' font-family="{SERIF}"'
    if text.halo:
        look += f' stroke="{text.halo}" stroke-width="3" paint-order="stroke"'
    return f"<text {look}>{_escape(text.text)}</text>"


def _render_group(group: Group) -> str:
    inside = "".join(map(_render_shape, group.shapes))
    if motion := group.motion:
        # In a group of its own, as the animation would take the place of the outer one's transform.
        across, down = map(format_length, motion.offset)
        timing = f'style="--at:{motion.beat:.2f};--x:{across}px;--y:{down}px"'
        hidden = ' opacity="0"' if motion.is_transient else ""
        inside = f'<g class="dy-moving dy-{motion.name}" {timing}{hidden}>{inside}</g>'
    moves = [f"translate({format_length(group.x)} {format_length(group.y)})"] if group.x or group.y else []
    moves += [f"scale({group.scale:.3g})"] if group.scale != 1 else []
    look = f' transform="{" ".join(moves)}"' if moves else ""
    look += f' opacity="{group.opacity:g}"' if group.opacity != 1 else ""
    look += f' class="{group.css_class}"' if group.css_class else ""
    title = f"<title>{_escape(group.title)}</title>" if group.title else ""
    return f"<g{look}>{title}{inside}</g>"


def _render_shape(shape: Shape) -> str:
    if isinstance(shape, PathShape):
        return f'<path d="{shape.path}"{_paint_attributes(shape.paint)}/>'
    return _render_text(shape) if isinstance(shape, Text) else _render_group(shape)


def render_svg(picture: Picture) -> str:
    """The picture as markup for a widget."""
    width = format_length(picture.width)
    height = format_length(picture.height)
    role = f'role="img" aria-label="{_escape(picture.description)}"' if picture.description else 'aria-hidden="true"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'{role} font-family="{SANS}" fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round">'
        f"{''.join(map(_render_shape, picture.shapes))}</svg>"
    )


def render_img_tag(picture: Picture, width: float | None = None) -> str:
    """The picture for a page or a stored notebook, which would lose inline SVG until it is trusted."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(render_svg(picture).encode()).decode()}"
    size = f'width="{round(width or picture.width)}" style="max-width:100%;vertical-align:top"'
    return f'<img alt="{_escape(picture.description)}" {size} src="{source}">'
