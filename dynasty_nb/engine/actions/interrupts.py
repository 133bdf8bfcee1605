"""Exceptions that stop an action early. None of them is an error."""


class ActionInterrupt(BaseException):
    """Not an `Exception`, so that a user's `except` does not swallow it."""


class ChoiceNeeded(ActionInterrupt):
    """A player must choose. Its arguments are the seat and its legal moves, then some fields of a `PendingAction`."""


class GameEnded(ActionInterrupt):
    """The game is over."""


class HandsNeeded(ActionInterrupt):
    """An action that is being tried from a view has used a hand or a secret that is not known there."""


class SecretUnknown(ActionInterrupt):
    """A rule has read a secret in the referee's state, which has none that the players have not told it."""
