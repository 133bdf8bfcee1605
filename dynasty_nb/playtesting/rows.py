"""Measures a real game, giving the row that `simulate` would."""

from __future__ import annotations

import math
from typing import cast

from ..engine import Game, Rules, View
from ..lab.measures import is_decided_by_rules, measure_course
from ..lab.plan import COLUMNS, Row, keep_view, measure_row
from ..referee.finished_games import FinishedGame

_FROM_SCORES = ("leader_wins", "lead_changes")
_FROM_TAXES = ("tax_mid", "tax_over_time")


def measure_played_game(game: Game, players: tuple[str, ...]) -> Row:
    """The row of a game that the engine has played from its start."""
    views: list[View] = []
    if is_decided_by_rules(game.rules):
        replay = game.after(0)
        for move in game.moves:
            keep_view(views, replay)
            replay.play(move)
    return measure_row(game, players, views)


def measure_refereed_game(game: FinishedGame, rules: Rules, players: tuple[str, ...]) -> Row:
    """The row of a game that was played with real cards. What the referee does not know is NaN."""
    row: Row = dict.fromkeys(COLUMNS, math.nan)
    row |= {"bots": players, "coins": game.coins, "finished": True, "unfinished": 0.0, "tax_end": float(game.tax)}
    if game.starts is not None:
        row |= {"starts": game.starts, "tricks": game.tricks}
    final = game.scores or game.coins
    winners = tuple(seat for seat, score in enumerate(final) if score == max(final))
    course = game.course or ()
    has_scores = game.course is not None and all(scores is not None for scores, _, _ in course)
    idle = [is_idle for _, _, is_idle in course]
    may_have_teams = is_decided_by_rules(rules)
    measured = measure_course(
        [*(scores if scores and has_scores else final for scores, _, _ in course), final],
        [*(float(tax) for _, tax, _ in course), float(game.tax)],
        winners,
        math.nan if None in idle else sum(cast(list[bool], idle)),
        may_have_teams,
    )
    known: list[str] = []
    if game.course is not None:
        known += ["idle", *_FROM_TAXES]
    if game.scores is not None:
        row["winners"] = winners
        if has_scores:
            known += _FROM_SCORES
        # Equal final scores alone do not show whether those players were a team.
        if has_scores or not may_have_teams or len(set(final)) == len(final):
            known += ["margin"] if game.starts is None else ["margin", "seat_advantage"]
    return row | {name: measured[name] for name in known}
