"""Makes a full state from a view's, by sampling the other hands and secrets, and any secret answers under way."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from random import Random

from ..errors import DynastyError
from ..events import list_events
from ..moves import Card, Move, Secret
from ..phases import offer_cards, rerun_action
from ..randomness import Seed, SimulatedRandomSource, make_rng
from ..state import HandsSnapshot, HiddenInfo, PendingAction, State, comparable_memory
from .constrained_deal import DealHistory, HandConstraint, InconsistentDeal, deal_with_constraints
from .knowledge import NO_EXCLUSIONS, SeatKnowledge, can_play_from

# A rule can do anything with a hand, so states are guessed and then checked. The last attempts ignore what `cards`
# rules seem to exclude.
MAX_ATTEMPTS = 400
CONSTRAINED_ATTEMPTS = 300
Hand = tuple[Card, ...]


def copy_with_simulated_dice(state: State, seed: Seed, dice: tuple[int, ...] = ()) -> State:
    """A copy whose future rolls are `dice` and then the seed's. An open action keeps its rolls."""
    clone = state.copy()
    made = state.question.rolls if state.question else []
    clone.chance = SimulatedRandomSource(seed, [*[1] * (state.rolled - len(made)), *made, *dice])
    clone.dealt = 0
    return clone


def sample_state(seen: State, seat: int | None, sizes: Sequence[int], known: SeatKnowledge, seed: Seed) -> State:
    """`seen` is the state of the seat's view, and `sizes` are those of the hands."""
    state = copy_with_simulated_dice(seen, seed)
    rng = make_rng(seed, "hands")
    if state.secrets and state.phase != "over":
        state.secrets = state.secrets.sample(seat, make_rng(seed, "others' secrets"))
    if state.hidden_info:
        state = _RejectionSampler(state, seat, sizes, known, rng).sample()
    else:
        excluded = known.excluded_by_seat
        constraints = {
            other: HandConstraint(size, excluded[other]) for other, size in enumerate(sizes) if other != seat
        }
        for other, hand in deal_with_constraints(known.unseen, constraints, rng).items():
            state.hands[other] = tuple(hand)
    if state.to_move != seat and state.phase == "bid":
        offer_cards(state, state.to_move)
    return state


