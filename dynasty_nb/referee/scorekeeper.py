"""Scores a physical game from what the players enter, by running the engine's actions on a state with no hands.

Each input runs the trick again from its start. A die that has not been entered yet gets a made-up value, and the first
such roll in the log shows whose roll to ask for.

A secret is asked for when a rule reads it. `deal_secret` must also return a value, and a rule may ignore that, or only
take it off a list. So it gets a placeholder, and the secret is asked for if another placeholder changes the result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, NoReturn

from ..engine import DynastyError, Event, Extra, View, error
from ..engine.actions.builtin import perform_action
from ..engine.actions.interrupts import ChoiceNeeded, GameEnded, HandsNeeded
from ..engine.actions.table import run_extra, set_current_rule
from ..engine.actions.table_questions import ask_for_target
from ..engine.config import GameConfig
from ..engine.events import NO_EFFECT_KINDS, is_state_change, list_events
from ..engine.history.memory_changes import has_memory_changed
from ..engine.hooks import Hook
from ..engine.lookahead import final_scores
from ..engine.moves import Card, target_move
from ..engine.phases import charge_raise
from ..engine.state import PendingAction, copy_memory
from ..engine.tricks import pass_lead, raise_cost
from .board import BoardState, TrickNotes
from .board_views import build_state, lacks_memory, make_board_view
from .physical_table import Answer, PhysicalTable, SecretNeededToDeal
from .secrets import PhysicalSecret, SecretNeeded, SecretQuestion, ToldSecret

START_ACTION = "start"  # in place of an action: the seat picks its first city
MAX_PLACEHOLDERS = 40  # tried for one secret; with more options than that, they are spread evenly


class TrickInput(NamedTuple):
    """What the players have entered about a trick. `raises` are by seat, and `said` has their answers in order."""

    winner: int
    action: str
    raises: tuple[int, ...] = ()
    said: tuple[Answer, ...] = ()


class TrickResult(NamedTuple):
    """What follows from a `trick_input`: a new `board`, or a `roll`, a `secret` or the target that `view` asks for.

    `manual_rules` are the rules that stopped because they need what only the players know. The players must finish
    those, and deal the `new_secrets`. `starts` are given at the start of play, if the referee has seen it.
    """

    trick_input: TrickInput
    view: View
    events: list[Event]
    roll: Event | None = None
    board: BoardState | None = None
    manual_rules: tuple[str, ...] = ()
    secret: SecretQuestion | None = None
    new_secrets: tuple[PhysicalSecret, ...] = ()
    starts: tuple[str, ...] | None = None
    notes: TrickNotes | None = None

    def accepts(self, answer: Answer) -> bool:
        """Whether this is an answer to what is being asked."""
        if self.roll:
            return isinstance(answer, int)
        if question := self.secret:
            values = [*question.values, None] if question.may_keep else question.values
            return answer in [ToldSecret(question.secret.number, value) for value in values]
        return answer in self.view.legal_moves()


class _UnseenTrick(tuple[Card, ...]):
    def __iter__(self) -> NoReturn:
        raise HandsNeeded


class _TrickRunner:
    """Runs a trick once, as far as the input allows."""

    def __init__(
        self,
        config: GameConfig,
        names: Sequence[str],
        score: BoardState,
        trick_input: TrickInput,
        placeholders: Mapping[int, int | None],
    ) -> None:
        self._names = tuple(names)
        self._board = score
        self._input = trick_input
        self._dice = [each for each in trick_input.said if isinstance(each, int)]
        self._state = build_state(config, names, score, self._dice)
        secrets = score.fit_to(config, len(names)).secrets
        self._table = PhysicalTable(self._state, trick_input.action, trick_input.said, secrets, placeholders)
        self._table.run_end_rules = self._run_extras
        self._is_set_up = score.is_set_up
        self._is_joining = False
        self._setup_rules_run = score.setup_rules_run
        self._manual_rules: list[str] = []
        self._starts: tuple[str, ...] | None = None
        self._notes: TrickNotes | None = None

    def _run_rule(self, rule: str, step: Callable[[], object]) -> None:
        table = self._table
        set_current_rule(table, rule)
        try:
            step()
        except HandsNeeded:
            self._manual_rules.append(rule)
        except SecretNeeded as needed:
            needed.may_keep = not table.is_ending and not isinstance(needed, SecretNeededToDeal)
            if not needed.may_keep or needed.secret.number not in table.told:
                raise
            self._manual_rules.append(rule)
        except DynastyError as failure:
            if not lacks_memory(failure, self._board.has_manual_rules or bool(self._manual_rules)):
                raise
            self._manual_rules.append(rule)

    def _run_extras(self, extras: Sequence[Extra], *arguments: int) -> None:
        for extra in extras:
            self._run_rule(extra.id, partial(run_extra, self._table, extra, *arguments))

    def _run_hooks(self, hook: Hook, *arguments: int) -> None:
        self._run_extras(self._state.config.hooks[hook], *arguments)

    def _run_setup(self) -> None:
        """Runs the `setup` rules that have not run yet, which may have been added in the course of the game."""
        state = self._state
        extras = state.config.hooks["setup"]
        done = self._setup_rules_run or ()
        if self._is_set_up and self._setup_rules_run is None:
            done = tuple(extra.id for extra in extras)
        new = [extra for extra in extras if extra.id not in done]
        self._setup_rules_run = (*done, *(extra.id for extra in new))
        if not (self._is_set_up or self._is_joining or state.time) and {*map(len, state.realms)} == {1}:
            self._starts = tuple(sorted(state.owners, key=state.owners.__getitem__))
        self._run_extras(new)
        if not self._is_set_up:
            self._is_set_up = True
            self._run_hooks("deal")

    def _pick_start(self, seat: int) -> None:
        state = self._state
        free = tuple(city for city in state.config.start_cities if city not in state.owners)
        city = ask_for_target(self._table, seat, free, "city", may_pass=True)
        if city is None:  # the players began before they opened the referee
            self._is_joining = True
            state.log = ()
            self._run_setup()
            return
        state.log = ((), "move", "start", seat, None, 0, target_move(city))
        state.set_owner(city, seat)
        if all(state.realms):
            self._run_setup()

    def _charge_raises(self, seats: Sequence[int]) -> None:
        state = self._state
        for seat, points in enumerate(self._input.raises[: state.players]):
            if points and seat in seats:
                if (cost := raise_cost(state, seat, points)) > state.coins[seat]:
                    raise error("raise_not_afforded", who=self._names[seat], price=cost, coins=state.coins[seat])
                charge_raise(state, seat, points)

    def _scores_if_ended(self) -> tuple[float, ...] | None:
        try:
            return final_scores(View(self._state, None))
        except (SecretNeeded, HandsNeeded, DynastyError):
            return None

    def _run_trick(self, winner: int, action: str) -> None:
        state = self._state
        config = state.config
        self._run_setup()
        self._charge_raises(range(state.players) if config.pays_at_once else ())
        scores = self._scores_if_ended()
        tax = sum(config.marker_rates(state.markers)) / state.players
        self._charge_raises(() if config.pays_at_once else (winner,))
        state.tricks += 1
        log = state.log
        manual_count = len(self._manual_rules)
        memory = copy_memory(state.memory or {})
        self._notes = TrickNotes(scores, tax, is_idle=False)  # as it stays if the action ends the game
        self._run_rule(action, partial(perform_action, self._table, action, winner))
        card = config.replacements[action].id if action in config.replacements else action
        is_users = card in config.custom
        is_busy = is_users and has_memory_changed(memory, state.memory or {})
        self._run_hooks("trick", winner)
        for kind, rule, _, _, amount, _ in list_events(state.log, log):
            is_busy |= is_state_change(kind, rule, amount)
            is_busy |= is_users and rule == card and kind not in NO_EFFECT_KINDS
        if not is_busy:
            self._notes = self._notes._replace(is_idle=True if len(self._manual_rules) == manual_count else None)
        if leading := config.hooks["lead"]:
            state.trick = _UnseenTrick()
            try:
                self._run_rule(leading[-1].id, partial(pass_lead, state, winner))
            finally:
                state.trick = ()
        if state.tricks % config.rules.hand_size == 0:
            self._run_hooks("deal")

    def _play(self) -> None:
        state = self._state
        winner, action, _, _ = self._input
        state.phase = "target"
        state.to_move = winner
        try:
            self._pick_start(winner) if action == START_ACTION else self._run_trick(winner, action)
        except ChoiceNeeded as asking:
            state.to_move, state.legal, rule, kind, asked = asking.args
            state.question = PendingAction(rule, kind, winner, action, state.snapshot(), (), [], None, asked)
        except GameEnded:
            state.phase = "over"
            with suppress(DynastyError):  # it is reported when the score is shown
                View(state, None).scores  # noqa: B018 (to ask for any secret that decides the winner)

    def run(self) -> TrickResult:
        state = self._state
        table = self._table
        secret = None
        try:
            self._play()
        except SecretNeeded as needed:
            secret = SecretQuestion(needed.secret, needed.secret.possible_values(table.secrets_held), needed.may_keep)
        except DynastyError:
            if state.rolled <= len(self._dice):  # otherwise a placeholder roll may have caused it
                raise
        events = list_events(state.log, leave_out="secret")
        made_up = [at for at, event in enumerate(events) if event.kind == "roll"][len(self._dice) :]
        if made_up or secret:
            before = make_board_view(state.config, self._names, self._board)
            if made_up:
                return TrickResult(self._input, before, events[: made_up[0]], roll=events[made_up[0]])
            return TrickResult(self._input, before, events, secret=secret, new_secrets=tuple(table.new_secrets))
        result = TrickResult(self._input, View(state, state.to_move), events, new_secrets=tuple(table.new_secrets))
        return result if state.question else self._add_board(result)

    def _add_board(self, result: TrickResult) -> TrickResult:
        state = self._state
        view = result.view
        score = self._board._replace(
            is_set_up=self._is_set_up,
            memory=state.memory,
            marks=state.marks,
            secrets=tuple(self._table.secrets_held),
            setup_rules_run=self._setup_rules_run,
            has_manual_rules=self._board.has_manual_rules or bool(self._manual_rules),
        )
        if self._is_joining:  # whatever the rules paid or gave is in the position that the players enter
            score = score.fit_to(state.config, state.players)
            return result._replace(events=[event for event in result.events if event.kind == "say"], board=score)
        score = score._replace(
            coins=view.coins if self._is_set_up else self._board.coins,  # `start_coins` may change until setup
            tax=view.tax,
            owners=view.owners,
            yarlyk=state.yarlyk,
            time=state.time,
            won=tuple(battle for battle in state.config.edition.battles if battle not in state.battles),
            tricks=state.tricks,
            is_over=view.over,
        )
        manual_rules = tuple(dict.fromkeys(self._manual_rules))
        return result._replace(board=score, manual_rules=manual_rules, starts=self._starts, notes=self._notes)


def _outcome(result: TrickResult) -> tuple[object, ...]:
    """All of a result that the players would see."""
    question = result.view.question
    shown = (question, question and question.prompt, result.view.marks, repr(result.view.memory))
    return *shown, result.events, result.roll, result.secret, result.new_secrets, result.manual_rules


def _placeholder_indices(secret: PhysicalSecret) -> Iterator[int]:
    count = len(secret.options)
    tried = min(count, MAX_PLACEHOLDERS)
    return (at * (count - 1) // (tried - 1) for at in range(1, tried))


def _run_input(config: GameConfig, names: Sequence[str], score: BoardState, trick_input: TrickInput) -> TrickResult:
    def run(placeholders: Mapping[int, int | None]) -> TrickResult:
        return _TrickRunner(config, names, score, trick_input, placeholders).run()

    def differs(secret: PhysicalSecret, at: int) -> bool:
        try:
            return _outcome(run({secret.number: at})) != _outcome(result)
        except (DynastyError, ValueError):  # such as an answer that is not on offer with this placeholder
            return True

    result = run({})
    for secret in result.new_secrets:
        if secret.value is None and any(differs(secret, at) for at in _placeholder_indices(secret)):
            return run({secret.number: None})
    return result


def resolve_trick(config: GameConfig, names: Sequence[str], score: BoardState, trick_input: TrickInput) -> TrickResult:
    """Runs a trick. If the rules have changed so that an input no longer fits, it and those after it are dropped."""
    result = _run_input(config, names, score, trick_input._replace(said=()))
    for count, answer in enumerate(trick_input.said, 1):
        if not result.accepts(answer):
            break
        result = _run_input(config, names, score, trick_input._replace(said=trick_input.said[:count]))
    return result
