"""Coins over the course of a game."""

from __future__ import annotations

import io
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..engine.events import BANK
from ..engine.public import Public
from ..text import say
from .style import INK, PAPER, PLAYERS


def coin_history(game: Public) -> list[tuple[int, ...]]:
    """Everyone's coins at the start and after each trick, worked back from the events."""
    coins, history = list(game.coins), []
    settled = True
    for event in reversed(game.events):
        if settled:
            history.append(tuple(coins))
        settled = event.rule == "lead"
        if event.kind == "pay":
            for seat, change in ((event.seat, event.amount), (event.other, -event.amount)):
                if seat is not None and seat != BANK:
                    coins[seat] += change
    return history[::-1] or [tuple(coins)]


def coin_chart(game: Public, names: Sequence[str], lang: str) -> bytes:
    history = coin_history(game)
    figure = Figure(figsize=(4.4, 1.65), dpi=200, facecolor=PAPER)
    axes = figure.add_axes((0.115, 0.22, 0.62, 0.73), facecolor=PAPER)
    lines = [
        axes.plot(
            coins, color=style.colour, marker=style.marker, markersize=4, markevery=max(1, len(coins) // 8), lw=1.3
        )[0]
        for coins, style in zip(zip(*history, strict=True), PLAYERS, strict=False)
    ]
    legend = axes.legend(
        lines,
        [" " + name[:14] for name in names],
        fontsize=7,
        frameon=False,
        loc="upper left",
        bbox_to_anchor=(1, 1.05),
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=7, colors=INK, pad=1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(say("ui.tricks", lang), fontsize=7, labelpad=1)
    axes.set_ylabel(say("ui.coins", lang), fontsize=7, labelpad=1)
    content = io.BytesIO()
    figure.savefig(content, format="png")
    return content.getvalue()
