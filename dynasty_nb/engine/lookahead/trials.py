"""Tries a move, an action or a rule in a copy of a view."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from .. import dice as dice_rules
from .. import tricks
from ..actions.interrupts import HandsNeeded
from ..config import BID_HOOKS, REPLACES
from ..edition import find_id
from ..errors import DynastyError, check_bool, check_choice, check_int, check_list, check_type, error, format_value
from ..events import Event, Log, list_events
from ..fastpath.unchecked_view import as_real_view
from ..hidden.knowledge import SeatKnowledge
from ..hidden.sampling import copy_with_simulated_dice, sample_state
from ..hooks import HOOKS, Hook
from ..hooks.return_values import MAX_MAGNITUDE
from ..moves import Card, Move, find_card, target_move
from ..options import resolve_move
from ..phases import CAPTURE_PREFIX, PHASE_HANDLERS, offer_cards, resume_action, run_action
from ..randomness import Seed, SimulatedRandomSource, as_seed
from ..state import HIDDEN_HAND, HiddenHand, State
from ..state_reader import check_seat
from ..view import View, sample_from_view

MAX_DECISIONS = 400  # a user's action may ask again and again
HookOrReplaces = Literal[Hook, "replaces"]
ALL_HOOKS: tuple[HookOrReplaces, ...] = (*HOOKS, REPLACES)


class Trial(View):
    """An imagined course of the game. It is a view for whoever is to move: `seat` follows the turn."""

    __slots__ = ("_first_log", "_first_roll", "_origin")

    def __init__(self, state: State, origin: View, first_log: Log, first_roll: int) -> None:
        self._state = state
        self.seat = state.to_move
        self._origin = origin
        self._first_log = first_log
        self._first_roll = first_roll

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """Every seat's cards as sampled. A hand that the trial did not need is empty."""
        return tuple(self._state.hands)

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return self._origin.hand_sizes if _has_hidden_hands(self._state) else tuple(map(len, self._state.hands))

    def _get_knowledge(self) -> SeatKnowledge:
        return SeatKnowledge(self._state, self.seat)

    @property
    def new_events(self) -> list[Event]:
        """What has happened in the trial."""
        return list_events(self._state.log, self._first_log)

    @property
    def used_dice(self) -> bool:
        """Whether a die was rolled or hidden cards were guessed, so that other dice might give another outcome."""
        return self._state.rolled != self._first_roll

    def play_out(self, move: Move | str, choose: Callable[[View], Move | str], tricks: int = 8) -> tuple[Trial, int]:
        """Plays the move in a copy, and lets `choose` play for everyone to the end of the hand, or for `tricks` tricks.

        Forced moves play themselves. Returns where that led, and how many decisions it took. A user's rule that fails
        stops the play-out where it is: the fault is reported when the rule is really played.

        >>> view = Game(2, setup=Position(hands=[["yellow 1 treasure"], ["red 1 time"]])).view(0)
        >>> end, decisions = bots.lookahead.imagine(view).play_out("yellow 1 treasure", bots.make("steady").choose)
        >>> end.tricks
        1
        """
        if not callable(choose):
            raise error("wrong_type", place="choose", value=format_value(choose), example='bots.make("steady").choose')
        state = self._state.copy()
        decisions = 0
        trial = Trial(state, self, self._first_log, self._first_roll)
        last_deal = state.dealt + (state.phase == "start")
        last_trick = state.tricks + check_int(tricks, "tricks", 1)
        known = resolve_move(state, move)
        while True:
            decisions += 1
            try:
                PHASE_HANDLERS[state.phase](state, known)
            except DynastyError:
                return trial, decisions
            trial.seat = state.to_move
            legal = state.legal
            if not legal or decisions >= MAX_DECISIONS:
                return trial, decisions
            if not state.trick and (state.dealt > last_deal or state.tricks >= last_trick):
                return trial, decisions
            if len(legal) == 1:
                known = legal[0]
            elif type(move := choose(trial)) is Card and move in legal:
                known = move
            else:
                known = resolve_move(state, move)


def _get_state(view: View) -> State:
    return view._state if isinstance(view, View) else check_type(view, "view", View, "game.view(0)")._state


def _has_hidden_hands(state: State) -> bool:
    return HiddenHand in map(type, state.hands)


def _check_dice(dice: Sequence[int]) -> tuple[int, ...]:
    faces = dice if type(dice) is tuple else tuple(check_list(dice, "dice"))
    for face in faces:
        if type(face) is not int or not 1 <= face <= 6:
            return tuple(check_int(face, "dice", 1, 6) for face in faces)
    return faces


def imagine(view: View, seed: Seed | None = 0, dice: Sequence[int] = ()) -> Trial:
    """The view's position with hidden cards and dice drawn as in `view.sample(seed)`, ready to be played out.

    `dice` are the first rolls, ahead of the seed's.
    """
    state = _get_state(view)
    seed = as_seed(seed)
    world = sample_from_view(view, seed)
    if faces := _check_dice(dice):
        world = copy_with_simulated_dice(world, seed, faces)
    return Trial(world, view, state.log, state.rolled)


