"""Answers questions about a position in a physical game, by playing it out in the engine."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..engine import PASS, DynastyError, Edition, Event, Game, IllegalMove, Position, Rules, error
from ..engine.config import REPLACES, get_config
from ..engine.errors import MAX_NUMBER
from ..engine.events import coin_changes
from ..engine.lookahead import try_action, try_capture
from ..engine.lookahead.trials import Trial
from ..engine.moves import find_card
from ..engine.rules import SWITCHES
from ..teach import previews
from ..text import say
from ..text.narrator import LogLine, Narrator
from .board import BoardState
from .board_views import lacks_memory, start_query_game, with_setup_memory
from .scorekeeper import TrickInput, resolve_trick
from .secrets import SecretNeeded

_AFTER_TRICK_HOOKS = ("trick", "income", "tax", "capture", "end", "score", "lead", REPLACES)


class Ruling(NamedTuple):
    """An answer under the agreed rules, and how it would differ under other readings of them."""

    lines: list[LogLine]
    alternatives: list[tuple[str, str | bool, list[LogLine]]]  # switch, value, and the lines that it would change


def describe_with_payments(events: Sequence[Event], narrator: Narrator, rule: str) -> list[LogLine]:
    """Describes the events, then the tax that the Yarlyk's holder receives, then each player's net gain or loss."""
    lines = narrator.narrate(events)
    names = narrator.names
    payments = [event for event in events if event.kind == "pay" and event.amount]
    for tax in (payment for payment in payments if payment.is_tax):
        values = {"who": narrator.name(tax.other), "payer": narrator.name(tax.seat), "amount": tax.amount}
        lines.append(LogLine(say("referee.tax_received", narrator.lang, **values), tax.rule))
    changes = enumerate(coin_changes(payments, len(names)))
    totals = [f"{names[seat]} {'+' if change > 0 else '−'}{abs(change)}" for seat, change in changes if change]
    if len(payments) > 1 and totals:
        lines.append(LogLine(say("referee.in_all", narrator.lang, totals=totals), rule))
    return lines


def _is_open(trial: Trial) -> bool:
    """Whether the trial has made up a die, a card or a secret."""
    return trial.used_dice or any(event.kind == "secret" for event in trial.new_events)


@dataclasses.dataclass(frozen=True)
class Referee:
    """Gives a `Ruling`, in `lang`, on what would happen in one position."""

    names: Sequence[str]
    rules: Rules
    edition: Edition
    score: BoardState
    lang: str

    def _make_game(self, rules: Rules, leave_out: tuple[str, ...] = (), **changes: Any) -> Game:
        """A game in the position with these `changes`, and without the rules on the hooks to `leave_out`."""
        players = len(self.names)
        config = get_config(self.edition, rules)
        # The referee deals no hands, so the hand size must not make the position invalid.
        if players * rules.hand_size > len(config.deck):
            config = get_config(self.edition, rules.replace(hand_size=1))
        score = with_setup_memory(config, self.names, self.score)
        if config.has_one_city_token and len(score.owners) > len({*score.owners.values()}):
            raise error("one_token")
        score = score._replace(is_over=False).fit_to(config, players)  # a finished game can still be asked about
        position = Position(
            owners=score.owners,
            coins=score.coins,
            tax=score.tax,
            yarlyk=score.yarlyk,
            time=score.time,
            battles=[battle for battle in self.edition.battles if battle not in score.won],
            memory=score.memory,
            marks=score.marks,
        )
        if "hands" not in changes:  # an action is carried out after its trick has been counted
            score = score._replace(tricks=score.tricks + 1)
        position = dataclasses.replace(position, **changes)
        return start_query_game(config.without_hooks(leave_out), self.names, score, position)

    def _make_ruling(self, find_lines: Callable[[Rules], list[LogLine]]) -> Ruling:
        def answer(rules: Rules) -> list[LogLine]:
            try:
                return find_lines(rules)
            except SecretNeeded as needed:
                who = Narrator(self.edition, rules, self.names, self.lang).name(needed.secret.seat)
                return [LogLine(say("referee.depends_on_secret", self.lang, who=who), needed.secret.rule)]
            except DynastyError as failure:
                if not lacks_memory(failure, self.score.has_manual_rules):
                    raise
                return [LogLine(say("referee.depends_on_manual", self.lang), "action")]

        lines = answer(self.rules)
        negated = {line: line._replace(text=say("ui.not_so", self.lang, text=line.text)) for line in lines}
        alternatives = []
        for switch, values in SWITCHES.items():
            for value in values:
                with suppress(DynastyError):  # the position cannot arise under this reading
                    if (other := answer(self.rules.replace(**{switch: value}))) != lines:
                        added = [line for line in other if line not in lines]
                        removed = [negated[line] for line in lines if line not in other]
                        alternatives.append((switch, value, added or removed))
        return Ruling(lines, alternatives)

    def judge_trick(self, leader: int, cards: Sequence[str]) -> Ruling:
        """Says who wins a trick. `cards` are by seat, with their raises, such as "red 4 city +1"."""
        config = get_config(self.edition, self.rules)
        players = len(self.names)
        bids = [find_card(card, config.deck, config.custom, may_raise=True) for card in cards]
        for card, count in Counter(bid.card for bid in bids).items():
            if count > (limit := config.deck.count(card)):
                name = Narrator(self.edition, self.rules, self.names, self.lang).format_move(card)
                raise error("card_overused", value=name, count=count, limit=limit)

        def answer(rules: Rules) -> list[LogLine]:
            coins = list(self.score.fit_to(config, players).coins)
            # The raises have been made, so they must be affordable. Everyone gets the same, so the ranking stays.
            if any(bid.points for bid in bids):
                coins = [min(held + MAX_NUMBER // 2, MAX_NUMBER) for held in coins]
            hands = [[bid.card] for bid in bids]
            on_play = rules.replace(raising="on_play")  # only the totals decide a trick
            game = self._make_game(on_play, _AFTER_TRICK_HOOKS, hands=hands, to_move=leader, coins=coins)
            narrator = Narrator.from_game(game, self.lang)
            for seat in range(leader, leader + players):
                try:
                    game.play(bids[seat % players])
                except IllegalMove as refusal:
                    reason = refusal.problems[0]._replace(place=narrator.names[seat % players], suggestion=None)
                    return [LogLine(say("ui.plain", self.lang, text=DynastyError(reason)), refusal.rule)]
            events = game.events
            won = next(event for event in events if event.kind == "trick")
            tied = list(dict.fromkeys(narrator.name(event.seat) for event in events if event.rule == "tie"))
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
        """Says who pays whom if this seat wins this action. For an action with targets, gives the odds at each."""

        def answer(rules: Rules) -> list[LogLine]:
            if lines := self._describe_if_manual(rules, seat, action):
                return lines
            view = self._make_game(rules, to_move=0).public_view()
            return self._describe_outcome(try_action(view, seat, action), action)

        return self._make_ruling(answer)

    def _describe_if_manual(self, rules: Rules, seat: int, action: str) -> list[LogLine]:
        """What the scorekeeper would do, if it would leave a rule to the players. A trial would make their cards up."""
        if not rules.extras:
            return []
        config = get_config(self.edition, rules)
        score = with_setup_memory(config, self.names, self.score)._replace(is_set_up=True, is_over=False)
        result = resolve_trick(
            config.without_hooks(("setup", "deal", "lead")), self.names, score, TrickInput(seat, action)
        )
        narrator = Narrator.from_game(result.view, self.lang)
        manual = [LogLine(narrator.say("by_hand", rule=narrator.action_name(id)), id) for id in result.manual_rules]
        return [*describe_with_payments(result.events, narrator, action), *manual] if manual else []

    def list_odds(self, seat: int) -> Ruling:
        """The seat's chance at each city in reach, and in each battle."""
        city = self.judge_action(seat, "city")
        campaign = self.judge_action(seat, "campaign")
        return Ruling(list(dict.fromkeys(city.lines + campaign.lines)), city.alternatives + campaign.alternatives)

    def _describe_outcome(self, after: Trial, action: str) -> list[LogLine]:
        narrator = Narrator.from_game(after, self.lang)
        question = after.question
        if _is_open(after):
            return [LogLine(say("ui.stake_open", self.lang), action)]
        lines = describe_with_payments(after.new_events, narrator, action)
        for option in (option for option in after.options() if option.move != PASS):
            assert question is not None
            target = previews.preview_target(after, option, narrator)
            rule = question.action
            move = option.move
            if rule in ("city", "campaign") and question.kind == "city":
                rule = "moscow" if move == self.edition.capital else "clash" if move in after.owners else rule
            lines.append(LogLine(f"{target.name}: {target.note}".rstrip(": "), rule))
            if question.kind == "city" and narrator.config.hooks["capture"]:
                lines += self._describe_capture_payments(try_capture(after, question.seat, move), move, narrator)
        return lines

    def _describe_capture_payments(self, after: Trial, city: str, narrator: Narrator) -> list[LogLine]:
        payments = [] if _is_open(after) else [event for event in after.new_events if event.kind == "pay"]
        return [
            line._replace(text=say("referee.if_taken", self.lang, city=self.edition.cities[city].name, text=line.text))
            for line in describe_with_payments(payments, narrator, "city")
        ]
