"""The ways in which an action is left early."""


class Interruption(BaseException):
    """Not an `Exception`, so that a user's `except` does not swallow it."""


class Asking(Interruption):
    """Its arguments are the seat, the moves on offer, the rule that asks and the kind of target."""


class Ended(Interruption):
    """The game is over."""


class NeedsHands(Interruption):
    """An action that is only being tried out from a view has reached for cards that the view does not hold."""
