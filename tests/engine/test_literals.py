"""A misspelt phase, event kind, question kind or hook is caught without running the code."""

import ast
import os
import re
import subprocess
import sys

import pytest
from helpers import ROOT

TYPOS = """
from dynasty_nb.engine.events import Event
from dynasty_nb.engine.hooks import Extra
from dynasty_nb.engine.state_reader import Question
from dynasty_nb.engine.view import View

def typos(view: View, event: Event, extra: Extra, question: Question) -> None:
    print(view.phase == "biding", event.kind == "pey", extra.kind == "scoer", question.kind != "citi")
    print(event.kind in ("pay", "rol"))
"""


class ExpandMembership(ast.NodeTransformer):
    """mypy checks `kind == "pey"`, but not `kind in ("pey", "roll")`. This rewrites the second in the first form."""

    def visit_Compare(self, node):
        items = getattr(node.comparators[0], "elts", [])
        words = [item for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
        if not words or not isinstance(node.ops[0], ast.In | ast.NotIn):
            return self.generic_visit(node)
        comparisons = [ast.Compare(node.left, [ast.Eq()], [word]) for word in words]
        return ast.Call(ast.Name("any"), [ast.List(comparisons)], [])


@pytest.mark.slow
def test_mypy_finds_typos_and_no_membership_test_in_the_package_has_one(tmp_path):
    pytest.importorskip("mypy")
    sources = {path.relative_to(ROOT): path.read_text(encoding="utf-8") for path in ROOT.glob("dynasty_nb/**/*.py")}
    for name, source in (sources | {"typos.py": TYPOS}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(ast.unparse(ExpandMembership().visit(ast.parse(source))), encoding="utf-8")
    # Libraries are left out, which saves most of the time.
    command = [sys.executable, "-m", "mypy", "--strict-equality", "--no-site-packages", "dynasty_nb", "typos.py"]
    environment = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"}
    output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8").stdout
    found = re.findall(r"^(\S+?):\d+: .*Literal.*right operand type: \"Literal\['(\w*)'\]", output, re.MULTILINE)
    assert found == [("typos.py", word) for word in ("biding", "pey", "scoer", "citi", "rol")]
