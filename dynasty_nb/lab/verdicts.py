"""What the study of disputes says of each reading. It needs no pandas, as the players' panels show it."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.errors import check_choice
from ..engine.rules import SWITCHES
from ..render.html import Html, join, tag
from ..text import say
from .measures import format_measure, measure_label

STUDY_PATH = Path(__file__).parent / "disputes.csv"
DEFAULT_CONDITION = "default"
_TEXT_COLUMNS = ("measure", "verdict", "condition", "switch", "value")
Row = Mapping[str, Any]
Findings = Mapping[tuple[str, str], Row]  # by switch and value


class Verdicts(NamedTuple):
    """Sentences that a notebook displays one to a line."""

    lines: list[str]

    def _repr_html_(self) -> Html:
        return join(tag("div", line) for line in self.lines)

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def _is_significant(row: Row) -> bool:
    return row["verdict"] in ("up", "down")


def _summarise(rows: list[Row]) -> Row:
    """The row of the measure that a reading changes most, with three more keys.

    `matters` is whether that change is significant, `checks` counts the other editions and bots that were tried,
    and `fails` names those that gave another result.
    """
    checkable = [row for row in rows if row["condition"] == DEFAULT_CONDITION and row["measure"] != "skill"]
    moved = list(filter(_is_significant, checkable))
    top = max(moved or checkable, key=lambda row: abs(row["diff"]) / row["negligible"])
    agrees: dict[str, bool] = {}
    for row in (row for row in rows if row["condition"] != DEFAULT_CONDITION):
        if not moved:
            agrees[row["condition"]] = agrees.get(row["condition"], True) and not _is_significant(row)
        elif row["measure"] == top["measure"]:
            agrees[row["condition"]] = row["low"] > 0 if top["diff"] > 0 else row["high"] < 0
    fails = tuple(condition for condition, holds in agrees.items() if not holds)
    return {**top, "matters": bool(moved), "checks": len(agrees), "fails": fails}


def summarise_findings(details: Iterable[Row]) -> Findings:
    """One summary row for each reading in the study."""
    readings: dict[tuple[str, str], list[Row]] = {}
    for row in details:
        readings.setdefault((row["switch"], row["value"]), []).append(row)
    return {reading: _summarise(rows) for reading, rows in readings.items()}


@cache
def _load_study_rows() -> list[Row]:
    rows = csv.DictReader(STUDY_PATH.read_text(encoding="utf-8").splitlines())
    return [{key: cell if key in _TEXT_COLUMNS else float(cell or "nan") for key, cell in row.items()} for row in rows]


@cache
def load_findings() -> Findings:
    """The shipped study, summarised. A switch that was added after the study was run is absent."""
    return summarise_findings(_load_study_rows())


def _round_for_display(number: float) -> int:
    """Rounds to tens from 20 up: 32 becomes 30, and 483 becomes 480."""
    return round(number) if abs(number) < 20 else int(round(number, -1))


def _describe_effect(found: Row, lang: str | None) -> str:
    """The change in a measure, in words for players."""
    measure = found["measure"]
    base = found["base"]
    variant = found["variant"]
    direction = "up" if variant > base else "down"
    if measure == "tricks":
        return say(f"lab.plainly_tricks_{direction}", lang, tricks=_round_for_display(abs(variant - base)))
    if measure == "margin":
        return say("lab.plainly_margin", lang, before=_round_for_display(base), after=_round_for_display(variant))
    if measure in ("tax_mid", "tax_end"):
        return say(f"lab.plainly_{measure}", lang, before=round(base), after=round(variant))
    if measure == "idle":
        return say("lab.plainly_idle", lang, before=round(100 * base), after=round(100 * variant))
    if measure == "skill":
        return say(f"lab.plainly_skill_{direction}", lang)
    return say(f"lab.plainly_{direction}", lang, measure=measure_label(measure, lang))


def plain_verdict_text(switch: str, value: object, lang: str | None) -> str:
    """Whether a reading changes the game, in one sentence for players.

    An effect on skill is mentioned only if nothing else changes, as it was measured on the default edition alone.
    """
    reading = say(f"setting.if {switch}={value}", lang)
    if (found := load_findings().get((switch, str(value)))) is None:
        return say("setting.not_studied", lang, reading=reading)
    own = (switch, str(value), DEFAULT_CONDITION, "skill")
    skill = next(
        row for row in _load_study_rows() if (row["switch"], row["value"], row["condition"], row["measure"]) == own
    )
    notable = found if found["matters"] else skill if _is_significant(skill) else None
    if notable is None:
        return say("lab.plainly_nothing_here" if found["fails"] else "lab.plainly_nothing", lang, reading=reading)
    key = "lab.plainly_here" if found["matters"] and found["fails"] else "lab.plainly"
    return say(key, lang, reading=reading, effect=_describe_effect(notable, lang))


def finding_text(found: Row, lang: str | None) -> str:
    """The measure that changes most, before and after."""
    before, after = (format_measure(found[side], found["measure"], lang) for side in ("base", "variant"))
    key = "lab.finding" if found["matters"] else "lab.no_finding"
    return say(
        key, lang, measure=measure_label(found["measure"], lang), before=before, after=after, games=int(found["games"])
    )


def robustness_text(found: Row, lang: str | None) -> str:
    """Whether the finding holds with other editions and bots."""
    kinds = dict.fromkeys(condition.rstrip(" 12") for condition in found["fails"])
    fails = [say(f"lab.with {kind}", lang) for kind in kinds]
    return say("lab.does_not_hold" if fails else "lab.holds", lang, fails=fails, checks=int(found["checks"]))


def switch_verdicts(switch: str, findings: Findings, lang: str | None) -> Verdicts:
    """A sentence for each value of the switch but its default."""
    check_choice(switch, "switch", SWITCHES)
    lines = []
    for value in SWITCHES[switch][1:]:
        reading = say(f"setting.if {switch}={value}", lang)
        if (found := findings.get((switch, str(value)))) is None:
            lines.append(say("setting.not_studied", lang, reading=reading))
            continue
        effect = _describe_effect(found, lang) if found["matters"] else finding_text(found, lang)
        words = {"effect": effect, "elsewhere": robustness_text(found, lang)}
        lines.append(say("lab.verdict_on", lang, reading=reading, share=float(found["parted"]), **words))
    return Verdicts(lines)
