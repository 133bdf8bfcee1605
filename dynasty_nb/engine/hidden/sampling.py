"""A whole state made from what one seat sees: the other hands, and any secret answers in an action under way."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from ..errors import DynastyError
from ..events import unroll
from ..moves import Card, Move, Secret
from ..phases import offer_cards, run_again
from ..randomness import ImaginedChance, Seed, stream
from ..state import CardsBefore, Clues, State, flat_part
from .constrained_deal import Course, Impossible, Need, deal_out
from .knowledge import NONE_BARRED, Knowledge, allows

# A rule can do anything with a hand, so worlds are guessed and then checked. Later guesses assume less.
ATTEMPTS, ATTEMPTS_WITH_BARS = 400, 300
Hand = tuple[Card, ...]


def with_imagined_chance(state: State, seed: Seed, dice: tuple[int, ...] = ()) -> State:
    """A copy whose future rolls are `dice` and then the seed's. An open action keeps its rolls."""
    twin = state.copy()
    made = state.question.rolls if state.question else []
    twin.chance = ImaginedChance(seed, [*[1] * (state.rolled - len(made)), *made, *dice])
    twin.dealt = 0
    return twin


def sampled(seen: State, seat: int | None, sizes: Sequence[int], known: Knowledge, seed: Seed) -> State:
    """`seen` is the state of the seat's view, and `sizes` are those of the hands."""
    state, rng = with_imagined_chance(seen, seed), stream(seed, "hands")
    if state.clues:
        state = _Guesser(state, seat, sizes, known, rng).world()
    else:
        barred = dict.fromkeys(range(state.players), NONE_BARRED)
        for played, cards in zip(known.handlings, known.barred, strict=True):
            if cards and played.giver is not None:
                barred[played.giver] |= cards
        needs = {other: Need(size, barred[other]) for other, size in enumerate(sizes) if other != seat}
        for other, hand in deal_out(known.unseen, needs, rng).items():
            state.hands[other] = tuple(hand)
    if state.to_move != seat and state.phase == "bid":
        offer_cards(state, state.to_move)
    return state


class _Guesser:
    """For a game in which rules have moved cards, or have said which may be played."""

    def __init__(self, seen: State, seat: int | None, sizes: Sequence[int], known: Knowledge, rng: Random) -> None:
        self._seen, self._seat, self._sizes, self._known, self._rng = seen, seat, sizes, known, rng
        self._dealt_sizes = list(sizes)
        for each in known.handlings:
            for holder, change in ((each.giver, 1), (each.taker, -1)):
                if holder is not None:
                    self._dealt_sizes[holder] += change

    def world(self) -> State:
        """The first guess that passes every check; failing that, the last that could be made at all."""
        fallback = None
        for attempt in range(ATTEMPTS):
            try:
                course = self._course(keeps_known=attempt % 2 == 0, with_bars=attempt < ATTEMPTS_WITH_BARS)
            except Impossible:
                continue
            fallback = state = self._state_after(course)
            if self._plays_were_legal(course) and (world := self._with_open_action(state, course)):
                return world
        return fallback or self._ignoring_the_past()

    def _course(self, keeps_known: bool, with_bars: bool) -> Course:
        course = Course(self._seen.setup.deck, self._dealt_sizes, self._rng, keeps_known)
        for handling, barred in zip(self._known.handlings, self._known.barred, strict=True):
            course.follow(handling, barred if with_bars or handling.turn is None else NONE_BARRED)
        if self._seat is not None:
            course.hold(self._seat, self._seen.hands[self._seat])
        course.fill()
        return course

    def _ignoring_the_past(self) -> State:
        state = self._seen.copy()
        needs = {other: Need(size, NONE_BARRED) for other, size in enumerate(self._sizes) if other != self._seat}
        for other, hand in deal_out(self._known.unseen, needs, self._rng).items():
            state.hands[other] = tuple(hand)
        return state

    def _state_after(self, course: Course) -> State:
        state = self._seen.copy()
        assert state.clues is not None
        state.hands = self._with_own(course.hands(), self._seen.hands)
        secrets = [dict(known) for known in state.clues.secrets]
        for at, each in enumerate(self._known.handlings):
            for party in (each.giver, each.taker):
                if party is not None and each.secret is not None:
                    secrets[party][each.secret] = course.card(at)
        state.clues = state.clues._replace(secrets=tuple(secrets))
        return state

    def _with_own(self, guessed: list[Hand], seen: Sequence[Hand]) -> list[Hand]:
        return [seen[seat] if seat == self._seat else hand for seat, hand in enumerate(guessed)]

    def _plays_were_legal(self, course: Course) -> bool:
        return all(
            allows(self._known.situation(each), course.card(at), course.hands(at)[each.giver])
            for at, each in enumerate(self._known.handlings)
            if each.turn and each.giver is not None and each.giver != self._seat
        )

    def _with_open_action(self, state: State, course: Course) -> State | None:
        """Runs an action that has touched the hands again in this world. None if the seat would have seen otherwise."""
        question = state.question
        if question is None or question.cards is None:
            return state
        handlings, (log, *_) = self._known.handlings, question.before
        count = sum(event.kind in ("give", "draw", "discard") for event in unroll(state.log, log))
        own = range(len(handlings) - count, len(handlings))
        hands = self._with_own(course.hands(own.start), question.cards.hands)
        drawn = tuple(course.card(at) for at in own if handlings[at].giver is None)
        start = question._replace(cards=CardsBefore(tuple(hands), question.cards.secrets, drawn))
        handed = [(handlings[at].giver, course.card(at)) for at in own]
        state.question = start  # for a last guess that fails: its hands at least are whole
        world, answers = state.copy(), []
        try:
            run_again(world, start, ())
            for told in question.answers:
                if world.question is None or (answer := self._answer(told, world, handed)) not in world.legal:
                    return None
                answers.append(answer)
                run_again(world, start, tuple(answers))
        except DynastyError:
            return None
        return world if self._looks_the_same(world) else None

    def _answer(self, told: Move, world: State, handed: list[tuple[int | None, Card]]) -> Move:
        """Of a rival's secret answers, the likeliest is a card that the rival went on to hand over."""
        if not isinstance(told, Secret):
            return told
        if world.to_move == self._seat:
            return self._own_secrets(self._seen).get(told.number, told)
        for giver, card in handed:
            if giver == world.to_move and card in world.legal:
                handed.remove((giver, card))
                return card
        return world.legal[int(self._rng.random() * len(world.legal))]

    def _own_secrets(self, state: State) -> dict[int, Move]:
        return {} if self._seat is None else (state.clues or Clues.none(state.players)).secrets[self._seat]

    def _looks_the_same(self, world: State) -> bool:
        seen, seat = self._seen, self._seat
        assert seen.question is not None
        log, *_ = seen.question.before
        return (
            world.question is not None
            and world.to_move == seen.to_move
            and flat_part(world.memory) == flat_part(seen.memory)
            and unroll(world.log, log) == unroll(seen.log, log)
            and self._own_secrets(world) == self._own_secrets(seen)
            and (seat is None or world.hands[seat] == seen.hands[seat])
            and (seat != seen.to_move or world.legal == seen.legal)
        )
