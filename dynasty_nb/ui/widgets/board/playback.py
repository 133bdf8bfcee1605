"""The controls of a replay: a slider, steps by move and by trick, and autoplay."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial

import ipywidgets as w

from ....match.jobs import Callback, Job, running_loop, wait_until
from ..buttons import ButtonSpec, ReusableButton
from ..tools import PanelTools

AUTOPLAY_SECONDS = 0.7  # for each move, after its animation


class Playback:
    """Picks a moment from 0 to `move_count` moves. The owner places the `slider` and the `buttons`.

    `show` draws a moment, and returns the seconds that its animation takes. `trick_ends` are the moments between
    tricks. Any other control pauses autoplay.
    """

    def __init__(
        self, tools: PanelTools, at_move: int, move_count: int, trick_ends: Sequence[int], show: Callable[[int], float]
    ) -> None:
        self._tools = tools
        self._trick_ends = trick_ends
        self._show = show
        self._timer: Job[None] | None = None
        traits = {"continuous_update": False, "readout": False, "tooltip": tools.say("replay_slider")}
        self.slider = tools.make(w.IntSlider, value=at_move, max=move_count, **traits)
        tools.on_value_change(self.slider, lambda: self.go_to(self.slider.value), "dy-slider")
        steps: dict[str, Callback] = {
            "earlier_trick": partial(self._step_trick, is_forward=False),
            "earlier": lambda: self.go_to(self.slider.value - 1),
            "autoplay": self._play,
            "later": lambda: self.go_to(self.slider.value + 1),
            "later_trick": partial(self._step_trick, is_forward=True),
        }
        buttons = {key: ReusableButton(tools, once=False, spec=self._spec(key, step)) for key, step in steps.items()}
        self._play_button = buttons["autoplay"]
        self.buttons = [button.widget for button in buttons.values()]

    def _spec(self, key: str, action: Callback) -> ButtonSpec:
        return ButtonSpec(self._tools.say(f"history.{key}"), action, f"dy-playback dy-{key}")

    def go_to(self, moves: int) -> None:
        """Pauses, and shows the moment after so many moves."""
        self.pause()
        self._move_slider(moves)

    def _move_slider(self, moves: int) -> float:
        with self._tools.muted():
            self.slider.value = moves  # it stays within its limits
        return self._show(self.slider.value)

    def _step_trick(self, is_forward: bool) -> None:
        now = self.slider.value
        if is_forward:
            self.go_to(min((end for end in self._trick_ends if end > now), default=self.slider.max))
        else:
            self.go_to(max((end for end in self._trick_ends if end < now), default=0))

    def _play(self) -> None:
        """At the end it starts again. With no event loop nothing can wait, so it makes just one step."""
        self._play_button.show(self._spec("pause", self.pause))
        self._advance_to(0 if self.slider.value == self.slider.max else self.slider.value + 1)

    def _advance_to(self, moves: int) -> None:
        self._timer = None
        deadline = self._move_slider(moves) + AUTOPLAY_SECONDS + time.monotonic()
        if self.slider.value == self.slider.max or running_loop() is None:
            self.pause()
        else:
            self._timer = Job(wait_until(lambda: deadline), self._on_timer)
            self._tools.background.start(self._timer)

    def _on_timer(self, _: None) -> None:
        if self._tools.is_paused:
            self.pause()
        else:
            self._advance_to(self.slider.value + 1)

    def pause(self) -> None:
        """Stops autoplay."""
        if self._timer:
            self._timer.cancel()
        self._play_button.show(self._spec("autoplay", self._play))
