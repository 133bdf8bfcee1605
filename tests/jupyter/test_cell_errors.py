"""A mistake in a cell shows our message and the user's own lines, in a plain IPython shell."""

import json
import subprocess
import sys

import pytest

# A shell changes `sys` and `builtins` for good, so it gets a process. It has no extension of ours.
SHELL = """
import contextlib, io, json, sys
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance(colors="nocolor")
shown = {}
for name, cells in json.load(sys.stdin).items():
    with contextlib.redirect_stdout(io.StringIO()) as output:
        for cell in cells:
            shell.run_cell(cell, store_history=True)
    shown[name] = output.getvalue().splitlines()
print(json.dumps(shown))
"""
BAD_CARD = """from dynasty_nb import *
@card(deck=["gren 3"])
def feast(table, winner):
    table.pay(BANK, winner, 5)
"""
BAD_RULE = """def share(coins):
    return coins / 0

@rule("trick")
def tithe(table, winner):
    table.pay(winner, BANK, share(10))
"""
BAD_BOT = """def best(moves):
    return moves[0].colour.value

def hasty(view):
    return best(view.hand)
"""
CELLS = {
    "game": [BAD_CARD + "Game(2, Rules(extras=[feast]))"],
    "play": ["play(['You', 'steady'], Rules(extras=[feast]))"],
    "simulate": ["simulate(2, rules=Rules(extras=[feast]))"],
    "function": ["def start():\n    return Game(2, Rules(gift=-1))", "x = 1\nstart()"],
    "rule": [BAD_RULE, "simulate(1, rules=Rules(extras=[tithe]))"],
    "bot": [BAD_BOT, "simulate(1, [hasty, hasty])"],
    "bot in a worker": ["simulate(2, [hasty, hasty], jobs=2)"],
    "recursion": ["def deep(view):\n    return deep(view)", "simulate(1, [deep, deep])"],
    "not ours": ["share(1)"],
}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("DYNASTY_HOME", "IPYTHONDIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        patch.setenv("DYNASTY_LANG", "en")
        output = subprocess.check_output([sys.executable, "-c", SHELL], input=json.dumps(CELLS), text=True)
    return json.loads(output)


@pytest.mark.parametrize(("name", "line"), [("game", 5), ("play", 1), ("simulate", 1)])
def test_a_misspelt_card_gets_the_users_line_and_the_message(shown, name, line):
    quoted, message = shown[name]
    assert quoted == f"Line {line}: {CELLS[name][0].splitlines()[-1]}"
    assert message.startswith("DynastyError: ") and "gren" in message


def test_a_call_from_the_users_own_function_shows_both_of_their_lines(shown):
    assert shown["function"][:-1] == ["Line 2: start()", "In start, line 2: return Game(2, Rules(gift=-1))"]


def test_a_failing_rule_shows_the_users_frames(shown):
    assert shown["rule"][:3] == [
        "Line 1: simulate(1, rules=Rules(extras=[tithe]))",
        "In tithe, line 6: table.pay(winner, BANK, share(10))",
        "In share, line 2: return coins / 0",
    ]
    assert shown["rule"][3].startswith("DynastyError: The rule “tithe” failed")


@pytest.mark.parametrize("name", ["bot", "bot in a worker"])
def test_a_failing_bot_shows_the_users_frames(shown, name):
    cell, caller, message, innermost, *_ = shown[name]
    assert cell.startswith("Line 1: simulate(") and caller == "In hasty, line 5: return best(view.hand)"
    assert "The bot “hasty” failed" in message and innermost == "In best, line 2: return moves[0].colour.value"


def test_no_frame_of_ours_is_shown_and_other_errors_keep_their_traceback(shown):
    ours = {name: lines for name, lines in shown.items() if name != "not ours"}
    assert [name for name, lines in ours.items() if len(lines) > 8 or ".py" in "".join(lines)] == []
    assert "Traceback" in "".join(shown["not ours"])
