"""Enters tricks, or a whole game that the engine has played, into the referee, as players at a real table would."""

from clicks import click, find

from dynasty_nb import ui
from dynasty_nb.engine.config import get_config
from dynasty_nb.referee.finished_games import add_notes
from dynasty_nb.referee.score_sheet import ScoreEntry, open_score_sheet
from dynasty_nb.referee.scorekeeper import START_ACTION, TrickInput, resolve_trick
from dynasty_nb.referee.secrets import ToldSecret
from dynasty_nb.workspace import Workspace

NAMES = ["Ann", "Olga"]


def started(**options):
    referee = ui.referee(NAMES, **options)
    for city in ("Tver", "Yaroslavl"):
        click(referee, "city", city)
    return referee


def won(referee, who, action, *said):
    click(referee, "winner", who)
    click(referee, "won-action", action)
    for word in said:
        click(referee, f"die-{word}") if isinstance(word, int) else click(referee, "target", word)


def end_game(referee):
    """Moves the time token to its last step but one, and plays Time."""
    click(referee, "correct")
    find(referee, "time").index = len(find(referee, "time").options) - 1
    click(referee, "correct")
    won(referee, "Olga", "Time")
    return referee


def tricks_of(game):
    """What players at a real table would tell of each trick."""
    entered = []
    for event in game.events:
        if event.rule == "start":
            entered.append(TrickInput(event.seat, START_ACTION, (), (event.detail,)))
        elif event.kind == "trick":
            raises = {play.seat: play.move.points for play in event.plays}
            entered.append(TrickInput(event.seat, event.action, tuple(raises[seat] for seat in game.seats)))
        elif (event.kind == "roll" and event.rule != "tie") or (event.kind, event.rule) == ("move", "target"):
            entered[-1] = entered[-1]._replace(said=(*entered[-1].said, event.amount or event.detail))
    return entered


def referee_results(game):
    """The result of each entry. A secret is told only when the referee asks for it."""
    config = get_config(game.edition, game.rules)
    board = ScoreEntry((), "").score
    results = []
    for trick in tricks_of(game):
        while (result := resolve_trick(config, game.names, board, trick)).secret:
            secret = result.secret.secret
            told = ToldSecret(secret.number, game.secrets(secret.seat)[secret.name])
            said = result.trick_input.said
            trick = trick._replace(said=(*said, told, *trick.said[len(said) :]))
        assert result.trick_input == trick and result.board is not None
        board = add_notes(config, game.names, result)
        results.append(result._replace(board=board))
    return results


def keep_score(game):
    """A score sheet with the whole game. It is written once, as writing after each trick would be slow."""
    sheet = open_score_sheet(Workspace.current(), ScoreEntry(game.names, str(game.seed)), None)
    *earlier, last = (sheet.current._replace(score=result.board) for result in referee_results(game))
    sheet.entries += earlier
    sheet.append(last)
    return sheet
