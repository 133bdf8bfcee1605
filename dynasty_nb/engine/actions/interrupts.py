"""Exceptions that stop an action early. None of them is an error."""


class ActionInterrupt(BaseException):
    """Not an `Exception`, so that a user's `except` does not swallow it."""


class ChoiceNeeded(ActionInterrupt):
    """A player must choose. Its arguments are the seat, the legal moves, the asking rule and the kind of target."""


class GameEnded(ActionInterrupt):
    """The game is over."""


class HandsNeeded(ActionInterrupt):
    """An action that is being tried from a view has used a hand that the view does not hold."""
