"""The box: board, goods, deck, battles and timeline."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from .display import Displayable
from .errors import brief, error, nearest
from .files import PathLike
from .moves import Card
from .words import DATA, Lookup, Name, fold

if TYPE_CHECKING:
    import networkx as nx

FORMAT = 1
SHORT_GAME_YEARS = (1240, 1301, 1392, 1478, 1535, 1555, 1598)


class Good(NamedTuple):
    name: Name
    track: tuple[int, ...]

    def value(self, steps: int) -> int:
        return self.track[min(steps, len(self.track) - 1)]


class City(NamedTuple):
    name: Name
    good: str
    steps: int = 1
    lat: float | None = None
    lon: float | None = None


class Battle(NamedTuple):
    name: Name
    year: int | None
    faces: tuple[int, ...]
    prize: int


class Step(NamedTuple):
    name: Name
    year: int | None
    event: str
    amount: int | None = None


class Effect(NamedTuple):
    """A card or event entered without code: a text, and who gains or pays how much."""

    name: Name
    text_en: str
    text_ru: str
    who: str
    gains: int | None
    pays: int | None
    per: str
    party: str
    taxed: bool


def _entry_data(entry: Good | City | Battle | Step | Effect) -> dict[str, Any]:
    data: dict[str, Any] = entry.name._asdict()
    for key, value in entry._asdict().items():
        if key != "name" and value is not None and value != "" and (key, value) != ("steps", 1):
            data[key] = list(value) if isinstance(value, tuple) else value
    return data


@dataclass(frozen=True, eq=False, repr=False)
class Edition(Displayable):
    """An immutable box. Get one from `default`, `short` or `load`; the `with_` methods give changed copies."""

    name: Name
    capital: str
    tax: tuple[int, ...]
    routes: tuple[tuple[str, str], ...]
    goods: Mapping[str, Good]
    cities: Mapping[str, City]
    battles: Mapping[str, Battle]
    deck: tuple[Card, ...]
    timeline: tuple[Step, ...]
    effects: Mapping[str, Effect]

    @staticmethod
    @cache
    def default() -> Edition:
        """Our reconstruction. Its cities, deck, battles and timeline are invented, not those of the boxed game."""
        return Edition.load(DATA / "edition.toml")

    @staticmethod
    @cache
    def short() -> Edition:
        """The default edition with half of its timeline."""
        full = Edition.default()
        return replace(full, timeline=tuple(step for step in full.timeline if step.year in SHORT_GAME_YEARS))

    @staticmethod
    def load(path: PathLike) -> Edition:
        """Reads a `.toml` or `.xlsx` file, or lists all of its problems in one error."""
        from .edition_files import load_edition

        return load_edition(path)

    def save(self, path: PathLike) -> None:
        """Writes a workbook if the name ends in `.xlsx`, and TOML otherwise."""
        from .edition_files import save_edition

        save_edition(self, path)

    @staticmethod
    def from_data(data: Mapping[str, Any]) -> Edition:
        """Checks and reads plain data laid out like the TOML file."""
        from .edition_reader import EditionReader

        return EditionReader().read(data)

    def to_data(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "name": self.name._asdict(),
            "capital": self.capital,
            "tax": list(self.tax),
            "routes": [list(route) for route in self.routes],
            **{
                section: {id: _entry_data(entry) for id, entry in getattr(self, section).items()}
                for section in ("goods", "cities", "battles", "effects")
            },
            "deck": {
                c: [f"{card.value} {card.action}" for card in self.deck if card.colour == c] for c in self.colours
            },
            "timeline": [_entry_data(step) for step in self.timeline],
        }

    @cached_property
    def board(self) -> nx.Graph:
        """The cities and routes as a frozen graph; `board.copy()` can be changed."""
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from((id, _entry_data(city) | {"steps": city.steps}) for id, city in self.cities.items())
        graph.add_edges_from(self.routes)
        return nx.freeze(graph)

    @cached_property
    def colours(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(card.colour for card in self.deck))

    def _find(self, section: str, word: object) -> str:
        lookup = Lookup({id: entry.name for id, entry in getattr(self, section).items()})
        found = lookup.find(word)
        if found is None:
            raise error(f"not_in_{section}", value=brief(word), suggestion=lookup.nearest(word))
        return found

    def _with(self, **sections: Any) -> Edition:
        return Edition.from_data(self.to_data() | sections)

    def with_route(self, start: str, end: str) -> Edition:
        return self._with(routes=[*self.routes, (start, end)])

    def without_route(self, start: str, end: str) -> Edition:
        ends = {self._find("cities", start), self._find("cities", end)}
        kept = [route for route in self.routes if set(route) != ends]
        if len(kept) == len(self.routes):
            guess = nearest(f"{start} - {end}", map(" - ".join, self.routes))
            raise error("no_such_route", start=start, end=end, suggestion=guess)
        return self._with(routes=kept)

    def with_city(self, id: str, *, routes: Iterable[str] = (), **details: Any) -> Edition:
        """Adds or changes a city. `details` are the keys of the file: good, steps, en, ru, lat, lon."""
        cities = self.to_data()["cities"]
        cities[id] = cities.get(id, {}) | details
        ends = [routes] if isinstance(routes, str) else routes
        return self._with(cities=cities, routes=[*self.routes, *((id, end) for end in ends)])

    def without_city(self, city: str) -> Edition:
        id, cities = self._find("cities", city), self.to_data()["cities"]
        del cities[id]
        return self._with(cities=cities, routes=[route for route in self.routes if id not in route])

    def with_battle(self, id: str, *, faces: Sequence[int], prize: int, **details: Any) -> Edition:
        battles = self.to_data()["battles"]
        battles[id] = battles.get(id, {}) | {"faces": list(faces), "prize": prize} | details
        return self._with(battles=battles)

    def without_battle(self, battle: str) -> Edition:
        battles = self.to_data()["battles"]
        del battles[self._find("battles", battle)]
        return self._with(battles=battles)

    def with_card(self, card: str) -> Edition:
        """Adds one card, such as "red 4 merchant"."""
        colour, _, rest = fold(card).partition(" ")
        deck = self.to_data()["deck"]
        deck.setdefault(colour, []).append(rest)
        return self._with(deck=deck)

    def without_card(self, card: str) -> Edition:
        from .notation import find_card

        found, deck = find_card(card, self.deck, self.effects), self.to_data()["deck"]
        deck[found.colour].remove(f"{found.value} {found.action}")
        return self._with(deck=deck)

    @cached_property
    def _identity(self) -> str:
        return repr(self.to_data())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edition) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return Edition, tuple(getattr(self, field.name) for field in fields(self))

    def __repr__(self) -> str:
        return (
            f"<Edition {self.name.en!r}: {len(self.cities)} cities, {len(self.deck)} cards, "
            f"{len(self.battles)} battles, {len(self.timeline)} steps>"
        )
