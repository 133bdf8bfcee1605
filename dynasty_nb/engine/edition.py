"""`Edition`: the board, goods, deck, battles and timeline. Players call it the box."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NoReturn

from .errors import FrozenError, check_int, check_list, check_type, closest_match, error, format_value, problem
from .moves import Card, find_card
from .names import Name, NameLookup, normalize_name
from .rules import PathLike

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes

EDITION_FORMAT = 2  # adds the cities' places; an edition with none is written in format 1
SHORT_GAME_YEARS = (1240, 1301, 1392, 1478, 1535, 1555, 1598)
_KEYED_SECTIONS = ("goods", "cities", "battles", "effects")


class _FrozenDict(dict[str, Any]):
    """A part of an edition, by id. Games share it, so it cannot be changed; its `copy()` can."""

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise FrozenError(problem("frozen_edition"))

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[object, ...]:
        return _FrozenDict, (dict(self),)


class Good(NamedTuple):
    """A good's `name`, and its `track`: the profit at 0, 1, 2... steps."""

    name: Name
    track: tuple[int, ...]

    def value(self, steps: int) -> int:
        """The profit at so many steps. Past the end of the track a marker stays on the last value."""
        if type(steps) is not int:
            steps = check_int(steps, "steps")
        return self.track[steps] if steps < len(self.track) else self.track[-1]


class City(NamedTuple):
    """A city's `name`, its `good`, the `steps` by which it moves that good's marker, and any `lat` and `lon`."""

    name: Name
    good: str
    steps: int = 1
    lat: float | None = None
    lon: float | None = None


class Battle(NamedTuple):
    """A battle's `name` and `year`, the die `faces` that win it, and its `prize`."""

    name: Name
    year: int | None
    faces: tuple[int, ...]
    prize: int


class TimelineStep(NamedTuple):
    """A step of the timeline: its `name` and `year`, the id of its `event`, and the `amount` that the event takes."""

    name: Name
    year: int | None
    event: str
    amount: int | None = None


class Effect(NamedTuple):
    """A card or timeline event that is defined without code: a text, and who gains or pays how much."""

    name: Name
    text_en: str
    text_ru: str
    who: str
    gains: int | None
    pays: int | None
    per: str
    party: str
    taxed: bool


def _entry_to_data(entry: Good | City | Battle | TimelineStep | Effect) -> dict[str, Any]:
    data: dict[str, Any] = entry.name._asdict()
    for key, value in entry._asdict().items():
        if key != "name" and value is not None and value != "" and (key, value) != ("steps", 1):
            data[key] = list(value) if isinstance(value, tuple) else value
    return data


