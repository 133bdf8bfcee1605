"""The app's front page: an introduction, games to resume, and buttons to learn, to play or to settle a dispute."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest
from textwrap import shorten

from ....engine import DynastyError, Edition, Rules
from ....match.jobs import Callback
from ....render.html import join, tag
from ....render.html_fragments import muted_html
from ....render.map.renderer import get_map_renderer
from ....render.svg import render_svg
from ....text import say
from ....workspace.autosaves import MAX_VARIANT_LENGTH, SavedGame
from ....workspace.rules_summary import describe_rules
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, set_visible
from ..referee.app_score_sheet import app_score_sheet
from ..room.return_button import ReturnToRoomButton
from ..table.save_card import SaveCard

_ENTRY_TABS = {"learn": "learn", "play": "play", "settle": "rules"}  # the tab that each button opens
_SAMPLE_CITIES = (("novgorod", "pskov", "tver"), ("ryazan", "murom", "kaluga"), ("vologda", "yaroslavl", "moscow"))


def _can_resume(saved: SavedGame) -> bool:
    return saved.is_unfinished and saved.can_open_with(())


class FrontPage(Panel):
    """The Home tab. `open_tab` opens another tab, `resume` continues a saved game, and `return_to_room` a room."""

    def __init__(
        self,
        context: Context,
        open_tab: Callable[[str], object],
        resume: Callable[[SavedGame], object],
        return_to_room: Callback,
    ) -> None:
        super().__init__(context, "front")
        tools = self.tools
        lang = context.lang
        self._open_tab = open_tab
        self._score_sheet = app_score_sheet(tools.workspace)
        owners = {city: seat for seat, cities in enumerate(_SAMPLE_CITIES) for city in cities}
        self._cards = [SaveCard(tools, resume) for _ in range(2)]  # a real game and a practice copy
        self._score_button = ButtonGroup(tools, "dy-column")
        entries = ButtonGroup(tools, "dy-column")
        entries.show([self._entry_button(entry, tab) for entry, tab in _ENTRY_TABS.items()])
        intro = tools.html(join(tag("h1", tools.say("app_title")), tag("p", tools.say("app_intro"))))
        self._variant_note = tools.html("", "dy-variant-note")
        picture = tools.html(render_svg(get_map_renderer(Edition.default(), lang).draw(owners)), "dy-picture")
        self._return_to_room = ReturnToRoomButton(tools, return_to_room)
        cards = [self._return_to_room.widget, *(card.widget for card in self._cards)]
        left = tools.box([intro, self._variant_note, *cards, self._score_button.widget, entries.widget], "dy-column")
        halves = tools.box([left, picture], "dy-halves")
        tools.body.children = [halves, tools.html(muted_html(f"{say('rule.credit', lang)} {tools.say('geonames')}"))]
        sources = (tools.workspace.autosaves, self._score_sheet, tools.workspace.agreement())
        tools.watch_files(self._refresh, *sources, self._return_to_room.source)

    def _entry_button(self, entry: str, tab: str) -> ButtonSpec:
        return ButtonSpec(self.tools.say(f"way_{entry}"), partial(self._open_tab, tab), f"dy-way dy-way-{entry}", None)

    def _describe_variant(self) -> str:
        """What someone who was sent a variant will play. Empty if there is none."""
        agreement = self.tools.workspace.agreement()
        with suppress(DynastyError):  # the Agreement tab reports a damaged file
            if agreement.variant and (rules := agreement.read_rules()) != Rules():
                return shorten(describe_rules(rules, self.tools.lang), MAX_VARIANT_LENGTH, placeholder="…")
        return ""

    def _refresh(self) -> None:
        """Names a variant's rules, and offers the latest unfinished game and score."""
        self._return_to_room.refresh()
        changes = self._describe_variant()
        self._variant_note.value = tag("p", self.tools.say("app_variant", changes=changes))
        set_visible(self._variant_note, changes)
        saves = self.tools.workspace.autosaves.recent()
        real = (saved for saved in saves if not saved.metadata.may_be_copy and _can_resume(saved))
        offered = list(islice(real, 1))
        # A practice copy is offered too, but only if it is the very latest save.
        offered += [saved for saved in saves[:1] if saved.metadata.may_be_copy and _can_resume(saved)]
        for card, saved in zip_longest(self._cards, offered):
            card.show(saved)
        choices = []
        with suppress(DynastyError):  # the Referee tab reports a damaged score
            self._score_sheet.reload_if_changed()
        if (score := self._score_sheet.current.score).is_set_up and not score.is_over:
            label = self.tools.say("referee.go_on", number=score.tricks + 1)
            choices.append(ButtonSpec(label, partial(self._open_tab, "referee"), "dy-resume dy-wide dy-resume-score"))
        self._score_button.show(choices)
