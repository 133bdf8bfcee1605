"""Games that are stopped where a test of the layout needs them, and saved for the app's front page to offer."""

import random
from itertools import count

from driver import QUIET_MS

from dynasty_nb import Edition, Game, Rules, shelf
from dynasty_nb.files.saves import SaveMetadata, write_game

LONG_NAMES = ["Константин Константинович", "Пелагея Фёдоровна", "Святополк Окаянный", "Александра", "Всеволод", "Ия"]
_file_numbers = count()


def _is_last_to_bid(view):
    return view.phase == "bid" and view.still_to_play == 1 and any(option.price for option in view.options())


def _picks(kind, fewest=2):
    return lambda view: view.hand and view.question and view.question.kind == kind and len(view.options()) >= fewest


MOMENTS = {
    "bid": _is_last_to_bid,
    "auction": lambda view: view.phase == "raise" and len(view.options()) > 2,
    "city": _picks("city", 4),
    "battle": _picks("battle", 4),
    "card": _picks("card"),
}


def game_at(moment, players, rules=None, edition=None):
    """A game between players with long names, at the first such moment of random play."""
    for seed in range(50):
        game, chance = Game(LONG_NAMES[:players], rules or Rules(start_coins=1500), edition, seed), random.Random(seed)
        while not game.over:
            if MOMENTS[moment](game.view(game.to_move)):
                return game
            game.play(chance.choice(game.legal_moves()))
    raise AssertionError(f"no game reached the moment {moment}")


def crowded_game():
    """Six players with twelve cards each, and every house rule."""
    data = Edition.default().to_data()
    data["deck"] = {colour: cards * 2 for colour, cards in data["deck"].items()}
    return game_at("bid", 6, Rules(hand_size=12, start_coins=1500, extras=shelf.ALL), Edition.from_data(data))


def save_for_resuming(folder, game, with_bots=True):
    """Makes this the only save of the server in `folder`. The player to move is a person, and so may be the others."""
    (games := folder / "home/games").mkdir(parents=True, exist_ok=True)
    for earlier in games.glob("*.json"):
        earlier.unlink()
    bots = ["steady" if with_bots and seat != game.to_move else None for seat in game.seats]
    write_game(game, games / f"game-{next(_file_numbers)}.json", SaveMetadata(bots=bots))


def resume(page, link, folder, game, with_bots=True):
    """Opens the game from the front page, in a session of its own."""
    save_for_resuming(folder, game, with_bots)
    page.evaluate("() => location.protocol === 'http:' && sessionStorage.clear()")
    page.goto("about:blank")
    page.goto(f"{link}#home")
    page.wait_for_selector(".dy-resume")
    page.wait_for_timeout(QUIET_MS)
    page.click(".dy-resume")
    page.wait_for_selector("[data-table] .dy-board")
