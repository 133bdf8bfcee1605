from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from dynasty_nb import DynastyError, Edition, Rules, compare, diagnose, shelf, simulate, sweep, tournament, tune, ui
from dynasty_nb.lab import studies
from dynasty_nb.lab.plan import Plan

SHORT = Edition.short()
QUICK = {"edition": SHORT, "progress": False, "max_tricks": 1}
WITH_BOTS = {
    "simulate": partial(simulate, 1, **QUICK),
    "compare": partial(compare, Rules(), Rules(gift=0), 1, **QUICK),
    "diagnose": partial(diagnose, games=1, **QUICK),
    "sweep": partial(sweep, "gift", [0], games=1, **QUICK),
    "tune": partial(tune, "gift", (0, 1), {"tricks": 1}, 1, **QUICK),
}
TOURNAMENT = partial(tournament, ["steady", "random", "random"], 1, **QUICK)


def first(view):
    return view.legal_moves()[0]


@pytest.mark.parametrize("name", WITH_BOTS)
def test_players_bots_and_starts_mean_the_same_in_every_function(name):
    seen = set()

    def watchful(view):
        seen.add(tuple(view.cities(seat)[0] for seat in view.seats) if view.phase == "bid" else None)
        return first(view)

    WITH_BOTS[name](bots=watchful, players=2, starts=iter(["Тверь", "Pskov"]))
    assert {cities for cities in seen if cities and (len(cities) == 2 or name != "diagnose")} == {("tver", "pskov")}
    with pytest.raises(DynastyError, match="players=4 does not agree with the list of bots, which has 3"):
        WITH_BOTS[name](bots=["steady"] * 3, players=4)
    with pytest.raises(DynastyError, match=r"players: .* from 2 to 6"):
        WITH_BOTS[name](players=7)


def test_one_bot_fills_the_seats():
    def seated(**arguments):
        return simulate(1, **QUICK, **arguments).frame["bots"][0]

    assert seated(players=5) == ("steady",) * 5 and seated(bots="random", players=4) == ("random",) * 4
    assert seated(bots="random") == ("random",) * 3 and seated(bots=[first, "random"], players=2) == ("first", "random")
    with pytest.raises(DynastyError, match=r"this list has 1\. To fill every seat"):
        seated(bots=["random"])


def test_players_cannot_be_both_fixed_and_varied():
    with pytest.raises(DynastyError, match="would be ignored"):
        sweep("players", [2, 3], players=4, **QUICK)


def test_the_study_and_the_form_take_players():
    assert {len(plan.bots) for plan in studies._conditions(4).values()} == {4}
    assert studies._conditions(4)["careless bots"].careless == (0, 1, 2, 3)
    panel = ui.lab(players=5)
    assert panel._model.experiment.players == 5
    panel.close()


def test_fixed_cities_stay_with_the_seats_while_the_bots_move_on():
    cities = ("tver", "pskov", "ryazan")
    runs = simulate(6, [first, "steady", "random"], starts=["Тверь", "PSKOV", "ryazan"], **QUICK)
    assert set(runs.frame["starts"]) == {cities} and runs.game(4).after(3).owners == {
        "tver": 0,
        "pskov": 1,
        "ryazan": 2,
    }
    pairs = Counter(pair for bots in runs.frame["bots"] for pair in zip(bots, cities, strict=True))
    assert len(pairs) == 9 and set(pairs.values()) == {2}
    assert "Tver, Pskov, Ryazan. Each city stays with its seat" in repr(runs)
    standings = TOURNAMENT(starts=cities)
    assert {tuple(standings.game(number).moves[:3]) for number in standings.games.index} == {cities}


def test_games_with_other_cities_are_not_taken_from_the_cache():
    keys = {
        Plan.from_arguments(None, None, None, 0, 9, cities, players=2).cache_key
        for cities in (["tver", "pskov"], ["pskov", "tver"])
    }
    assert len(keys) == 2


