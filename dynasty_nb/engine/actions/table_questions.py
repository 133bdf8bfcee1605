"""The part of a `Table` that asks the players questions, and deals them secrets."""

from __future__ import annotations

import re
import sys
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from numbers import Integral
from typing import Literal, NamedTuple, TypeVar

from ..errors import check_bool, check_list, check_type, error, format_value
from ..events import build_log, list_events
from ..hooks.labels import MAX_LINE_LENGTH, MAX_MARK_LENGTH, Label, check_text, make_label
from ..hooks.secrets import Secrets, SecretValue
from ..hooks.step_limit import warn_about_rule
from ..moves import PASS, Card, Move, QuestionId, QuestionKind, Secret, Word, target_move
from ..state import HiddenInfo, RuleQuestion, Snapshot
from ..state_reader import check_seat
from .interrupts import ChoiceNeeded
from .table_hands import TableHands

Target = TypeVar("Target", bound=str | int)
_ASKS_FOR_NUMBER = re.compile("how m(any|uch)|сколько", re.IGNORECASE)
_UNORDERED = (set, frozenset)


@lru_cache(maxsize=1 << 12)
def _target_moves(targets: tuple[str, ...]) -> tuple[Move, ...]:
    return tuple(map(target_move, targets))


@lru_cache(maxsize=1 << 10)
def _plain_question(rule: str, line: int, kind: QuestionKind, is_secret: bool) -> RuleQuestion:
    """A question with no prompt. It is cached because an action asks its earlier questions again for each answer."""
    return RuleQuestion(QuestionId(rule, line, kind), None, is_secret)


def _in_order(options: Iterable[Target]) -> tuple[Target, ...]:
    """A set is sorted, as it has no order that holds from one process to the next."""
    return tuple(sorted(options) if isinstance(options, _UNORDERED) else options)


def _check_translations(options: Iterable[object], count: int, options_ru: Sequence[str]) -> list[str]:
    words = [check_text(word, "options_ru", MAX_MARK_LENGTH) for word in check_list(options_ru, "options_ru")]
    if len(words) != count or isinstance(options, _UNORDERED):
        raise error("one_per_option", count=len(words), options=count)
    return words


class _Seal(NamedTuple):
    """The game just before a rule's first sealed answer, and the `answers` to reveal, by their secret's number."""

    before: Snapshot
    hands: list[tuple[Card, ...]]
    hidden_info: HiddenInfo
    secrets: Secrets | None
    answers: dict[int, Move]


