import os

import pytest

from dynasty_nb import Edition, Rules, tournament


@pytest.mark.slow
def test_a_class_of_thirty_with_bots_that_fail_in_every_way():
    def dreamer(view):
        while True:
            pass

    entrants = {f"pupil {n}": (lambda view, n=n: view.legal_moves()[n % len(view.legal_moves())]) for n in range(24)}
    faulty = {
        "raises": lambda view: 1 / 0,
        "illegal": lambda view: "moscow",
        "hangs": dreamer,
        "dies": lambda view: os._exit(1),
    }
    entrants |= faulty | {"<b>Ann</b>": "steady", "$x^$": "random"}
    standings = tournament(entrants, 6, edition=Edition.short(), move_seconds=3, progress=False)
    frame = standings.frame
    assert len(frame) == 30 and set(frame.index[frame.forfeit != ""]) == set(faulty) and (frame.games >= 6).all()
    assert "ZeroDivisionError" in frame.forfeit["raises"] and "no move after 3 s" in frame.forfeit["hangs"]
    assert frame.low["<b>Ann</b>"] < frame.share["<b>Ann</b>"] and frame.share["<b>Ann</b>"] > 0.6
    assert "<b>Ann" not in standings.html() and "&lt;b&gt;Ann&lt;/b&gt;" in standings.html()


@pytest.mark.parametrize("raising", ["on_play", "auction"])
@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo(players, raising):
    checks = pytest.importorskip("pettingzoo.test")
    from dynasty_nb.aec import env

    def make():
        return env(players, Rules(raising=raising), Edition.short())

    checks.api_test(make(), num_cycles=300)
    checks.seed_test(make, num_cycles=60)
    game = make()
    game.reset(seed=1)
    assert game.last()[0]["action_mask"].sum() == 17
