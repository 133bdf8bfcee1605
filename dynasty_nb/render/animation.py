"""Schedules the animation of new events.

A picture always shows the current position. What changed since the previous picture also carries a `Motion`, which CSS
plays, so animation needs no script and never delays a click; only bots wait for it. Time is counted in beats, and the
panel decides how long a beat lasts.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..engine import Event
from ..engine.moves import Secret
from .shapes import Motion, MotionName, Point

MAX_BEATS = 9  # a longer sequence, such as everyone's income at once, is sped up to fit
_ANIMATED_KINDS = ("trick", "roll", "pay", "capture", "release", "victory", "yarlyk", "marker", "time")


def _event_duration(event: Event, following: Event) -> float:
    """The beats between the start of this event and the start of the following one."""
    if event.kind == following.kind == "roll":
        return 0.4
    if event.kind == "roll" or (event.kind == "pay" and following.is_tax):
        return 2
    return 1 if event.plays or event.kind in _ANIMATED_KINDS else 0


class AnimationSchedule:
    """The beat on which each new event starts. The new events are `events[first_new:]`; by default there are none."""

    def __init__(self, events: Sequence[Event] = (), first_new: int | None = None) -> None:
        self.events = events
        self._first_new = len(events) if first_new is None else first_new
        new = events[self._first_new :]
        starts = [0.0] if new else []
        for event, following in pairwise(new):
            starts.append(starts[-1] + _event_duration(event, following))
        time_scale = min(1, MAX_BEATS / max([1, *starts]))
        self._starts = [start * time_scale for start in starts]

    @property
    def last_beat(self) -> float:
        """The beat on which the last new event starts."""
        return max(self._starts, default=0)

    def beat_of(self, index: int) -> float | None:
        """The beat on which `events[index]` starts, or None if it is not new."""
        return self._starts[index - self._first_new] if index >= self._first_new else None

    def new_events(self, *kinds: str) -> Iterator[tuple[float, Event]]:
        """The new events of the given kinds, as (beat, event)."""
        timed = zip(self._starts, self.events[self._first_new :], strict=True)
        return ((beat, event) for beat, event in timed if event.kind in kinds)


NO_ANIMATION = AnimationSchedule()


def _is_continuation(events: Sequence[Event], shown: Sequence[Event]) -> bool:
    """Whether `events` begins with `shown`, allowing for what is secret in only one of the two logs."""
    return events[: len(shown)] == shown or (
        len(events) >= len(shown)
        and all(
            one == other
            or (one[:-1] == other[:-1] and (one.kind == "secret" or Secret in (type(one.detail), type(other.detail))))
            for one, other in zip(events, shown, strict=False)
        )
    )


class AnimationTracker:
    """Remembers the events that a panel last showed, so that only later ones are animated."""

    def __init__(self) -> None:
        self._shown: Sequence[Event] | None = None

    def schedule(self, events: Sequence[Event], with_motion: bool = True) -> AnimationSchedule:
        """The schedule for the events added since the last call. After an undo or a new game, nothing is animated."""
        shown = self._shown
        self._shown = events
        if with_motion and shown is not None and _is_continuation(events, shown):
            return AnimationSchedule(events, len(shown))
        return AnimationSchedule(events)


def motion_at(name: MotionName, beat: float | None, offset: Point = (0, 0)) -> Motion | None:
    """A `Motion`, or None if `beat` is None because the thing is not new."""
    return None if beat is None else Motion(name, beat, offset)
