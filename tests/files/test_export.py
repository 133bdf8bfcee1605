"""`rules.export`, from the cells of a real IPython shell."""

import hashlib
import importlib
import inspect
import json
import linecache
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import EXAMPLE_RULES, play_randomly
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from dynasty_nb import DynastyError, Edition, Game, Rules, shelf, use_language
from dynasty_nb.files.variants.runner import run_variant
from dynasty_nb.workspace.backups import BackupWarning

IMPORTS = "from dynasty_nb import BANK, Rules, card, event, rule, shelf"
NOTEBOOKS = {
    "imports, constants and helpers": [
        "import math, xml.dom\nimport dynasty_nb as dy\nfrom fractions import Fraction\nfrom math import floor as down",
        "from collections import Counter, defaultdict\nPRICES = defaultdict(int, {'furs': 40})\nLIMIT = float('inf')",
        "SEATS, HALF, ONE = frozenset({0, 2}), Fraction(1, 2), (7,)\nUNUSED = open",
        "def worth(table, seat):\n    return sum(PRICES[table.edition.cities[c].good] for c in table.cities(seat))",
        """
@dy.rule("trick", ru="Оброк", text_ru="Кавычки: \\" и '.")
def оброк(table: "Table", winner: int) -> None:
    '''Победитель получает оброк.'''
    extra = Counter(ONE)[7] * xml.dom.INDEX_SIZE_ERR + (winner in SEATS)  # a comment
    table.pay(dy.BANK, winner, min(LIMIT, down(worth(table, winner) * HALF) + math.ceil(1.5) + extra))
rules = dy.Rules(gift=50, raising="auction", extras=[оброк, shelf.trumps.using(colour="blue")])""",
    ],
    "a rule that calls another, with numbers": [
        "@card(replaces='treasure')\ndef hoard(table, winner, *, amount=150):\n    table.pay(BANK, winner, amount)",
        "big = hoard.using(amount=400)",
        "@event(year=1365)\ndef fire(table, winner):\n    big(table, winner)\n    hoard(table, winner)",
        "rules = Rules(extras=[fire, hoard.using(amount=7)])",
    ],
    "lambdas on one line": [
        "a, b = rule('income')(lambda t, s, n: n + 1), rule('income', en='Twice')(lambda t, s, n: (lambda: n * 2)())",
        "c = rule('price')(\n    lambda table, seat, points, price: price\n    // 2\n)",
        "rules = Rules(extras=[a, b, c, *(rule('income')(lambda t, s, n, k=k: n + k) for k in (10, 20))])",
    ],
    "a factory": [
        """
def bonus(good, card):
    goods = [good]
    def pay(table, seat, amount, *, each=card * 2):
        text = '''a
  b'''
        return amount + len(text) + each * sum(table.edition.cities[c].good in goods for c in table.cities(seat)) + card
    pay.__name__ = f"bonus_{good}"
    pay.__doc__ = f"Each city of {good} earns {{each}} more."
    return rule("income", en=good.title())(pay)
rules = Rules(extras=[bonus("furs", 10), bonus("honey", 20).using(each=1), (lambda n: rule("tax")(lambda *a: n))(3)])"""
    ],
    "names in decorators and defaults, changed since": [
        "DECK, AMOUNT, KEPT = ['red 3', 'blue 2'], 70, 5",
        "@card(deck=DECK, en=f'Windfall {AMOUNT}')\n"
        "def windfall(table, winner, *, дар=AMOUNT, kept=KEPT):\n    table.pay(BANK, winner, дар + kept + AMOUNT)",
        "DECK, AMOUNT = None, 1\nrules = Rules(extras=[windfall])",
    ],
    "one name for two rules, and a cell that was run again": [
        "@rule('income')\ndef more(table, seat, amount):\n    return amount + 11\nfirst = more",
        "@rule('price')\ndef more(table, seat, points, price):\n    return price + 1",
        "rules = Rules(extras=[first, more])",
        "@rule('price')\ndef more(table, seat, points, price):\n    return 5",
        "@rule('trick')\ndef card(table, winner):\n    table.pay(BANK, winner, more(table, 0, 0, 0))",
        "rules = rules.replace(extras=[*rules.extras, card])",
    ],
    "decorated helpers": [
        "import functools\n@functools.cache\ndef fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)",
        "def doubled(f):\n    @functools.wraps(f)\n"
        "    def wrapper(*args):\n        return 2 * f(*args)\n    return wrapper",
        "STEPS = {'up': functools.partial(max, 3), 'fib': fib}",
        "@rule('income')\n@doubled\ndef rich(table, seat, amount):\n    'Rich.'\n"
        "    return amount + STEPS['fib'](9) + STEPS['up'](seat) + rules.gift\nrules = Rules(extras=[rich])",
    ],
}


@pytest.fixture
def cells(tmp_path, monkeypatch):
    """Runs cells in a new notebook, and gives its names."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(ipython_dir=str(tmp_path), config=Config({"HistoryManager": {"enabled": False}}))

    def run(*sources):
        for source in (IMPORTS, *sources):
            shell.run_cell(source, store_history=True).raise_error()
        return shell.user_ns

    yield run
    shell.cleanup()


def outcome(rules):
    """The rules' wording, and two whole games under them."""
    games = [play_randomly(Game(3, rules, Edition.short(), seed), 120, seed) for seed in (1, 2)]
    wording = [(extra.id, extra.name, extra.text, extra.numbers, extra.deck, extra.year) for extra in rules.extras]
    played = [(game.moves, game.coins, game.scores, game.events) for game in games]
    return [repr(rules), repr(wording), hashlib.sha256(repr(played).encode()).hexdigest()]


