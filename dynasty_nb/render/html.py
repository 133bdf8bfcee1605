"""The one way to build HTML. A plain `str` is always text and is escaped; only an `Html` is markup.

>>> tag("p", "Olga & ", tag("b", "<Igor>"), class_="dy-note")
Html('<p class="dy-note">Olga &amp; <b>&lt;Igor&gt;</b></p>')

An f-string or `str.join` turns `Html` back into text, so combine fragments with `tag`, `join` or `+`.
"""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator
from typing import Self, TypeAlias

from markupsafe import Markup

Content: TypeAlias = "str | float | Iterable[Content] | None"
_VOID_TAGS = frozenset({"br", "hr", "img", "input", "link", "meta"})


class Html(Markup):
    """Markup that is safe to show. Call it directly only on markup of our own, such as a stylesheet."""

    __slots__ = ()

    @classmethod
    def escape(cls, value: object, /) -> Self:
        """Text as markup. A dollar sign is wrapped so that MathJax does not take it for the start of a formula."""
        if isinstance(value, Markup):
            return value if isinstance(value, cls) else cls(value)
        return cls(html.escape(str(value), quote=False).replace("$", "<span>$</span>"))


def _fragments(content: Content) -> Iterator[str]:
    if isinstance(content, Markup):
        yield content
    elif isinstance(content, Iterable) and not isinstance(content, str):
        for part in content:
            yield from _fragments(part)
    elif content is not None:
        yield Html.escape(content)


def join(*parts: Content, separator: str = "") -> Html:
    """The parts in a row. Lists and generators are flattened, and None is left out."""
    return Html(str.join(Html.escape(separator), _fragments(parts)))


def tag(name: str, /, *children: Content, **attributes: str | float | None) -> Html:
    """An element. `class_` is the attribute `class`, `data_moves` is `data-moves`, and one that is None is left out."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    if name in _VOID_TAGS:
        return Html(f"<{name}{pairs}>")
    return Html(f"<{name}{pairs}>{join(children)}</{name}>")


BR = tag("br")
NBSP = Html("&nbsp;")


def html_document(title: str, head: Content, body: Content, **attributes: str) -> Html:
    """A whole page. `head` is what its head has besides the title, and `attributes` are those of its root element."""
    full_head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        head,
    )
    root = tag("html", "\n", full_head, "\n", tag("body", body), "\n", **attributes)
    return join(Html("<!doctype html>\n"), root, "\n")


def html_page(title: str, stylesheet: Html, body: Content, lang: str) -> Html:
    """A whole page that needs no other file. It begins with its title."""
    head = [tag("link", rel="icon", href="data:,"), tag("style", stylesheet)]
    return html_document(title, head, ["\n", tag("h1", title), "\n", body, "\n"], lang=lang)
