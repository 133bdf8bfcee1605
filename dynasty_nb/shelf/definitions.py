"""The shelf's rules, written as a user would write them.

Saved games replay them, so what a rule does must never change: add another one instead.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..engine.hooks import rule

if TYPE_CHECKING:
    from ..engine import Card
    from ..engine.actions.table import Table
    from ..engine.public_state import ReadOnlyTable
    from ..engine.tricks import SeatTable


@rule(
    "strength",
    en="Trumps",
    ru="Козырь",
    text_ru="Козырный цвет — {colour}. Такие карточки считаются в любой взятке, и к их номиналу прибавляется {bonus}.",
)
def trumps(
    table: SeatTable, seat: int, card: Card, total: float | None, *, colour: str = "red", bonus: int = 10
) -> float | None:
    """The trump colour is {colour}. Its cards count in any trick, with {bonus} added to their value."""
    return card.total + bonus if card.colour == colour else total


@rule(
    "cards",
    en="Must beat",
    ru="Бить обязательно",
    text_ru="Кто может перебить старшую карточку без повышения, тот обязан это сделать.",
)
def must_beat(table: SeatTable, seat: int, cards: list[Card]) -> list[Card]:
    """Whoever can beat the best card without raising must do so."""
    laid = [play.strength for play in table.trick if play.strength is not None]
    if not laid:
        return cards
    strengths = {card: table.strength(seat, card) for card in cards}
    return [card for card, own in strengths.items() if own is not None and own > max(laid)] or cards


@rule(
    "deal", en="Pass left", ru="Обмен", text_ru="После раздачи все тайно отдают соседу слева {count} из своих карточек."
)
def pass_left(table: Table, *, count: int = 1) -> None:
    """After each deal, everyone passes {count} of their cards, face down, to the player on their left."""
    picked = []
    for seat in table.seats:
        hand = list(table.hand(seat))
        for _ in hand[:count]:
            if card := table.choose(seat, hand):
                hand.remove(card)
                picked.append((seat, card))
    for seat, card in picked:
        table.give_card(seat, table.neighbours(seat).left, card)


@rule(
    "targets",
    en="Mercy for the poorest",
    ru="Бедного не бьют",
    text_ru="На города игрока, у которого монет меньше, чем у любого другого, нападать нельзя.",
)
def protect_poorest(table: ReadOnlyTable, seat: int, cities: list[str]) -> list[str]:
    """A player with fewer coins than anyone else cannot be attacked."""
    coins = table.coins
    owners = table.owners
    if coins.count(min(coins)) > 1:
        return cities
    poorest = coins.index(min(coins))
    return [city for city in cities if owners.get(city) != poorest]


@rule(
    "score",
    en="Most cities win",
    ru="Победа по городам",
    text_ru="Побеждает тот, у кого к концу игры больше всех городов. Монеты нужны только для повышений.",
)
def most_cities(table: ReadOnlyTable, seat: int, score: float) -> float:
    """Whoever holds the most cities at the end wins. Coins serve only for raising."""
    return len(table.realms[seat])


@rule(
    "score",
    en="Teams",
    ru="Команды",
    text_ru="Игроки по кругу делятся на {count} команды, и счёт партнёров складывается. "
    "Неполная команда получает за недостающего игрока средний счёт своих участников.",
)
def teams(table: ReadOnlyTable, seat: int, score: float, *, count: int = 2) -> float:
    """Going round the table, players join {count} teams in turn, and partners add up their scores.
    A team that is a player short adds its average for that player."""
    scores = table.scores  # as the rules before this one give them
    team = scores[seat % count :: count]
    biggest = scores[::count]
    return sum(team) * len(biggest) / len(team)


@rule(
    "income",
    en="Tithe on the leader",
    ru="Десятина с богатого",
    text_ru="Игрок, у которого монет больше, чем у любого другого, отдаёт банку {percent}% каждого облагаемого дохода.",
)
def tithe(table: Table, seat: int, amount: int, *, percent: int = 10) -> int:
    """A player with more coins than anyone else gives the bank {percent}% of each taxable income."""
    coins = table.coins
    is_leader = all(coins[seat] > coins[rival] for rival in table.rivals(seat))
    return amount - amount * percent // 100 if is_leader else amount


@rule(
    "trick",
    en="Time waits for nobody",
    ru="Время не ждёт",
    text_ru="После каждой {every}-й взятки время само делает шаг; событие выполняет её победитель.",
)
def clock(table: Table, winner: int, *, every: int = 10) -> None:
    """After one trick in every {every}, time moves a step by itself, and that trick's winner carries out the event."""
    if table.tricks % every == 0:
        table.advance_time(winner)
