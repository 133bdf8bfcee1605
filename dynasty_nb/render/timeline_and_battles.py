"""The timeline, and the battles that have not been won yet."""

from __future__ import annotations

from ..engine.public_state import PublicState
from ..text import say
from ..text.narrator import Narrator
from . import player_mats
from .animation import NO_ANIMATION, AnimationSchedule, motion_at
from .colours import CLOTH, EDGE, GOLD, INK, PAPER, SAND, SEPIA
from .icons import draw_action_icon, draw_die
from .map import layout
from .shapes import Group, Paint, PathShape, Picture, Shape, Text, circle, polyline_path, rectangle
from .text_layout import fit_text, wrap_two_lines

TIMELINE_HEIGHT = 44
MAX_TIMELINE_STEPS = 14
BATTLE_HEIGHT = 44
BATTLES_PER_ROW = 4
MAX_BATTLES = 8


def next_timeline_event_text(game: PublicState, narrator: Narrator) -> str:
    """A sentence that names the timeline's next step, or "" at the last step."""
    if game.time + 1 == len(game.timeline):
        return ""
    return say("ui.next_event", narrator.lang, step=narrator.describe_step(game.timeline[game.time + 1]))


def draw_timeline(game: PublicState, narrator: Narrator, schedule: AnimationSchedule = NO_ANIMATION) -> Picture:
    """The timeline with the time token on it. Of a long timeline, only the steps around the token are shown."""
    steps = game.timeline
    now = game.time
    y = 16
    first = max(0, min(now - 3, len(steps) - MAX_TIMELINE_STEPS))
    shown = range(first, min(len(steps), first + MAX_TIMELINE_STEPS))
    gap = (layout.WIDTH - 52) / max(1, len(shown) - 1)
    ends = (26 if first == 0 else 4, y), (layout.WIDTH - (26 if shown.stop == len(steps) else 4), y)
    shapes: list[Shape] = [
        rectangle(0, 0, layout.WIDTH, TIMELINE_HEIGHT, Paint(CLOTH), 8),
        PathShape(polyline_path(ends), Paint(stroke=EDGE, width=2.5)),
    ]
    move_beat = max((beat for beat, _ in schedule.new_events("time")), default=None)
    for at in shown:
        step = steps[at]
        x = 26 + (at - first) * gap
        ground, ink = (SAND, "#a08c60") if at < now else (PAPER, SEPIA)
        year, size = fit_text(str(at + 1 if step.year is None else step.year), gap - 1, 12, 8, bold=at == now)
        token = [
            circle(x, y, 11.5, Paint(ground, EDGE if at < now else SEPIA, 1.1)),
            draw_action_icon(step.event, narrator.action_name(step.event), x, y, 14, ink, ground),
            Text(x, 41, year, size, INK if at == now else SEPIA, "middle", bold=at == now),
        ]
        shapes.append(Group(token, title=narrator.describe_step(step)))
    event = steps[now].event
    marker = [
        circle(0, 0, 13, Paint(INK, GOLD, 2.5)),
        draw_action_icon(event, narrator.action_name(event), 0, 0, 15, PAPER, INK),
    ]
    motion = motion_at("slide", move_beat, (-gap, 0))
    shapes.append(Group(marker, 26 + (now - first) * gap, y, motion=motion, title=narrator.describe_step(steps[now])))
    place = say("table.time_now", narrator.lang, step=narrator.describe_step(steps[now]), at=now + 1, steps=len(steps))
    return Picture(layout.WIDTH, TIMELINE_HEIGHT, shapes, f"{place} {next_timeline_event_text(game, narrator)}".strip())


def draw_battles(game: PublicState, lang: str) -> Picture:
    """A token for each remaining battle, showing the die faces that win it and its prize."""
    battles = [game.edition.battles[id] for id in game.battles]
    shown = battles if len(battles) <= MAX_BATTLES else battles[: MAX_BATTLES - 1]
    columns = min(BATTLES_PER_ROW, max(2, len(battles)))
    width = (player_mats.WIDTH + player_mats.GAP) / columns - player_mats.GAP if battles else player_mats.WIDTH
    descriptions = [say("table.battle", lang, name=b.name, faces=b.faces, prize=b.prize) for b in battles]
    tokens: list[tuple[list[Shape], str]] = []
    for battle, description in zip(shown, descriptions, strict=False):
        lines = wrap_two_lines(battle.name(lang), width - 7, 10.5)
        prize, size = fit_text(str(battle.prize), width / 3, 12.5, 8, bold=True)
        step = min(16, (width * 2 / 3 - 8) / len(battle.faces))
        shapes: list[Shape] = [
            Text(5, 24 - 5 * len(lines) + 11 * at - 2, line, 10.5, INK) for at, line in enumerate(lines)
        ]
        shapes += [draw_die(face, 5 + step * (at + 0.45), 34, step - 1.2) for at, face in enumerate(battle.faces)]
        tokens.append(([*shapes, Text(width - 4, 39, prize, size, INK, "end", bold=True)], description))
    if rest := descriptions[len(shown) :]:
        tokens.append(([Text(width / 2, 27, f"+{len(rest)}", 15, INK, "middle", bold=True)], " ".join(rest)))
    if not battles:
        descriptions = [say("ui.no_battles", lang)]
        tokens.append(([Text(width / 2, 26, descriptions[0], 12, SEPIA, "middle")], ""))
    plate = rectangle(0, 0, width, BATTLE_HEIGHT, Paint(SAND), 7)
    groups = []
    for at, (shapes, title) in enumerate(tokens):
        row, column = divmod(at, columns)
        x = column * (width + player_mats.GAP)
        y = row * (BATTLE_HEIGHT + player_mats.GAP)
        groups.append(Group([plate, *shapes], x, y, title=title))
    return Picture(player_mats.WIDTH, groups[-1].y + BATTLE_HEIGHT, groups, " ".join(descriptions))
