"""Finds puzzles in bots' games, and checks those that are stored.

python tools/mine_puzzles.py mine [--first N] [--games N] [--theme NAME]
    searches so many numbered games, and adds to dynasty_nb/teach/puzzles/data/puzzles.json while a theme has room
python tools/mine_puzzles.py check [--games N]
    plays each solution and the second best move out, on yet other deals

Every search starts from the solver's view, with the hidden cards and the dice sampled, and "steady" playing on for all.
Each of the four stages has its own samples:

1. The screen plays the likeliest moves to the end of the hand a few dozen times, and asks the win model there.
2. The measurement does that for every legal move, hundreds of times. One must lead all the others by `MIN_GAP`.
3. It must stay ahead if the solver follows each move with the best of several plans, and if everyone plays on
   carelessly. Otherwise it could be best only because of a habit of "steady".
4. The confirmation plays the moves to the end of the game and counts real wins, so it does not rest on the win model.
   It goes on until the solution leads each other move by `MIN_GAP` and by `CONFIRM_Z_SCORE` standard errors. Only
   raises that cannot win the trick are left out.

A position also needs a natural `alternative`, so that there is something to decide.
"""

import argparse
import hashlib
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from statistics import fmean, stdev

from dynasty_nb import bots
from dynasty_nb.bots.factory import Careless
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.bots.rollouts import Candidates, find_candidates, run_rollouts
from dynasty_nb.bots.runner import Chooser
from dynasty_nb.bots.steady import get_policy
from dynasty_nb.engine import Game, Move, View
from dynasty_nb.engine.lookahead import imagine
from dynasty_nb.teach.puzzles.collection import COLLECTION_PATH, EDITIONS, SOLVER, StoredPuzzle, load_collection
from dynasty_nb.teach.puzzles.puzzle import Puzzle
from dynasty_nb.teach.puzzles.themes import DIFFICULTIES, THEMES, find_themes

TABLES = [(3, "short"), (2, "short"), (3, "short"), (2, "full"), (4, "short"), (3, "full")]  # taken in turn
PER_GROUP = 18  # for each theme and difficulty
MIN_MOVES = 3
MIN_GAP = 0.05
SCREEN_MOVES = 6
SCREEN_ROUNDS = ((6, 0.03), (18, 0.045), (48, 0.05))  # the samples of each round, and the gap needed to go on
MEASURE_SAMPLES = 400
PLAN_MOVES = 4
PLAN_SAMPLES = 80
PLAN_GAP = 0.03
CONFIRM_ROUND = 100
CONFIRM_MAX = 2000
CONFIRM_Z_SCORE = 3.0
OPEN_CHANCES = (0.15, 0.85)  # a game is searched only while the solver's chance is between these


def mean_chances(view: View, moves: Sequence[Move], seed: str, samples: int) -> dict[Move, float]:
    """The chance to win after each move, by the win model at the end of the hand. The best comes first."""
    results = run_to_completion(run_rollouts(view, Candidates(list(moves), {}), seed, samples))
    means = {move: fmean(each.win_chances) for move, each in results.items()}
    return dict(sorted(means.items(), key=lambda item: -item[1]))


def gap_to_second(chances: dict[Move, float]) -> float:
    first, second, *_ = chances.values()
    return first - second


def without_wasted_raises(view: View, moves: Sequence[Move]) -> list[Move]:
    wasted = {option.move for option in view.options() if option.price and not option.chance}
    return [move for move in moves if move not in wasted]


def make_plans(view: View) -> list[Chooser]:
    """Ways to play the hand on: as "steady" does, with no more raises, or with each card as early as it is legal."""
    best_move = get_policy(view).best_move

    def never_raise(trial: View) -> Move:
        move = best_move(trial)
        return move.card if trial.seat == view.seat and trial.phase == "bid" else move

    def play_early(card: Move, trial: View) -> Move:
        move = best_move(trial)
        is_due = trial.seat == view.seat and trial.phase == "bid" and card in trial.legal_moves()
        return card if is_due and move.card != card else move

    return [best_move, never_raise, *(partial(play_early, card) for card in view.hand)]


def leads_under_plans(view: View, moves: Sequence[Move], plans: Sequence[Chooser], seed: str) -> bool:
    """Whether the first of the moves is still the best if each is followed by the plan that suits it most."""
    predict = get_policy(view).win_model.predict
    samples = [imagine(view, f"{seed}/{number}") for number in range(PLAN_SAMPLES)]

    def best_chance(move: Move) -> float:
        ends = ([sample.play_out(move, plan)[0] for sample in samples] for plan in plans)
        return max(fmean(predict(end)[view.seat] for end in each) for each in ends)

    own = best_chance(moves[0])
    return all(own - best_chance(move) >= PLAN_GAP for move in moves[1:])


def is_robust(view: View, moves: Sequence[Move]) -> bool:
    careless = Careless(bots.make("steady"), 0).choose
    return leads_under_plans(view, moves, make_plans(view), "plans") and leads_under_plans(
        view, moves, [careless], "careless"
    )


