"""Saving an agreement keeps what people have written in it."""

import re
from pathlib import Path

import pytest
from clicks import find
from helpers import SAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import Edition, Rules, rule, shelf, ui
from dynasty_nb.files.agreement_writer import format_agreement
from dynasty_nb.files.agreements import parse_rules_spec
from dynasty_nb.files.reading import parse_toml
from dynasty_nb.workspace import Workspace

pytestmark = pytest.mark.filterwarnings("ignore::dynasty_nb.workspace.backups.BackupWarning")

DOTTED = """# c1 наш договор
gift = 45  # c2
follow_colour = false # c3

# c4
extras = [  # c5
    "shelf.trumps",  # c6
    # c7
    "shelf.teams",  # c8
]
numbers.shelf.trumps.colour = "blue"  # c9
# c10
numbers.shelf.trumps.bonus = 3
treasure = 5 # c11 it's "#1"
numbers.shelf.teams.count = 2 # c12
# c13"""
TABLES = """extras = ["Shelf.Trumps"] # c1
# c2
[numbers.shelf.trumps]  # c3
# c4
colour = "синий"  # c5
bonus = 3
"""
LOOSE = """# c1
Campaign = Relay  # c2
raise price = "50" # c3
follow_colour = Нет   # c4
Подарок = 45 # c5
"""
TEXTS = pytest.mark.parametrize("text", [DOTTED, TABLES, LOOSE], ids=["dotted", "tables", "loose"])


@rule("trick")
def оброк(table, winner, *, доля=0.5, is_on=True, word="a # b"):
    pass


EXTRAS = [shelf.trumps, shelf.trumps.using(colour="blue", bonus=7), shelf.teams, shelf.must_beat, оброк]
some_rules = st.builds(
    Rules,
    gift=st.sampled_from([20, 45]),
    follow_colour=st.booleans(),
    campaign=st.sampled_from(["printed", "relay"]),
    extras=st.lists(st.sampled_from(EXTRAS), unique_by=lambda extra: extra.id),
)


@TEXTS
@settings(max_examples=20)
@given(st.lists(st.tuples(some_rules, st.sets(st.sampled_from(["campaign", "follow_colour"]))), min_size=1, max_size=3))
def test_whatever_is_saved_comes_back_with_every_comment(text, saves):
    comments = sorted(re.findall(r"# c\d+", text))
    for rules, decided in saves:
        text = format_agreement(rules, decided, text)
        assert parse_rules_spec(parse_toml(text)).to_rules([оброк]) == rules
        assert sorted(re.findall(r"# c\d+", text)) == comments
        assert format_agreement(rules, decided, text) == text


def test_a_change_in_the_form_touches_only_its_own_value():
    text = (SAMPLES / "agreement-2.toml").read_text().replace("gift = 50", "# Granny's\ngift   = 50  # since 1998")
    Path("agreement.toml").write_text(text := text.replace("bonus = 3", "bonus = 3 # no more"))
    form = ui.agreement()
    find(form, "set-gift").value = 60
    find(form, "shelf-trumps-bonus").value = 4
    assert Path("agreement.toml").read_text() == text.replace("= 50  #", "= 60  #").replace("= 3 # no", "= 4 # no")


def test_a_comment_stays_on_its_line_when_a_rule_is_added_and_a_reading_is_chosen():
    Path("agreement.toml").write_text(DOTTED, encoding="utf-8")
    agreement = Workspace.current().agreement()
    agreement.update(follow_colour=True, extras=[*agreement.read_rules().extras, shelf.clock])
    lines = Path("agreement.toml").read_text(encoding="utf-8").splitlines()
    assert {'numbers.shelf.trumps.colour = "blue"  # c9', "follow_colour = true # c3  # we chose this"} <= set(lines)
    assert '    "shelf.teams",  # c8' in lines and "follow_colour" in agreement.decided_settings()


@pytest.mark.parametrize("number", [1, 2])
def test_a_new_file_is_written_as_the_release_wrote_it(number):
    Rules.load(sample := SAMPLES / f"agreement-{number}.toml").save("new.toml")
    assert Path("new.toml").read_text() == sample.read_text()


@pytest.mark.parametrize("earlier", ['gift = "', "gift = [1]\ngifts = 2\nGift = 3\nextras = 4\n[treasure]", None])
def test_rules_are_saved_over_a_file_that_does_not_open(earlier):
    Path("a.toml").write_text(earlier) if earlier else Edition.short().save("a.toml")
    Rules(gift=5, extras=[shelf.teams]).save("a.toml")
    assert Rules.load("a.toml") == Rules(gift=5, extras=[shelf.teams])
