import asyncio
import re

import pytest
from clicks import click, find_all, legal_cards, markup, match_of, move, words

from dynasty_nb import Edition, play, ui
from dynasty_nb.teach.tutorial.lessons import idea_text


def shown_topic(table):
    return next(iter(re.findall(r'data-topic="(\w+)"', markup(table))), None)


def read_notes(table):
    topics = []
    while topic := shown_topic(table):
        topics.append(topic)
        click(table, "got-it")
    return topics


TOPICS = """welcome start trick follow discard raise tie city clash moscow key merchant markets treasure gift yarlyk tax
    rise campaign time annex deal end"""


def guided(seed):
    return play(3, edition=Edition.short(), seed=f"first game {seed}", pace=0)


@pytest.mark.slow
def test_each_thing_is_explained_once_and_only_when_it_has_happened():
    told = set()
    for seed in range(4):
        table, topics = guided(seed), []
        while not table.game.over:
            topics += read_notes(table)
            events = table.game.events
            assert ("tax" in topics) == any(event.is_tax for event in events)
            assert ("tie" in topics) == any(event.rule == "tie" for event in events)
            assert ("campaign" in topics) == any(e.rule == "lead" and e.detail.action == "campaign" for e in events)
            move(table)
        assert len(topics) == len(set(topics)) and topics[:3] == ["welcome", "start", "trick"]
        told.update(topics)
    assert told == set(TOPICS.split())


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_it_speaks_the_lessons_sentences_and_suggests_a_move(lang):
    table = ui.first_game(lang=lang)
    click(table, "got-it")
    assert idea_text("goal", lang) in words(table, "explained") and re.search(
        "The coach suggests|Тренер советует", words(table, "status")
    )


def test_a_resumed_first_game_is_still_guided_and_repeats_nothing_old():
    table, earlier = guided(1), []
    for _ in range(4):
        earlier += read_notes(table)
        move(table)
    waiting = read_notes(table)
    lobby = play()
    click(lobby, "resume")
    assert read_notes(lobby) == waiting and earlier
    while not shown_topic(lobby):
        move(lobby)
    assert shown_topic(lobby) not in earlier


def test_a_first_game_that_was_left_goes_on_in_the_tutorial_and_in_the_app():
    move(left := ui.first_game())
    move(play(2, seed=1))
    assert ui.first_game().game.moves == left.game.moves
    app = ui.app()
    click(app, "tab-learn")
    click(app, "first-game-tab")
    assert legal_cards(app) and shown_topic(app) == "trick"


def test_an_ordinary_game_has_no_notes():
    assert shown_topic(play(3, seed=1)) is None


def test_bots_wait_for_a_note_to_be_read_and_go_on_when_it_is_put_away():
    async def until(condition):
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.01)

    async def lead_and_wait():
        table = guided(1)
        move(table)
        await until(lambda: legal_cards(table))
        move(table)
        assert match_of(table).animation_delay > 2 and shown_topic(table)
        assert re.fullmatch(r"Steady \d waits while you read\. Press “Got it” to go on\.", words(table, "status"))
        made = len(table.game.moves)
        click(table, "got-it")
        assert words(table, "status").endswith("is thinking…")
        assert match_of(table).animation_delay == 0 and not find_all(table, "got-it")
        await until(lambda: len(table.game.moves) > made)

    asyncio.run(lead_and_wait())
