"""Looking ahead from a view, for bots and the coach. Hidden cards and dice are imagined, so nothing real shows.

>>> view = Game(3, setup=Position(owners={"tver": 0})).view(0)
>>> bots.lookahead.try_action(view, 0, "gift").coins
(340, 280, 280)
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from . import tricks
from .actions.interrupts import NeedsHands
from .config import REPLACES
from .errors import DynastyError, brief, checked_choice, checked_flag, checked_list, checked_number, checked_type, error
from .events import Event, Log, unroll
from .hidden.knowledge import Knowledge
from .hidden.sampling import sampled, with_imagined_chance
from .hooks import HOOKS
from .hooks.return_values import LARGEST
from .moves import Card, Move, find_card, target_move
from .options import understand
from .phases import STEPS, TAKING, carry_out, offer_cards, resume_action
from .randomness import ImaginedChance, Seed, as_seed
from .state import UNSEEN, State, Unseen
from .view import View

__all__ = [
    "final_scores",
    "imagine",
    "strength_as_lead",
    "strengths_against",
    "try_action",
    "try_capture",
    "try_target",
    "try_trick",
    "without",
]
MOST_DECISIONS = 400  # a user's action may ask again and again
EVERY_HOOK = (*HOOKS, REPLACES)
_OF_BIDS = ("cards", "strength", "price", "stake")


class Trial(View):
    """An imagined course of the game. It is a view for whoever is to move: `seat` follows the turn.

    `names` are the players'.
    """

    __slots__ = ("_first_log", "_first_roll", "_origin")

    def __init__(self, state: State, origin: View, first_log: Log, first_roll: int) -> None:
        self._state, self.seat, self.names, self._origin = state, state.to_move, origin.names, origin
        self._first_log, self._first_roll = first_log, first_roll

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """Every seat's cards as they are imagined. Those that the trial has had no need to imagine are left out."""
        return tuple(self._state.hands)

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return self._origin.hand_sizes if _lacks_hands(self._state) else tuple(map(len, self._state.hands))

    def _knowledge(self) -> Knowledge:
        return Knowledge(self._state, self.seat)

    @property
    def new_events(self) -> list[Event]:
        """What has happened in the trial."""
        return unroll(self._state.log, self._first_log)

    @property
    def used_dice(self) -> bool:
        """Whether a die was rolled or hidden cards were guessed, so that other dice might give another outcome."""
        return self._state.rolled != self._first_roll

    def play_out(self, move: Move | str, choose: Callable[[View], Move | str], tricks: int = 8) -> tuple[Trial, int]:
        """Plays the move in a copy, and lets `choose` play for everyone to the end of the hand, or for `tricks` tricks.

        Forced moves play themselves. Returns where that led, and how many decisions it took. A user's rule that fails
        stops the line where it is: the fault is reported when the rule is really played.

        >>> view = Game(2, setup=Position(hands=[["yellow 1 treasure"], ["red 1 time"]])).view(0)
        >>> end, decisions = bots.lookahead.imagine(view).play_out("yellow 1 treasure", bots.make("steady").choose)
        >>> end.tricks
        1
        """
        if not callable(choose):
            raise error("wrong_type", place="choose", value=brief(choose), example='bots.make("steady").choose')
        state, decisions = self._state.copy(), 0
        line = Trial(state, self, self._first_log, self._first_roll)
        last_deal = state.dealt + (state.phase == "start")
        last_trick = state.tricks + checked_number(tricks, "tricks", 1)
        known = understand(state, move)
        while True:
            decisions += 1
            try:
                STEPS[state.phase](state, known)
            except DynastyError:
                return line, decisions
            line.seat, legal = state.to_move, state.legal
            if not legal or decisions >= MOST_DECISIONS:
                return line, decisions
            if not state.trick and (state.dealt > last_deal or state.tricks >= last_trick):
                return line, decisions
            if len(legal) == 1:
                known = legal[0]
            elif type(move := choose(line)) is Card and move in legal:
                known = move
            else:
                known = understand(state, move)


def _state_of(view: View) -> State:
    return view._state if isinstance(view, View) else checked_type(view, "view", View, "game.view(0)")._state


def _lacks_hands(state: State) -> bool:
    return any(isinstance(hand, Unseen) for hand in state.hands)


