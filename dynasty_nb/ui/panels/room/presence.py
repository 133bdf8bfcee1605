"""Who holds each seat, and who is connected, in words."""

from __future__ import annotations

from ....match.seats import describe_bot
from ....render.html import Html, join, tag
from ....render.html_fragments import seat_sign_html
from ....room import Person, Room, Seat
from ....text import say
from ....text.narrator import display_names
from ...widgets.buttons import css_classes


def _state(seat: Seat) -> str:
    if seat.person:
        return "online" if seat.person.pages else "offline"
    return "free" if seat.is_free else "bot"


def _state_html(state: str, lang: str) -> Html:
    return tag("small", say(f"room.{state}", lang), class_=f"dy-presence dy-is-{state}")


def name_person(person: Person, lang: str) -> str:
    """Their name; for a host who has given none, "Host" in this language."""
    return display_names([person.name], lang)[0]


def person_html(person: Person, viewer: Person, lang: str) -> Html:
    """A person's name, and whether they are connected."""
    state = "removed_guest" if person.is_removed else "online" if person.pages else "offline"
    return join(tag("b", person.name), " ", _state_html("you" if person is viewer else state, lang))


def name_seat(room: Room, at: int, lang: str) -> str:
    """Its name in the game; before the game, that of whoever has it or is expected in it."""
    seat = room.seating.seats[at]
    if room.match:
        return display_names(room.match.game.names, lang)[at]
    if seat.is_free:
        return seat.label or say("room.seat", lang, number=at + 1)
    return name_person(seat.person, lang) if seat.person else describe_bot(seat.bot, lang)


def seat_html(room: Room, at: int, viewer: Person, lang: str) -> Html:
    """A seat's sign and name, and who holds it."""
    seat = room.seating.seats[at]
    name = name_seat(room, at, lang)
    holder = name_person(seat.person, lang) if seat.person else name
    aside = "" if name.startswith(holder) else f" ({holder})"
    state = "you" if seat.person is viewer else _state(seat)
    return join(seat_sign_html(at), tag("span", tag("b", name), aside, " ", _state_html(state, lang)))


def _summary_html(room: Room, lang: str) -> Html:
    """For a phone, whose table already names the players and marks the turn: only who is missing."""
    seats = room.seating.seats
    missing = {
        "offline": [at for at, seat in enumerate(seats) if _state(seat) in ("offline", "free")],
        "bot": [at for at, seat in enumerate(seats) if seat.absent_owner],
    }
    texts = {
        state: say(f"room.{state}_players", lang, names=[name_seat(room, at, lang) for at in found])
        for state, found in missing.items()
        if found
    } or {"online": say("room.all_online", lang)}
    parts = (tag("small", text, class_=f"dy-presence dy-is-{state}") for state, text in texts.items())
    return tag("span", join(parts, separator=" "), class_="dy-presence-summary")


def presence_line_html(room: Room, lang: str) -> Html:
    """The seats in one line, with the one whose turn it is marked, and the number of those who are watching."""
    assert room.match is not None
    chips = [_summary_html(room, lang)]
    for at, seat in enumerate(room.seating.seats):
        name = tag("span", name_seat(room, at, lang))
        classes = css_classes("dy-seat-chip", to_move=at == room.match.game.to_move)
        chips.append(tag("span", name, " ", _state_html(_state(seat), lang), class_=classes))
    if watching := sum(person.pages > 0 for person in room.seating.watchers):
        chips.append(tag("span", say("room.watching", lang, count=watching), class_="dy-watching"))
    return join(chips, separator=" ")