@pytest.mark.parametrize("run", [*WITH_BOTS.values(), TOURNAMENT], ids=[*WITH_BOTS, "tournament"])
@pytest.mark.parametrize(
    ("starts", "words"),
    [
        (["tver", "Москва", "pskov"], "Nobody may start in Moscow"),
        (["tver", "pskov", "Тверь"], "Tver is listed twice"),
        (["tver", "pskov"], "one city for each seat: 3, not 2"),
        (["tver", "pskov", "ryazn"], ".*ryazn.*ryazan"),
        ("tver", ".*a list with a city for each seat"),
        ({"tver", "pskov", "ryazan"}, ".*a list with a city for each seat"),
    ],
)
def test_bad_start_cities_are_refused(run, starts, words):
    with pytest.raises(DynastyError, match=f"^starts: (Give )?{words}"):
        run(starts=starts)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: simulate(Rules()), "games: These are rules. Pass them as rules="),
        (lambda: simulate(Rules(), games=10), "as rules="),
        (lambda: simulate(10, Rules()), "bots: .* as rules="),
        (lambda: simulate(SHORT), "as edition="),
        (lambda: simulate(10, None, SHORT), "rules: .* as edition="),
        (lambda: simulate(["steady", "random"]), "as bots="),
        (lambda: simulate([first, first]), "as bots="),
        (lambda: simulate(10, 4), "players=4"),
        (lambda: simulate(shelf.trumps), r"rules=Rules\(extras=\[shelf.trumps\]\)"),
        (lambda: simulate(10, [shelf.trumps, shelf.teams]), r"rules=Rules\(extras=\[shelf.trumps, shelf.teams\]\)"),
        (lambda: simulate("ours.toml"), "as rules="),
        (lambda: simulate(Path("box.toml")), "as edition="),
        (lambda: simulate(rules="box.toml"), "as edition="),
        (lambda: simulate("nowhere.toml"), "This is a path.* rules="),
        (lambda: compare(Rules(), Rules(), SHORT), "as edition="),
        (lambda: compare(Rules(), Rules(), Rules()), "two sides"),
        (lambda: compare(Rules(), rules=Rules()), "two sides"),
        (lambda: compare(Rules(), [shelf.trumps]), r"variant=Rules\(extras="),
        (lambda: compare(Rules(), Rules(), 10, "box.toml"), "seed: .* as edition="),
        (lambda: compare(Rules(), Rules(), 10, 0, ["random"] * 3), "as bots="),
        (lambda: compare(Rules(), Rules(), 10, 0, 60), "Name the argument that “60” is for"),
        (lambda: diagnose(SHORT), "as edition="),
        (lambda: diagnose(Rules(), Rules()), "edition: .* as rules="),
        (lambda: diagnose(Rules(), ["random"] * 3), "as bots="),
        (lambda: diagnose(Rules(), 300), "games=300"),
        (lambda: sweep(Rules(), "gift", [0]), "number: .* as rules="),
        (lambda: sweep("gift", [0], ["random"] * 3), "measure: .* as bots="),
        (lambda: tune("gift", (0, 9), {"tricks": 5}, SHORT), "as edition="),
        (lambda: tournament(Rules()), "as rules="),
        (lambda: tournament(["steady", "random"], SHORT), "as edition="),
        (lambda: tournament(60, ["steady", "random"]), "games=60"),
        (lambda: ui.lab(SHORT), "as edition="),
    ],
)
def test_a_misplaced_argument_is_told_its_name(attempt, words):
    Rules(gift=5).save("ours.toml")
    SHORT.save("box.toml")
    with pytest.raises(DynastyError, match=words):
        attempt()


def test_what_only_looks_misplaced_is_taken():
    assert simulate(1, seed="random", starts="random", measures=[lambda game: 7], **QUICK).frame["<lambda>"][0] == 7
    assert len(sweep(lambda name: Rules(gift=len(name)), ["steady", "random"], games=1, **QUICK).frame) == 2
