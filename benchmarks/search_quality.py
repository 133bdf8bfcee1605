"""How often `find_rule` finds the right rule: first, and among the first three.

python benchmarks/search_quality.py
Each line of `questions/*.tsv` is a question, a tab, and the ids of the rules that answer it. They are model-written and
model-labelled. The search is tuned on `tuning.tsv` alone.
"""

from pathlib import Path

from dynasty_nb import Rules, find_rule


def shares_found(name: str) -> tuple[float, float]:
    lines = (Path(__file__).parent / "questions" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    first = in_three = 0
    for question, right in (line.split("\t") for line in lines):
        is_right = [entry.id in right.split() for entry in find_rule(question, Rules())]
        first, in_three = first + any(is_right[:1]), in_three + any(is_right[:3])
    return first / len(lines), in_three / len(lines)


if __name__ == "__main__":
    for set_name in ("tuning", "held-out"):
        print("{}: {:.1%} first, {:.1%} in the first three".format(set_name, *shares_found(set_name)))
