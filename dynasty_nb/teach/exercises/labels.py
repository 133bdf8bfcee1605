"""Translated labels for the tables and plots of the lessons."""

from __future__ import annotations

from ...engine import Edition, Name, Rules, error
from ...engine.errors import check_type, closest_match, format_value
from ...engine.moves import parse_card
from ...engine.rules import SWITCHES
from ...text import language, say
from ...text.narrator import Narrator


def word(name: str, ru: str | None = None) -> str:
    """A name in the language in use, to label a table or a plot with.

    `name` is the id of a city, battle or good of the default edition, a move with one of its cards, or a reading such
    as "tax_rises=on_repeat". With `ru`, it is an English word of your own, and `ru` is the Russian for it.

    >>> word("neva"), word("red 2 city +1"), word("degree", ru="степень")
    ('Battle of the Neva', 'red ♥2+1 City', 'degree')
    >>> use_language("ru")
    >>> word("neva"), word("red 2 city +1"), word("degree", ru="степень")
    ('Невская битва', 'красная ♥2+1 Город', 'степень')
    """
    check_type(name, "name", str, '"tver"')
    lang = language()
    edition = Edition.default()
    if ru is not None:
        return Name(name, check_type(ru, "ru", str, '"степень"'))(lang)
    parts = (edition.cities, edition.battles, edition.goods)
    names = {id: thing.name(lang) for part in parts for id, thing in part.items()}
    readings = [f"{switch}={value}" for switch, values in SWITCHES.items() for value in values]
    names |= {reading: say(f"setting.{reading}") for reading in readings}
    if name in names:
        return names[name]
    card = parse_card(name, edition.effects)
    if card is None or card.card not in edition.deck:
        raise error("no_word", value=format_value(name), suggestion=closest_match(name, [*names, *edition.deck]))
    return Narrator(edition, Rules(), (), lang).format_move(card)
