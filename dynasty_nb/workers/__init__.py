"""Runs users' code in other processes, where it can be timed and stopped and has random streams of its own.

- `WorkerProcess` runs jobs, such as a `GameJob`, and limits the time of each call of a user's code.
- `isolate` prepares one bot or function to be run in that way.
- `map_in_processes` spreads batches of work over joblib's workers.
- `BackgroundProcess` runs a long function on behalf of a panel's thread.
- The subpackage `submissions` runs pupils' notebooks and scripts, each in a process of its own.

All of this guards against accidents, such as an endless loop. None of it is a sandbox.
The app's server imports this package, so joblib, which loads numpy, and tqdm are imported only where they are used.
"""

from .calls import BackgroundProcess, map_in_processes
from .isolation import CodeRunner, isolate
from .jobs import GameJob, JobMonitor, UserCodeError
from .options import check_seconds, progress_bar, worker_count
from .pickling import pickle_for_worker, unpickle_if_bytes
from .seeding import make_fresh_bot, play_starts
from .supervisor import WorkerProcess

__all__ = [
    "BackgroundProcess",
    "CodeRunner",
    "GameJob",
    "JobMonitor",
    "UserCodeError",
    "WorkerProcess",
    "check_seconds",
    "isolate",
    "make_fresh_bot",
    "map_in_processes",
    "pickle_for_worker",
    "play_starts",
    "progress_bar",
    "unpickle_if_bytes",
    "worker_count",
]
