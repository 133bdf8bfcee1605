"""`python -m dynasty_nb` is the `dynasty` command."""

from .cli import main

raise SystemExit(main())
