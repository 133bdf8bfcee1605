"""Twelve house rules to copy into a cell. They are our inventions, not the article's.

In a notebook, `%run example_rules.py` defines them, and `play(3, EXAMPLES["loan"])` plays one.
"""

from dynasty_nb import BANK, Rules, card, rule

EXAMPLES = {}


# Contract: numbers as answers, and a mark on each mat


@rule("deal", en="Contract")
def contract(table):
    """After each deal, everyone bids a number of tricks."""
    for seat in table.seats:
        bid = table.choose(seat, range(table.rules.hand_size + 1), "How many tricks will you win?", kind="number")
        table.memory.setdefault("needed", {})[seat] = bid
        table.mark(seat, f"Bid {bid}")


@rule("trick", en="Contract met")
def contract_met(table, winner, *, prize=300):
    """When the hand is over, whoever has won exactly their bid receives {prize} coins."""
    table.memory["needed"][winner] -= 1
    for seat, needed in table.memory["needed"].items():
        if needed == 0 and table.tricks % table.rules.hand_size == 0:
            table.pay(BANK, seat, prize)


EXAMPLES["contract"] = Rules(extras=[contract, contract_met])


# Poorest leads: the lead


@rule("lead", en="Poorest leads")
def poorest_leads(table, winner, leader):
    """The poorest player leads the next trick."""
    return min(table.seats, key=lambda seat: (table.coins[seat], seat != leader))


EXAMPLES["poorest_leads"] = Rules(extras=[poorest_leads])


# Widow: cards as answers


@rule("deal", en="Widow")
def widow(table, *, price=30):
    """After each deal, the poorest player may pay {price} coins to draw two cards and discard two."""
    seat = min(table.seats, key=lambda seat: table.coins[seat])
    if table.choose(seat, ["buy"], f"Pay {price} to draw two cards and discard two?", may_pass=True):
        table.pay(seat, BANK, price)
        drawn = [table.draw(seat), table.draw(seat)]
        for _ in filter(None, drawn):
            table.discard(seat, table.choose(seat, table.hand(seat), "Discard a card."))


EXAMPLES["widow"] = Rules(extras=[widow])


# City deal: a question for a rival


@card(deck=["red 3", "blue 4", "green 2"], en="Deal")
def city_deal(table, winner):
    """The winner may offer a price for a rival's city. The rival accepts or refuses."""
    theirs = [city for city, owner in table.owners.items() if owner != winner]
    if city := table.choose(winner, theirs, "Which city do you want to buy?", may_pass=True):
        owner = table.owners[city]
        name = table.edition.cities[city].name.en
        prices = [price for price in (0, 100, 200, 300, 400, 600) if price <= table.coins[winner]]
        price = table.choose(winner, prices, f"What do you offer for {name}?", kind="number")
        if table.choose(owner, ["accept", "refuse"], f"{table.names[winner]} offers {price} for {name}.") == "accept":
            table.pay(winner, owner, price)
            table.take(winner, city)


EXAMPLES["city_deal"] = Rules(extras=[city_deal])


# Loan: memory that counts in the score


