"""The ways in which an action is left early."""


class ActionInterrupt(BaseException):
    """Not an `Exception`, so that a user's `except` does not swallow it."""


class ChoiceNeeded(ActionInterrupt):
    """Its arguments are the seat, the moves on offer, the rule that asks and the kind of target."""


class GameEnded(ActionInterrupt):
    """The game is over."""


class HandsNeeded(ActionInterrupt):
    """An action that is only being tried out from a view has reached for cards that the view does not hold."""
