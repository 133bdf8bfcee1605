"""The game in a room: the table, who is connected, and the requests for an undo and a rematch."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from ....match.jobs import Callback
from ....match.seats import substitute_bot_warnings
from ....render.html import Html, join, tag
from ....room import Person, RoomClient
from ....text import format_error
from ....text.narrator import display_names
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, Context, Panel, PanelSlot, is_hidden, set_visible
from ..table.model import ReviewModel, TableModel
from ..table.panel import TablePanel
from ..table.review import ReviewWidget
from .model import RoomModel
from .presence import name_person, name_seat, presence_line_html


class RoomTable(Panel):
    """It is made for one seat in one game, and must be replaced once it is no longer `is_current`.

    Hiding the `main_area` leaves the news and the requests.
    """

    def __init__(self, context: Context, model: RoomModel, is_big_screen: bool, on_details: Callback) -> None:
        super().__init__(context, "room-table")
        tools = self.tools
        room = model.room
        assert room.match is not None and room.consent is not None
        self._model = model
        self._match = room.match
        self._consent = room.consent
        self._is_big_screen = is_big_screen
        self._key = self._make_key()
        if model.table_key != self._key:
            model.table_key = self._key
            model.table = TableModel()
            model.review = ReviewModel()
        self._client = RoomClient(room, model.person, is_public=is_big_screen)
        self._seats = self._client.seats
        self._own_seats = [] if is_big_screen else model.own_seats
        tools.on_close.append(self._client.close)
        self._presence = tools.html("", "dy-presence-line")
        details_button = tools.button("room_details", on_details, "dy-quiet")
        set_visible(details_button, not is_big_screen)
        self._news = tools.html("", "dy-room-news")
        self._dismiss_button = ButtonGroup(tools, once=False)
        self._news_bar = tools.box([self._news, self._dismiss_button.widget], "dy-request-bar", HIDDEN)
        self._request = tools.html("", "dy-undo-request")
        self._answers = ButtonGroup(tools, "dy-row", once=False)
        self._request_bar = tools.box([self._request, self._answers.widget], "dy-request-bar", HIDDEN)
        table = TablePanel(context, self._client, model.table)
        self._review = ReviewWidget(
            table.tools, model.review, room.match, is_own_game=model.is_host, seats=self._own_seats
        )
        self._was_over = room.match.game.over
        self._rematch_buttons = ButtonGroup(table.tools, "dy-next-steps")
        self._rematch_note = table.tools.html("", "dy-rematch-note")
        table.add_review(self._review.button, self._review.results)
        table.owner_area.children = [self._rematch_buttons.widget, self._rematch_note]
        slot = PanelSlot(tools)
        slot.put(table, debounce=False)
        self.main_area = tools.box(
            [tools.box([self._presence, details_button], "dy-room-bar"), slot.container], "dy-column"
        )
        tools.body.children = [self._news_bar, self._request_bar, self.main_area]
        self.refresh()

    def _make_key(self) -> tuple[object, ...]:
        match = self._model.room.match
        return (match, match and match.game.rules, self._is_big_screen or (self._model.seat, self._model.own_seats))

    @property
    def is_current(self) -> bool:
        """Whether the room still has this game and these rules, and the person this seat."""
        return self._make_key() == self._key

    @property
    def is_own_turn(self) -> bool:
        """Whether the game is waiting for this person."""
        return self._client.may_move

    def refresh(self) -> None:
        """Draws all but the table, which follows the match by itself."""
        tools = self.tools
        model = self._model
        if self._was_over != self._match.game.over:
            self._was_over = self._match.game.over
            self._review.refresh()
        self._presence.value = presence_line_html(model.room, tools.lang)
        self._show_news()
        self._show_undo_request()
        self._show_rematch()

    def _dismiss_announcements(self) -> None:
        self._model.dismissed = self._consent.announcements
        self._show_news()

    def _show_news(self) -> None:
        tools = self.tools
        lines = []
        for each in self._consent.announcements:
            if each not in self._model.dismissed:
                names = {field: display_names([name], tools.lang)[0] for field, name in each.names.items()}
                lines.append(tools.say(f"room.{each.key}", **names))
        dismiss = ButtonSpec("✕", self._dismiss_announcements, "dy-dismiss dy-quiet", tools.say("table.close"))
        self._dismiss_button.show([dismiss] if lines else [])
        lines += self._list_standing_news()
        self._news.value = join(tag("div", line, data_news="room") for line in lines)
        set_visible(self._news_bar, lines)

    def _list_standing_news(self) -> list[str]:
        """What is shown for as long as it is true."""
        tools = self.tools
        model = self._model
        room = model.room
        lines = [tools.say("table.your_turn")] if self.is_own_turn and is_hidden(self.main_area) else []
        if (to_move := self._match.game.to_move) is not None:
            seat = room.seating.seats[to_move]
            if seat.is_free or (seat.person and not seat.person.pages and seat.person is not model.person):
                key = "room.waiting_for_free" if seat.is_free else "room.waiting_for_offline"
                lines.append(tools.say(key, name=name_seat(room, to_move, tools.lang)))
        if model.is_host and not self._is_big_screen:
            players = display_names(self._match.game.names, tools.lang)
            lines += substitute_bot_warnings(self._match.seats, self._match.absent, players, tools.lang)
            if room.problem:
                lines.append(format_error(room.problem, tools.lang))
            if room.has_pending_setup:
                lines.append(tools.say("room.pending_setup"))
        return lines

    def _name_people(self, people: Iterable[Person]) -> list[str]:
        return [name_person(person, self.tools.lang) for person in people]

    def _show_undo_request(self) -> None:
        say = self.tools.say
        model = self._model
        request = self._consent.undo_request
        text = Html()
        buttons = []
        if request:
            answer = partial(model.room.answer_undo, model.person, request)
            awaited = self._name_people(each for each in model.room.seating.players if each not in request.agreed)
            asker = name_person(request.person, self.tools.lang)
            if self._seats and model.person not in request.agreed:
                words = say("room.undo_question", name=asker)
                buttons.append(ButtonSpec(say("room.undo_yes"), partial(answer, True), "dy-agree dy-primary"))
                buttons.append(ButtonSpec(say("room.undo_no"), partial(answer, False), "dy-decline"))
            elif self._seats and model.person is request.person:
                words = say("room.own_undo_awaits", names=awaited)
                buttons.append(ButtonSpec(say("room.undo_withdraw"), partial(answer, False), "dy-withdraw"))
            else:
                words = say("room.undo_awaits", name=asker, names=awaited)
            text = tag("div", words, data_news="undo")
        self._request.value = text
        self._answers.show(buttons)
        set_visible(self._request_bar, request)

    def _show_rematch(self) -> None:
        say = self.tools.say
        model = self._model
        room = model.room
        wanting = self._consent.wants_rematch
        buttons = []
        if self._match.game.over and self._own_seats and model.person not in wanting and room.setup.seed is None:
            buttons.append(ButtonSpec(say("room.rematch"), partial(room.vote_for_rematch, model.person), "dy-rematch"))
        if self._match.game.over and model.is_host and not self._is_big_screen:
            buttons.append(ButtonSpec(say("room.change_seats"), room.end_game, "dy-change-seats"))
        self._rematch_buttons.show(buttons)
        ready = self._name_people(each for each in room.seating.next_players if each in wanting)
        awaited = self._name_people(each for each in room.seating.next_players if each not in wanting)
        note = say("room.rematch_awaits", ready=ready, names=awaited)
        self._rematch_note.value = tag("div", note, data_news="rematch") if ready else ""