@rule("deal", en="Loan")
def loan(table, *, amount=300, interest=10):
    """At each deal, debtors pay {interest}% interest, and anyone may borrow {amount} coins."""
    debts = table.memory.setdefault("debts", {})
    for seat in table.seats:
        table.pay(seat, BANK, debts.get(seat, 0) * interest // 100)
        if table.choose(seat, ["borrow"], f"Borrow {amount} at {interest}% a hand?", may_pass=True):
            table.pay(BANK, seat, amount)
            debts[seat] = debts.get(seat, 0) + amount
            table.mark(seat, f"Owes {debts[seat]}")


@rule("score", en="Debts")
def debts_count(table, seat, score):
    """What you owe is taken off your score."""
    return score - table.memory.get("debts", {}).get(seat, 0)


EXAMPLES["loan"] = Rules(extras=[loan, debts_count])


# Secret goal: a secret for each seat


@rule("setup", en="Secret goal")
def secret_goal(table):
    """Everyone is dealt one of the goods in secret."""
    for seat in table.seats:
        table.deal_secret(seat, "goal", table.edition.goods)


@rule("end", en="Goal reached")
def goal_reached(table, *, prize=300):
    """At the end, each of your cities that has your secret good pays {prize} coins."""
    for seat in table.seats:
        goal = table.secrets(seat)["goal"]
        table.say(f"Secret goal of {table.names[seat]}: {table.edition.goods[goal].name.en}.")
        table.pay(BANK, seat, prize * sum(table.edition.cities[city].good == goal for city in table.cities(seat)))


EXAMPLES["secret_goal"] = Rules(extras=[secret_goal, goal_reached])


# Dynasties: a choice that lasts for the whole game


@rule("deal", en="Dynasties")
def dynasties(table):
    """Before the first hand, everyone picks a house: misers, who have no power, traders or warlords."""
    houses = table.memory.setdefault("houses", {})
    for seat in table.seats[len(houses) :]:
        houses[seat] = table.choose(seat, ["misers", "traders", "warlords"], "Pick your house.")
        table.mark(seat, houses[seat])


@rule("income", en="Traders")
def traders(table, seat, amount):
    """Traders earn half as much again."""
    return amount * 3 // 2 if table.memory.get("houses", {}).get(seat) == "traders" else amount


@rule("price", en="Warlords")
def warlords(table, seat, points, price):
    """Warlords raise at half price."""
    return price // 2 if table.memory.get("houses", {}).get(seat) == "warlords" else price


EXAMPLES["dynasties"] = Rules(extras=[dynasties, traders, warlords])


# Runner-up: a line in the story


@rule("trick", en="Runner-up")
def runner_up(table, winner):
    """Whoever played the second-best card in the led colour carries out that card's action."""
    trick = next(event for event in reversed(table.events) if event.kind == "trick")
    if others := [play for play in trick.plays if play.seat != winner and play.total is not None]:
        second = max(others, key=lambda play: play.total)
        table.say(f"Second place: {table.names[second.seat]}.")
        table.perform(second.seat, second.card.action)


EXAMPLES["runner_up"] = Rules(extras=[runner_up])


# Fortress: a mark on a city, and the dice


@card(deck=["red 2", "blue 3", "green 4"], en="Fortress")
def fortress(table, winner):
    """Fortify one of your cities."""
    open_cities = [city for city in table.cities(winner) if city not in table.marks]
    if city := table.choose(winner, open_cities, "Which city do you fortify?"):
        table.mark(city, "Fortress")


@rule("roll", en="Walls")
def walls(table, seat, purpose, target, face):
    """The defender of a fortress adds 1 to the die."""
    return face + 1 if purpose == "defend" and table.marks.get(target) == "Fortress" else face


EXAMPLES["fortress"] = Rules(extras=[fortress, walls])


# Second try: a replaced card


@card(replaces="campaign", en="Stubborn campaign")
def stubborn(table, winner, *, price=50):
    """As Campaign, but a lost battle may be fought again for {price} coins."""
    battle = table.choose(winner, table.battles)
    while battle and not table.fight(winner, battle) and table.coins[winner] >= price:
        if not table.choose(winner, ["again"], f"Pay {price} to roll again?", may_pass=True):
            break
        table.pay(winner, BANK, price)


EXAMPLES["second_try"] = Rules(extras=[stubborn])


# Moving market: a mark on the table


@rule("deal", en="Demand")
def demand(table):
    """At each deal, a die picks the good that is in demand."""
    goods = list(table.edition.goods)
    table.memory["demand"] = good = goods[(table.roll(0) - 1) % len(goods)]
    table.mark(None, f"In demand: {table.edition.goods[good].name.en}")


@rule("income", en="Boom")
def boom(table, seat, amount, *, extra=50):
    """With each income, every city that has the good in demand earns {extra} coins more."""
    goods = [table.edition.cities[city].good for city in table.cities(seat)]
    return amount + extra * goods.count(table.memory.get("demand"))


EXAMPLES["moving_market"] = Rules(extras=[demand, boom])


# Sealed bids: answers that nobody sees until all are in


@card(replaces="yarlyk", en="Sealed bids")
def sealed_bids(table, winner):
    """Everyone makes a sealed bid for the Yarlyk. The highest pays and takes it; the winner of the trick wins a tie."""
    bids = {}
    for seat in table.seats:
        amounts = [amount for amount in (0, 20, 50, 100) if amount <= table.coins[seat]]
        bids[seat] = table.choose(seat, amounts, "What do you bid for the Yarlyk?", secret=True, kind="number")
    best = max(bids, key=lambda seat: (bids[seat], seat == winner))
    table.pay(best, BANK, bids[best])
    table.give_yarlyk(best)


EXAMPLES["sealed_bids"] = Rules(extras=[sealed_bids])
