"""The rules written a second time, as plainly as possible and sharing no code with the engine.

`course` is a generator: it yields (phase, seat, legal moves), and is sent the move. Cards are "red 4 merchant".
"""


class Over(Exception):
    pass


class Reference:
    def __init__(self, players, rules, box, dice, deals):
        self.n, self.r, self.box, self.dice, self.deals = players, rules, box, iter(dice), iter(deals)
        self.coins, self.markers = [rules.start_coins] * players, [0] * players
        self.owners, self.yarlyk, self.time, self.battles = {}, None, 0, list(box["battles"])
        self.hands = [[] for _ in range(players)]

    def around(self, first):
        return [(first + step) % self.n for step in range(self.n)]

    def held(self, seat):
        return [city for city, owner in self.owners.items() if owner == seat]

    def profit(self, seat):
        total, cities = 0, [self.box["cities"][city] for city in self.held(seat)]
        for name, good in self.box["goods"].items():
            steps = sum(city.get("steps", 1) for city in cities if city["good"] == name)
            total += good["track"][min(steps, len(good["track"]) - 1)]
        return total

    def course(self):
        for seat in range(self.n):
            free = [city for city in self.box["cities"] if city != self.box["capital"] and city not in self.owners]
            self.owners[(yield "start", seat, free)] = seat
        leader = 0
        try:
            while True:
                if not self.hands[0]:
                    self.hands = [list(hand) for hand in next(self.deals)]
                leader = yield from self.trick(leader)
        except Over:
            yield "over", None, []

    def trick(self, leader):
        r, cards, totals, points, colour = self.r, {}, {}, dict.fromkeys(range(self.n), 0), None

        def add(seat, more):
            totals[seat] += more
            points[seat] += more
            self.coins[seat] -= more * r.raise_price * (r.raise_paid_by == "all")

        def can_add(seat, total, more):
            owed = more + points[seat] * (r.raise_paid_by == "winner")
            return total + more <= r.max_value and owed * r.raise_price <= self.coins[seat]

        for seat in self.around(leader):
            counted = [card for card in self.hands[seat] if colour in (None, card.split()[0])]
            legal = list(counted if counted and r.follow_colour else self.hands[seat])
            for card in counted if r.raising == "on_play" else []:
                legal += [f"{card} +{k}" for k in range(1, 20) if can_add(seat, int(card.split()[1]), k)]
            card, _, more = (yield "bid", seat, legal).partition(" +")
            self.hands[seat].remove(card)
            cards[seat], colour = card, colour or card.split()[0]
            if card.split()[0] == colour:
                totals[seat] = int(card.split()[1])
                add(seat, int(more or 0))
        passed, asked = set(), r.raising == "auction"
        while asked:
            asked = False
            for seat in totals:
                best = max([total for other, total in totals.items() if other != seat], default=-1)
                legal = [f"+{k}" for k in range(1, 20) if totals[seat] + k >= best and can_add(seat, totals[seat], k)]
                if seat not in passed and totals[seat] <= best and legal:
                    asked, answer = True, (yield "raise", seat, [*legal, "pass"])
                    passed.add(seat) if answer == "pass" else add(seat, int(answer))
        while len(tied := [seat for seat in totals if totals[seat] == max(totals.values())]) > 1:
            totals = {seat: next(self.dice) for seat in tied}
        winner = tied[0]
        self.coins[winner] -= points[winner] * r.raise_price * (r.raise_paid_by == "winner")
        yield from self.act(winner, cards[leader if r.action_from == "lead" else winner].split()[2])
        return winner

    def earn(self, seat, income):
        tax = 0
        if self.yarlyk not in (None, seat):
            tax = (
                income * self.box["tax"][self.markers[seat if self.r.tax_rises == "for_payers" else self.yarlyk]] // 100
            )
            self.coins[self.yarlyk] += tax
        self.coins[seat] += income - tax

    def rise(self, seat):
        if self.markers[seat] < len(self.box["tax"]) - 1:
            self.markers[seat] += 1
        elif self.r.tax_reset == "at_max":
            self.markers[seat] = 0

    def hand_yarlyk(self, seat):
        if self.yarlyk is not None and self.r.tax_reset == "on_loss":
            self.markers[self.yarlyk] = 0
        self.yarlyk = seat

    def capture(self, seat, with_dice):
        mine = self.held(seat)
        near = {b for route in self.box["routes"] for a, b in (route, route[::-1]) if a in mine}
        cities = (near if mine else set(self.box["cities"]) - {self.box["capital"]}) - set(mine)
        if self.r.last_city == "safe":
            cities = {city for city in cities if city not in self.owners or len(self.held(self.owners[city])) > 1}
        if not cities or (city := (yield "target", seat, [*cities, *([] if with_dice else ["pass"])])) == "pass":
            return
        while with_dice and city in self.owners:
            attack, defence = next(self.dice), next(self.dice)
            if attack > defence:
                break
            if attack < defence or self.r.clash_tie == "defender":
                return
        if with_dice and city == self.box["capital"] and next(self.dice) < self.r.moscow_roll:
            return
        for old in mine if self.r.city_tokens == "one" else []:
            del self.owners[old]
        self.owners[city] = seat

    def act(self, seat, action):
        r, amount = self.r, 0
        if action == "time":
            self.time += 1
            action, amount = self.box["timeline"][self.time]["event"], self.box["timeline"][self.time].get("amount")
        if action == "campaign" and not self.battles and r.campaign == "as_city":
            action = "city"
        if action in ("city", "key", "annex"):
            yield from self.capture(seat, with_dice=action == "city")
        elif action == "campaign" and self.battles:
            battle = yield "target", seat, list(self.battles)
            if next(self.dice) in self.box["battles"][battle]["faces"]:
                self.coins[seat] += self.box["battles"][battle]["prize"]
                self.battles.remove(battle)
                self.battles = self.battles or (list(self.box["battles"]) if r.campaign == "relay" else [])
        elif action in ("merchant", "kazan", "sarai", "bakhchisarai"):
            goods = [self.box["cities"][city]["good"] for city in self.held(seat)]
            self.earn(
                seat,
                self.profit(seat) + getattr(r, action, 0) * len(goods if r.market_bonus == "per_city" else set(goods)),
            )
        elif action == "treasure":
            self.coins[seat] += r.treasure
        elif action == "gift":
            for rival in self.around(seat)[1:]:
                paid = min(r.gift, self.coins[rival])
                self.coins[rival] -= paid
                self.coins[seat] += paid
        elif action == "yarlyk" and self.yarlyk == seat:
            for other in self.around(seat)[1:] if r.tax_rises == "for_payers" else [seat]:
                self.rise(other)
        elif action == "yarlyk":
            if self.yarlyk is not None and r.tax_rises == "on_takeover":
                self.rise(seat)
            self.hand_yarlyk(seat)
        elif action == "gain":
            self.earn(seat, amount)
        elif action == "all_pay":
            self.coins = [max(0, coins - amount) for coins in self.coins]
        elif action == "all_collect":
            for other in self.around(seat):
                self.earn(other, self.profit(other))
        elif action == "yarlyk_returns":
            self.hand_yarlyk(None)
        elif action == "end":
            raise Over
