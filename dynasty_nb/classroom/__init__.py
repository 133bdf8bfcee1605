"""A class whose pupils learn and play on their own devices. It has no widgets.

    classroom    `Classroom`: its pupils, its games, and every change that a teacher or a pupil can make
    pupil        `Pupil`: their progress in a workspace of their own, and whether they are stuck
    tables       `Tables`: one round of games, each in a `Room`
    comparison   the other rules that half of the tables can have, and what is measured for the class and for bots
    store        the files
    results      the tables of the teacher's page and of the CSV file

`ui/panels/classroom` draws a class, and `server/rooms` puts it on the network.
"""

from .classroom import Classroom
from .pupil import Pupil
from .store import ClassStore

__all__ = ["ClassStore", "Classroom", "Pupil"]
