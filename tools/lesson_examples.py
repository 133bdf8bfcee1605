"""For each lesson, a cell that plays out its rule in code. The tutorial shows these under *Show the code*.

The sentence above each is `example_<lesson>` in `text/messages/page.toml`.
"""

EXAMPLES = {
    "goal": """
game = Game(3)
game.play("smolensk")
game.play("ryazan")
game.play("murom")
game.plot()
""",
    "trick": """
position = Position(
    owners={"tver": 0, "ryazan": 1, "murom": 2},
    hands=[["red 3 merchant", "blue 1 city"], ["red 2 city", "red 6 yarlyk"], ["red 1 time", "blue 2 time"]],
)
game = Game(3, setup=position, seed=1)
game.play("red 3 merchant")
game.play("red 6 yarlyk")
game.play("red 1 time")
game.plot()
""",
    "follow": """
position = Position(hands=[["red 3 merchant", "green 2 key"], ["red 2 city", "blue 6 treasure"]], coins=[0, 0])
game = Game(2, setup=position)
game.play("red 3 merchant")
game.legal_moves()
""",
    "raise": """
position = Position(hands=[["red 4 yarlyk"], ["red 2 city"]])
game = Game(2, Rules(raise_price=100), setup=position)
game.play("red 4 yarlyk")
{option.move: option.price for option in game.view(1).options()}
""",
    "city": """
position = Position(owners={"yaroslavl": 0, "kostroma": 1}, hands=[["blue 6 city"], ["blue 2 time"]])
game = Game(2, setup=position, dice=[6, 3], seed=1)
game.play("blue 6 city")
game.play("blue 2 time")
game.play("kostroma")
game.plot()
""",
    "trade": """
position = Position(owners={"tver": 0, "smolensk": 0}, hands=[["red 5 kazan"], ["red 2 city"]], coins=[0, 0])
game = Game(2, setup=position)
game.play("red 5 kazan")
game.play("red 2 city")
game.profit(0), game.coins[0]
""",
    "treasure": """
position = Position(hands=[["red 5 gift"], ["red 2 city"], ["red 1 time"]], coins=[0, 150, 10])
game = Game(3, Rules(gift=20), setup=position)
game.play("red 5 gift")
game.play("red 2 city")
game.play("red 1 time")
game.coins
""",
    "tax": """
position = Position(
    owners={"novgorod": 0}, hands=[["red 3 merchant"], ["red 2 city"]], coins=[0, 0], yarlyk=1, tax=[10, 30]
)
game = Game(2, setup=position)
game.play("red 3 merchant")
game.play("red 2 city")
game.coins
""",
    "moscow": """
position = Position(owners={"tver": 0, "murom": 1}, hands=[["blue 6 city"], ["blue 2 time"]])
game = Game(2, Rules(moscow_roll=5), setup=position, dice=[4])
game.play("blue 6 city")
game.play("blue 2 time")
game.play("moscow")
game.cities(0)
""",
    "campaign": """
position = Position(hands=[["red 6 campaign"], ["red 2 city"]], coins=[0, 0])
game = Game(2, setup=position, dice=[3])
game.play("red 6 campaign")
game.play("red 2 city")
game.play("neva")
game.coins[0], game.battles
""",
    "time": """
position = Position(hands=[["green 5 time"], ["red 2 city"]], coins=[400, 500], time=12)
game = Game(2, setup=position)
game.play("green 5 time")
game.play("red 2 city")
game.over, game.winners
""",
}