class TableQuestions(TableHands):
    """The base class that lets an action ask for a target, openly or sealed, and deal and read secrets."""

    __slots__ = ("_answers", "_has_read_secrets", "_seal")
    _answers: tuple[Move, ...] | None
    _has_read_secrets: bool
    _seal: _Seal | None

    def choose(
        self,
        seat: int,
        options: Iterable[Target],
        prompt: str | None = None,
        prompt_ru: str | None = None,
        secret: bool = False,
        *,
        may_pass: bool = False,
        kind: QuestionKind | Literal["number", ""] = "",
        options_ru: Sequence[str] | None = None,
    ) -> Target | None:
        """Asks a player to pick a city, battle, seat, action, card or word. None if they passed or had no options.

        `prompt` is the question that the player reads; `prompt_ru` and `options_ru` are the Russian for it and for
        the words offered. Whole numbers stand for seats; for a bid or an amount, say `kind="number"`.

        A `secret` answer is revealed when your function ends. Until then the players also see nothing that the function
        has done since. A card picked from a hand is never revealed.

        The action is run again from its start for each answer, so it must change nothing outside the table.
        """
        seat = check_seat(self._state, seat)
        targets = _in_order(options)
        if kind == "number":
            kind = "other"
            numbers = {str(number): number for number in targets}
            targets = tuple(numbers.values())
            moves = tuple(map(target_move, numbers))
        else:
            kind = kind or self._infer_target_kind(targets, prompt)
            moves = tuple([each if isinstance(each, Card) else target_move(each) for each in targets])
        if options_ru is not None:
            russian = _check_translations(options, len(targets), options_ru)
            moves = tuple(
                move if type(move) is Card else Word(move, ru) for move, ru in zip(moves, russian, strict=True)
            )
        label = make_label(prompt, prompt_ru, self._rule, MAX_LINE_LENGTH, ("prompt", "prompt_ru"))
        asked = _plain_question(self._rule, sys._getframe(1).f_lineno, kind, check_bool(secret, "secret"))
        if label is not None:
            asked = RuleQuestion(asked.id, label, asked.is_secret)
        answer = self._take_answer(seat, tuple(dict.fromkeys(moves)), may_pass, kind, asked)
        return None if answer is None else targets[moves.index(answer)]

    def _take_answer(
        self, seat: int, moves: tuple[Move, ...], may_pass: bool, kind: QuestionKind, asked: RuleQuestion | None
    ) -> Move | None:
        """Logs the next of the answers given so far, or stops the action to ask for it. None for no target."""
        state = self._state
        if self._answers is None:
            raise error("cannot_ask")
        if not moves:
            self._log_event("lapse", seat, None, 0, None)
            return None
        is_hidden_card = asked is not None and Card in map(type, moves) and self._has_hidden_cards(moves)
        is_sealed = asked is not None and asked.is_secret and self._start_seal()
        if not self._answers:
            if state.secrets:
                self._hide_options()
            raise ChoiceNeeded(seat, (*moves, PASS) if may_pass else moves, self._rule, kind, asked)
        answer = self._answers[0]
        self._answers = self._answers[1:]
        is_pass = may_pass and answer == PASS
        answer = logged = answer if is_pass else moves[moves.index(answer)]
        if is_hidden_card or is_sealed:
            logged = state.add_secret(answer, seat)
            if self._seal and not is_hidden_card:
                self._seal.answers[logged.number] = answer
        state.log = (state.log, "move", "target", seat, None, 0, logged)
        if asked:
            state.log += (asked.id,)
        return None if is_pass else answer

    def _hide_options(self) -> None:
        """Hides a question's options from the other seats, if they may depend on a secret."""
        if self._has_read_secrets or self._state.config.has_target_hooks:
            self._snapshot_hands()

    def _has_hidden_cards(self, cards: tuple[object, ...]) -> bool:
        trick = self._state.trick
        on_table = [*trick, *[bid.card for bid in trick]] if trick else ()
        for card in cards:
            if type(card) is Card and card not in on_table:
                self._snapshot_hands()
                return True
        return False

    def _infer_target_kind(self, targets: tuple[str | int, ...], prompt: object) -> QuestionKind:
        if {*map(type, targets)} <= {Card}:
            return "card"
        if not all(type(target) is str or isinstance(target, str | Integral) for target in targets):
            raise error("bad_options", value=format_value(targets))
        numbers = [target for target in targets if not isinstance(target, str)]
        if numbers and (any(number not in self.seats for number in numbers) or _ASKS_FOR_NUMBER.match(str(prompt))):
            warn_about_rule(error("numbers_as_seats", name=self._rule))
        kinds: dict[QuestionKind, Container[object]] = {
            "city": self.edition.cities,
            "battle": self.edition.battles,
            "seat": self.seats,
            "action": self._state.config.actions,
        }
        return next((kind for kind, all_of in kinds.items() if all(target in all_of for target in targets)), "other")

    def _start_seal(self) -> bool:
        """Notes what the players may see until the sealed answers are revealed. False where nothing is sealed."""
        self._snapshot_hands()
        if self._seal is None:
            state = self._state
            assert state.hidden_info is not None
            # An earlier run of this action has numbered its sealed answers in another way: see `_end_seal`.
            count = state.hidden_info.secret_count
            known = tuple({at: move for at, move in own.items() if at < count} for own in state.hidden_info.secrets)
            state.hidden_info = state.hidden_info._replace(secrets=known)
            self._seal = _Seal(state.snapshot(), state.hands.copy(), state.hidden_info, state.secrets, {})
        return True

    def _end_seal(self, is_waiting: bool) -> None:
        """Reveals the sealed answers; or if the rule `is_waiting` for more, hides all that it did since the first."""
        state = self._state
        assert self._seal is not None
        before, hands, hidden_info, secrets, answers = self._seal
        self._seal = None
        events = list_events(state.log, before[0])
        if is_waiting:
            state.restore(before)
            state.hands = hands
            state.secrets = secrets
            assert state.hidden_info is not None
            reveal = state.hidden_info.reveal
            state.hidden_info = hidden_info._replace(redraws=())
            events = [event for event in events if event.kind == "move"]
            for at, event in enumerate(events):  # numbered afresh, or a gap would show that a card has been moved
                if type(event.detail) is Secret and event.seat is not None:
                    events[at] = event.with_detail(state.add_secret(reveal(event.detail), event.seat))
        else:
            events = [
                event.with_detail(answers.get(event.detail.number, event.detail))
                if type(event.detail) is Secret
                else event
                for event in events
            ]
        state.log = build_log(events, before[0])

    def deal_secret(
        self, seat: int, name: str, options: Iterable[Target], *, options_ru: Sequence[str] | None = None
    ) -> Target:
        """Deals the seat one of the options at random, which no other seat learns, and returns it.

        It replaces any secret that the seat has under this name. The options are words, cards or whole numbers, and
        they are public. To give each seat a different one, take each result off the list before the next call.
        """
        state = self._state
        seat = check_seat(state, seat)
        check_type(name, "name", str, '"goal"')
        targets = _in_order(options if isinstance(options, (*_UNORDERED, dict)) else check_list(options, "options"))
        if not targets or not all(isinstance(target, str | Integral) for target in targets):
            raise error("bad_secret_options", value=format_value(list(targets)))
        values: tuple[SecretValue, ...] = tuple(each if isinstance(each, str) else int(each) for each in targets)
        if options_ru is not None:
            russian = _check_translations(options, len(targets), options_ru)
            values = tuple(
                Label(each, ru) if type(each) is str else each for each, ru in zip(values, russian, strict=True)
            )
        dealt: Target = targets[values.index(self._draw_secret(seat, name, values))]
        return dealt

    def _draw_secret(self, seat: int, name: str, values: tuple[SecretValue, ...]) -> SecretValue:
        state = self._state
        secrets = state.secrets or Secrets()
        state.secrets = secrets.deal(seat, name, self._rule, values, state.chance.pick_secret)
        self._log_event("secret", seat, None, secrets.count, "secret")
        return self.secrets(seat)[name]

    def secrets(self, seat: int) -> dict[str, SecretValue]:
        """The seat's secrets, by name. Take care not to reveal them: everyone sees `memory` and every payment."""
        self._has_read_secrets = True
        return self._state.secrets_of(check_seat(self._state, seat))


def ask_for_target(
    table: TableQuestions, seat: int, targets: tuple[str, ...], kind: QuestionKind, may_pass: bool = False
) -> str | None:
    """`table.choose` for a built-in action, which needs none of its checks."""
    moves = _target_moves(targets)
    answer = table._take_answer(seat, moves, may_pass, kind, None)
    return None if answer is None else targets[moves.index(answer)]