def _checked_dice(dice: Sequence[int]) -> tuple[int, ...]:
    faces = dice if type(dice) is tuple else tuple(checked_list(dice, "dice"))
    for face in faces:
        if type(face) is not int or not 1 <= face <= 6:
            return tuple(checked_number(face, "dice", 1, 6) for face in faces)
    return faces


def imagine(view: View, seed: Seed | None = 0, dice: Sequence[int] = ()) -> Trial:
    """The view's position with hidden cards and dice drawn as in `view.sample(seed)`, ready to be played out.

    `dice` are the first rolls, ahead of the seed's.
    """
    state, seed = _state_of(view), as_seed(seed)
    world = view._sample_state(seed)
    if faces := _checked_dice(dice):
        world = with_imagined_chance(world, seed, faces)
    return Trial(world, view, state.log, state.rolled)


@lru_cache(maxsize=64)
def _trial_chance(faces: tuple[int, ...]) -> ImaginedChance:
    return ImaginedChance(f"trial{faces}", faces)


def _with_dice(state: State, faces: tuple[int, ...], resuming: bool) -> State:
    """A copy whose next rolls are these. If it is `resuming` the open action, that keeps the rolls that it has made."""
    if resuming:
        return with_imagined_chance(state, f"trial{faces}", faces)
    twin = state.copy()
    twin.chance, twin.rolled, twin.dealt = _trial_chance(faces), 0, 0
    return twin


def _tried(view: View, run: Callable[[State], bool], dice: Sequence[int], resuming: bool) -> Trial:
    """Runs an action in a copy. The other hands are imagined only if it reaches for them, as that takes long."""
    state, faces = view._state, _checked_dice(dice)
    question = state.question if resuming else None
    trial = _with_dice(state, faces, resuming)
    first_roll = trial.rolled
    try:
        if question and question.cards and _lacks_hands(state):
            raise NeedsHands
        is_done = run(trial)
    except NeedsHands:
        seat = next((seat for seat, hand in enumerate(state.hands) if not isinstance(hand, Unseen)), None)
        world = sampled(state, seat, view.hand_sizes, Knowledge(state, seat), f"trial{faces}")
        trial, first_roll = _with_dice(world, faces, resuming), -1
        is_done = run(trial)
    if is_done:
        trial.legal = ()
    return Trial(trial, view, question.before[0] if question else state.log, first_roll)


def try_action(view: View, winner: int, action: str, dice: Sequence[int] = (), target: str | None = None) -> Trial:
    """What follows if `winner` carries out an action now, up to its end or its first `question`.

    `dice` are the first rolls, and a `target` answers the first question. No further trick is opened, so unless the
    game ends, the phase is "target".
    """
    state, seat = _state_of(view), view._seat(winner)
    checked_choice(action, "action", state.setup.actions)
    if state.phase == "over":
        raise error("game_over")
    answers = () if target is None else (target_move(checked_type(target, "target", str, '"moscow"')),)
    try:
        return _tried(view, lambda trial: carry_out(trial, seat, action, trial.snapshot(), answers), dice, False)
    except DynastyError:
        raise
    except ValueError:
        raise error("not_offered", value=brief(target)) from None


def try_target(view: View, move: Move | str, dice: Sequence[int] = ()) -> Trial:
    """What follows from an answer to the open question, up to the end of the action or its next `question`.

    Its `new_events` are those of the whole action.
    """
    state = _state_of(view)
    if state.question is None:
        raise error("no_question")
    known = understand(state, move)
    return _tried(view, lambda trial: resume_action(trial, known), dice, True)


def try_capture(view: View, seat: int, city: str, dice: Sequence[int] = ()) -> Trial:
    """What follows if the seat takes a city now, wherever it lies and with no roll for it: the `capture` rules."""
    state, taker = _state_of(view), view._seat(seat)
    if state.phase == "over":
        raise error("game_over")
    action = TAKING + (city if type(city) is str and city in state.setup.every_city else view.edition.find_city(city))
    return _tried(view, lambda trial: carry_out(trial, taker, action, trial.snapshot(), ()), dice, False)


