"""Rules and a box to put to the test. Of all the settings, it shows those that are not the defaults."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....engine.hooks import Extra
from ....engine.rules import Rules
from ....match.jobs import Action
from ....render.fragments import text
from ....workspace import BoxSource
from ...widgets.forms import BoxChooser, RulesForm
from ...widgets.tools import Kit

DEFAULTS, OURS = "defaults", "ours"


class SideForm:
    """Starts from the defaults, from the panel's rules, which `ours` reads, or from any agreement in the folder."""

    def __init__(
        self, kit: Kit, name: str, ours: Callable[[], Rules], own: Sequence[Extra], box: BoxSource, on_change: Action
    ) -> None:
        self._kit, self._ours, self._own, self._on_change = kit, ours, own, on_change
        self._opened: set[str] = set()
        start = w.Dropdown(options=self._fixed_starts(), value=DEFAULTS if name == "base" else OURS)
        self._start = kit.watch(start, self.catch_up, f"dy-{name}-start")
        self._boxes = BoxChooser(kit, box, self.catch_up)
        self._form = RulesForm(kit, Rules(extras=own), self._changed)
        self._more = kit.watch(w.Dropdown(), self._open, f"dy-{name}-more")
        self.heading = kit.html(f"<b>{text(kit.say(f'lab.{name}'))}</b>")
        fields = kit.box([kit.label("start_from"), self._start, kit.label("box"), self._boxes.widget], "dy-fields")
        self.widget = kit.box([self.heading, fields, self._form.widget, self._more], "dy-column", "dy-lab-side")
        self.sources = [*self._boxes.sources, kit.workspace.other_agreements]

    @property
    def rules(self) -> Rules:
        self._form.follow(self._starting_rules())  # an agreement that no longer opens must not pass for what it was
        return self._form.rules

    @property
    def edition(self) -> Edition:
        return self._boxes.edition

    def _fixed_starts(self) -> list[tuple[str, str]]:
        return [(self._kit.say(f"start_{start}"), start) for start in (DEFAULTS, OURS)]

    def _starting_rules(self) -> Rules:
        start = self._start.value
        return Rules() if start == DEFAULTS else self._ours() if start == OURS else Rules.load(start, extras=self._own)

    def _agreements(self) -> list[tuple[str, Path]]:
        """Those that open, and the chosen one even if it does not: no other is used in silence."""
        chosen = self._start.value
        found = {chosen: self._start.label} if isinstance(chosen, Path) else {}
        for label, path in self._kit.workspace.other_agreements.by_label().items():
            with suppress(DynastyError):
                Rules.load(path, extras=self._own)
                found[path] = label
        return sorted((label, path) for path, label in found.items())

    def catch_up(self) -> None:
        self._boxes.look_for_files()
        self._kit.set_options(self._start, [*self._fixed_starts(), *self._agreements()])
        self._form.offer_colours(self._boxes.colours)
        try:
            self._form.follow(self._starting_rules())
        finally:
            self._changed()

    def set_number(self, name: str, value: object) -> None:
        """`name` is that of a setting, or "rule.number", as `tune` has it."""
        self._form.set_number(name, value)
        self._changed()

    def _open(self) -> None:
        if key := self._more.value:
            self._opened.add(key)
            self._form.tick(key)
            self._changed()

    def _changed(self) -> None:
        self._opened |= self._form.touched  # a control must not vanish while it is being set
        hidden = self._form.show_only(self._opened | self._form.unusual)
        self._kit.set_options(self._more, [(self._kit.say("change_a_rule"), ""), *hidden], "")
        self._on_change()
