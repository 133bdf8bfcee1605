"""The figures of the lessons for a class. Their chances come from the engine."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from itertools import accumulate, product
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.patches import Patch, Rectangle

from ...engine import Rules, error
from ...engine.dice import attack_odds
from ...engine.errors import check_list, check_type, format_value
from ...lab.plots import ACCENT, MUTED, label_rows, new_figure
from ...render.colours import GAIN, INK, PAPER, SAND, SEPIA
from ...render.mpl_painter import Plot
from ...text import fill_template, say
from .checking import is_blank
from .number_parsing import parse_answer

FACES = range(1, 7)
WIN_COLOUR = "#a9d3a4"
TIE_COLOUR = SAND
LOSS_COLOUR = "#f0b9b0"
GUESS_COLOUR = "#c2570c"
BAND_Z_SCORE = 2  # the lessons' round figure for 1.96


def _plot_text(key: str, **values: object) -> str:
    return say(f"exercise.plot_{key}", **values)


@contextmanager
def _new_figure(width: float, height: float, title: str) -> Iterator[tuple[Plot, Axes]]:
    with matplotlib.style.context("default"):
        plot, (axes,) = new_figure(width, height)
        axes.set_title(title, parse_math=False, fontsize=11)
        yield plot, axes


def _format_as_percent(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: fill_template(["{share:g}%"] * 2, share=round(float(share) * 100, 6)))


def _parse_chance(given: object, place: str) -> Fraction:
    readings = parse_answer(given)
    if not (readings and 0 <= readings[0] <= 1):
        raise error("wrong_type", place=place, value=format_value(given), example='"25%"')
    return readings[0]


def _parse_outcomes(given: Iterable[object], place: str) -> list[float]:
    """A shared win is a fraction of one."""
    outcomes = check_list(given, place)
    are_shares = all(isinstance(each, int | float | np.bool_ | np.number) and 0 <= each <= 1 for each in outcomes)
    if not outcomes or not are_shares:
        raise error("outcomes_expected", place=place)
    return [*map(float, outcomes)]


def _margin_of_error(chance: float, tries: Any) -> Any:
    return BAND_Z_SCORE * np.sqrt(chance * (1 - chance) / tries)


def plot_clash() -> Plot:
    """The 36 ways in which two dice can fall in a clash, by who wins."""
    kinds = {
        1: (WIN_COLOUR, ">", "attacker_wins"),
        0: (TIE_COLOUR, "=", "tie"),
        -1: (LOSS_COLOUR, "<", "defender_wins"),
    }
    with _new_figure(4.6, 5, _plot_text("clash")) as (plot, axes):
        for attacker, defender in product(FACES, repeat=2):
            colour, sign, _ = kinds[int(np.sign(attacker - defender))]
            axes.add_patch(Rectangle((defender - 0.5, attacker - 0.5), 1, 1, facecolor=colour, edgecolor=PAPER, lw=2))
            axes.text(defender, attacker, f"{attacker} {sign} {defender}", ha="center", va="center", color=INK)
        axes.set(xlim=(0.5, 6.5), ylim=(0.5, 6.5), xticks=FACES, yticks=FACES, aspect="equal")
        axes.set(xlabel=_plot_text("defender"), ylabel=_plot_text("attacker"))
        key = [Patch(facecolor=colour, label=f"{sign} {_plot_text(name)}") for colour, sign, name in kinds.values()]
        plot.legend(handles=key, loc="outside lower center", frameon=False, fontsize=9)
    return plot


def plot_moscow_tree() -> Plot:
    """The ways in which an attack on a rival's Moscow can go, with the chance of each."""
    rules = Rules()
    clash = attack_odds(rules, held=True, capital=False)
    last_roll = attack_odds(rules, held=False, capital=True)
    attack = (-0.12, 1.0)
    won = (1.0, 1.65)
    lost = (2.15, 0.1)
    taken = (2.15, 2.3)
    missed = (2.15, 1.2)
    boxes = [
        (attack, _plot_text("attack"), TIE_COLOUR),
        (won, _plot_text("clash_won"), TIE_COLOUR),
        (taken, f"{_plot_text('taken')}\n{clash} × {last_roll} = {clash * last_roll}", WIN_COLOUR),
        (missed, f"{_plot_text('missed')}\n{clash} × {1 - last_roll} = {clash * (1 - last_roll)}", LOSS_COLOUR),
        (lost, f"{_plot_text('clash_lost')}\n{1 - clash}", LOSS_COLOUR),
    ]
    branches = [(attack, won, clash), (attack, lost, 1 - clash), (won, taken, last_roll), (won, missed, 1 - last_roll)]
    with _new_figure(7, 3.4, _plot_text("tree")) as (plot, axes):
        for (x, y), (to_x, to_y), chance in branches:
            axes.plot([x, to_x], [y, to_y], color=SEPIA, linewidth=1 + 6 * float(chance), zorder=1)
            disc = {"boxstyle": "circle", "facecolor": PAPER, "edgecolor": SEPIA}
            axes.text((x + to_x) / 2 - 0.02, (y + to_y) / 2, str(chance), ha="center", va="center", bbox=disc)
        for (x, y), words, colour in boxes:
            box = {"boxstyle": "round,pad=0.45", "facecolor": colour, "edgecolor": SEPIA}
            axes.text(x, y, words, ha="center", va="center", color=INK, bbox=box)
        axes.set(xlim=(-0.5, 2.6), ylim=(-0.35, 2.75))
        axes.set_axis_off()
    return plot