def try_trick(view: View, winner: int, card: Card | str, dice: Sequence[int] = ()) -> Trial:
    """What the `trick` rules do if `winner` takes the trick under way, with the action that was at stake left out.

    Every seat that is yet to play lays this `card`, which counts only for the winner and the leader.
    """
    state, seat = _state_of(view), view._seat(winner)
    if state.phase not in ("bid", "raise"):
        raise error("no_trick")
    bid = card if type(card) is Card else find_card(card, state.setup.deck, state.setup.own, may_raise=True)

    def run(trial: State) -> bool:
        won_at = tricks.place_in_trick(trial, seat)
        for place in range(len(trial.trick), trial.players):
            trial.trick += (bid,)
            trial.strengths += (bid.total if place in (0, won_at) else None,)
        trial.tricks += 1
        detail = (trial.trick[0].action, trial.trick)
        trial.log = (trial.log, "trick", "trick", seat, trial.leader, trial.strengths[won_at] or 0, detail)
        trial.log += trial.strengths
        return carry_out(trial, seat, "nothing", trial.snapshot(), ())

    return _tried(view, run, dice, False)


def final_scores(
    view: View, coins: Sequence[int] | None = None, realms: Sequence[Iterable[str]] | None = None
) -> tuple[float, ...]:
    """The scores if the game ended now, after the `end` rules; or if it ended with these `coins` or `realms`."""
    state = _state_of(view)
    if coins is not None or realms is not None:
        view = _as_view(view, state := state.copy())
    if coins is not None:
        state.coins = [
            checked_number(held, "coins", high=LARGEST) for held in checked_list(coins, "coins", state.players)
        ]
    if realms is not None:
        state.realms = tuple(map(view._cities_named, checked_list(realms, "realms", state.players)))
        state.owners = {city: seat for seat, realm in enumerate(state.realms) for city in sorted(realm)}
    if state.phase == "over" or not state.setup.hooks["end"]:
        return view.scores
    return _tried(view, lambda trial: carry_out(trial, 0, "end", trial.snapshot(), ()), (), False).scores


def without(view: View, hooks: Sequence[str] = EVERY_HOOK) -> View:
    """The same position with no rules on these hooks, to tell what those change. The hook "replaces" is for such cards.

    >>> view = Game(4, Rules(extras=[shelf.teams])).view(0)
    >>> view.scores[0], bots.lookahead.without(view, ["score"]).scores[0]
    (600, 300)
    """
    state = _state_of(view).copy()
    names = hooks if type(hooks) is tuple else tuple(checked_list(hooks, "hooks"))
    for name in names if hooks is not EVERY_HOOK else ():
        checked_choice(name, "hooks", EVERY_HOOK)
    whole, state.setup = state.setup, state.setup.without(names)
    changes_bids = not whole.usual_bids and any(whole.hooks[hook] and hook in names for hook in _OF_BIDS)
    if changes_bids and state.legal and state.phase == "bid":
        offer_cards(state, state.to_move)
    return _as_view(view, state)


def _as_view(like: View, state: State) -> View:
    twin = object.__new__(View)
    twin._state, twin.seat, twin.names, twin._known = state, like.seat, like.names, None
    twin._hand_sizes = list(like.hand_sizes) if isinstance(like, Trial) else like._hand_sizes
    return twin


def strength_as_lead(view: View, card: Card | str) -> float | None:
    """What the card would count for if the view's seat led a trick with it."""
    state = _state_of(view).copy()
    bid = card if type(card) is Card else find_card(card, state.setup.deck, state.setup.own, may_raise=True)
    state.trick = state.strengths = ()
    return tricks.strength_now(state, view.seat or 0, bid)


def strengths_against(view: View, led: Card | str, in_colour: bool | None = None) -> list[float]:
    """The unraised strength of each card of the deck that would count in a trick led with this card.

    `in_colour` keeps to the cards of its colour, or if False, to the others: trumps, under a user's rule.
    """
    state = _state_of(view).copy()
    setup, seat = state.setup, (state.leader + 1) % state.players
    card = find_card(led, setup.deck, setup.own, may_raise=True)
    state.hands, state.trick = [UNSEEN] * state.players, ()
    state.trick, state.strengths = (card,), (tricks.strength_now(state, state.leader, card),)
    wanted = None if in_colour is None else checked_flag(in_colour, "in_colour")
    others = [other for other in setup.deck if wanted is None or (other.colour == card.colour) == wanted]
    return [power for power in tricks.strengths_now(state, seat, others) if power is not None]