def play_to_the_end(view: View, moves: Sequence[Move], seed: str) -> list[float]:
    """The solver's share of the win after each move, all in one sampled game."""
    sample = imagine(view, seed)
    best_move = get_policy(view).best_move
    shares = []
    for move in moves:
        end, _ = sample.play_out(move, best_move)
        while not end.over:
            end, _ = end.play_out(best_move(end), best_move)
        shares.append((view.seat in end.winners) / len(end.winners))
    return shares


def mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    return fmean(values), stdev(values) / len(values) ** 0.5


def is_confirmed(view: View, solution: Move, seed: str) -> bool:
    leads = {move: [] for move in without_wasted_raises(view, view.legal_moves()) if move != solution}
    for first in range(0, CONFIRM_MAX, CONFIRM_ROUND):
        for number in range(first, first + CONFIRM_ROUND):
            own, *others = play_to_the_end(view, [solution, *leads], f"{seed}/confirm/{number}")
            for lead, other in zip(leads.values(), others, strict=True):
                lead.append(own - other)
        for move, (mean, error) in [(move, mean_and_error(lead)) for move, lead in leads.items()]:
            if mean + error < MIN_GAP:
                return False
            if mean > max(CONFIRM_Z_SCORE * error, MIN_GAP):
                del leads[move]
        if not leads:
            return True
    return False


def rate_difficulty(ranked: Sequence[Move], solution: Move) -> str:
    """Easy if "steady", which does not search, plays the solution; medium if that is its second choice."""
    return DIFFICULTIES[min(ranked.index(solution), len(DIFFICULTIES) - 1)]


def pick_alternative(view: View, ranked: Sequence[Move], solution: Move) -> Move | None:
    """The other move that "steady" likes most, unless it only pays more for the same standing in the trick."""
    odds = {option.move: option.odds for option in view.options()}
    for move in without_wasted_raises(view, ranked):
        is_same_card = view.phase == "bid" and move.card == solution.card
        only_pays_more = is_same_card and move.points > solution.points and odds[move] == odds[solution]
        if move != solution and not only_pays_more:
            return move
    return None


def store_position(dealt: Game, game: Game, edition: str) -> StoredPuzzle:
    """The game's position, from its latest deal on, with the seats turned so that the solver has the first."""
    players = len(game.seats)
    order = [(game.to_move + seat) % players for seat in game.seats]
    position = {
        "coins": [dealt.coins[seat] for seat in order],
        "tax": [dealt.tax[seat] for seat in order],
        "hands": [[str(card) for card in dealt.hands[seat]] for seat in order],
        "owners": {city: order.index(seat) for city, seat in dealt.owners.items()},
        "yarlyk": None if dealt.yarlyk is None else order.index(dealt.yarlyk),
        "time": dealt.time,
        "battles": list(dealt.battles),
        "to_move": order.index(dealt.to_move),
    }
    moves = [str(move) for move in game.moves[len(dealt.moves) :]]
    dice = [event.amount for event in game.events[len(dealt.events) :] if event.kind == "roll"]
    id = hashlib.sha256(json.dumps([edition, position, moves, dice], sort_keys=True).encode()).hexdigest()[:8]
    return StoredPuzzle(id, [], "", edition, position, moves, dice, "", {})


class Quotas:
    """Counts the puzzles of each theme and difficulty. With an `only_theme`, there is no room for any other."""

    def __init__(self, only_theme: str | None) -> None:
        self.only_theme = only_theme
        self._counts: Counter = Counter()

    @staticmethod
    def _group(themes: Sequence[str], difficulty: str, solution: Move) -> tuple[object, ...]:
        # Raising and not raising are counted apart, or the theme would give the answer away.
        return themes[-1], difficulty, themes[-1] == "raise" and solution.points > 0

    def add(self, puzzle: Puzzle) -> None:
        self._counts[self._group(puzzle.themes, puzzle.difficulty, puzzle.solution)] += 1

    def has_room(self, view: View, ranked: Sequence[Move], solution: Move) -> bool:
        themes = find_themes(view, solution)
        if not themes or self.only_theme not in (None, *themes) or pick_alternative(view, ranked, solution) is None:
            return False
        most = PER_GROUP // 2 if themes[-1] == "raise" else PER_GROUP
        return self._counts[self._group(themes, rate_difficulty(ranked, solution), solution)] < most


def rank_moves(view: View) -> list[Move]:
    return find_candidates(view, len(view.legal_moves())).moves


def passes_screen(view: View, quotas: Quotas) -> bool:
    if quotas.only_theme and all(quotas.only_theme not in find_themes(view, move) for move in view.legal_moves()):
        return False
    ranked = rank_moves(view)
    moves = without_wasted_raises(view, ranked)[:SCREEN_MOVES]
    wanted = [move for move in moves if quotas.has_room(view, ranked, move)]
    if not wanted:
        return False
    for samples, gap in SCREEN_ROUNDS:
        chances = mean_chances(view, moves, f"screen/{samples}", samples)
        if gap_to_second(chances) < gap or next(iter(chances)) not in wanted:
            return False
    return True


