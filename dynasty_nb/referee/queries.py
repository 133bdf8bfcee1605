"""Answers questions about a position on a real table, from the engine."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..engine.config import get_config
from ..engine.edition import Edition
from ..engine.errors import MAX_NUMBER, DynastyError, IllegalMove, error
from ..engine.events import Event, coin_changes
from ..engine.game import Game
from ..engine.lookahead import Trial, try_action, try_capture
from ..engine.moves import PASS, find_card
from ..engine.position import Position
from ..engine.rules import SWITCHES, Rules
from ..teach import previews
from ..text import say
from ..text.narrator import LogLine, Narrator


class Ruling(NamedTuple):
    lines: list[LogLine]
    alternatives: list[tuple[str, str | bool, list[LogLine]]]  # switch, value, and the lines that it would change


def describe_with_payments(events: Sequence[Event], narrator: Narrator, rule: str) -> list[LogLine]:
    """The events in words, then the tax that the Yarlyk's holder receives, and what it all comes to for each player."""
    lines = narrator.narrate(events)
    names = narrator.names
    lang = narrator.lang
    payments = [event for event in events if event.kind == "pay" and event.amount]
    for tax in (payment for payment in payments if payment.is_tax):
        description = say(
            "referee.tax_received", lang, who=names[tax.other or 0], payer=names[tax.seat or 0], amount=tax.amount
        )
        lines.append(LogLine(description, tax.rule))
    changes = coin_changes(payments, len(names))
    totals = [
        f"{name} {'+' if change > 0 else '−'}{abs(change)}"
        for name, change in zip(names, changes, strict=True)
        if change
    ]
    return (
        [*lines, LogLine(say("referee.in_all", lang, totals=totals), rule)] if len(payments) > 1 and totals else lines
    )


@dataclasses.dataclass(frozen=True)
class Referee:
    names: Sequence[str]
    rules: Rules
    edition: Edition
    position: Position
    lang: str

    def make_game(self, rules: Rules, **changes: object) -> Game:
        # The referee deals no hands, so neither their size nor the rules of a deal must stand in the way.
        extras = [extra for extra in rules.extras if extra.kind != "deal"]
        position = dataclasses.replace(self.position, **{"to_move": 0, **changes})  # type: ignore[arg-type]
        return Game(self.names, rules.replace(hand_size=1, extras=extras), self.edition, 0, setup=position)

    def _make_ruling(self, answer: Callable[[Rules], list[LogLine]]) -> Ruling:
        lines = answer(self.rules)
        otherwise = []
        for switch, values in SWITCHES.items():
            for value in values:
                try:
                    other = answer(self.rules.replace(**{switch: value}))
                except DynastyError:
                    continue  # this position cannot arise under that reading
                if other != lines:
                    gone = [
                        line._replace(text=say("ui.not_so", self.lang, text=line.text))
                        for line in lines
                        if line not in other
                    ]
                    otherwise.append((switch, value, [line for line in other if line not in lines] or gone))
        return Ruling(lines, otherwise)

    def judge_trick(self, leader: int, cards: Sequence[str]) -> Ruling:
        """Who wins? `cards` are by seat, with their raises, such as "red 4 city +1"."""
        setup = get_config(self.edition, self.rules)
        players = len(self.names)
        bids = [find_card(card, setup.deck, setup.custom, may_raise=True) for card in cards]
        for card, count in Counter(bid.card for bid in bids).items():
            if count > (limit := setup.deck.count(card)):
                name = Narrator(self.edition, self.rules, self.names, self.lang).format_move(card)
                raise error("card_overused", value=name, count=count, limit=limit)

        def answer(rules: Rules) -> list[LogLine]:
            # Totals decide a trick, however they were reached; and raises on the table have been afforded.
            hands = [[bid.card] for bid in bids]
            coins = list(self.position.coins or [rules.start_coins] * players)
            if any(bid.points for bid in bids):  # as much more for each, for rules that ask who is the richest
                coins = [min(held + MAX_NUMBER // 2, MAX_NUMBER) for held in coins]
            game = self.make_game(rules.replace(raising="on_play"), hands=hands, to_move=leader, coins=coins)
            narrator = Narrator.from_game(game, self.lang)
            for seat in range(leader, leader + players):
                try:
                    game.play(bids[seat % players])
                except IllegalMove as refusal:
                    reason = refusal.problems[0]._replace(place=narrator.names[seat % players], suggestion=None)
                    return [LogLine(say("ui.plain", self.lang, text=DynastyError(reason)), refusal.rule)]
            events = game.events
            won = next(event for event in events if event.kind == "trick")
            tied = list(dict.fromkeys(narrator.names[event.seat or 0] for event in events if event.rule == "tie"))
            paid = [event for event in events if event.kind == "pay" and event.rule == "raise"]
            if not tied:
                return narrator.narrate([won, *paid])
            lines = [LogLine(say("ui.referee_tie", self.lang, names=tied, total=won.amount), "tie")]
            action = narrator.action_name(won.action or "")
            lines.append(LogLine(say(f"ui.referee_action_{rules.action_from}", self.lang, action=action), "action"))
            if rules.raise_paid_by == "all" or not any(bid.points for bid in bids):
                return lines + narrator.narrate(paid)
            return [*lines, LogLine(say("ui.referee_winner_pays", self.lang), "raise")]

        return self._make_ruling(answer)

    def judge_action(self, seat: int, action: str) -> Ruling:
        """Who pays whom when this seat wins this card? For a card with targets: what are the odds?"""
        return self._make_ruling(
            lambda rules: self._describe_outcome(try_action(self.make_game(rules).public_view(), seat, action), action)
        )

    def list_odds(self, seat: int) -> Ruling:
        """The seat's chance at each city in reach, and in each battle."""
        city = self.judge_action(seat, "city")
        campaign = self.judge_action(seat, "campaign")
        return Ruling(list(dict.fromkeys(city.lines + campaign.lines)), city.alternatives + campaign.alternatives)

    def _describe_outcome(self, after: Trial, action: str) -> list[LogLine]:
        narrator = Narrator.from_game(after, self.lang)
        question = after.question
        if after.used_dice:
            return [LogLine(say("ui.stake_open", self.lang), action)]
        lines = describe_with_payments(after.new_events, narrator, action)
        for option in after.options():
            assert question is not None
            target = previews.preview_target(after, option, narrator)
            rule = question.action
            move = option.move
            if rule in ("city", "campaign") and question.kind == "city":
                rule = "moscow" if move == self.edition.capital else "clash" if move in after.owners else rule
            lines += [LogLine(f"{target.name}: {target.note}".rstrip(": "), rule)] if move != PASS else []
            if question.kind == "city" and move != PASS and narrator.config.hooks["capture"]:
                lines += self._describe_capture_payments(after, move, narrator)
        return lines

    def _describe_capture_payments(self, before: Trial, city: str, narrator: Narrator) -> list[LogLine]:
        after = try_capture(before, before.seat or 0, city)
        payments = [] if after.used_dice else [event for event in after.new_events if event.kind == "pay"]
        return [
            line._replace(text=say("referee.if_taken", self.lang, city=self.edition.cities[city].name, text=line.text))
            for line in describe_with_payments(payments, narrator, "city")
        ]
