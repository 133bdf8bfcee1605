"""The form that makes a kit to print."""

from __future__ import annotations

from functools import partial
from typing import Self

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.game import MAX_PLAYERS, MIN_PLAYERS
from ....files.website import website
from ....match.jobs import Job
from ....render.fragments import download_link, faint, text
from ....render.print_kit.kit import PARTS
from ....render.print_kit.pages import PAPERS
from ....text import explain
from ....text.narrator import Narrator
from ....text.variant_changes import is_our_box
from ...widgets.forms import BoxChooser, copy_inputs
from ...widgets.panel import Panel
from ...widgets.rules_source import AgreedRules
from ...widgets.tools import reveal
from ..browser_fallbacks import ReadyKitsPanel
from .kit import PrintKit


def printing_panel(edition: Edition, lang: str) -> Panel:
    """A browser cannot make a PDF, so a website offers those that it was built with."""
    return ReadyKitsPanel(site, lang) if (site := website()) else PrintingPanel(edition, lang)


class PrintingPanel(Panel):
    """Prints a box under the rules agreed."""

    def __init__(self, edition: Edition, lang: str | None) -> None:
        super().__init__(lang, "printing")
        kit = self._kit
        self._agreed, self._boxes = AgreedRules(kit, None), BoxChooser(kit, edition, self._catch_up)
        self._job: Job[bytes] | None = None
        self._offered_for: object = None  # the rules and the box of the PDF that is on offer, or being made
        self._paper = kit.watch(w.Dropdown(options=list(PAPERS)), self._withdraw, "dy-paper")
        counts = w.Dropdown(options=range(MIN_PLAYERS, MAX_PLAYERS + 1), value=MAX_PLAYERS)
        self._players = kit.watch(counts, self._withdraw, "dy-count")
        self._card = kit.watch(w.Dropdown(), self._catch_up, "dy-one-card")
        self._backs = self._checkbox("kit.with_backs", False, "dy-backs")
        self._parts = {part: self._checkbox(f"kit.part_{part}", True, f"dy-part-{part}") for part in PARTS}
        self._part_list = kit.box(list(self._parts.values()), "dy-parts")
        self._source, self._note = kit.html(), kit.html("", "dy-note")
        fields = [
            *(kit.label("box"), self._boxes.widget, kit.label("kit.paper"), self._paper),
            *(kit.label("kit.most_players"), self._players, kit.label("kit.what"), self._card),
        ]
        kit.body.children = [
            self._agreed.widget,
            kit.html(text(kit.say("kit.intro"))),
            kit.box(fields, "dy-fields"),
            *(self._part_list, self._backs, self._source),
            kit.row(kit.button("make_pdf", self._make, "dy-primary", once=True)),
            self._note,
        ]
        kit.follow(self._catch_up, *self._agreed.sources, *self._boxes.sources)

    def _checkbox(self, key: str, value: bool, name: str) -> w.Checkbox:
        return self._kit.watch(w.Checkbox(value, description=self._kit.say(key), indent=False), self._withdraw, name)

    def _go_on_from(self, earlier: Self) -> None:
        copy_inputs(earlier._kit.body, self._kit.body)

    def _catch_up(self) -> None:
        kit = self._kit
        self._boxes.look_for_files()
        rules, edition = self._agreed.read(), self._boxes.edition
        narrator = Narrator(edition, rules, (), kit.lang)
        cards = [
            (kit.say("kit.one_card", card=narrator.move(each)), each) for each in dict.fromkeys(narrator.setup.deck)
        ]
        kit.set_options(self._card, [(kit.say("kit.ticked_parts"), ""), *cards])
        reveal(self._part_list, not self._card.value)
        agreed = kit.say("rules_from", file=self._agreed.agreement.path.name)
        notes = [
            agreed if self._agreed.is_agreed else kit.say("default_rules"),
            kit.say("kit.our_box" if is_our_box(edition) else "kit.own_box"),
        ]
        self._source.value = faint(" ".join(notes))
        if self._offered_for != (rules, edition, self._card.value):
            self._withdraw()

    def _withdraw(self) -> None:
        """A PDF that no longer matches the form is not offered."""
        if self._job:
            self._job.cancel()
        self._job, self._offered_for, self._note.value = None, None, ""

    def _make(self) -> None:
        self._withdraw()
        rules, edition, card = self._agreed.read(), self._boxes.edition, self._card.value
        parts = [] if card else [part for part, box in self._parts.items() if box.value]
        choices = (self._paper.value, parts, card or None, self._backs.value, self._players.value)
        printed = PrintKit(rules, edition, self._kit.lang, *choices)
        self._offered_for, self._note.value = (rules, edition, card), text(self._kit.say("kit.drawing"))
        self._job = Job(printed._writing(), partial(self._offer, printed), partial(setattr, self._note, "value", ""))
        self._kit.background.start(self._job)

    def _offer(self, printed: PrintKit, content: bytes) -> None:
        title, *_ = printed._summary()
        link = download_link(self._kit.say("kit.download"), printed._file_name, content)
        self._note.value = f'<div class="dy-right dy-in-view">{link} {text(title)}</div>'
        if doubt := printed._doubt():
            self._kit.warn(explain(doubt, self._kit.lang))
