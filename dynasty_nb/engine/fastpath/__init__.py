"""Tuned code. Each module gives the same result as some plain code, as tests/engine/test_fastpath.py checks.

The figures are the speed that is lost without the module, in games of three "steady" bots unless they say otherwise.

- `bids`, for `tricks.list_bids`: 40%, and 60% in random play.
- `bid_search`, for the best of `Policy.score_bids`: 28%, and 15% for "strong".
- `unchecked_view`, for `Game.view` and `Game.play`: 17%.
- `option_cache`, for `options.list_options`: 8% with an auction.
- `log_reader`, for `Game.moves` and `Game.outcomes`: 4%.
- `board_snapshot`, for a `View` in the formulas that `bid_search` calls: 4%.
- `simple_actions`, for `phases.run_action`: 2%.
- `idle_rules`, for the trials of `trick` and `income` rules that turn out to do nothing, or only take notes.
- `rule_payments`, for the two trials, with the rules and without, of an action that only moves coins.

`bids.list_plain_bids` and `option_cache` are used only in a game that `has_plain_tricks`: colour must be followed, no
card occurs twice, and no user's rule changes bids. When you change a rule of the trick, change `tricks` first. Then
either make the same change here, or turn that flag off for the new rule in `GameConfig`.

`bids.list_fixed_bids` and `bid_search` need only a game that `has_fixed_bids`: it has no `price` or `stake` rule, and
`hooks.purity` finds that its `strength` rules read only the card. Each card's strength is then asked for once.
`bid_search` reads the led colour and the stake itself, and leaves the actions that rules change to `RuleStakes`.

`option_cache` and `bid_search` are skipped under a `roll` rule, which changes the odds of a tie.

Our bots get an `unchecked_view` under any rules until a secret is dealt. Their moves skip `Game.play` only if all the
rules are from the shelf, so a user's rule keeps its checks, and a move in which it fails is taken back.

`simple_actions` is skipped in a game that `has_action_hooks`. A new hook that runs during a payment or a change of the
Yarlyk must set that flag, also in `GameConfig`.
"""
