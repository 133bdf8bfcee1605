"""The timeline and the battles that are left."""

from __future__ import annotations

from ..engine.public_state import Public
from ..text import say
from ..text.narrator import Narrator
from . import player_mats
from .animation import STILL, Cues, cued
from .colours import CLOTH, EDGE, GOLD, INK, PAPER, SAND, SEPIA
from .icons import action_sign, die
from .map import layout
from .shapes import Group, Outline, Paint, Picture, Shape, Text, circle, rectangle, through
from .text_layout import fitted, wrapped

TIMELINE_HEIGHT, MOST_STEPS = 44, 14
BATTLE_HEIGHT, BATTLES_IN_ROW, MOST_BATTLES = 44, 4, 8


def next_event(game: Public, narrator: Narrator) -> str:
    if game.time + 1 == len(game.timeline):
        return ""
    return say("ui.next_event", narrator.lang, step=narrator.step(game.timeline[game.time + 1]))


def timeline_picture(game: Public, narrator: Narrator, cues: Cues = STILL) -> Picture:
    """A long timeline shows the steps around the time token."""
    steps, now, y = game.timeline, game.time, 16
    first = max(0, min(now - 3, len(steps) - MOST_STEPS))
    shown = range(first, min(len(steps), first + MOST_STEPS))
    gap = (layout.WIDTH - 52) / max(1, len(shown) - 1)
    ends = (26 if first == 0 else 4, y), (layout.WIDTH - (26 if shown.stop == len(steps) else 4), y)
    shapes: list[Shape] = [
        rectangle(0, 0, layout.WIDTH, TIMELINE_HEIGHT, Paint(CLOTH), 8),
        Outline(through(ends), Paint(stroke=EDGE, width=2.5)),
    ]
    moved_on = max((beat for beat, _ in cues.new("time")), default=None)
    for at in shown:
        step, x = steps[at], 26 + (at - first) * gap
        ground, ink = (SAND, "#a08c60") if at < now else (PAPER, SEPIA)
        year, size = fitted(str(at + 1 if step.year is None else step.year), gap - 1, 12, 8, bold=at == now)
        token = [
            circle(x, y, 11.5, Paint(ground, EDGE if at < now else SEPIA, 1.1)),
            action_sign(step.event, narrator.action(step.event), x, y, 14, ink, ground),
            Text(x, 41, year, size, INK if at == now else SEPIA, "middle", bold=at == now),
        ]
        shapes.append(Group(token, title=narrator.step(step)))
    event = steps[now].event
    marker = [circle(0, 0, 13, Paint(INK, GOLD, 2.5)), action_sign(event, narrator.action(event), 0, 0, 15, PAPER, INK)]
    motion = cued("slide", moved_on, (-gap, 0))
    shapes.append(Group(marker, 26 + (now - first) * gap, y, motion=motion, title=narrator.step(steps[now])))
    place = say("table.time_now", narrator.lang, step=narrator.step(steps[now]), at=now + 1, steps=len(steps))
    return Picture(layout.WIDTH, TIMELINE_HEIGHT, shapes, f"{place} {next_event(game, narrator)}".strip())


def battles_picture(game: Public, lang: str) -> Picture:
    """Each token has the faces that win it, and its prize."""
    battles = [game.edition.battles[id] for id in game.battles]
    shown = battles if len(battles) <= MOST_BATTLES else battles[: MOST_BATTLES - 1]
    in_row = min(BATTLES_IN_ROW, max(2, len(battles)))
    width = (player_mats.WIDTH + player_mats.GAP) / in_row - player_mats.GAP if battles else player_mats.WIDTH
    descriptions = [say("table.battle", lang, name=b.name, faces=b.faces, prize=b.prize) for b in battles]
    tokens: list[tuple[list[Shape], str]] = []
    for battle, description in zip(shown, descriptions, strict=False):
        lines = wrapped(battle.name(lang), width - 7, 10.5)
        prize, size = fitted(str(battle.prize), width / 3, 12.5, 8, bold=True)
        step = min(16, (width * 2 / 3 - 8) / len(battle.faces))
        shapes: list[Shape] = [
            Text(5, 24 - 5 * len(lines) + 11 * at - 2, line, 10.5, INK) for at, line in enumerate(lines)
        ]
        shapes += [die(face, 5 + step * (at + 0.45), 34, step - 1.2) for at, face in enumerate(battle.faces)]
        tokens.append(([*shapes, Text(width - 4, 39, prize, size, INK, "end", bold=True)], description))
    if rest := descriptions[len(shown) :]:
        tokens.append(([Text(width / 2, 27, f"+{len(rest)}", 15, INK, "middle", bold=True)], " ".join(rest)))
    if not battles:
        descriptions = [say("ui.no_battles", lang)]
        tokens.append(([Text(width / 2, 26, descriptions[0], 12, SEPIA, "middle")], ""))
    plate, groups = rectangle(0, 0, width, BATTLE_HEIGHT, Paint(SAND), 7), []
    for at, (shapes, title) in enumerate(tokens):
        row, column = divmod(at, in_row)
        groups.append(
            Group(
                [plate, *shapes],
                column * (width + player_mats.GAP),
                row * (BATTLE_HEIGHT + player_mats.GAP),
                title=title,
            )
        )
    return Picture(player_mats.WIDTH, groups[-1].y + BATTLE_HEIGHT, groups, " ".join(descriptions))
