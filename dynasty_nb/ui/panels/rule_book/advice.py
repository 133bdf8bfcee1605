"""The rule book's answer to a question of strategy: a rule of thumb, and where to learn more."""

from __future__ import annotations

from ....render.html import Html, tag
from ....render.html_fragments import muted_html
from ....text import say
from ....text.advice import NOTEBOOK_FILE, Advice
from ...widgets import Context

_LINK_ROUTES = {"to_puzzles": "puzzles", "to_install": "lab"}  # on the website, that tab says how to install


def advice_html(advice: Advice, context: Context) -> Html:
    """The app and the website have no strategy notebook, so there it links to the puzzles and says how to get it."""
    lang = context.lang
    site = context.workspace.site
    if context.room_role:
        place, links = "in_app", []
    elif site:
        place, links = "on_site", ["to_puzzles", "to_install"]
    elif context.in_notebook:
        place, links = "in_notebook", []
    else:
        place, links = "in_app", ["to_puzzles"]
    page = site.address if site and context.in_notebook else ""  # the website's own notebook is on another page
    anchors = (tag("a", say(f"strategy.{key}", lang), href=f"{page}#{_LINK_ROUTES[key]}") for key in links)
    note = f"{say('strategy.our_box', lang)} {say(f'strategy.{place}', lang, file=NOTEBOOK_FILE)}"
    return tag(
        "div",
        tag("div", tag("i", advice.question)),
        tag("div", tag("b", say("strategy.not_a_rule", lang)), " ", advice.text),
        tag("div", muted_html(note)),
        anchors,
        class_="dy-rule-of-thumb",
    )
