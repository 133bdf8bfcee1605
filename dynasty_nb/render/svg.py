"""Serializes a `Picture` as SVG.

This runs on every click, so it formats strings directly and does not call `html.tag`. Only texts, titles and
descriptions come from users, and they are escaped here. The CSS for a `Motion` is in the panels' stylesheet.
"""

from __future__ import annotations

import base64
import html
import re

from .html import Html, tag
from .shapes import Group, Paint, PathShape, Picture, Shape, Text, format_length

# No font here is wider than DejaVu, which `text_layout` measures.
SANS = "system-ui,'Segoe UI',Roboto,'DejaVu Sans',sans-serif"
SERIF = "Georgia,'DejaVu Serif',serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _replace_invalid(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def _escape(text: str) -> str:
    return html.escape(_replace_invalid(text))


def _paint_attributes(paint: Paint) -> str:
    attributes = f' fill="{paint.fill or "none"}"'
    if paint.stroke:
        attributes += f' stroke="{paint.stroke}" stroke-width="{format_length(paint.width)}"'
    if paint.dashes:
        attributes += f' stroke-dasharray="{" ".join(map(format_length, paint.dashes))}"'
    return attributes if paint.opacity == 1 else f'{attributes} opacity="{paint.opacity:g}"'


def _render_text(text: Text) -> str:
    attributes = (
        f'x="{format_length(text.x)}" y="{format_length(text.y)}" '
        f'font-size="{format_length(text.size)}" fill="{text.colour}"'
    )
    if text.anchor != "start":
        attributes += f' text-anchor="{text.anchor}"'
    if text.bold:
        attributes += ' font-weight="bold"'
    if text.serif:
        attributes += f' font-family="{SERIF}"'
    if text.halo:
        attributes += f' stroke="{text.halo}" stroke-width="3" paint-order="stroke"'
    return f"<text {attributes}>{_escape(text.text)}</text>"


def _render_group(group: Group) -> str:
    content = "".join(map(_render_shape, group.shapes))
    if motion := group.motion:
        # A nested group, because a CSS animation would override the outer group's transform.
        dx, dy = map(format_length, motion.offset)
        timing = f'style="--at:{motion.beat:.2f};--x:{dx}px;--y:{dy}px"'
        hidden = ' opacity="0"' if motion.is_transient else ""
        content = f'<g class="dy-moving dy-{motion.name}" {timing}{hidden}>{content}</g>'
    transforms = [f"translate({format_length(group.x)} {format_length(group.y)})"] if group.x or group.y else []
    transforms += [f"scale({group.scale:.3g})"] if group.scale != 1 else []
    attributes = f' transform="{" ".join(transforms)}"' if transforms else ""
    attributes += f' opacity="{group.opacity:g}"' if group.opacity != 1 else ""
    attributes += f' class="{group.css_class}"' if group.css_class else ""
    title = f"<title>{_escape(group.title)}</title>" if group.title else ""
    return f"<g{attributes}>{title}{content}</g>"


def _render_shape(shape: Shape) -> str:
    if isinstance(shape, PathShape):
        return f'<path d="{shape.path}"{_paint_attributes(shape.paint)}/>'
    return _render_text(shape) if isinstance(shape, Text) else _render_group(shape)


def render_svg(picture: Picture) -> Html:
    """The picture as an inline `<svg>` element."""
    width = format_length(picture.width)
    height = format_length(picture.height)
    role = f'role="img" aria-label="{_escape(picture.description)}"' if picture.description else 'aria-hidden="true"'
    return Html(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'{role} font-family="{SANS}" fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round">'
        f"{''.join(map(_render_shape, picture.shapes))}</svg>"
    )


def render_img_tag(picture: Picture, width: float | None = None) -> Html:
    """The picture as a self-contained `<img>`. Use it in stored notebooks: Jupyter strips untrusted inline SVG."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(render_svg(picture).encode()).decode()}"
    style = "max-width:100%;vertical-align:top"
    alt = _replace_invalid(picture.description)
    return tag("img", alt=alt, width=round(width or picture.width), style=style, src=source)
