"""The coach's hints, as text."""

from __future__ import annotations

from collections.abc import Sequence

from ....bots.coach import GradedHint
from ....bots.win_probability import is_calibrated
from ....engine import View
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....teach.hint_text import drop_redundant_hints, explain_hint
from ....teach.previews import target_kind
from ....text.win_chances import format_win_chance


def hints_html(view: View, found: Sequence[GradedHint], renderer: HtmlRenderer) -> Html:
    """Returns the hinted moves, best first, each with its chance to win and its reason."""
    narrator = renderer.narrator
    kind = target_kind(view)
    lines: list[Html] = []
    for hint, grade in drop_redundant_hints(found):
        rank = renderer.say(f"coach.{grade if lines else 'best'}")
        chance = format_win_chance(hint.win_chance, narrator.lang)
        why = explain_hint(view, hint, narrator)
        lines.append(tag("div", rank, " ", tag("b", narrator.format_move(hint.move, kind)), f" ({chance}). {why}"))
    legend = renderer.say("coach.legend" if is_calibrated(view) else "coach.legend_estimate")
    return join(lines, tag("div", tag("small", legend)))
