"""The built-in cards and timeline events, and an edition's `Effect`s. Each is called as `action(table, winner)`."""

from __future__ import annotations

from collections.abc import Callable

from ..edition import Effect
from ..events import BANK
from ..hooks import Extra
from ..rules import MARKETS
from .table import Table, run_extra
from .table_questions import ask_for_target

Action = Callable[[Table, int], None]


def city(table: Table, winner: int) -> None:
    """The winner picks a city within reach and attacks it, which may fail on the dice."""
    if target := ask_for_target(table, winner, table.targets(winner), "city"):
        table.attack(winner, target)


def key(table: Table, winner: int) -> None:
    """The winner takes a city within reach without rolling, or passes."""
    if target := ask_for_target(table, winner, table.targets(winner), "city", may_pass=True):
        table.take(winner, target)


def merchant(table: Table, winner: int) -> None:
    """The winner collects the profit of their cities, as taxable income."""
    table.income(winner, profit=table.profit(winner))


def make_market_action(name: str) -> Action:
    """A market's action: it pays the profit, plus the setting called `name` times the winner's `bonus_count`."""

    def trade(table: Table, winner: int) -> None:
        table.income(winner, profit=table.profit(winner), bonus=getattr(table.rules, name) * table.bonus_count(winner))

    return trade


def campaign(table: Table, winner: int) -> None:
    """The winner picks a battle and fights it. With none left, the rules may make it act as a City card."""
    if not table.battles and table.rules.campaign == "as_city":
        perform_action(table, "city", winner)
    elif battle := ask_for_target(table, winner, table.battles, "battle"):
        table.fight(winner, battle)


def treasure(table: Table, winner: int) -> None:
    """The bank pays the winner `rules.treasure` coins, free of tax."""
    table.pay(BANK, winner, table.rules.treasure)


def gift(table: Table, winner: int) -> None:
    """Each rival pays the winner `rules.gift` coins."""
    amount = table.rules.gift
    for rival in table.rivals(winner):
        table.pay(rival, winner, amount)


def yarlyk(table: Table, winner: int) -> None:
    """The winner takes the Yarlyk, or raises the tax if they hold it. `rules.tax_rises` says whose tax, and when."""
    holder = table.yarlyk
    rises = table.rules.tax_rises
    if holder != winner:
        table.give_yarlyk(winner)
        if holder is not None and rises == "on_takeover":
            table.raise_tax(winner)
    else:
        for seat in table.rivals(winner) if rises == "for_payers" else (winner,):
            table.raise_tax(seat)


def gain(table: Table, winner: int) -> None:
    """The winner collects the `amount` of the current timeline step, as taxable income."""
    table.income(winner, table.timeline[table.time].amount or 0)


def all_pay(table: Table, winner: int) -> None:
    """Every player, from the winner on, pays the bank the `amount` of the current timeline step."""
    amount = table.timeline[table.time].amount or 0
    for seat in (winner, *table.rivals(winner)):
        table.pay(seat, BANK, amount)


def all_collect(table: Table, winner: int) -> None:
    """Every player, from the winner on, collects their profit as with the Merchant."""
    for seat in (winner, *table.rivals(winner)):
        merchant(table, seat)


BUILT_IN_ACTIONS: dict[str, Action] = {
    **{action.__name__: action for action in (city, key, merchant, campaign, treasure, gift, yarlyk)},
    **{name: make_market_action(name) for name in MARKETS},
    "time": Table.advance_time,
    **{action.__name__: action for action in (gain, all_pay, all_collect)},
    "nothing": lambda table, winner: None,
    "annex": key,
    "yarlyk_returns": lambda table, winner: table.give_yarlyk(BANK),
    "end": lambda table, winner: table.end_game(),
}

_SEAT_FILTERS: dict[str, Callable[[Table, int, int], bool]] = {
    "winner": lambda table, seat, winner: seat == winner,
    "rivals": lambda table, seat, winner: seat != winner,
    "everyone": lambda table, seat, winner: True,
    "richest": lambda table, seat, winner: table.coins[seat] == max(table.coins),
    "poorest": lambda table, seat, winner: table.coins[seat] == min(table.coins),
    "holder": lambda table, seat, winner: seat == table.yarlyk,
}
_MULTIPLIERS: dict[str, Callable[[Table, int], int]] = {
    "once": lambda table, seat: 1,
    "city": lambda table, seat: len(table.cities(seat)),
    "good": lambda table, seat: len({table.edition.cities[id].good for id in table.cities(seat)}),
}


def _apply_effect(effect: Effect, table: Table, winner: int) -> None:
    party = winner if effect.party == "winner" else BANK
    seats = [s for s in (winner, *table.rivals(winner)) if s != party and _SEAT_FILTERS[effect.who](table, s, winner)]
    for seat in seats:
        times = _MULTIPLIERS[effect.per](table, seat)
        if effect.pays:
            table.pay(seat, party, effect.pays * times)
        elif effect.gains and effect.taxed:
            table.income(seat, effect.gains * times)
        elif effect.gains:
            table.pay(party, seat, effect.gains * times)


def perform_action(table: Table, action: str, winner: int) -> None:
    """Carries out a card or a timeline event, whether it is built in, an edition's or a user's."""
    config = table._state.config
    replacement = config.replacements.get(action)
    if replacement and replacement not in table._running:
        run_extra(table, replacement, winner)
    elif action in BUILT_IN_ACTIONS:
        BUILT_IN_ACTIONS[action](table, winner)
    elif action in config.edition.effects:
        _apply_effect(config.edition.effects[action], table, winner)
    else:
        own = config.custom[action]
        assert isinstance(own, Extra)
        run_extra(table, own, winner)
