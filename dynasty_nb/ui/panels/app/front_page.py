"""The app's front page: what this is, and three ways in."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....render.fragments import muted_html
from ....render.html import join, tag
from ....render.map.renderer import get_map_renderer
from ....render.svg import render_svg
from ....text import say
from ....workspace.autosaves import SavedGame
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.context import Context
from ...widgets.panel import Panel
from ..referee.default_score import app_score_sheet
from ..table.saved_games import resume_button

_ENTRY_TABS = {"learn": "learn", "play": "play", "settle": "rules"}  # and the tab of each
_SAMPLE_CITIES = (("novgorod", "pskov", "tver"), ("ryazan", "murom", "kaluga"), ("vologda", "yaroslavl", "moscow"))


class FrontPage(Panel):
    def __init__(
        self, context: Context, open_tab: Callable[[str], object], resume: Callable[[SavedGame], object]
    ) -> None:
        super().__init__(context, "front")
        tools = self.tools
        lang = context.lang
        self._resume = resume
        self._open_tab = open_tab
        self._score_sheet = app_score_sheet(tools.workspace)
        owners = {city: seat for seat, realm in enumerate(_SAMPLE_CITIES) for city in realm}
        self._resume_buttons = ButtonGroup(tools, "dy-column")
        ways = ButtonGroup(tools, "dy-column")
        ways.show(
            [
                ButtonSpec(tools.say(f"way_{way}"), partial(open_tab, tab), f"dy-way dy-way-{way}", None)
                for way, tab in _ENTRY_TABS.items()
            ]
        )
        words = tools.html(join(tag("h1", tools.say("app_title")), tag("p", tools.say("app_intro"))))
        picture = tools.html(render_svg(get_map_renderer(Edition.default(), lang).draw(owners)), "dy-picture")
        halves = tools.box(
            [tools.box([words, self._resume_buttons.widget, ways.widget], "dy-column"), picture], "dy-halves"
        )
        tools.body.children = [halves, tools.html(muted_html(f"{say('rule.credit', lang)} {tools.say('geonames')}"))]
        tools.watch_files(self._refresh, tools.workspace.autosaves, self._score_sheet)

    def _refresh(self) -> None:
        """Reloading the page starts a new kernel, so whoever was playing gets their game back from here."""
        saves = self.tools.workspace.autosaves.recent()
        resumable = [saved for saved in saves if saved.is_unfinished and saved.can_open_with(())]
        real = [saved for saved in resumable if not saved.metadata.may_be_copy][:1]
        copy = [saved for saved in resumable[:1] if saved.metadata.may_be_copy and saved is saves[0]]
        choices = [resume_button(self.tools, saved, self._resume) for saved in real + copy]
        with suppress(DynastyError):  # the referee tells of a record that it cannot use
            self._score_sheet.reload_if_changed()
        if (score := self._score_sheet.current.score).is_set_up and not score.is_over:
            label = self.tools.say("referee.go_on", number=score.tricks + 1)
            choices.append(ButtonSpec(label, partial(self._open_tab, "referee"), "dy-resume dy-wide dy-resume-score"))
        self._resume_buttons.show(choices)
