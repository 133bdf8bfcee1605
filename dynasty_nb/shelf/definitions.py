"""The shelf's rules, written as a user would write them.

Saved games replay them, so what a rule does must never change: add another one instead.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..engine import BANK
from ..engine.hooks import card, rule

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


@card(
    deck=["red 2", "blue 3", "green 4"],
    en="Fortress",
    ru="Крепость",
    text_ru="Укрепите один из своих городов. Кто бы им ни владел, при защите к его кубику прибавляется {bonus}.",
)
def fortress(table: Table, winner: int, *, bonus: int = 1) -> None:
    """Fortify one of your cities. Whoever holds it adds {bonus} to their die when they defend it."""
    forts = table.memory.setdefault("forts", [])
    open_cities = [city for city in table.cities(winner) if city not in forts]
    if city := table.choose(winner, open_cities, "Which city do you fortify?", "Какой город укрепить?"):
        forts.append(city)
        table.mark(city, f"Fortress +{bonus}", f"Крепость +{bonus}")


@rule("roll")
def fortress_walls(
    table: ReadOnlyTable, seat: int, purpose: str, target: str | None, face: float, *, bonus: int = 1
) -> float:
    """The defender of a fortress adds {bonus} to the die."""
    return face + bonus if purpose == "defend" and target in table.memory.get("forts", ()) else face


@rule(
    "deal",
    en="Contract",
    ru="Заказ",
    text_ru="После раздачи каждый объявляет, сколько взяток возьмёт. Кто возьмёт ровно столько, "
    "получает из банка монеты: {prize}. Раздача, в которой кончилась игра, не считается.",
)
def contract(table: Table, *, prize: int = 300) -> None:
    """After a deal, all bid a number of tricks. An exact bid pays {prize} coins, except in the game's last hand."""
    table.memory.update(bids=[], won=[0] * len(table.seats))
    for seat in table.seats:
        counts = range(table.rules.hand_size + 1)
        bid = table.choose(seat, counts, "How many tricks will you win?", "Сколько взяток вы возьмёте?", kind="number")
        table.memory["bids"].append(bid)
        table.mark(seat, f"Bid {bid}, won 0", f"Заказ {bid}, взято 0")


@rule("trick")
def contract_count(table: Table, winner: int, *, prize: int = 300) -> None:
    """Counts the tricks, and after the last one of the hand pays {prize} coins for each bid that was met."""
    if bids := table.memory.get("bids"):
        won = table.memory["won"]
        won[winner] += 1
        table.mark(winner, f"Bid {bids[winner]}, won {won[winner]}", f"Заказ {bids[winner]}, взято {won[winner]}")
        for seat in table.seats if sum(won) == table.rules.hand_size else ():
            table.mark(seat, None)
            if won[seat] == bids[seat]:
                table.pay(BANK, seat, prize)


@rule(
    "setup",
    en="Secret goal",
    ru="Тайная цель",
    text_ru="В начале игры каждый втайне вытягивает один из товаров; они могут совпасть. В конце игры за каждый свой "
    "город с этим товаром он получает из банка монеты: {prize}.",
)
def secret_goals(table: Table, *, prize: int = 300) -> None:
    """Everyone draws one good in secret, and two may draw the same. At the end, each of their cities with that good
    pays {prize} coins.
    """
    goods = {city.good for city in table.edition.cities.values()}
    for seat in table.seats:
        table.deal_secret(seat, "goal", goods)


@rule("end")
def secret_goals_pay(table: Table, *, prize: int = 300) -> None:
    """Reveals the goals, and pays {prize} coins for each city with the secret good."""
    for seat in table.seats:
        if goal := table.secrets(seat).get("goal"):
            good = table.edition.goods[str(goal)].name
            who = table.names[seat]
            table.say(f"Secret goal: {who} had {good.en.lower()}.", f"{who}: тайная цель — {good.ru.lower()}.")
            if count := sum(table.edition.cities[city].good == goal for city in table.cities(seat)):
                table.pay(BANK, seat, prize * count)
