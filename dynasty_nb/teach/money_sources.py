"""Where each player's money came from, and why the winner won."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator

from ..engine import Event, View
from ..engine.events import coin_changes
from ..engine.hooks.return_values import DECIMALS
from ..engine.public_state import PublicState
from ..engine.rules import MARKETS
from ..text import say
from ..text.narrator import Narrator
from .previews import find_teams

SOURCES = ("start", "trade", "battles", "treasure", "gifts", "events", "tax_in", "tax_out", "raises")
_RULE_PREFIX = "rule "  # each house rule and each edition's own card is a source too, named by this and its id
_SOURCE_BY_RULE = {
    **dict.fromkeys(("merchant", *MARKETS, "all_collect"), "trade"),
    **dict.fromkeys(("gain", "all_pay"), "events"),
    "campaign": "battles",
    "treasure": "treasure",
    "gift": "gifts",
    "raise": "raises",
}


def _split_payment(payment: Event, change: int, income_rules: Collection[str]) -> Iterator[tuple[str, int]]:
    """Splits the `change` that a payment makes to one player's coins into (source, amount) pairs."""
    if payment.is_tax:
        yield "tax_in" if change > 0 else "tax_out", change
        return
    for label, amount in payment.income_parts:
        if label in income_rules:
            yield _RULE_PREFIX + label, amount
            change -= amount
    yield _SOURCE_BY_RULE.get(payment.rule, _RULE_PREFIX + payment.rule), change


def coins_by_source(game: PublicState) -> list[Counter[str]]:
    """For each seat, what each of the `SOURCES` and each house rule brought or cost. They add up to its coins."""
    sums = [Counter(dict.fromkeys(SOURCES, 0)) for _ in game.seats]
    income_rules = {extra.id for extra in game.rules.extras if extra.kind == "income"}
    for payment in (event for event in game.events if event.kind == "pay"):
        for seat, change in enumerate(coin_changes([payment], len(sums))):
            if seat in (payment.seat, payment.other):
                for source, amount in _split_payment(payment, change, income_rules):
                    sums[seat][source] += amount
    for coins, own in zip(game.coins, sums, strict=True):
        own["start"] = coins - own.total()
    return sums


def source_name(source: str, narrator: Narrator) -> str:
    """The name to show for a key of `coins_by_source`."""
    if source in SOURCES:
        return say(f"story.from_{source}", narrator.lang)
    return narrator.action_name(source.removeprefix(_RULE_PREFIX))


def explain_result(game: View, narrator: Narrator) -> tuple[str, str]:
    """Two texts about a finished game: who has won, and why."""

    def words(key: str, **values: object) -> str:
        return say(f"story.{key}", narrator.lang, **values)

    names = narrator.names
    scores = game.scores
    winner, *sharers = game.winners
    by_coins = scores == game.coins
    why = [words("why" if by_coins else "why_on_score")]
    if sharers:
        key = "team_wins" if list(game.winners) in find_teams(game) else "shared" if by_coins else "shared_on_score"
        return words(key, names=[names[seat] for seat in game.winners], score=scores[winner]), why[0]
    second = max(game.rivals(winner), key=scores.__getitem__)
    why.append(words("margin", margin=round(scores[winner] - scores[second], DECIMALS), other=names[second]))
    if by_coins:
        sums = coins_by_source(game)
        sums[winner].subtract(sums[second])
        ((source, edge),) = sums[winner].most_common(1)
        why.append(words("edge", source=source_name(source, narrator), amount=edge))
    return words("wins" if by_coins else "wins_on_score", who=names[winner], score=scores[winner]), " ".join(why)
