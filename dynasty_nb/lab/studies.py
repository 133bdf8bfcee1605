"""Which disputes matter? A study too long for a notebook, so its results ship as data.

To make them again: python -m dynasty_nb.lab.studies
"""

from __future__ import annotations

import argparse
import copy
import dataclasses
import zlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ..engine import Edition
from ..engine.rules import SWITCHES
from ..files.writing import write_atomically
from ..text import say
from ..text.rulebook import describe_setting
from .arguments.seats import DEFAULT_PLAYERS
from .comparison import run_with_skill
from .measures import MEASURES, measure_label
from .plan import Plan
from .random_editions import random_board, random_deck
from .result import LabResult, TextGrid
from .statistics import differences_frame
from .verdicts import (
    DEFAULT_CONDITION,
    STUDY_PATH,
    Verdicts,
    finding_text,
    robustness_text,
    summarise_findings,
    switch_verdicts,
)

if TYPE_CHECKING:
    from ..render.mpl_painter import Plot

CHECKSUM_GAMES = 3


def _conditions(players: int | None) -> dict[str, Plan]:
    def plan(edition: Edition | None = None, bot: str = "steady") -> Plan:
        return Plan.from_arguments(bot, None, edition, "disputes", players=players)

    default = plan()
    return {
        DEFAULT_CONDITION: default,
        **{f"board {seed}": plan(random_board(seed)) for seed in (1, 2)},
        **{f"deck {seed}": plan(random_deck(seed)) for seed in (1, 2)},
        "long game": plan(Edition.long()),
        "random bots": plan(bot="random"),
        "careless bots": dataclasses.replace(default, careless=tuple(range(len(default.bots)))),
    }


def _variants(plan: Plan) -> dict[tuple[str, object], Plan]:
    readings = {(name, value): plan.rules.replace(**{name: value}) for name in SWITCHES for value in SWITCHES[name][1:]}
    return {reading: dataclasses.replace(plan, rules=rules) for reading, rules in readings.items()}


def run_study(
    games: int, jobs: int | None = None, progress: bool = True, *, players: int | None = None
) -> pd.DataFrame:
    """Compares each reading with the default rules: `games` games, and half as many with other editions and bots.

    `parted` is the share of games that go differently. `witness` is a checksum of a row's first games, which lets a
    test notice that the bots or the engine have changed since the study was run.
    """
    tables = []
    for condition, plan in _conditions(players).items():
        is_default = condition == DEFAULT_CONDITION
        count = games if is_default else games // 2
        variants = _variants(plan)
        base, *frames = run_with_skill([plan, *variants.values()], count, jobs, progress, is_default, list)
        names = [name for name in MEASURES if name != "skill" or is_default]
        for (name, value), frame in zip(variants, frames, strict=True):
            parted = (base["fingerprint"] != frame["fingerprint"]).mean()
            first_games = (side[["fingerprint", *names]][:CHECKSUM_GAMES] for side in (base, frame))
            text = "".join(each.to_csv(float_format="%.5g") for each in first_games)
            witness = zlib.crc32(" ".join(text.split()).encode())
            table = differences_frame(base, frame, names, len(variants)).reset_index()
            about = {"condition": condition, "switch": name, "value": str(value), "games": count}
            tables.append(table.assign(**about, parted=parted, witness=witness))
    return pd.concat(tables, ignore_index=True)


class DisputeRanking(LabResult):
    """`frame` has a row for each reading, with the measure that it moves most. `details` has every figure."""

    def __init__(self, details: pd.DataFrame) -> None:
        self.details = details = details.assign(size=details["diff"].abs() / details["negligible"])
        self._findings = summarise_findings(details.to_dict("records"))
        ranked = pd.DataFrame(self._findings.values()).sort_values(["matters", "size"], ascending=False)
        self.frame = ranked.drop(columns="condition").set_index(["switch", "value"])

    def about(self, switch: str, lang: str | None = None) -> Verdicts:
        """The verdict on each other reading of one switch."""
        return switch_verdicts(switch, self._findings, lang)

    def plot(self, lang: str | None = None) -> Plot:
        """Each reading's largest change, with its interval."""
        from .plots import plot_differences

        titles = [
            f"{describe_setting(name, value, lang)}\n{measure_label(measure, lang)}"
            for (name, value), measure in self.frame["measure"].items()
        ]
        return plot_differences(self.frame, titles, lang)

    def _paragraphs(self, lang: str | None) -> list[str]:
        return [say("lab.ranked", lang, count=int(self.frame["matters"].sum()), total=len(self.frame))]

    def _grid(self, lang: str | None) -> TextGrid:
        rows = [
            (
                describe_setting(switch, value, lang),
                f"{parted:.0%}",
                finding_text(self._findings[switch, value], lang),
                robustness_text(self._findings[switch, value], lang),
            )
            for (switch, value), parted in self.frame["parted"].items()
        ]
        header = [say(f"lab.{key}", lang) for key in ("reading", "in_play", "largest_change", "elsewhere")]
        return TextGrid(header, rows)


@cache
def _load_ranking() -> DisputeRanking:
    return DisputeRanking(pd.read_csv(STUDY_PATH, dtype={"value": str}))


def dispute_ranking() -> DisputeRanking:
    """The shipped results: all readings and house rules, by how much they change the game."""
    return copy.deepcopy(_load_ranking())  # its frames are the caller's to change


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--players", type=int, default=DEFAULT_PLAYERS)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    if options.players != DEFAULT_PLAYERS and options.out is None:
        parser.error(f"the shipped study is of {DEFAULT_PLAYERS} players, so --players needs --out")
    study = run_study(options.games, options.jobs, players=options.players)
    write_atomically(options.out or STUDY_PATH, study.to_csv(index=False, float_format="%.5g"))
