"""The exercises in which a pupil writes a simulation."""

import random

import networkx as nx
import pytest

from dynasty_nb import Edition
from dynasty_nb.teach.exercises import check, simulations
from dynasty_nb.teach.exercises.simulations import MAX_TRIALS, MAX_Z_SCORE, SIMULATION_EXERCISES
from dynasty_nb.workers import isolation

DISTANCES = dict(nx.all_pairs_shortest_path_length(Edition.default().board))


def roll():
    return random.randint(1, 6)


def attack():
    attacker = defender = 0
    while attacker == defender:
        attacker, defender = roll(), roll()
    return attacker > defender and roll() >= 5


def trip():
    start, goal = random.sample(list(DISTANCES), 2)
    return DISTANCES[start][goal]


def test_a_right_simulation_passes_and_leaves_the_pupils_random_numbers_alone():
    before = random.getstate()
    assert check("simulate_moscow", attack) and check("simulate_trip", trip) and random.getstate() == before


@pytest.mark.parametrize(
    ("id", "function", "words"),
    [
        ("simulate_moscow", lambda: roll() > roll() and roll() >= 5, "too seldom"),
        ("simulate_moscow", lambda: roll() >= roll() and roll() >= 5, "too often"),
        ("simulate_moscow", lambda: random.random() < 0.5 and 5 in (roll(), roll()), "How many times"),
        ("simulate_moscow", lambda: "False", "returned 'False'"),
        ("simulate_moscow", lambda: 1 / 6, "hardly changes"),
        ("simulate_moscow", lambda: None, "no return"),
        ("simulate_moscow", lambda: ..., "Not answered yet"),
        ("simulate_moscow", lambda tries: True, "no arguments"),
        ("simulate_moscow", True, "the function itself"),
        ("simulate_trip", lambda: random.choice([*random.choice([*DISTANCES.values()]).values()]), "go anywhere"),
    ],
)
def test_a_wrong_simulation_is_told_what_is_amiss(id, function, words):
    mark = check(id, function)
    assert not mark and words in mark.text


def test_a_tie_that_is_never_rolled_again_is_stopped_at_its_line(monkeypatch):
    def stuck():
        attacker, defender = roll(), roll()
        while attacker == defender: pass  # noqa: E701  # fmt: skip
        return attacker > defender

    monkeypatch.setattr(isolation, "CALL_SECONDS", 1.5)
    mark = check("simulate_moscow", stuck)
    assert "no answer after 1.5 s" in mark.text and "while attacker == defender" in mark.text


def test_a_right_function_fails_if_it_makes_too_few_tries():
    exercise = SIMULATION_EXERCISES["simulate_moscow"]()
    marks = [exercise._mark_statistics(tries, exercise.mean, exercise.deviation) for tries in (19_900, 20_000)]
    assert [bool(mark) for mark in marks] == [False, True]


def test_a_function_too_slow_to_judge_is_stopped(monkeypatch):
    monkeypatch.setattr(simulations, "MAX_SECONDS", -1)
    assert "In 100 tries" in (said := check("simulate_moscow", attack).text) and said.startswith("? Not marked")


@pytest.mark.parametrize("id", SIMULATION_EXERCISES)
def test_there_are_enough_tries_to_tell_each_mistake_from_luck(id):
    experiment = SIMULATION_EXERCISES[id]()
    allowed = MAX_Z_SCORE * experiment.deviation / MAX_TRIALS**0.5
    assert min(abs(mean - experiment.mean) for mean in experiment.mistakes.values()) > 2 * allowed
