"""The three lessons, the teacher's page and their figures."""

import itertools
import re
from fractions import Fraction

import pytest
from helpers import notebook

from dynasty_nb import DynastyError, Edition, simulate, use_language
from dynasty_nb.teach.exercises import plot_clash, plot_moscow_tree, plot_share, plot_shares
from dynasty_nb.teach.exercises.checking import LESSONS

NAMES = {"dice": "09-dice-and-decisions", "map": "10-map-as-a-graph", "bot": "11-write-a-bot"}
STEPS = {
    "en": ["Predict", "Try it by hand", "Simulate", "Count exactly", "Explain"],
    "ru": ["Предскажите", "Попробуйте вручную", "Смоделируйте", "Посчитайте точно", "Объясните"],
}
both_languages = pytest.mark.parametrize("lang", STEPS)
every_lesson = pytest.mark.parametrize("lesson", NAMES)


def sources(name, kind, lang="en"):
    return "\n".join(cell.source for cell in notebook(name, lang).cells if cell.cell_type == kind)


def checked(name):
    return [id for id in re.findall(r'\bcheck\("(\w+)"', sources(name, "code")) if id != "warm_up"]


@every_lesson
@both_languages
def test_each_idea_takes_the_five_steps_in_order_and_the_lesson_is_planned_for_forty_minutes(lesson, lang):
    sections = sources(NAMES[lesson], "markdown", lang).split("\n## ")[1:]
    ideas = sections[:2] if lesson == "bot" else sections  # the ladder and the tournament put those two to work
    assert all(re.findall(rf"\*\*({'|'.join(STEPS[lang])})\.\*\*", idea) == STEPS[lang] for idea in ideas)
    assert len(ideas) > 1 and sum(int(re.search(r"\((\d+) ", section)[1]) for section in sections) == 40


@every_lesson
@both_languages
def test_the_exercises_are_numbered_as_in_the_gradebook_and_are_all_left_open(lesson, lang):
    numbers = re.findall(r"\*\*(?:Exercise|Упражнение) (\d)", sources(NAMES[lesson], "markdown", lang))
    assert checked(NAMES[lesson]) == list(LESSONS[lesson]) and numbers == list("1234567"[: len(LESSONS[lesson])])
    assert len(numbers) >= 6 and "✓" not in str(notebook(NAMES[lesson], lang))


@every_lesson
def test_a_lesson_is_in_plain_python_and_its_plots_have_titles_and_axes(lesson):
    assert not re.search(r"pandas|numpy|expanding|groupby", sources(NAMES[lesson], "code"))
    for cell in notebook(NAMES[lesson]).cells:
        assert "plt.show" not in cell.source or ("plt.title" in cell.source and "plt.xlabel" in cell.source)
        assert ".plot(" not in cell.source or "title=" in cell.source


@both_languages
def test_the_teachers_page_has_both_plans_and_a_right_answer_to_everything(lang):
    prose, book = sources("12-for-teachers", "markdown", lang), notebook("12-for-teachers", lang)
    for minutes in (45, 90):
        plan = prose.split(f"### {minutes} ")[1].split("\n#")[0]
        rows = [re.findall(r"\*\*(\d+)–(\d+)\*\*", row) for row in plan.splitlines() if "–" in row and "**" in row]
        assert len(rows) > 5
        for column in zip(*rows, strict=True):
            starts, ends = zip(*column, strict=True)
            assert (*starts, str(minutes)) == ("0", *ends)
    assert checked("12-for-teachers") == [*itertools.chain(*LESSONS.values())]
    marks = [str(cell.outputs) for cell in book.cells if cell.cell_type == "code" and 'check("' in cell.source]
    assert all("✓" in mark and "✗" not in mark for mark in marks)
    assert not any("12-" in sources(name, "markdown", lang) for name in ("00-start", *NAMES.values()))


@pytest.mark.slow
def test_what_the_lesson_on_the_map_says_of_central_starts_is_what_its_games_show():
    games = int(re.search(r"GAMES = (\d+)", sources(NAMES["map"], "code"))[1])
    frame, shares = simulate(games, progress=False).frame, []
    central = {"smolensk", "yaroslavl", "tver", "novgorod"}
    for group in (central, {"chernigov", "murom", "polotsk", "kaluga", "pskov", "ustyug"}):
        seats = [
            (at, game.winners) for game in frame.itertuples() for at, city in enumerate(game.starts) if city in group
        ]
        shares.append(sum((at in winners) / len(winners) for at, winners in seats) / len(seats))
        assert abs(shares[-1] - 1 / 3) < 2 * (2 / 9 / len(seats)) ** 0.5
    assert shares[0] > shares[1]


def labels(plot):
    return [label.get_text() for label in plot.axes[0].texts]


def test_the_grid_has_every_pair_of_dice():
    cells = labels(plot_clash())
    assert len(set(cells)) == 36 and [sum(sign in cell for cell in cells) for sign in ">=<"] == [15, 6, 15]


def test_the_ends_of_the_tree_add_up_to_one():
    ends = [label for label in labels(plot_moscow_tree()) if re.search(r"\n.*/", label)]
    assert sum(Fraction(end.split()[-1]) for end in ends) == 1 and "Moscow falls\n1/2 × 1/3 = 1/6" in ends[0]


def test_a_share_is_drawn_with_its_exact_line_its_band_and_the_guess():
    axes = plot_share([True, False, False, False] * 25, "1/2", "10%").axes[0]
    exact, share, guess = (line.get_ydata() for line in axes.lines)
    assert (exact[0], share[0], share[-1], guess[0]) == (0.5, 1, 0.25, 0.1)
    at_a_hundred = {round(y, 6) for x, y in axes.collections[0].get_paths()[0].vertices if x == 100}
    assert at_a_hundred == {0.4, 0.6} and len(plot_share([True], 0.5).axes[0].lines) == 2
    with pytest.raises(DynastyError, match="guess"):
        plot_share([True], 0.5, 17)


@both_languages
def test_the_figures_have_titles_and_axes_in_the_language_in_use(lang):
    use_language(lang)
    title = {"en": "Wins $x^$", "ru": "Победы $x^$"}[lang]
    clash, share, shares = plot_clash(), plot_share([True], 0.5), plot_shares({"$x^$": [1, 0, 0.5]}, title, "1/3")
    words = [plot.axes[0].get_title() for plot in (clash, share, shares, plot_moscow_tree())]
    words += [plot.axes[0].get_xlabel() for plot in (clash, share, shares)]
    words += [plot.axes[0].get_ylabel() for plot in (clash, share)]
    assert all(each and bool(re.search("[а-я]", each)) == (lang == "ru") for each in words) and shares._repr_png_()
    assert title in [label.get_text() for label in Edition.default().plot(title=title).texts]