@dataclass(frozen=True, eq=False, repr=False)
class Edition:
    """An immutable edition. Get one from `default`, `short` or `load`; the `with_` methods give changed copies.

    It has a `name`, a `capital`, the `tax` steps in per cent, `routes`, a `deck` and a `timeline`; and by id, its
    `goods`, `cities`, `battles`, and the `effects` that were entered without code. A city that was put on the map by
    hand has its `x` and `y` among the `places`, in per cent of the map's width and height, from its top left.

    >>> Edition.short().with_city("kiev", good="honey", routes=["chernigov"])
    <Edition "Lands of Rus'": 19 cities, 48 cards, 4 battles, 7 steps>
    """

    name: Name
    capital: str
    tax: tuple[int, ...]
    routes: tuple[tuple[str, str], ...]
    goods: Mapping[str, Good]
    cities: Mapping[str, City]
    battles: Mapping[str, Battle]
    deck: tuple[Card, ...]
    timeline: tuple[TimelineStep, ...]
    effects: Mapping[str, Effect]
    places: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for section in (*_KEYED_SECTIONS, "places"):
            object.__setattr__(self, section, _FrozenDict(getattr(self, section)))

    @staticmethod
    @cache
    def default() -> Edition:
        """Our reconstruction. Its cities, deck, battles and timeline are invented, not those of the boxed game."""
        from ..files.editions import default_edition

        return default_edition()

    @staticmethod
    @cache
    def short() -> Edition:
        """The default edition with half of its timeline."""
        full = Edition.default()
        return replace(full, timeline=tuple(step for step in full.timeline if step.year in SHORT_GAME_YEARS))

    @staticmethod
    @cache
    def long() -> Edition:
        """The default edition with a timeline of forty steps.

        It was tuned so that the tax nears 50% by mid-game, as the article's author saw it, for three players under
        `Rules(tax_rises="on_takeover")`.
        """
        from ..files.editions import long_edition

        return long_edition()

    @staticmethod
    def load(path: PathLike) -> Edition:
        """Reads a `.toml` or `.xlsx` file, or lists all of its problems in one error. It warns of likely mistakes."""
        from ..workspace import load_edition

        return load_edition(path)

    def save(self, path: PathLike) -> None:
        """Writes a workbook if the name ends in `.xlsx`, and otherwise TOML. Other programs' endings are refused.

        If the workbook exists, any sheets that you have added are kept. A file that a person has edited is backed up.
        """
        from ..workspace import save_edition

        save_edition(self, path)

    @staticmethod
    def from_data(data: Mapping[str, Any]) -> Edition:
        """Checks and reads plain data laid out like the TOML file."""
        from ..files.editions import edition_from_data

        return edition_from_data(data)

    def to_data(self) -> dict[str, Any]:
        """The edition as plain data laid out like the TOML file: a copy to change and give to `from_data`."""
        data: dict[str, Any] = {
            "format": EDITION_FORMAT if self.places else 1,
            "name": self.name._asdict(),
            "capital": self.capital,
            "tax": list(self.tax),
            "routes": [list(route) for route in self.routes],
            **{
                section: {id: _entry_to_data(entry) for id, entry in getattr(self, section).items()}
                for section in _KEYED_SECTIONS
            },
            "deck": {
                c: [f"{card.value} {card.action}" for card in self.deck if card.colour == c] for c in self.colours
            },
            "timeline": [_entry_to_data(step) for step in self.timeline],
        }
        for id, (x, y) in self.places.items():
            data["cities"][id] |= {"x": x, "y": y}
        return data

    @property
    def board(self) -> nx.Graph:
        """The cities and routes as a frozen networkx graph; `board.copy()` can gain and lose both.

        Each use makes a new graph, so notes that you put on its cities and routes are yours alone.

        >>> sorted(Edition.default().board["pskov"])
        ['novgorod', 'polotsk']
        """
        import networkx as nx

        graph = nx.Graph()
        for id, attributes in self._node_attributes.items():
            graph.add_node(id, **attributes)
        graph.add_edges_from(self.routes)
        return nx.freeze(graph)

    @cached_property
    def _node_attributes(self) -> dict[str, dict[str, Any]]:
        return {id: _entry_to_data(city) | {"steps": city.steps} for id, city in self.cities.items()}

    @cached_property
    def neighbours(self) -> Mapping[str, frozenset[str]]:
        """For each city, those that a route joins to it."""
        joined: dict[str, set[str]] = {id: set() for id in self.cities}
        for start, end in self.routes:
            joined[start].add(end)
            joined[end].add(start)
        return _FrozenDict({id: frozenset(cities) for id, cities in joined.items()})

    @cached_property
    def colours(self) -> tuple[str, ...]:
        """The colours of the deck, in its order."""
        return tuple(dict.fromkeys(card.colour for card in self.deck))

    def find_city(self, name: str) -> str:
        """The id of a city, from its id or its name in either language, however it was typed."""
        return name if isinstance(name, str) and name in self.cities else find_id(self, "cities", name)

    def _replace_sections(self, **sections: object) -> Edition:
        return Edition.from_data(self.to_data() | sections)

    def with_route(self, start: str, end: str) -> Edition:
        """A copy with a route between two cities."""
        return self._replace_sections(routes=[*self.routes, (start, end)])

    def without_route(self, start: str, end: str) -> Edition:
        """A copy without the route between two cities."""
        ends = {find_id(self, "cities", start), find_id(self, "cities", end)}
        kept = [route for route in self.routes if set(route) != ends]
        if len(kept) == len(self.routes):
            guess = closest_match(f"{start} - {end}", map(" - ".join, self.routes))
            raise error("no_such_route", start=start, end=end, suggestion=guess)
        return self._replace_sections(routes=kept)

    def with_city(self, id: str, *, routes: Iterable[str] = (), **details: object) -> Edition:
        """Adds or changes a city. `details` are the keys of the file: good, steps, en, ru, lat, lon, x, y."""
        check_type(id, "id", str, '"kiev"')
        cities = self.to_data()["cities"]
        cities[id] = cities.get(id, {}) | details
        ends = [routes] if isinstance(routes, str) else check_list(routes, "routes")
        return self._replace_sections(cities=cities, routes=[*self.routes, *((id, end) for end in ends)])

    def without_city(self, city: str) -> Edition:
        """A copy without a city and its routes."""
        id = find_id(self, "cities", city)
        cities = self.to_data()["cities"]
        del cities[id]
        return self._replace_sections(cities=cities, routes=[route for route in self.routes if id not in route])

    def with_battle(self, id: str, *, faces: Sequence[int], prize: int, **details: object) -> Edition:
        """Adds or changes a battle. `faces` are the rolls that win it; `details` may be year, en and ru."""
        check_type(id, "id", str, '"ugra"')
        battles = self.to_data()["battles"]
        rolls = list(faces) if isinstance(faces, str) else check_list(faces, "faces")
        battles[id] = battles.get(id, {}) | {"faces": rolls, "prize": prize} | details
        return self._replace_sections(battles=battles)

    def without_battle(self, battle: str) -> Edition:
        """A copy without a battle."""
        battles = self.to_data()["battles"]
        del battles[find_id(self, "battles", battle)]
        return self._replace_sections(battles=battles)

    def with_card(self, card: str) -> Edition:
        """Adds one card, such as "red 4 merchant"."""
        colour, _, rest = normalize_name(card).partition(" ")
        deck = self.to_data()["deck"]
        deck.setdefault(colour, []).append(rest)
        return self._replace_sections(deck=deck)

    def without_card(self, card: str) -> Edition:
        """Removes one copy of a card."""
        found = find_card(card, self.deck, self.effects)
        deck = self.to_data()["deck"]
        deck[found.colour].remove(f"{found.value} {found.action}")
        return self._replace_sections(deck=deck)

    def plot(
        self,
        ax: Axes | None = None,
        *,
        values: Mapping[str, float] | None = None,
        path: Iterable[str] = (),
        highlight: Iterable[str] = (),
        title: str = "",
        lang: str | None = None,
    ) -> Axes:
        """Draws the map on the matplotlib axes `ax`, or on a figure of its own, and returns the axes.

        Cities with `values` show them; higher ones are darker. A `path` of cities is traced along its routes,
        and those to `highlight` get a golden ring. A `title` stands over the map.

        >>> ax = Edition.default().plot(values={"tver": 2.5}, path=["tver", "moscow"], highlight=["moscow"])
        >>> "2.5" in [label.get_text() for label in ax.texts]
        True
        """
        from ..render.plots import plot_edition

        return plot_edition(self, ax, values, path, highlight, title, lang)

    @cached_property
    def _identity(self) -> str:
        return repr(self.to_data())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edition) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[object, ...]:
        return Edition, tuple(getattr(self, part.name) for part in fields(self))

    def _repr_html_(self) -> str:
        from ..render.html_repr import summary_html

        return summary_html(self)

    def __repr__(self) -> str:
        return (
            f"<Edition {self.name.en!r}: {len(self.cities)} cities, {len(self.deck)} cards, "
            f"{len(self.battles)} battles, {len(self.timeline)} steps>"
        )


@lru_cache(maxsize=16)
def _name_lookup(edition: Edition, section: str) -> NameLookup:
    return NameLookup({id: entry.name for id, entry in getattr(edition, section).items()})


def find_id(edition: Edition, section: Literal["cities", "battles"], typed: object) -> str:
    """The id of a city or a battle, from its id or its name in either language."""
    lookup = _name_lookup(edition, section)
    found = lookup.find(typed)
    if found is None:
        raise error(f"not_in_{section}", value=format_value(typed), suggestion=lookup.closest_match(typed))
    return found


def as_edition(edition: Edition | PathLike | None) -> Edition:
    """The edition that an argument means: an `Edition` as it is, a path loaded, or the default for None."""
    if edition is None:
        return Edition.default()
    if isinstance(edition, Edition):
        return edition
    if isinstance(edition, str | os.PathLike):
        return Edition.load(edition)
    raise error("wrong_type", place="edition", value=format_value(edition), example="Edition.short()")
