"""Saves, agreements and progress: every released format opens, and no file can do worse than be refused."""

import json
import multiprocessing
import random
import sys
import time
from pathlib import Path

import pytest
from helpers import SAMPLES, any_rules, backdate, facts, play_randomly, played, trick
from hypothesis import given, settings
from hypothesis import strategies as st
from saver import save_for_ever

from dynasty_nb import DynastyError, Edition, Game, Rules, use_language
from dynasty_nb.editor import Draft
from dynasty_nb.editor.stored_drafts import read_draft
from dynasty_nb.files.saves import checksum
from dynasty_nb.workspace.preferences import Preferences
from dynasty_nb.workspace.progress import Progress


def load_progress(path):
    return Progress(Path(path)).solved()


def load_draft(path):
    draft = Draft(
        Edition.default(),
    )
    draft.replace(read_draft(Path(path)))
    return draft.to_edition("en")


LOADERS = {
    "save-1.json": Game.load,
    "agreement-1.toml": Rules.load,
    "edition-1.toml": Edition.load,
    "edition-1.xlsx": Edition.load,
    "progress-1.json": load_progress,
    "draft-1.json": load_draft,
    "preferences-1.json": lambda path: Preferences(Path(path)).read(),
}


def test_format_1_samples_open_whole():
    opened = {name: load(SAMPLES / name) for name, load in LOADERS.items()}
    game = opened["save-1.json"]
    assert (game.names, game.rules, len(game.moves), game.coins) == (
        ("Ольга", "Igor"),
        Rules(raising="auction"),
        60,
        (1140, 90),
    )
    assert opened["agreement-1.toml"] == Rules(campaign="relay", raise_price=50, follow_colour=False)
    assert opened["edition-1.toml"] == opened["edition-1.xlsx"] and len(opened["edition-1.toml"].cities) == 18
    assert opened["progress-1.json"] == {"goal.start", "trick.win"}
    assert opened["preferences-1.json"] == (1.4, "ru")
    assert opened["draft-1.json"].battles["neva"].prize == 250


def test_a_save_holds_its_position_and_script():
    game = played(
        trick(["red 2 city", "red 1 time"], ["blue 1 city", "blue 2 time"], dice=[6, 1, 2], yarlyk=1), "red 2 city"
    )
    game.save("game.json")
    assert facts(play_randomly(Game.load("game.json"))) == facts(play_randomly(game))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: text.replace('"raise_price": 100', '"raise_price": 1'), "altered"),
        (lambda text: text.replace('"format": 1', '"format": 5', 1), "newer release"),
        (lambda text: "", "empty"),
        (lambda text: "{}", "not a saved game"),
    ],
)
def test_a_bad_save_is_refused_by_cause_and_left_untouched(spoil, cause):
    content = spoil((SAMPLES / "save-1.json").read_text(encoding="utf-8")).encode()
    Path("game.json").write_bytes(content)
    with pytest.raises(DynastyError, match=cause):
        Game.load("game.json")
    assert Path("game.json").read_bytes() == content


@settings(max_examples=25)
@given(any_rules, st.sampled_from(["en", "ru"]))
def test_an_agreement_comes_back(rules, lang):
    use_language(lang)
    rules.save("agreement.toml")
    assert Rules.load("agreement.toml") == rules


def test_an_agreement_typed_by_hand():
    Path("a.toml").write_bytes(
        '# наши правила\r\nCampaign = Relay\r\nraise price = "50"\r\nfollow_colour = Нет\r\n'.encode("cp1251")
    )
    assert Rules.load("a.toml") == Rules(campaign="relay", raise_price=50, follow_colour=False)
    Path("a.toml").write_text('campain = "relay"\ngift = -3')
    with pytest.raises(DynastyError, match=r"(?s)2 problems.*“campaign”.*gift"):
        Rules.load("a.toml")


def loads_or_refuses(load, path):
    try:
        return load(path) is not None
    except DynastyError as failure:
        return bool(str(failure))


pieces = st.sampled_from(
    [b'"', b"[", b"]", b"{", b"=", b"\n", b"-1", b"1e999", b"nan", b"true", b"9" * 5000, b"\\ud800", b"[]", b"{}"]
)


@pytest.mark.slow
@pytest.mark.parametrize("name", LOADERS)
@settings(max_examples=120)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), pieces | st.binary(max_size=3)), min_size=1, max_size=3))
def test_mutated_bytes_load_or_raise_our_own_error(name, edits):
    content = (SAMPLES / name).read_bytes()
    for place, cut, insert in edits:
        at = int(place * len(content))
        content = content[:at] + insert + content[at + cut :]
    Path(name).write_bytes(content)
    assert loads_or_refuses(LOADERS[name], name)


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=4)
    | st.sampled_from(["tver", "time", "end"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["en", "good", "hands", "x"]), inner, max_size=2)
    ),
    max_leaves=4,
)


def mutated(tree, data):
    if not isinstance(tree, dict | list) or not tree or data.draw(st.integers(0, 4)) == 0:
        return data.draw(junk)
    key = data.draw(st.sampled_from(list(tree) if isinstance(tree, dict) else range(len(tree))))
    tree[key] = mutated(tree[key], data)
    return tree


@pytest.mark.slow
@settings(max_examples=300)
@given(st.data())
def test_mutated_values_load_or_raise_our_own_error(data):
    """With the checksum made to fit, so that what lies behind it is reached."""
    save = json.loads((SAMPLES / "save-1.json").read_text(encoding="utf-8"))
    del save["checksum"]
    key = data.draw(st.sampled_from([*save, *["edition"] * 8]))
    save[key] = mutated(save[key], data)
    Path("game.json").write_text(json.dumps(save | {"checksum": checksum(save)}))
    assert loads_or_refuses(Game.load, "game.json")


@pytest.mark.slow
def test_killing_a_process_that_is_saving_never_spoils_the_save(tmp_path):
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    multiprocessing.set_forkserver_preload(["pytest", "dynasty_nb.workspace"])
    rng, lengths = random.Random(0), set()
    for _ in range(40):
        listening, telling = context.Pipe()
        saver = context.Process(target=save_for_ever, args=(SAMPLES / "save-1.json", tmp_path / "game.json", telling))
        saver.start()
        try:
            assert listening.poll(60)
            time.sleep(rng.random() / 40)
        finally:
            saver.kill()
            saver.join()
        lengths.add(len(Game.load("game.json").moves))
    assert lengths == {0, 60}
    backdate(tmp_path.iterdir())
    Game().save("another.json")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["another.json", "game.json"]