def confirm(stored: StoredPuzzle, quotas: Quotas) -> StoredPuzzle | None:
    view = stored.to_game().view(SOLVER)
    ranked = rank_moves(view)
    for samples in (MEASURE_SAMPLES // 10, MEASURE_SAMPLES):  # the first only saves time
        chances = mean_chances(view, ranked, f"measure/{samples}", samples)
        solution = next(iter(chances))
        if gap_to_second(chances) < MIN_GAP or not quotas.has_room(view, ranked, solution):
            return None
    contenders = without_wasted_raises(view, list(chances))[:PLAN_MOVES]
    if not is_robust(view, contenders) or not is_confirmed(view, solution, stored.id):
        return None
    return stored._replace(
        themes=list(find_themes(view, solution)),
        difficulty=rate_difficulty(ranked, solution),
        alternative=str(pick_alternative(view, ranked, solution)),
        chances={str(move): round(chance, 3) for move, chance in chances.items()},
    )


def mine_game(number: int, quotas: Quotas) -> Iterator[StoredPuzzle]:
    """At most one puzzle from each hand of a game. The bots are careless, which gives more varied positions."""
    players, edition = TABLES[number % len(TABLES)]
    game = Game(players, edition=EDITIONS[edition](), seed=f"puzzles/{number}")
    bot = Careless(bots.make("steady"), number)
    dealt = None
    while not game.over:
        view = game.view(game.to_move)
        if view.phase == "bid" and set(view.hand_sizes) == {view.rules.hand_size}:
            dealt = game.copy()
        is_open = OPEN_CHANCES[0] < get_policy(view).win_model.predict(view)[view.seat] < OPEN_CHANCES[1]
        is_candidate = dealt and is_open and len(view.legal_moves()) >= MIN_MOVES and passes_screen(view, quotas)
        if is_candidate and (puzzle := confirm(store_position(dealt, game, edition), quotas)):
            dealt = None
            yield puzzle
        game.play(bot.choose(view))


def write_collection(puzzles: Iterable[StoredPuzzle]) -> None:
    lines = (json.dumps(puzzle._asdict(), separators=(",", ":")) for puzzle in puzzles)
    COLLECTION_PATH.write_text("[\n" + ",\n".join(lines) + "\n]\n")


def mine(numbers: range, only_theme: str | None) -> None:
    puzzles = dict(load_collection())
    quotas = Quotas(only_theme)
    for stored in puzzles.values():
        quotas.add(stored.to_puzzle())
    for number in numbers:
        for stored in mine_game(number, quotas):
            if puzzles.setdefault(stored.id, stored) is stored:
                quotas.add(stored.to_puzzle())
                write_collection(puzzles.values())
                print(f"game {number}, puzzle {len(puzzles)}:", stored.difficulty, *stored.themes, flush=True)


def check(games: int) -> None:
    """Fails if any puzzle's second best move wins clearly more of these games than its solution."""
    puzzles = [stored.to_puzzle() for stored in load_collection().values()]
    print("| Theme |", " | ".join(DIFFICULTIES), "|")
    for theme in THEMES:
        counts = Counter(puzzle.difficulty for puzzle in puzzles if theme in puzzle.themes)
        print(f"| {theme} |", " | ".join(str(counts[each]) for each in DIFFICULTIES), "|")
    leads = []
    for puzzle in puzzles:
        moves = sorted(puzzle.view.legal_moves(), key=puzzle.chances.__getitem__, reverse=True)[:2]
        shares = [play_to_the_end(puzzle.view, moves, f"{puzzle.id}/check/{number}") for number in range(games)]
        leads.append(mean_and_error([own - other for own, other in shares]))
    stated = fmean(gap_to_second(dict(puzzle.chances)) for puzzle in puzzles)
    print(f"{len(puzzles)} puzzles. The solution won more games in {sum(mean > 0 for mean, _ in leads)} of them.")
    print(f"Its mean lead is {fmean(mean for mean, _ in leads):.1%}; the stored chances say {stated:.1%}.")
    if refuted := [puzzle.id for puzzle, (mean, error) in zip(puzzles, leads, strict=True) if mean + 2 * error < 0]:
        sys.exit(f"Refuted: {', '.join(refuted)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["mine", "check"])
    parser.add_argument("--games", type=int, default=400, help="to search, or to play out for each puzzle")
    parser.add_argument("--first", type=int, default=0, help="the number of the first game to search")
    parser.add_argument("--theme", choices=THEMES, help="searching for one theme is much faster")
    arguments = parser.parse_args()
    if arguments.command == "mine":
        mine(range(arguments.first, arguments.first + arguments.games), arguments.theme)
    else:
        check(arguments.games)