@lru_cache(maxsize=64)
def _trial_random_source(faces: tuple[int, ...]) -> SimulatedRandomSource:
    return SimulatedRandomSource(f"trial{faces}", faces)


def _copy_with_dice(state: State, faces: tuple[int, ...], resuming: bool) -> State:
    """A copy whose next rolls are `faces`. When `resuming` an action, the rolls that it has made stay the same."""
    if resuming:
        return copy_with_simulated_dice(state, f"trial{faces}", faces)
    clone = state.copy()
    clone.chance = _trial_random_source(faces)
    clone.rolled = 0
    clone.dealt = 0
    return clone


def _run_trial(view: View, run: Callable[[State], bool], dice: Sequence[int], resuming: bool) -> Trial:
    """Runs an action in a copy. Sampling the other hands is slow, so it is done only if the action uses them."""
    view = as_real_view(view)
    state = view._state
    faces = _check_dice(dice)
    question = state.question if resuming else None
    trial = _copy_with_dice(state, faces, resuming)
    first_roll = trial.rolled
    try:
        if question and question.hands_before and _has_hidden_hands(state):
            raise HandsNeeded
        is_done = run(trial)
    except HandsNeeded:
        seat = next((seat for seat, hand in enumerate(state.hands) if not isinstance(hand, HiddenHand)), None)
        world = sample_state(state, seat, view.hand_sizes, SeatKnowledge(state, seat), f"trial{faces}")
        trial = _copy_with_dice(world, faces, resuming)
        first_roll = -1
        is_done = run(trial)
    if is_done:
        trial.legal = ()
    return Trial(trial, view, question.before[0] if question else state.log, first_roll)


def try_action(view: View, winner: int, action: str, dice: Sequence[int] = (), target: str | None = None) -> Trial:
    """What follows if `winner` carries out an action now, up to its end or its first `question`.

    `dice` are the first rolls, and a `target` answers the first question. No further trick is opened, so unless the
    game ends, the phase is "target".
    """
    state = _get_state(view)
    seat = check_seat(state, winner)
    check_choice(action, "action", state.config.actions)
    if state.phase == "over":
        raise error("game_over")
    answers = () if target is None else (target_move(check_type(target, "target", str, '"moscow"')),)
    try:
        return _run_trial(view, lambda trial: run_action(trial, seat, action, trial.snapshot(), answers), dice, False)
    except DynastyError:
        raise
    except ValueError:
        raise error("not_offered", value=format_value(target)) from None


def try_target(view: View, move: Move | str, dice: Sequence[int] = ()) -> Trial:
    """What follows from an answer to the open question, up to the end of the action or its next `question`.

    Its `new_events` are those of the whole action.
    """
    state = _get_state(view)
    if state.question is None:
        raise error("no_question")
    known = resolve_move(state, move)
    return _run_trial(view, lambda trial: resume_action(trial, known), dice, True)


def try_capture(view: View, seat: int, city: str, dice: Sequence[int] = ()) -> Trial:
    """A trial in which the seat takes any city, with no dice, and the `capture` rules run."""
    state = _get_state(view)
    taker = check_seat(state, seat)
    if state.phase == "over":
        raise error("game_over")
    action = CAPTURE_PREFIX + (
        city if type(city) is str and city in state.config.all_cities else view.edition.find_city(city)
    )
    return _run_trial(view, lambda trial: run_action(trial, taker, action, trial.snapshot(), ()), dice, False)


def try_trick(view: View, winner: int, card: Card | str, dice: Sequence[int] = ()) -> Trial:
    """What the `trick` rules do if `winner` takes the trick under way, with the action that was at stake left out.

    Every seat that is yet to play lays this `card`, which counts only for the winner and the leader.
    """
    state = _get_state(view)
    seat = check_seat(state, winner)
    if state.phase not in ("bid", "raise"):
        raise error("no_trick")
    bid = card if type(card) is Card else find_card(card, state.config.deck, state.config.custom, may_raise=True)

    def run(trial: State) -> bool:
        won_at = tricks.place_in_trick(trial, seat)
        for place in range(len(trial.trick), trial.players):
            trial.trick += (bid,)
            trial.strengths += (bid.total if place in (0, won_at) else None,)
        trial.tricks += 1
        detail = (trial.trick[0].action, trial.trick)
        trial.log = (trial.log, "trick", "trick", seat, trial.leader, trial.strengths[won_at] or 0, detail)
        trial.log += trial.strengths
        return run_action(trial, seat, "nothing", trial.snapshot(), ())

    return _run_trial(view, run, dice, False)