def exported(rules):
    rules.export("variant.py")
    return Path("variant.py").read_text(encoding="utf-8")


def test_every_file_gives_the_same_games_in_a_fresh_interpreter(cells):
    expected = {}

    def export(name, rules):
        rules.export(f"{name}.py")
        expected[f"{name}.py"] = outcome(rules)

    for name, sources in NOTEBOOKS.items():
        export(name, cells(*sources)["rules"])
    for name, rules in cells(EXAMPLE_RULES.read_text(encoding="utf-8"))["EXAMPLES"].items():
        export(f"example {name}", rules)
    export("the shelf", Rules(extras=shelf.ALL[:4] + shelf.ALL[-3:], follow_colour=False))
    export("defaults", Rules())
    code = f"""
import hashlib, json, random, runpy, sys
from dynasty_nb import Edition, Game
{inspect.getsource(play_randomly)}
{inspect.getsource(outcome)}
print(json.dumps({{name: outcome(runpy.run_path(name)["rules"]) for name in sys.argv[1:]}}))"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", code, *expected])) == expected
    assert len({games for *_, games in expected.values()}) == len(expected)


def test_the_file_reads_like_the_cells(cells):
    source = '''@rule("income", en="Boom")
def boom(table, seat, amount, *, extra=EXTRA):
    """Each good earns {extra} more."""
    return amount + extra * len(GOODS)  # for now'''
    names = cells("GOODS, EXTRA, PASSWORD = ['furs', 'мёд'], 50, 'secret'", source.replace("Boom", "Good times"))
    text = exported(Rules(gift=1, extras=[names["boom"].using(extra=2), shelf.teams]))
    assert source.replace("Boom", "Good times") in text and 'GOODS = ["furs", "мёд"]\nEXTRA = 50\n' in text
    assert text.endswith("rules = Rules(gift=1, extras=[boom.using(extra=2), shelf.teams])\n") and "secret" not in text
    assert exported(run_variant(text, "variant.py")) == text


def test_one_error_names_all_that_the_file_would_lack(cells, tmp_path, monkeypatch):
    Path("my_helpers.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    names = cells(
        "import my_helpers, random\nclass Ledger: pass\nDICE = [random.Random()]\nLOOP = []\nLOOP.append(LOOP)",
        "def helper():\n    return Ledger, never_defined, get_ipython, eval",
        "@rule('deal')\ndef uses(table):\n    import my_other\n    print(helper(), DICE, LOOP, my_helpers)",
        "exec('def hidden(table): pass')",
        "def make(count):\n    def counts(table):\n        nonlocal count\n        count += 1\n    return counts",
        "rules = Rules(extras=[uses, rule('end')(hidden), rule('deal')(make(0))])",
    )
    Path("variant.py").write_text("# mine")
    with pytest.raises(DynastyError) as failure:
        names["rules"].export("variant.py")
    lacking, without_source = (set(problem.args["names"]) for problem in failure.value.problems)
    assert lacking == {
        "my_helpers",
        "my_other",
        "Ledger",
        "DICE",
        "LOOP",
        "never_defined",
        "get_ipython",
        "eval",
        "count",
    }
    assert without_source == {"hidden"} and Path("variant.py").read_text() == "# mine"
    use_language("ru")
    assert "не хватило бы этих имён" in str(failure.value) and "Ledger" in str(failure.value)


def test_rules_from_a_module_are_carried_unless_it_has_changed_or_a_name_clashes(cells, tmp_path, monkeypatch):
    source = f"{IMPORTS}\nSTEP = 5\n@rule('income')\ndef more(table, seat, amount):\n    return amount + STEP\n"
    Path("my_house_rules.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    more = importlib.import_module("my_house_rules").more
    monkeypatch.delitem(sys.modules, "my_house_rules")
    rules = Rules(extras=[more])
    assert outcome(run_variant(exported(rules), "variant.py")) == outcome(rules)
    other = cells("STEP = 6\n@rule('tax')\ndef flat(table, seat, income, tax):\n    return STEP")["flat"]
    with pytest.raises(DynastyError, match="from the notebook: STEP"):
        exported(Rules(extras=[more, other]))
    Path("my_house_rules.py").write_text(source.replace("+ STEP", "- STEP "))
    linecache.checkcache()
    with pytest.raises(DynastyError, match="has not kept the code of: more"):
        exported(rules)


def test_a_file_that_was_edited_is_kept_and_only_a_py_file_is_written():
    Rules(gift=1).export("variant.py")
    edited = exported(Rules(gift=2)) + "# mine\n"
    Path("variant.py").write_text(edited)
    with pytest.warns(BackupWarning, match="variant.backup-1.py"):
        Rules(gift=3).export("variant.py")
    assert Path("variant.backup-1.py").read_text() == edited and "gift=3" in Path("variant.py").read_text()
    with pytest.raises(DynastyError, match=r"ours\.py"):
        Rules().export("ours.toml")
    assert sorted(path.name for path in Path().glob("*.*")) == ["variant.backup-1.py", "variant.py"]
