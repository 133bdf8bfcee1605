"""How the seats stand by the score that the rules give, in coins; and which deeds the rules may change."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import repeat
from operator import add, mul, sub

from ...engine.errors import DynastyError
from ...engine.lookahead import final_scores, without
from ...engine.rules import MARKETS
from ...engine.view import View
from ..evaluator import Appraiser
from .rules_profile import Survey

_TAXED = frozenset(("merchant", *MARKETS, "gain", "all_collect"))
_DEEDS = _TAXED | {"city", "campaign", "treasure", "gift", "yarlyk", "all_pay", "yarlyk_returns"}


class Standing:
    """A deed is a card or an event; "city" stands for any way of taking one.

    Rules run within the `hooked` deeds, and the score changes by more than their coins for the `counted`. Those,
    and all if one seat's coins count for another, have to be `tried`. `plain` knows of no hook.
    """

    def __init__(self, opening: View, survey: Survey) -> None:
        extras, self.players = opening.rules.extras, len(opening.seats)
        self.plain, self._exchange = Appraiser(without(opening), survey.forecast), survey.exchange
        self.ids, self.hooks = {extra.id for extra in extras}, {extra.kind for extra in extras}
        self.replaced = {extra.replaces for extra in extras if extra.replaces}
        self.is_scored, self.is_mixed = bool(self.hooks & {"score", "end"}), survey.exchange.mixing is not None
        self._mixing = survey.exchange.mixing or [[0.0] * self.players] * self.players
        self.partners = survey.partners
        self.simple = _TAXED | {"city"}
        self.hooked = set(_TAXED if self.hooks & {"income", "tax"} else ())
        self.hooked |= {"city"} if "capture" in self.hooks else set()
        if self.hooked or self.replaced or self.is_scored or "targets" in self.hooks:
            self.hooked |= self.plain.unfamiliar
        self.counted = survey.counted if survey.is_linear else _DEEDS
        self.tried = self.hooked | self.counted | (_DEEDS if self.is_mixed else set())
        self._is_linear, self._keeps_one = survey.is_linear, opening.rules.city_tokens == "one"
        self._scores_on_map = lru_cache(maxsize=1 << 12)(partial(final_scores, opening, None))
        self._of_city = lru_cache(maxsize=256)(self._work_out_city)

    def goes_by_the_map(self, view: View) -> bool:
        """Whether what a city adds to the score can be told from who holds what, and so be found once for each map."""
        return self._is_linear and "city" not in self.hooked and not ("city" in self.counted and view.memory)

    def of_city(self, view: View, winner: int, city: str) -> list[float]:
        """What taking the city adds to each fortune, beyond the plain game, where it `goes_by_the_map`."""
        return self._of_city(view.realms, view.time, winner, city, view.owners.get(city))

    def _work_out_city(
        self, realms: tuple[frozenset[str], ...], time: int, winner: int, city: str, owner: int | None
    ) -> list[float]:
        after = [*realms]
        after[winner] = frozenset((city,)) if self._keeps_one else realms[winner] | {city}
        if owner is not None:
            after[owner] -= {city}
        change = [0.0] * self.players
        if "city" in self.counted:
            scores = map(sub, self._scores_on_map(tuple(after)), self._scores_on_map(realms))
            change = [each / self._exchange.scale for each in scores]
        if self.is_mixed:
            estate = self.plain.realm
            for seat in (winner,) if owner is None else (winner, owner):
                change = self.mixed(seat, estate(after[seat], time) - estate(realms[seat], time), change)
        return change

    def mixed(self, holder: int, coins: float, so_far: list[float] | None = None) -> list[float]:
        """Adds what these coins of the holder's bring every seat, beyond what they do in the plain game."""
        added = map(mul, self._mixing[holder], repeat(coins))
        return [*map(add, so_far, added)] if so_far else [*added]

    def all_mixed(self, coins: Iterable[float], so_far: list[float] | None = None) -> list[float] | None:
        for holder, held in enumerate(coins):
            if held:
                so_far = self.mixed(holder, held, so_far)
        return so_far

    def surplus(self, view: View) -> list[float]:
        """What the score, as it would be if the game ended now, adds to the plain fortunes."""
        try:
            scores = final_scores(view) if self.is_scored else None
        except DynastyError:  # a faulty rule is reported when it is really played, not when it is thought about
            scores = None
        if scores is None:
            return [0.0] * self.players
        coins, scale, is_over = view.coins, self._exchange.scale, view.phase == "over"
        scored = 1 if is_over else self._exchange.scored
        surplus = [score / scale - scored * held for score, held in zip(scores, coins, strict=True)]
        if self.is_mixed and not is_over:
            return self.all_mixed(map(sub, self.plain.fortunes(view), coins), surplus) or surplus
        return surplus

    def fortunes(self, view: View) -> list[float]:
        fortunes = self.plain.fortunes(view)
        return [*map(add, fortunes, self.surplus(view))] if self.is_scored else fortunes
