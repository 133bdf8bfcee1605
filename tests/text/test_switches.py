"""A switch is declared once, and a mistake in the declaration is named."""

import pytest

from dynasty_nb import DynastyError, Edition, Rules, text
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.text import rulebook
from dynasty_nb.text.rule_templates import build_rule_templates
from dynasty_nb.text.switches import SWITCHES_PATH, DeclarationError, parse_switches

SOURCE = SWITCHES_PATH.read_text(encoding="utf-8")


def test_every_switch_is_fully_declared():
    switches = parse_switches(SOURCE)
    assert list(switches) == list(SWITCHES)
    for rule in build_rule_templates(switches).values():
        assert rule.clauses


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("[clash_tie]\ntitle", "[clash_tie]\ntitel", "clash_tie.title: missing\n- clash_tie.titel: unknown key"),
        ("[clash_tie", "[clash_tye", 'Did you mean "clash_tie"?\n- clash_tie: missing, though Rules has this field'),
        ("values.defender.", "values.defendr.", '"defendr" is not a value of Rules.clash_tie. Did you mean "defender"'),
        ("values.defender.label", "# ", "clash_tie.values.defender.label: missing"),
        ("values.defender.if_chosen", "# ", "clash_tie.values.defender.if_chosen: missing"),
        (', "перебросить"]', "]", "clash_tie.values.reroll.label.1: missing"),
        ('{ values = ["defender"]', "# ", 'clash_tie.clauses: no clause of "clash" has "defender" among its values'),
        ('values = ["defender"]', 'values = ["defend"]', 'clash_tie.clauses.1.values: "defend" is not a value'),
        ('rule = "clash"', 'rule = "clsh"', 'clash_tie.rule: "clsh" is not a rule in rule.toml. Did you mean "clash"?'),
        ('before = "fail"', 'before = "fial"', 'clash_tie.clauses.0.before: "fial" is not a clause of "clash"'),
        ('standing = "house"', 'standing = "home"', "campaign.clauses.1.standing: Input should be 'stated'"),
        ("dice = [4, 4", "dise = [4, 4", "clash_tie.dispute.dise: unknown key"),
        ("[clash_tie]", "[clash_tie", "at line"),
    ],
)
def test_a_mistake_is_named_with_its_file(right, wrong, message):
    with pytest.raises(DeclarationError, match=r"switches\.toml") as caught:
        build_rule_templates(parse_switches(SOURCE.replace(right, wrong)))
    assert message in str(caught.value)


def test_a_clause_replaces_the_one_of_its_name_and_that_ones_yes_or_no(monkeypatch):
    tie = 'values = ["defender"], name = "tie", before = "fail"'
    source = SOURCE.replace(tie, f'{tie}, standing = "house", text = ["A", "Б"] }},\n{{ {tie}')
    source = source.replace(tie, 'values = ["defender"], rule = "goal", name = "bank"', 1)
    templates = build_rule_templates(parse_switches(source))
    monkeypatch.setattr(rulebook, "rule_templates", lambda: templates)

    def answer(rules):
        answers = rulebook.build_answers(Edition.default(), rules, "en")["goal"]
        return next(each.text for each in answers if each.question == "Can the bank run out of money?")

    assert answer(Rules()) == "No. The bank never runs out."
    assert answer(Rules(clash_tie="defender")) == "A"


def test_a_value_typed_in_russian_leads_to_its_id():
    with pytest.raises(DynastyError, match="Did you mean “defender”"):
        Rules(clash_tie="защитник")


@pytest.mark.parametrize(
    ("switch", "value", "labels"),
    [
        ("raising", "auction", ["на аукционе после хода"]),
        ("clash_tie", "defender", ["в пользу защитника"]),
        ("tax_rises", "on_repeat", ["on a repeat", "при повторном Ярлыке"]),
        ("tax_rises", "on_takeover", ["on a takeover too", "и при перехвате Ярлыка"]),
        ("tax_rises", "for_payers", ["for those who pay", "у плательщиков"]),
        ("last_city", "safe", ["is safe"]),
    ],
)
def test_an_agreement_may_give_a_value_by_its_label_in_any_release(switch, value, labels, tmp_path):
    path = tmp_path / "agreement.toml"
    for label in [*labels, *text.catalogue("setting")[f"{switch}={value}"]]:
        path.write_text(f'{switch} = "{label}"', encoding="utf-8")
        assert getattr(Rules.load(path), switch) == value


def test_a_missing_message_or_value_is_named():
    with pytest.raises(LookupError, match=r"no message 'gifts' in .*messages/setting\.toml"):
        text.say("setting.gifts")
    with pytest.raises(LookupError, match=r"'Take \{gifts\}' has the field 'gifts'"):
        text.fill_template(["Take {gifts}", ""], gift=1)
