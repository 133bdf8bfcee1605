from collections import Counter

import pytest

from dynasty_nb import BANK, DynastyError, Edition, Rules, compare, diagnose, rule, simulate, sweep, tournament, tune
from dynasty_nb.lab.experiment import Experiment

SHORT = Edition.short()
QUICK = {"edition": SHORT, "progress": False, "max_tricks": 1, "players": 2}


@rule("deal", en="Motto", ru="Девиз")
def motto(table, *, size=1):
    """No answer changes anything."""
    if not table.tricks:
        for seat in table.seats:
            table.choose(seat, ["tver", "furs", "<b>war</b>"], prompt="Your <motto>?", prompt_ru="Ваш девиз?")


@rule("deal", en="Purse")
def purse(table, *, size=1):
    """One answer is plainly better, and it is not the first."""
    if not table.tricks:
        for seat in table.seats:
            if table.choose(seat, ["leave", "take"]) == "take":
                table.pay(BANK, seat, 100 * size)


MOTTO = Rules(extras=[motto])
PURSE = Rules(extras=[purse])


def first(view):
    return view.legal_moves()[0]


def by_seat(view):
    return view.legal_moves()[view.seat % len(view.legal_moves())]


def picked(game, options):
    return [event.move for event in game.events if event.move in options]


def test_the_answers_are_those_of_the_games():
    runs = simulate(12, "random", MOTTO, **QUICK)
    truth = Counter(
        move for number in range(12) for move in picked(runs.game(number).after(4), ("tver", "furs", "<b>war</b>"))
    )
    truth -= Counter(city for starts in runs.frame["starts"] for city in starts)
    answers = runs.answers.set_index("answer")
    assert answers["count"].to_dict() == truth and answers["share"]["furs"] == truth["furs"] / 24
    assert set(answers["guessed"]) == {1} and not answers["understood"].any()
    assert set(answers["prompt"]) == {"Your <motto>?"} and set(answers["rule"]) == {"motto"}
    russian = runs.html("ru")
    assert "«Девиз», вопрос «Ваш девиз?»" in russian and f"Тверь — {truth['tver'] / 24:.0%}" in russian
    assert SHORT.goods["furs"].name.ru.lower() in russian.lower() and "furs" not in russian.partition("<table")[2]
    assert "<b>war" not in russian and "&lt;b&gt;war" in russian and "Guesses: 100% of 24" in repr(runs)
    assert list(runs.frame) == list(simulate(1, **QUICK).frame)


def test_plain_games_have_no_answers():
    runs = simulate(2, **QUICK)
    assert runs.answers.empty and "share" in runs.answers and "answered" not in repr(runs)


def test_each_question_of_a_rule_has_its_own_rows():
    @rule("deal", en="Two")
    def two(table):
        table.choose(0, ["a", "b"])
        table.choose(0, ["only"])
        table.choose(1, range(20), kind="number")

    runs = simulate(30, "random", Rules(extras=[two]), **QUICK)
    assert runs.answers.groupby("question")["count"].sum().to_dict() == {1: 30, 2: 30}
    assert "“Two”, question 2: " in repr(runs) and "others — " in repr(runs)


def verdicts(rules, bots):
    result = compare(Rules(), rules, 30, bots=bots, skill=False, **QUICK)
    return result, set(result.frame["verdict"])


@pytest.mark.parametrize(("rules", "bots"), [(MOTTO, "steady"), (PURSE, "random"), (PURSE, first)])
def test_negligible_is_withheld_if_the_bots_were_guessing(rules, bots):
    result, found = verdicts(rules, bots)
    assert "withheld" in found and "negligible" not in found and set(result.answers["side"]) == {"variant"}
    text = repr(result)
    assert "could not tell the answers apart" in text and "too small to matter" not in text
    assert ("“first” always took the first option" in text) == (bots is first)


