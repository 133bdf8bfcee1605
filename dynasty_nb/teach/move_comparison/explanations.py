"""Puts the sentences together, for the review and for a puzzle."""

from __future__ import annotations

from typing import NamedTuple

from ...bots.incremental import Computation
from ...engine import Card, Move, View
from ...text import say
from ...text.narrator import Narrator
from ..previews import target_kind
from .playouts import MoveResults, play_out_moves
from .rest_of_hand import describe_difference, describe_later_trick
from .this_trick import describe_move, differ_only_in_card, is_told_by_ending


class Advantage(NamedTuple):
    """The `text` on why a move is better, and whether it `ends_in_comparison` with the worse move, by name."""

    text: str
    ends_in_comparison: bool


def _join(sentences: list[str], lang: str) -> str:
    return " ".join(filter(None, dict.fromkeys(sentences))) or say("coach.own", lang)


def _name_card(results: MoveResults, narrator: Narrator) -> str:
    assert isinstance(results.option.move, Card)
    return narrator.format_move(results.option.move.card)


def _only_saves_raise(view: View, played: MoveResults, better: MoveResults) -> bool:
    """Whether both moves lose the trick, and only the one that was played pays."""
    is_paid = played.option.price > better.option.price == 0 and view.rules.raise_paid_by == "all"
    return is_paid and not played.option.chance and not better.option.chance


def compute_difference(view: View, played: Move, better: Move, narrator: Narrator) -> Computation[str]:
    """A few sentences on why the move `played` is worse than a `better` one. Both are among the view's legal moves."""
    own, best = yield from play_out_moves(view, (played, better))
    if differ_only_in_card(view, own, best):
        cards = {"kept": _name_card(own, narrator), "spent": _name_card(best, narrator)}
        sentences = [say("comparison.keeps", narrator.lang, **cards)]
    elif _only_saves_raise(view, own, best):
        sentences = [*describe_move(view, own, "played", narrator), say("comparison.pays_nothing", narrator.lang)]
    else:
        sentences = [*describe_move(view, own, "played", narrator), *describe_move(view, best, "better", narrator)]
    if not is_told_by_ending(view, best, own):
        sentences.append(describe_later_trick(view, own, best, narrator))
        after = say("comparison.after_better", narrator.lang)
        sentences.append(describe_difference(view, own, best, after, narrator))
    return _join(sentences, narrator.lang)


def compute_drawback(view: View, played: Move, better: Move, narrator: Narrator) -> Computation[str]:
    """Like `compute_difference`, but it does not give the better move away."""
    own, best = yield from play_out_moves(view, (played, better))
    sentences = describe_move(view, own, "this", narrator)
    if later := describe_later_trick(view, own, best, narrator):
        sentences.append(later)
    elif differ_only_in_card(view, own, best):
        sentences.append(say("comparison.spends", narrator.lang, spent=_name_card(own, narrator)))
    after = say("comparison.after_best", narrator.lang)
    return _join([*sentences, describe_difference(view, own, best, after, narrator)], narrator.lang)


def compute_advantage(view: View, played: Move, worse: Move, narrator: Narrator) -> Computation[Advantage]:
    """A few sentences on why the move `played` is better than a `worse` one."""
    own, other = yield from play_out_moves(view, (played, worse))
    sentences = describe_move(view, own, "this", narrator)
    comparison = ""
    if not is_told_by_ending(view, own, other):
        sentences.append(describe_later_trick(view, other, own, narrator))
        after = say("comparison.compared", narrator.lang, other=narrator.format_move(worse, target_kind(view)))
        comparison = describe_difference(view, other, own, after, narrator)
    return Advantage(_join([*sentences, comparison], narrator.lang), bool(comparison))
