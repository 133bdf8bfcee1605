"""The process that a test kills. It has a module of its own so that it starts quickly."""

from dynasty_nb import Game


def save_for_ever(source, target, telling):
    games = [Game.load(source), Game(6, seed=1)]
    games[0].save(target)
    telling.send("saving")
    while True:
        for game in games:
            game.save(target)
