"""Plays on from a game's position under other rules, or with other dice."""

from __future__ import annotations

from collections.abc import Sequence

from ..config import GameConfig, get_config
from ..game import CarryOver, Game, make_sample_game, start_game
from ..hidden.sampling import copy_with_simulated_dice
from ..position import Position
from ..randomness import Seed
from ..rules import Rules


def continue_with_rules(game: Game, rules: Rules, deal_afresh: bool = False) -> Game:
    """A copy of the game if the rules are the same; otherwise a new game from the start of the current trick.

    The new game keeps the count of tricks and the rules' memory, marks and secrets. It runs only the `setup` rules that
    are new, and has new dice. With one city token, each player keeps the city that they took last. With `deal_afresh`
    it is always a new game, and the hands and secrets are dealt again, so that it gives away none of the old ones.
    """
    if rules == game.rules and not deal_afresh:
        return game.copy()
    start = _rewind_to_trick_start(game)
    config = get_config(game.edition, rules)
    seed = f"{start.seed}/{len(start.moves)}"
    if start.phase == "start":
        opening = start._origin.position
        position = Position(**opening) if opening else None
        fresh = Game(start.names, rules, start.edition, seed if deal_afresh else start.seed, setup=position)
        for city in start.moves:
            fresh.play(city)
        return fresh
    names = ("coins", "tax", "yarlyk", "battles", "to_move", "trick")
    hands: Sequence[Sequence[str]] | None
    hands = (start.public_view().sample(seed) if deal_afresh else start).hands
    if start.question or len(set(map(len, hands))) > 1:  # a `deal` rule is at work, or rules have made the hands uneven
        hands = None
    owners = _keep_latest_cities(start) if rules.city_tokens == "one" else start.owners
    position = Position(
        time=_map_time(start, config), owners=owners, hands=hands, **{name: getattr(start, name) for name in names}
    )
    setup_rules_run = tuple(extra.id for extra in start.rules.extras if "setup" in extra.kinds)
    has_secrets = any(map(start.secrets, start.seats))
    source = start if start.memory or start.marks or has_secrets else None
    carried = CarryOver(start.tricks, setup_rules_run, source, deal_afresh and has_secrets)
    return start_game(start.names, config, seed, (), (), position, carried)


def with_other_dice(game: Game, seed: Seed, dice: tuple[int, ...]) -> Game:
    """A copy with the same hands, whose next rolls are `dice`. Its later rolls and deals are those of the `seed`."""
    return make_sample_game(copy_with_simulated_dice(game._state, seed, dice))


def _keep_latest_cities(game: Game) -> dict[str, int]:
    taken_at = {event.detail: at for at, event in enumerate(game.events) if event.kind == "capture"}
    latest_last = sorted(game.owners.items(), key=lambda held: taken_at.get(held[0], -1))
    return {city: seat for seat, city in {seat: city for city, seat in latest_last}.items()}


def _rewind_to_trick_start(game: Game) -> Game:
    kept = len(game.moves)
    if game.trick or game.over:
        latest_first = [event.rule for event in reversed(game.events) if event.kind == "move"][:kept]
        kept -= latest_first.index("lead") + 1 if "lead" in latest_first else kept
    return game.after(kept)


def _map_time(game: Game, config: GameConfig) -> int:
    """The place of the time token on the new timeline, which may have other added events than the old one."""
    added_before, added_now = ({extra.id for extra in rules.extras} for rules in (game.rules, config.rules))
    passed = [step.event for step in game.timeline[: game.time + 1]]
    printed = [at for at, step in enumerate(config.timeline) if step.event not in added_now]
    time = printed[sum(event not in added_before for event in passed) - 1]
    while config.timeline[time + 1].event in added_now.intersection(passed):
        time += 1
    return time