@pytest.mark.parametrize("bots", ["steady", by_seat])
def test_negligible_stands_if_the_bots_understood(bots):
    result, found = verdicts(PURSE, bots)
    assert "negligible" in found and "withheld" not in found and "could not tell" not in repr(result)
    assert result.answers.set_index("answer")["share"]["take"] == (1 if bots == "steady" else 0.5)


def test_a_real_difference_is_still_reported():
    rich = rule("setup")(lambda table: table.pay(BANK, 0, 5000))
    result = compare(Rules(), Rules(extras=[motto, rich]), 12, bots="random", skill=False, **QUICK | {"max_tricks": 99})
    assert result.frame["verdict"]["margin"] == "up"
    assert "the winner ends" in repr(result) and "could not tell the answers apart" in repr(result)


def test_the_same_rules_on_both_sides_do_not_differ_whatever_the_bots_answer():
    assert "withheld" not in set(compare(MOTTO, MOTTO, 3, bots="random", skill=False, **QUICK).frame["verdict"])


def test_a_withheld_verdict_ends_a_run_as_a_negligible_one_does(monkeypatch):
    monkeypatch.setattr("dynasty_nb.lab.comparison.MEASURES", ["tricks"])
    result = compare(Rules(), MOTTO, "auto", bots="random", skill=False, **QUICK)
    assert list(result.frame["verdict"]) == ["withheld"] and result.games <= 200
    assert result.answers["count"].sum() == 2 * result.games and "The lab cannot judge this change." in repr(result)


def test_the_finished_games_of_a_failed_run_keep_their_answers():
    calls = []

    def tires(game):
        calls.append(game)
        return 1 / (4 - len(calls))

    with pytest.raises(DynastyError) as failure:
        simulate(9, "random", MOTTO, measures=[tires], **QUICK)
    assert failure.value.finished.answers["count"].sum() == 6


def test_a_sweep_calls_nothing_flat_if_the_bots_were_guessing():
    guessed, known = (
        sweep(f"{each.id}.size", [1, 2], "tax_end", 40, rules=Rules(extras=[each]), **QUICK) for each in (motto, purse)
    )
    assert "hardly changes" in repr(known) and "hardly changes" not in repr(guessed) and "cannot judge" in repr(guessed)
    assert known.answers.groupby("value")["count"].sum().to_dict() == {1: 80, 2: 80}


def test_a_tuning_and_a_diagnosis_report_the_answers():
    tuned = tune("motto.size", (1, 2), {"tricks": 1}, 2, rules=MOTTO, bots="random", **QUICK)
    found = diagnose(MOTTO, games=3, bots="random", **QUICK)
    assert tuned.answers.groupby("value")["count"].sum().to_dict() == {1: 4, 2: 4} and found.answers["count"].sum() == 6
    assert all("could not tell the answers apart" in repr(result) for result in (tuned, found))


@pytest.mark.slow
def test_the_answers_do_not_depend_on_jobs():
    alone, shared = (simulate(8, ["random", "steady"], MOTTO, jobs=jobs, **QUICK) for jobs in (1, 2))
    assert alone.answers.equals(shared.answers) and repr(alone) == repr(shared)
    assert alone._answers.lines("ru") == shared._answers.lines("ru")


@pytest.mark.slow
def test_a_tournament_shows_each_entrants_answers():
    answers = tournament({"First": first, "House": "steady"}, 6, rules=PURSE, **QUICK).answers.set_index("entrant")
    assert answers["answer"].to_dict() == {"First": "leave", "House": "take"}
    assert answers["understood"].to_dict() == {"First": False, "House": True}


@pytest.mark.slow
def test_the_panels_answer_has_the_questions_in_both_languages():
    answer = Experiment(((Rules(), SHORT), (MOTTO, SHORT)), 2, 2).answer(lambda done, games: None)
    assert "could not tell the answers apart" in answer.html["en"] and "Ваш девиз?" in answer.html["ru"]
    assert "Наугад" in answer.csv["ru"].decode()
