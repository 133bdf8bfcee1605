"""One user's files: the agreement, editions, saves, drafts, scores, progress and preferences.

- Panels keep no copy of these. They ask their `Workspace` each time, and `file_watcher` tells them when to ask again.
  It compares the files' stamps after each click and each `save`, and once a second to notice other programs.
- Notebooks name agreement.toml in their own folder, so the `en` and `ru` folders share their files instead of using a
  common one: a file that is missing in one is read from the other, and equal agreements are updated together.
- A file that is read and then rewritten is changed under the lock of the workspace's `Home`. There, written.json has
  the checksums of the files that we wrote. Any other file is backed up before it is replaced.
- One process may serve many users, so a workspace uses only its own folders. `Workspace.current()` is the one for
  code in a cell, which has no other.
"""

from .load_save import export_rules, load_edition, load_game, load_rules, save_edition, save_game, save_rules
from .workspace import IN_MEMORY_EDITION, EditionSource, Workspace

__all__ = [
    "IN_MEMORY_EDITION",
    "EditionSource",
    "Workspace",
    "export_rules",
    "load_edition",
    "load_game",
    "load_rules",
    "save_edition",
    "save_game",
    "save_rules",
]
