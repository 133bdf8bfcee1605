"""The app's front page: what this is, and three ways in."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...draw.map.atlas import atlas_of
from ...draw.pieces import faint, text
from ...draw.svg import svg
from ...engine.edition import Edition
from ...files.workspace.autosaves import Saved
from ...text import say
from ..kit.buttons import Buttons, Choice
from ..kit.panel import Panel
from ..table.saved_games import resume_choice

_WAYS_IN = {"learn": "learn", "play": "play", "settle": "rules"}  # and the tab of each
_REALMS = (("novgorod", "pskov", "tver"), ("ryazan", "murom", "kaluga"), ("vologda", "yaroslavl", "moscow"))


class FrontPage(Panel):
    def __init__(self, lang: str, open_tab: Callable[[str], object], resume: Callable[[Saved], object]) -> None:
        super().__init__(lang, "front")
        kit, self._resume = self._kit, resume
        owners = {city: seat for seat, realm in enumerate(_REALMS) for city in realm}
        self._unfinished, ways = Buttons(kit, "dy-column"), Buttons(kit, "dy-column")
        ways.show(
            [
                Choice(kit.say(f"way_{way}"), partial(open_tab, tab), f"dy-way dy-way-{way}", None)
                for way, tab in _WAYS_IN.items()
            ]
        )
        words = kit.html(f"<h1>{text(kit.say('app_title'))}</h1><p>{text(kit.say('app_intro'))}</p>")
        picture = kit.html(svg(atlas_of(Edition.default(), lang).picture(owners)), "dy-picture")
        halves = kit.box([kit.box([words, self._unfinished.box, ways.box], "dy-column"), picture], "dy-halves")
        kit.body.children = [halves, kit.html(faint(f"{say('rule.credit', lang)} {kit.say('geonames')}"))]
        kit.follow(self._catch_up, kit.workspace.autosaves)

    def _catch_up(self) -> None:
        """Reloading the page starts a new kernel, so whoever was playing gets their game back from here."""
        latest = self._kit.workspace.autosaves.recent()[:1]
        self._unfinished.show([resume_choice(self._kit, saved, self._resume) for saved in latest if saved.unfinished])