class _RejectionSampler:
    """Samples a game in which users' rules have moved cards, or have limited which may be played."""

    def __init__(self, seen: State, seat: int | None, sizes: Sequence[int], known: SeatKnowledge, rng: Random) -> None:
        self._seen = seen
        self._seat = seat
        self._sizes = sizes
        self._knowledge = known
        self._rng = rng
        self._dealt_sizes = list(sizes)
        for each in known.transfers:
            for holder, change in ((each.giver, 1), (each.taker, -1)):
                if holder is not None:
                    self._dealt_sizes[holder] += change

    def sample(self) -> State:
        """The first guess that passes every check. If none does, the last one that could be dealt."""
        fallback = None
        for attempt in range(MAX_ATTEMPTS):
            try:
                history = self._sample_history(
                    keeps_known=attempt % 2 == 0, with_exclusions=attempt < CONSTRAINED_ATTEMPTS
                )
            except InconsistentDeal:
                continue
            fallback = self._build_state(history)
            if self._are_plays_legal(history) and (candidate := self._replay_pending_action(fallback, history)):
                return candidate
            if self._seen.secrets:
                self._seen.secrets = self._seen.secrets.sample(self._seat, self._rng)
            if self._seen.question and Secret in map(type, self._seen.question.answers):
                # What was rolled or drawn after a sealed answer is unknown too.
                self._seen.chance = copy_with_simulated_dice(self._seen, f"again/{self._rng.random()}").chance
        return fallback or self._sample_unconstrained()

    def _sample_history(self, keeps_known: bool, with_exclusions: bool) -> DealHistory:
        history = DealHistory(self._seen.config.deck, self._dealt_sizes, self._rng, keeps_known)
        for transfer, excluded in zip(self._knowledge.transfers, self._knowledge.excluded, strict=True):
            history.apply_transfer(transfer, excluded if with_exclusions or transfer.turn is None else NO_EXCLUSIONS)
        if self._seat is not None:
            history.set_known_hand(self._seat, self._seen.hands[self._seat])
        history.fill_unknown()
        return history

    def _sample_unconstrained(self) -> State:
        state = self._seen.copy()
        constraints = {
            other: HandConstraint(size, NO_EXCLUSIONS) for other, size in enumerate(self._sizes) if other != self._seat
        }
        for other, hand in deal_with_constraints(self._knowledge.unseen, constraints, self._rng).items():
            state.hands[other] = tuple(hand)
        if (question := state.question) and (before := question.hands_before):
            hands = tuple(self._keep_own_hand(state.hands, before.hands))
            state.question = question._replace(hands_before=before._replace(hands=hands))
        return state

    def _build_state(self, history: DealHistory) -> State:
        state = self._seen.copy()
        assert state.hidden_info is not None
        state.hands = self._keep_own_hand(history.hands(), self._seen.hands)
        secrets = [dict(known) for known in state.hidden_info.secrets]
        for at, each in enumerate(self._knowledge.transfers):
            for party in (each.giver, each.taker):
                if party is not None and each.secret is not None:
                    secrets[party][each.secret] = history.transferred_card(at)
        state.hidden_info = state.hidden_info._replace(secrets=tuple(secrets))
        return state

    def _keep_own_hand(self, guessed: list[Hand], seen: Sequence[Hand]) -> list[Hand]:
        return [seen[seat] if seat == self._seat else hand for seat, hand in enumerate(guessed)]

    def _are_plays_legal(self, history: DealHistory) -> bool:
        return all(
            can_play_from(
                self._knowledge.state_before(each), history.transferred_card(at), history.hands(at)[each.giver]
            )
            for at, each in enumerate(self._knowledge.transfers)
            if each.turn and each.giver is not None and each.giver != self._seat
        )

    def _replay_pending_action(self, state: State, history: DealHistory) -> State | None:
        """Runs the open action again with the guessed hands. None if the seat would then have seen something else."""
        question = state.question
        if question is None or question.hands_before is None:
            return state
        transfers = self._knowledge.transfers
        log, *_ = question.before
        count = sum(event.kind in ("give", "draw", "discard") for event in list_events(state.log, log))
        own = range(len(transfers) - count, len(transfers))
        hands = self._keep_own_hand(history.hands(own.start), question.hands_before.hands)
        drawn = tuple(history.transferred_card(at) for at in own if transfers[at].giver is None)
        start = question._replace(hands_before=HandsSnapshot(tuple(hands), question.hands_before.secret_count, drawn))
        handed = [(transfers[at].giver, history.transferred_card(at)) for at in own]
        state.question = start  # in case this state becomes the fallback
        candidate = state.copy()
        answers: list[Move] = []
        try:
            start = self._rerun(candidate, start, answers)
            for logged in question.answers:
                if (
                    candidate.question is None
                    or (answer := self._guess_answer(logged, candidate, handed)) not in candidate.legal
                ):
                    return None
                answers.append(answer)
                start = self._rerun(candidate, start, answers)
        except DynastyError:
            return None
        return candidate if self._is_consistent(candidate) else None

    @cached_property
    def _never_seen(self) -> set[Card]:
        return {*self._knowledge.unseen} - {each.card for each in self._knowledge.transfers}

    @cached_property
    def _offered_early(self) -> list[Card]:
        """The cards that the seat has been offered but is not yet shown to hold, as they came after a sealed answer."""
        seen = self._seen
        assert seen.question is not None
        known = self._own_secrets(seen)
        picked = [known.get(answer.number) for answer in seen.question.answers if isinstance(answer, Secret)]
        offered = [*(card for card in picked if card not in seen.legal), *seen.legal] if picked else ()
        return [card for card in dict.fromkeys(offered) if isinstance(card, Card) and card in self._never_seen]

    def _rerun(self, candidate: State, start: PendingAction, answers: Sequence[Move]) -> PendingAction:
        """Runs the action. If the seat is offered other cards than it really was, they are swapped for the real ones.

        Returns the `start` with those swaps. Guessing until the same cards come up would take far too long.
        """
        rerun_action(candidate, start, tuple(answers))
        real = self._offered_early
        if not real or candidate.to_move != self._seat or not candidate.question or not candidate.question.hands_before:
            return start
        guessed = [card for card in candidate.legal if isinstance(card, Card) and card in self._never_seen]
        due = [card for card in real if card not in answers]
        before = candidate.question.hands_before
        for at, wanted in enumerate(due[: len(guessed)]):
            swap = {guessed[at]: wanted, wanted: guessed[at]}
            guessed, drawn, *hands = (
                [swap.get(card, card) for card in cards] for cards in (guessed, before.drawn, *before.hands)
            )
            before = HandsSnapshot(tuple(map(tuple, hands)), before.secret_count, tuple(drawn))
        start = start._replace(hands_before=before)
        rerun_action(candidate, start, tuple(answers))
        return start

    def _guess_answer(self, logged: Move, candidate: State, handed: list[tuple[int | None, Card]]) -> Move:
        """The answer behind a logged one. A rival's secret answer is most likely a card that it then passed on."""
        if not isinstance(logged, Secret):
            return logged
        if candidate.to_move == self._seat:
            return self._own_secrets(self._seen).get(logged.number, logged)
        for giver, card in handed:
            if giver == candidate.to_move and card in candidate.legal:
                handed.remove((giver, card))
                return card
        return sorted(candidate.legal)[int(self._rng.random() * len(candidate.legal))]

    def _own_secrets(self, state: State) -> dict[int, Move]:
        return {} if self._seat is None else (state.hidden_info or HiddenInfo.empty(state.players)).secrets[self._seat]

    def _is_consistent(self, candidate: State) -> bool:
        seen = self._seen
        seat = self._seat
        assert seen.question is not None
        log, *_ = seen.question.before
        return (
            candidate.question is not None
            and candidate.to_move == seen.to_move
            and comparable_memory(candidate.memory) == comparable_memory(seen.memory)
            and candidate.marks == seen.marks
            and list_events(candidate.log, log) == list_events(seen.log, log)
            and self._own_secrets(candidate) == self._own_secrets(seen)
            and (seat is None or candidate.hands[seat] == seen.hands[seat])
            and (seat != seen.to_move or candidate.legal == seen.legal)
        )
