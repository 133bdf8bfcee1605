"""Where each player's money came from, and why the winner won."""

from __future__ import annotations

from ..engine.events import Event, coin_changes
from ..engine.extras.answers import DECIMALS
from ..engine.public import Public
from ..engine.rules import MARKETS
from ..engine.view import View
from ..text import say
from ..text.log import Narrator
from .previews import teams_at

SOURCES = ("start", "trade", "battles", "treasure", "gifts", "events", "own", "tax_in", "tax_out", "raises")
_BY_RULE = {
    **dict.fromkeys(("merchant", *MARKETS, "all_collect"), "trade"),
    **dict.fromkeys(("gain", "all_pay"), "events"),
    "campaign": "battles",
    "treasure": "treasure",
    "gift": "gifts",
    "raise": "raises",
}


def _source(payment: Event, received: bool) -> str:
    if payment.is_tax:
        return "tax_in" if received else "tax_out"
    return _BY_RULE.get(payment.rule, "own")


def ledger(game: Public) -> list[dict[str, int]]:
    """For each seat, what each of the `SOURCES` brought or cost. They add up to its coins."""
    sums = [dict.fromkeys(SOURCES, 0) for _ in game.seats]
    for event in game.events:
        if event.kind == "pay":
            for own, change in zip(sums, coin_changes([event], len(sums)), strict=True):
                own[_source(event, received=change > 0)] += change
    for coins, own in zip(game.coins, sums, strict=True):
        own["start"] = coins - sum(own.values())
    return sums


def verdict(game: View, narrator: Narrator) -> tuple[str, str]:
    """Who has won a finished game, and why."""

    def words(key: str, **values: object) -> str:
        return say(f"story.{key}", narrator.lang, **values)

    names, scores, (winner, *sharers) = narrator.names, game.scores, game.winners
    by_coins = scores == game.coins
    why = [words("why" if by_coins else "why_on_score")]
    if sharers:
        key = "team_wins" if list(game.winners) in teams_at(game) else "shared"
        return words(key, names=[names[seat] for seat in game.winners], score=scores[winner]), why[0]
    second = max(game.rivals(winner), key=scores.__getitem__)
    why.append(words("margin", margin=round(scores[winner] - scores[second], DECIMALS), other=names[second]))
    if by_coins:
        sums = ledger(game)
        edges = {source: sums[winner][source] - sums[second][source] for source in SOURCES}
        source = max(SOURCES, key=edges.__getitem__)
        why.append(words("edge", source=words(f"from_{source}"), amount=edges[source]))
    return words("wins" if by_coins else "wins_on_score", who=names[winner], score=scores[winner]), " ".join(why)
