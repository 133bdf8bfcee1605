"""Reads and checks `data/switches.toml`, which declares each switch: its wording, its clauses and its dispute.

A switch's values and default come from its field on `Rules`, so a game can be played without reading this file.
The forms, the agreement file, the rule book, the search, the disputes and the lab are all built from those two.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from tomllib import TOMLDecodeError, loads
from typing import Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from ..engine.errors import closest_match
from ..engine.rules import SWITCHES

SWITCHES_PATH = Path(__file__).parent / "data" / "switches.toml"
Text = tuple[str, str]  # English, Russian
NO_TEXT = ("", "")


class DeclarationError(Exception):
    """A mistake in `switches.toml`. The message has a line for each problem, which starts with its key."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n- ".join([f"{SWITCHES_PATH}:", *problems]))


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class SwitchValue(_Table):
    """The wording of one value of a switch."""

    label: Text  # in forms, after the switch's title
    spellings: tuple[str, ...] = ()  # other words that an agreement file may use for it
    if_chosen: Text | None = None  # starts a sentence: "If the defender wins ties". Only the default may omit it


class SwitchClause(_Table):
    """A clause of the rule book that applies while the switch has one of the `values`.

    If `messages/rule.toml` has a clause of the same `name` in that rule, this one replaces it under those values.
    Otherwise it is added `before` the clause of that name, or at the end.
    """

    values: tuple[str, ...]
    name: str
    standing: Literal["stated", "inferred", "invented", "house"]  # the last is for the author's house rules
    text: Text  # may use a number of `Rules`, as in {gift:coin}
    rule: str | None = None  # by default, the switch's rule
    before: str | None = None


class DisputeStory(_Table):
    """Why players disagree about a switch, and an example in which its values give different results. All optional."""

    article: Text = NO_TEXT  # what the article says
    doubt: Text = NO_TEXT  # what it leaves open
    default: Text = NO_TEXT  # why we chose our default
    example: Text = NO_TEXT  # what happens in the example
    position: dict[str, object] = {"to_move": 0}  # arguments of `Position`, for three players
    moves: tuple[str, ...] = ()  # tried in order under each value; a move that is illegal there is skipped
    dice: tuple[int, ...] = ()
    tricks: int = 1  # how long the example lasts
    shows: tuple[Literal["trick", "map", "battles", "timeline", "coins", "profit", "tax", "own_mat"], ...] = ("coins",)


class Switch(_Table):
    """One block of `switches.toml`."""

    title: Text
    spellings: tuple[str, ...] = ()  # other names that an agreement file may use for it
    rule: str  # the id, in `messages/rule.toml`, of the rule that it changes
    clauses: tuple[SwitchClause, ...]
    values: dict[str, SwitchValue]  # a bool's are True and False
    dispute: DisputeStory = DisputeStory()


def find_unknown(place: str, names: Iterable[str], known: Iterable[str], what: str) -> Iterator[str]:
    """A problem for each of the names that is not among the known ones."""
    choices = list(known)
    for name in names:
        if name not in choices:
            guess = closest_match(name, choices, cutoff=0.6)
            yield f'{place}: "{name}" is not {what}' + (f'. Did you mean "{guess}"?' if guess else "")


def _compare_with_rules(switches: dict[str, Switch]) -> Iterator[str]:
    for id in switches:
        yield from find_unknown(id, [id], SWITCHES, "a Literal or bool field of Rules")
    for id, typed_values in SWITCHES.items():
        if id not in switches:
            yield f"{id}: missing, though Rules has this field"
            continue
        switch = switches[id]
        values = [str(value) for value in typed_values]
        yield from find_unknown(f"{id}.values", switch.values, values, f"a value of Rules.{id}")
        for at, clause in enumerate(switch.clauses):
            yield from find_unknown(f"{id}.clauses.{at}.values", clause.values, values, f"a value of Rules.{id}")
        for value in values:
            if value not in switch.values:
                yield f"{id}.values.{value}: missing"
            elif value != values[0] and not switch.values[value].if_chosen:
                yield f"{id}.values.{value}.if_chosen: missing"


def parse_switches(source: str) -> dict[str, Switch]:
    """The switches in a TOML text, in the order of the fields of `Rules`. Raises `DeclarationError`."""
    try:
        switches = TypeAdapter(dict[str, Switch]).validate_python(loads(source))
    except TOMLDecodeError as failure:
        raise DeclarationError(str(failure)) from None
    except ValidationError as failure:
        plain = {"missing": "missing", "extra_forbidden": "unknown key"}
        raise DeclarationError(
            *(f"{'.'.join(map(str, each['loc']))}: {plain.get(each['type'], each['msg'])}" for each in failure.errors())
        ) from None
    if problems := list(_compare_with_rules(switches)):
        raise DeclarationError(*problems)
    return {id: switches[id] for id in SWITCHES}


@cache
def load_switches() -> dict[str, Switch]:
    """Every switch, by its name."""
    return parse_switches(SWITCHES_PATH.read_text(encoding="utf-8"))


def switch_messages() -> dict[str, Text]:
    """What the switches add to the `setting` catalogue: "clash_tie", "clash_tie=defender", "if clash_tie=defender"."""
    messages = {}
    for id, switch in load_switches().items():
        messages[id] = switch.title
        for value, wording in switch.values.items():
            messages[f"{id}={value}"] = wording.label
            if wording.if_chosen:
                messages[f"if {id}={value}"] = wording.if_chosen
    return messages


def value_spellings(switch: str) -> dict[str, tuple[str, ...]]:
    """For each value of a switch, the words by which it may be typed: its spellings and its labels."""
    return {value: (*each.spellings, *each.label) for value, each in load_switches()[switch].values.items()}