def plot_share(outcomes: Iterable[bool], chance: object, guess: object = ...) -> Plot:
    """The share of successes after each try, with the exact `chance`, its 95% band, and any `guess` of yours."""
    counts = np.array([*accumulate(_parse_outcomes(outcomes, "outcomes"))])
    tries = np.arange(1, len(counts) + 1)
    exact = _parse_chance(chance, "chance")
    line = float(exact)
    margin = _margin_of_error(float(exact), tries)
    guessed = None if is_blank(guess) else float(_parse_chance(guess, "guess"))
    with _new_figure(7, 3.6, _plot_text("settling")) as (plot, axes):
        axes.fill_between(tries, line - margin, line + margin, color=GAIN, alpha=0.16, lw=0, label=_plot_text("band"))
        axes.axhline(line, color=GAIN, label=_plot_text("exact", chance=str(exact.limit_denominator(1000))))
        axes.plot(tries, counts / tries, color=ACCENT, label=_plot_text("so_far"))
        if guessed is not None:
            axes.axhline(guessed, color=GUESS_COLOUR, linestyle="--", label=_plot_text("guess"))
        top = min(1.02, max(4 * line, 0.1, (guessed or 0) + 0.05))
        axes.set(xscale="log", xlim=(1, max(10, len(tries))), ylim=(-0.02, top))
        axes.set(xlabel=_plot_text("tries"), ylabel=_plot_text("share"))
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.xaxis.set_minor_formatter("")
        _format_as_percent(axes.yaxis)
        axes.legend(loc="upper right", fontsize=9)
    return plot


def plot_shares(outcomes: Mapping[str, Iterable[float]], title: str, fair: object = None) -> Plot:
    """For each name, the share of its tries that succeeded, with a 95% interval. A line marks the `fair` share."""
    if not (isinstance(outcomes, Mapping) and outcomes):
        example = '{"Tver": [True, False, False]}'
        raise error("wrong_type", place="outcomes", value=format_value(outcomes), example=example)
    groups = [_parse_outcomes(group, f"outcomes[{format_value(name)}]") for name, group in outcomes.items()]
    shares = [math.fsum(group) / len(group) for group in groups]
    margins = [_margin_of_error(share, len(group)) for share, group in zip(shares, groups, strict=True)]
    title = format_value(check_type(title, "title", str, '"Wins"'))
    with _new_figure(6.4, 1.5 + 0.24 * len(groups), title) as (plot, axes):
        dots = axes.errorbar(shares, range(len(groups)), xerr=margins, fmt="o", color=ACCENT, capsize=3)
        key: dict[str, Any] = {_plot_text("interval"): dots}
        if fair is not None:
            key[_plot_text("fair")] = axes.axvline(float(_parse_chance(fair, "fair")), color=MUTED, linestyle="--")
        label_rows(axes, [format_value(name) for name in outcomes])
        axes.set_xlabel(_plot_text("wins"))
        _format_as_percent(axes.xaxis)
        plot.legend(key.values(), key, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return plot
