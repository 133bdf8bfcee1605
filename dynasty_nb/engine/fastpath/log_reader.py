"""Reads a game's log without making `Event` objects."""

from __future__ import annotations

from ..events import DETAIL, KIND, PREVIOUS, SEAT, EventTuple
from ..game import Game
from ..moves import Move, Secret
from ..view import View


def count_cards_laid(game: Game) -> int:
    """The same as `len(game.trick)`."""
    return len(game._state.trick)


def get_last_move(game: Game) -> Move:
    """The same as `game.moves[-1]`."""
    state = game._state
    log = state.log
    while log[KIND] != "move":
        log = log[PREVIOUS]
    move: Move = log[DETAIL]
    return state.hidden_info.reveal(move) if state.hidden_info else move


def find_next_trick_winner(view: View, later: View) -> int | None:
    """The seat of the first "trick" event that a `later` view of the same game, or a trial, has and `view` has not."""
    log = later._state.log
    since = view._state.log
    winner: int | None = None
    while log and log is not since:
        if log[KIND] == "trick":
            winner = log[SEAT]
        log = log[PREVIOUS]
    return winner


def get_moves_and_outcomes(game: Game) -> tuple[list[Move], list[EventTuple]]:
    """The same as `game.moves` and `game.outcomes`, with plain tuples for events."""
    log = game._state.log
    moves = []
    outcomes = []
    fields = slice(KIND, DETAIL + 1)
    while log:
        if log[KIND] == "move":
            moves.append(log[DETAIL])
        else:
            outcomes.append(log[fields])
        log = log[PREVIOUS]
    if game._origin.initial_state.log:  # a sample's log begins before the sample does
        return game.moves, outcomes[::-1]
    if hidden_info := game._state.hidden_info:
        moves = [hidden_info.reveal(move) if type(move) is Secret else move for move in moves]
    return moves[::-1], outcomes[::-1]
