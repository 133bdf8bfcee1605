"""Answers are taken as pupils type them, and each usual mistake has a hint of its own."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynasty_nb import DynastyError, text, use_language
from dynasty_nb.teach.exercises import check
from dynasty_nb.teach.exercises.answer_key import ANSWER_EXERCISES, get_exercise
from dynasty_nb.teach.exercises.checking import LESSONS
from dynasty_nb.teach.exercises.ladder import BOT_LEVELS
from dynasty_nb.teach.exercises.number_parsing import is_acceptable, parse_answer
from dynasty_nb.teach.exercises.simulations import SIMULATION_EXERCISES

RIGHT = {
    "defender_clash": Fraction(5, 12),
    "narrow_band": 400,
    "held_moscow": Fraction(5, 36),
    "three_tries": Fraction(19, 27),
    "neva_prize": 250,
    "break_even": 300,
    "routes": 28,
    "detour": 5,
    "diameter": 5,
    "mean_distance": Fraction(38, 17),
    "crossroads": "novgorod",
    "starts_needed": 10_000,
    "attack_worth": 20,
}
TYPED = {
    "held_moscow": [
        *(5 / 36, 0.14, 0.139, 0.1389, 13.9 / 100, Decimal("0.139"), np.float32(5 / 36), np.array(0.14), (0, 14)),
        *("5/36", " 5 / 36 ", "30/216", "5:36", "5÷36", "5⁄36", "13.9%", "13,9 %", "13,9\u00a0%", "14%", "14％"),
        *("0,139", ".14", "0.140", "≈0.14", "~14%", "p = 5/36", "5/36 ≈ 0,14", "5/36.", "«5/36»", "1.39e-1"),
        *("5 out of 36", "5 in 36", "5 из 36", "5 шансов из 36", "about 14 per cent", "Ответ: примерно 14 процентов"),
        *("15/36 * 1/3", "5/12 × ⅓", "(15/36)·(2/6)"),
    ],
    "three_tries": [0.70, "0.70", "0,70", "70%", 0.704, 1 - (2 / 3) ** 3, "1 − (2/3)^3", "1-(2/3)³", "1 - 8/27"],
    "neva_prize": [250, 250.0, 500 * (2 / 6) / (4 / 6), np.int64(250), "250", "250,0", "250 coins", "250 монет"],
    "diameter": ["five", "Пять", "5 routes", "5 переходов", "05"],
    "starts_needed": ["10 000", "10,000", "10\u202f000", 1e4, "10^4", 1 / 0.01**2, "10_000"],
    "mean_distance": [2.2, 2.24, "2 4/17", "2,235"],
    "crossroads": ["Новгород", " novgorod ", "НОВГОРОД.", "«Новгород»"],
}
REFUSED = {
    "held_moscow": [0.1, "0.1", 0.13, 0.138, 0.1388, "13%", 13.9, 1 / 6, 1 / 7, -5 / 36, "five", None, "1/6 or 5/36"],
    "three_tries": [0.703, 0.71, 1, 70, "0.7%", True, "1/0", float("nan"), float("inf"), [0.7], "9**9**9", "1e999999"],
    "neva_prize": [249, 251, 250.5, 249.999, "250%", "2 50"],
    "diameter": [4.99, 5.01, "4,99", 4, 6, "__import__('os')"],
    "crossroads": ["Nizhny Novgorod", "Новгородъ", 5, None],
}


def cases(table):
    return [pytest.param(id, answer, id=f"{id}-{answer!a}") for id, answers in table.items() for answer in answers]


def test_the_right_answers():
    assert {id: get_exercise(id).solution for id in ANSWER_EXERCISES} == RIGHT
    assert all(check(id, answer) for id, answer in RIGHT.items())
    listed = [id for lesson in LESSONS.values() for id in lesson]
    assert sorted([*listed, "warm_up"]) == sorted([*ANSWER_EXERCISES, *SIMULATION_EXERCISES, *BOT_LEVELS])


@pytest.mark.parametrize(("id", "answer"), cases(TYPED))
def test_an_answer_is_taken_as_it_is_typed(id, answer):
    assert check(id, answer) == (True, "✓ Right.")


@pytest.mark.parametrize(("id", "answer"), cases(REFUSED))
def test_a_near_miss_is_no_answer(id, answer):
    mark = check(id, answer)
    assert not mark and mark.text.startswith("✗")


def test_a_decimal_comma_needs_no_quotation_marks():
    assert check("three_tries", 0, 70) and check("mean_distance", 2, 24) and not check("three_tries", 0, 71)
    with pytest.raises(DynastyError, match="one answer"):
        check("three_tries", 0.7, 0.8)


@given(st.fractions(Fraction(1, 500), 1000, max_denominator=500), st.integers(2, 8))
def test_any_rounding_to_two_or_more_figures_is_right_unless_the_answer_is_whole(right, figures):
    rounded = parse_answer(f"{float(right):.{figures}g}")[0]
    assert is_acceptable(rounded, right) == (right.denominator != 1 or rounded == right)
    assert not is_acceptable(right * Fraction(106, 100), right)


@given(st.text("0123456789 .,/%^*()-+=e", max_size=12))
def test_no_text_is_an_error(typed):
    assert check("neva_prize", typed).text


@pytest.mark.parametrize(
    ("id", "answer", "hint"),
    [
        ("held_moscow", "1/6", "What happens to a tie here?"),
        ("held_moscow", 0.17, "What happens to a tie here?"),
        ("held_moscow", "5/12", "as soon as its defender is beaten?"),
        ("held_moscow", 13.9, "If you mean per cent"),
        ("held_moscow", 0.138, "how you rounded"),
        ("held_moscow", 0.13, "how you rounded"),
        ("defender_clash", 0.4, "how you rounded"),
        ("neva_prize", 167 / (4 / 6), "figures are rounded"),
        ("crossroads", "Смоленк", "Did you mean “Смоленск”?"),
        ("held_moscow", "seldom", "one number"),
        ("three_tries", 8 / 27, "Which event have you counted?"),
        ("three_tries", "30%", "Which event have you counted?"),
        ("three_tries", 1, "Could you not be unlucky?"),
        ("diameter", 4.99, "whole number"),
        ("crossroads", "Смоленск", "second while Moscow was open"),
        ("crossroads", ..., "Not answered yet"),
        ("routes", "", "Not answered yet"),
    ],
)
def test_a_usual_mistake_gets_its_own_hint(id, answer, hint):
    assert hint in check(id, answer).text


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize("id", ANSWER_EXERCISES)
def test_the_hints_differ_and_keep_the_answer_and_the_method_back(id, lang):
    use_language(lang)
    marks = [check(id, value) for value in (*get_exercise(id).mistakes.values(), "pskov" if id == "crossroads" else 0)]
    hints = [mark.text for mark in marks]
    assert not any(marks) and len(set(hints)) == len(hints) > 2
    telling = rf"(?i)\b{RIGHT[id]}\b|новгород|multiply|divide|subtract|from one\b|networkx|умнож|раздел|вычт"
    assert [hint for hint in hints if re.search(telling, hint)] == []


@pytest.mark.parametrize("id", SIMULATION_EXERCISES)
def test_every_mistake_in_a_simulation_has_a_hint(id):
    experiment = SIMULATION_EXERCISES[id]()
    assert {experiment.hint, *experiment.mistakes} <= set(text.catalogue("exercise"))
