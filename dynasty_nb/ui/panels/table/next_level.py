"""The suggestion, when a game is over, to play against stronger or weaker bots."""

from __future__ import annotations

from collections.abc import Callable

from ....match import Match
from ....match.level_advice import advise_level, match_at_level
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, set_visible


class NextLevelWidget:
    """Follows the match, and is hidden unless there is advice. Its button passes a new match to `on_start`."""

    def __init__(self, tools: PanelTools, match: Match, on_start: Callable[[Match], object]) -> None:
        self._tools = tools
        self._match = match
        self._on_start = on_start
        self._text = tools.html("", "dy-level-advice")
        self._button = ButtonGroup(tools, "dy-column")
        self.widget = tools.box([self._text, self._button.widget], "dy-column", "dy-next-level", HIDDEN)
        tools.on_close.append(match.subscribe(lambda: tools.run_guarded(self._refresh)))
        self._refresh()

    def _refresh(self) -> None:
        tools = self._tools
        match = self._match
        advice = advise_level(match, tools.workspace.autosaves.recent()) if match.game.over else None
        set_visible(self.widget, advice)
        if advice is None:
            self._button.show([])
            return
        played = tools.say(f"bot_{advice.played}")
        key = "lost_in_a_row" if not advice.wins else "won_in_a_row" if advice.wins == advice.games else "won_most"
        self._text.value = tools.say(f"levels.{key}", level=played, wins=advice.wins, games=advice.games)
        label = tools.say("levels.play", level=tools.say(f"bot_{advice.suggested}"))

        def start() -> None:
            self._on_start(match_at_level(match, advice.suggested, tools.lang))

        self._button.show([ButtonSpec(label, start, "dy-play-level")])
