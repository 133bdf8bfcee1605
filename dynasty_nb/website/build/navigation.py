"""The links in every page's header: the app's places and tabs, with the articles and the notebook among them.

The header takes the place of the app's own bar, because it also works while Python loads, and above an article.
"""

from __future__ import annotations

from typing import NamedTuple

from ...text import say
from ...ui.panels.app.tabs import PLACES, TABS_NOT_ON_SITE
from .jupyterlite import notebook_url

_ARTICLES = {"learn": ("tutorial",), "rules": ("disputes", "study", "article")}  # only the first of each has a link


class Link(NamedTuple):
    """A link in the header, and the `tab` that it opens: "referee", or "read/tutorial" for an article."""

    tab: str
    label: str
    url: str


class Place(NamedTuple):
    """One of the four places. `tabs` are all those that belong to it, whether they have a link or not."""

    name: str
    label: str
    links: list[Link]
    tabs: list[str]


def article_file(name: str, lang: str) -> str:
    """The article's own page, which needs no JavaScript."""
    return f"{name}.{lang}.html"


def app_url(route: str, lang: str) -> str:
    """A route's URL from any page beside the front page."""
    return f"./?lang={lang}#{route}"


def list_places(lang: str, is_front_page: bool) -> list[Place]:
    """The header's content, for the front page or else for an article's own page."""
    places = []
    for place, tabs in PLACES.items():
        articles = _ARTICLES.get(place, ())
        links = [
            Link(tab, say(f"ui.tab_{tab}", lang), f"#{tab}" if is_front_page else app_url(tab, lang))
            for tab in tabs
            if tab not in TABS_NOT_ON_SITE
        ]
        for name in articles[:1]:
            url = f"#read/{name}" if is_front_page else article_file(name, lang)
            links.append(Link(f"read/{name}", say(f"site.to_{name}", lang), url))
        if place == "workshop":
            links.append(Link("notebook", say("page.tweak", lang), notebook_url(lang)))
        all_tabs = [place, *tabs, *(f"read/{name}" for name in articles)]
        places.append(Place(place, say(f"ui.place_{place}", lang), links, all_tabs))
    return places
