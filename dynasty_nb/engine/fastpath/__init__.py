"""Tuned code. Each module gives the same result as some plain code, as tests/engine/test_fastpath.py checks.

The figures are the speed that is lost without the module, in games of three "steady" bots unless they say otherwise.

- `bids`, for `tricks.list_bids`: 40%, and 60% in random play.
- `bid_search`, for the best of `Policy.score_bids`: 28%, and 15% for "strong".
- `unchecked_view`, for `Game.view` and `Game.play`: 17%.
- `option_cache`, for `options.list_options`: 8% with an auction.
- `log_reader`, for `Game.moves` and `Game.outcomes`: 4%.
- `board_snapshot`, for a `View` in the formulas that `bid_search` calls: 4%.
- `simple_actions`, for `phases.run_action`: 2%.

`bids` and `option_cache` are used only in a game that `has_plain_tricks`: colour must be followed, no card occurs
twice, and no user's rule changes bids. When you change a rule of the trick, change `tricks` first. Then either make
the same change here, or turn that flag off for the new rule in `GameConfig`. `bid_search` also reads the led colour
and the stake itself, whatever the flag.

`option_cache` is also skipped under a `roll` rule, which changes the odds of a tie.

`simple_actions` is skipped in a game that `has_action_hooks`. A new hook that runs during a payment or a change of the
Yarlyk must set that flag, also in `GameConfig`.
"""
