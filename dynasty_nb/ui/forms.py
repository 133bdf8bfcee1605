"""Controls that several panels share: the rules, and the box to play on."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import ipywidgets as w

from ..draw.pieces import standing, text
from ..engine.edition import Edition
from ..engine.rules import NUMBERS, SWITCHES, Rules
from ..engine.sniff import files_of_kind
from ..text import say
from ..text.rulebook import setting_standing
from .panel import Action, Panel

_SLIDERS = {  # least, most, step
    "start_coins": (0, 1000, 10),
    "hand_size": (1, 16, 1),
    "raise_price": (0, 300, 5),
    "max_value": (1, 12, 1),
    "treasure": (0, 500, 10),
    "moscow_roll": (1, 7, 1),
}


def slider_range(number: str) -> tuple[int, int, int]:
    return _SLIDERS.get(number, (0, 100, 5))


class RulesForm:
    def __init__(self, panel: Panel, rules: Rules, on_change: Action = bool) -> None:
        def changed() -> None:
            self._relabel()
            on_change()

        self._panel, self._extras = panel, rules.extras
        self._controls: dict[str, Any] = {}
        for name, values in SWITCHES.items():
            options = [(say(f"setting.{name}={value}", panel._lang), value) for value in values]
            self._controls[name] = w.Dropdown(options=options)
        for name in NUMBERS:
            least, most, step = slider_range(name)
            self._controls[name] = w.IntSlider(min=least, max=most, step=step, continuous_update=False)
        self._own = [panel._watch(w.Checkbox(True, indent=False), changed, "dy-extra") for _ in rules.extras]
        self._labels = {name: panel._html("", "dy-label") for name in self._controls}
        cells = {
            name: (self._labels[name], panel._watch(control, changed, f"dy-set-{name}"))
            for name, control in self._controls.items()
        }
        switches, numbers = ([cell for name in names for cell in cells[name]] for names in (SWITCHES, NUMBERS))
        for extra, box in zip(rules.extras, self._own, strict=True):
            numbers += [panel._html(f"{text(extra.name(panel._lang))} {standing('own', panel._lang)}", "dy-label"), box]
        self.widget = panel._box([panel._box(switches, "dy-fields"), panel._box(numbers, "dy-fields")], "dy-form")
        self.show(rules)

    @property
    def rules(self) -> Rules:
        extras = [extra for extra, box in zip(self._extras, self._own, strict=True) if box.value]
        return Rules(extras=extras, **{name: control.value for name, control in self._controls.items()})

    def show(self, rules: Rules) -> None:
        with self._panel._quietly():
            for name, control in self._controls.items():
                value = getattr(rules, name)
                if name in NUMBERS:
                    control.min, control.max = min(control.min, value), max(control.max, value)
                control.value = value
        self._relabel()

    def _relabel(self) -> None:
        lang = self._panel._lang
        for name, label in self._labels.items():
            mark = standing(setting_standing(name, self._controls[name].value), lang)
            label.value = f"{text(say(f'setting.{name}', lang))} {mark}"


class BoxChooser:
    """Our two games, and the editions saved in the working folder."""

    def __init__(self, panel: Panel, edition: Edition | None, on_change: Action = bool) -> None:
        self._panel = panel
        self._boxes: dict[str, Edition | Path] = {
            panel._say("short_game"): Edition.short(),
            panel._say("full_game"): Edition.default(),
        }
        if edition is not None and edition not in self._boxes.values():
            self._boxes[edition.name(panel._lang)] = edition
        label = next(label for label, box in self._boxes.items() if edition is None or box == edition)
        self.widget = panel._watch(w.Dropdown(options=list(self._boxes), value=label), on_change, "dy-box")
        self.look_for_files()

    def look_for_files(self) -> None:
        self._boxes |= {path.name: path for path in files_of_kind(Path.cwd(), "edition")}
        set_options(self._panel, self.widget, [(label, label) for label in self._boxes])

    @property
    def edition(self) -> Edition:
        box = self._boxes[self.widget.value]
        return box if isinstance(box, Edition) else Edition.load(box)


def set_options(panel: Panel, widget: Any, options: list[tuple[str, Any]], value: Any = ...) -> None:
    """Changes a list's options quietly, and keeps its value (or sets `value`) if that is among them."""
    wanted, values = widget.value if value is ... else value, [option[1] for option in options]
    with panel._quietly():
        if list(widget.options) != options:
            widget.index = None  # or the browser, which clears its list, is not told the index again
            widget.options = options
        widget.index = values.index(wanted) if wanted in values else 0 if values else None
