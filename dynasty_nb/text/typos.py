"""How far a word is from the one that was meant, in pure Python so that it runs in a browser too."""


def edit_distance(typed: str, meant: str, most: int) -> int:
    """The letters missed, added, mistyped or swapped with a neighbour; `most + 1` if there are more than `most`."""
    if typed == meant:
        return 0
    if not most or abs(len(typed) - len(meant)) > most:
        return most + 1
    while typed and meant and typed[0] == meant[0]:
        typed = typed[1:]
        meant = meant[1:]
    mended = [(typed[1:], meant[1:]), (typed[1:], meant), (typed, meant[1:])]
    if typed[:2] == meant[1::-1]:
        mended.append((typed[2:], meant[2:]))
    return 1 + min(edit_distance(one, other, most - 1) for one, other in mended)
