"""Random maps and decks, to check that a verdict does not depend on the details of the default edition."""

from __future__ import annotations

import itertools
import math

import networkx as nx

from ..engine import Edition, Seed
from ..engine.randomness import make_rng


def random_board(seed: Seed, cities: int = 18) -> Edition:
    """The default edition on a random map: scattered cities, short routes, and the capital at the centre."""
    random = make_rng(seed, "board").random
    data = Edition.default().to_data()
    spots = {f"town{number}": (random(), random()) for number in range(1, cities + 1)}
    pairs = sorted(itertools.combinations(spots, 2), key=lambda pair: math.dist(spots[pair[0]], spots[pair[1]]))
    complete_graph = nx.Graph()
    complete_graph.add_weighted_edges_from((*pair, rank) for rank, pair in enumerate(pairs))
    board = nx.minimum_spanning_tree(complete_graph)
    for start, end in pairs:
        if max(board.degree[start], board.degree[end]) < 4 and not board.has_edge(start, end):
            board.add_edge(start, end)
            if board.number_of_edges() >= 1.5 * cities:
                break
    capital = min(spots, key=lambda town: math.dist(spots[town], (0.5, 0.5)))
    goods = list(data["goods"])
    towns = {
        town: {
            "good": goods[int(random() * len(goods))],
            "steps": 1 + (town == capital),
            "lat": 50 + 10 * y,
            "lon": 28 + 20 * x,
        }
        for town, (x, y) in spots.items()
    }
    data |= {"name": f"Board {seed}", "capital": capital, "cities": towns, "routes": list(board.edges)}
    return Edition.from_data(data)


def random_deck(seed: Seed) -> Edition:
    """The default edition with its Time cards kept, and the other cards' actions drawn again from the deck's own."""
    random = make_rng(seed, "deck").random
    edition = Edition.default()
    actions = [card.action for card in edition.deck if card.action != "time"]
    deck: dict[str, list[str]] = {}
    for card in edition.deck:
        action = "time" if card.action == "time" else actions[int(random() * len(actions))]
        deck.setdefault(card.colour, []).append(f"{card.value} {action}")
    return Edition.from_data(edition.to_data() | {"name": f"Deck {seed}", "deck": deck})