def final_scores(
    view: View, coins: Sequence[int] | None = None, realms: Sequence[Iterable[str]] | None = None
) -> tuple[float, ...]:
    """The scores if the game ended now, after the `end` rules; or if it ended with these `coins` or `realms`."""
    state = _get_state(view)
    if coins is not None or realms is not None:
        view = _make_view(view, state := state.copy())
    if coins is not None:
        state.coins = [
            check_int(held, "coins", high=MAX_MAGNITUDE) for held in check_list(coins, "coins", state.players)
        ]
    if realms is not None:
        state.realms = tuple(map(state.config.find_cities, check_list(realms, "realms", state.players)))
        state.owners = {city: seat for seat, owned in enumerate(state.realms) for city in sorted(owned)}
    if state.phase == "over" or not state.config.hooks["end"]:
        return view.scores
    return _run_trial(view, lambda trial: run_action(trial, 0, "end", trial.snapshot(), ()), (), False).scores


def without(view: View, hooks: Sequence[HookOrReplaces] = ALL_HOOKS) -> View:
    """The same position without the rules on these hooks. "replaces" leaves out the cards that replace others.

    >>> view = Game(4, Rules(extras=[shelf.teams])).view(0)
    >>> view.scores[0], bots.lookahead.without(view, ["score"]).scores[0]
    (600, 300)
    """
    view = as_real_view(view)
    state = _get_state(view).copy()
    names = hooks if type(hooks) is tuple else tuple(check_list(hooks, "hooks"))
    for name in names if hooks is not ALL_HOOKS else ():
        check_choice(name, "hooks", ALL_HOOKS)
    config = state.config
    state.config = config.without_hooks(names)
    changes_bids = not config.has_plain_tricks and any(config.hooks[hook] and hook in names for hook in BID_HOOKS)
    if changes_bids and state.legal and state.phase == "bid":
        offer_cards(state, state.to_move)
    return _make_view(view, state)


def _make_view(like: View, state: State) -> View:
    clone = object.__new__(View)
    clone._state = state
    clone.seat = like.seat
    clone._cached_knowledge = None
    clone._hand_sizes = list(like.hand_sizes) if isinstance(like, Trial) else like._hand_sizes
    return clone


def attack_odds(view: View, seat: int, city: str) -> Fraction:
    """The exact odds that the seat takes the city with the City card, as `roll` rules make them.

    >>> view = Game(2, setup=Position(owners={"tver": 0, "moscow": 1})).view(0)
    >>> bots.lookahead.attack_odds(view, 0, "moscow")
    Fraction(1, 6)
    """
    state = _get_state(view)
    return dice_rules.city_odds(state, check_seat(state, seat), view.edition.find_city(city))


def battle_odds(view: View, seat: int, battle: str) -> Fraction:
    """The exact odds that the seat wins the battle, as `roll` rules make them."""
    state = _get_state(view)
    id = find_id(view.edition, "battles", battle)
    counts = dice_rules.die_counts(state, check_seat(state, seat), "battle", id)
    return dice_rules.battle_odds(view.edition.battles[id], counts)


def find_outcome_dice(view: View, seat: int, target: str, is_battle: bool) -> dict[bool, tuple[int, ...]]:
    """Faces with which the seat wins the battle or takes the city, under True; and with which it fails, under False."""
    return dice_rules.find_outcome_dice(view._state, seat, target, is_battle)


def find_seats_without(view: View, colour: str) -> list[int]:
    """The other seats that this hand's plays prove to have no card of the colour. Empty under users' rules."""
    known = view._get_knowledge()
    if view.rules.extras or not any(each.card and each.card.colour == colour for each in known.transfers):
        return []
    left = {card for card in known.unseen if card.colour == colour}
    return [seat for seat, excluded in enumerate(known.excluded_by_seat) if seat != view.seat and left <= excluded]


def strength_as_lead(view: View, card: Card | str) -> float | None:
    """What the card would count for if the view's seat led a trick with it."""
    state = _get_state(view)
    bid = card if type(card) is Card else find_card(card, state.config.deck, state.config.custom, may_raise=True)
    return tricks.strength_if_led(state, state.to_move if view.seat is None else view.seat, bid)


def strengths_against(view: View, led: Card | str, in_colour: bool | None = None) -> list[float]:
    """The unraised strength of each card of the deck that would count in a trick led with this card.

    If `in_colour` is True, only cards of the same colour are listed; if False, only the others, such as trumps.
    """
    state = _get_state(view).copy()
    config = state.config
    seat = (state.leader + 1) % state.players
    card = find_card(led, config.deck, config.custom, may_raise=True)
    state.hands = [HIDDEN_HAND] * state.players
    state.trick = ()
    strength = tricks.current_strength(state, state.leader, card)
    state.trick = (card,)
    state.strengths = (strength,)
    wanted = None if in_colour is None else check_bool(in_colour, "in_colour")
    others = [other for other in config.deck if wanted in (None, tricks.base_strength((card,), other) is not None)]
    return [strength for strength in tricks.current_strengths(state, seat, others) if strength is not None]
