"""The app's front page: what this is, and three ways in."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....render.fragments import faint, text
from ....render.map.renderer import atlas_of
from ....render.svg import svg
from ....text import say
from ....workspace.autosaves import Saved
from ...widgets.buttons import Buttons, Choice
from ...widgets.panel import Panel
from ..referee.default_score import app_score
from ..table.saved_games import resume_choice

_WAYS_IN = {"learn": "learn", "play": "play", "settle": "rules"}  # and the tab of each
_REALMS = (("novgorod", "pskov", "tver"), ("ryazan", "murom", "kaluga"), ("vologda", "yaroslavl", "moscow"))


class FrontPage(Panel):
    def __init__(self, lang: str, open_tab: Callable[[str], object], resume: Callable[[Saved], object]) -> None:
        super().__init__(lang, "front")
        kit, self._resume, self._open_tab = self._kit, resume, open_tab
        self._score = app_score(kit.workspace)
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
        kit.follow(self._catch_up, kit.workspace.autosaves, self._score)

    def _catch_up(self) -> None:
        """Reloading the page starts a new kernel, so whoever was playing gets their game back from here."""
        saves = self._kit.workspace.autosaves.recent()
        resumable = [saved for saved in saves if saved.unfinished and saved.opens_with(())]
        real = [saved for saved in resumable if not saved.notes.may_be_copy][:1]
        copy = [saved for saved in resumable[:1] if saved.notes.may_be_copy and saved is saves[0]]
        choices = [resume_choice(self._kit, saved, self._resume) for saved in real + copy]
        with suppress(DynastyError):  # the referee tells of a record that it cannot use
            self._score.catch_up()
        if (score := self._score.now.score).is_set_up and not score.is_over:
            label = self._kit.say("referee.go_on", number=score.tricks + 1)
            choices.append(Choice(label, partial(self._open_tab, "referee"), "dy-resume dy-wide dy-resume-score"))
        self._unfinished.show(choices)
