"""`Table`, through which cards, timeline events and rules change a game; and the built-in cards, which use it too.

An action is a plain function of a `Table`. To ask a question, `Table.choose` raises an exception; when the answer
comes, the state is restored from a snapshot and the action runs again with it. The state therefore holds no generator,
and can be copied at any decision.
"""
