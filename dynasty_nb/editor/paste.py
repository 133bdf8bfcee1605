"""Merges pasted rows into a draft. Names are converted to ids, and rows that already exist are updated."""

from __future__ import annotations

from ..engine import error
from ..engine.names import NameLookup, normalize_name
from ..files.edition_reader import LIMITS
from ..files.sheets import COLUMNS, Row, Sheets
from ..files.vocabulary import vocabulary
from .paste_parser import detect_language
from .rows import REFERENCES, generate_id, is_named, row_ids, row_name

_KEYWORD_COLUMNS = ("action", "event", "colour", "who", "per", "party")
_KEYWORD_KINDS = {column: column for column in _KEYWORD_COLUMNS} | {"taxed": "answer"}
_TIMELINE_EVENT_ALIASES = {
    **{"nothing happens": "nothing", "ничего не происходит": "nothing", "everyone pays": "all_pay"},
    **{"everyone collects profit": "all_collect", "the game ends": "end", "конец игры": "end"},
}


def _names(row: Row) -> list[str]:
    return [normalize_name(row[key]) for key in ("en", "ru") if key in row]


def _ids_by_word(rows: list[Row]) -> dict[str, str]:
    """Maps each row's id and names to its id. Names win, as a renamed city's id may now be another city's name."""
    return {normalize_name(row.get("id", "")): row.get("id", "") for row in rows} | {
        name: row.get("id", "") for row in rows for name in _names(row)
    }


def _resolve_ids(rows: list[Row], sheet: str, sheets: Sheets) -> list[Row]:
    """Replaces names and keywords with their ids. An unknown word is kept, so that validation reports it."""
    words = {column: NameLookup(vocabulary()[kind]) for column, kind in _KEYWORD_KINDS.items()}
    own = {
        column: _ids_by_word(sheets[target])
        for target, referring in REFERENCES.items()
        for other, column in referring
        if other == sheet
    }

    def resolve(column: str, cell: str) -> object:
        found = own.get(column, {}).get(normalize_name(cell)) or (words[column].find(cell) if column in words else None)
        found = found or (_TIMELINE_EVENT_ALIASES.get(normalize_name(cell)) if column == "event" else None)
        return found == "true" if found and column == "taxed" else found or cell

    return [{column: resolve(column, cell) for column, cell in row.items()} for row in rows]


def _merge_rows(sheet: str, earlier: list[Row], pasted: list[Row], replace: bool) -> list[Row]:
    """Merges rows that have ids. An existing row keeps its id, so references stay valid, and any cells not pasted."""
    by_name = {name: at for at, row in enumerate(earlier) for name in _names(row)}
    by_id = {normalize_name(row.get("id", "")): at for at, row in enumerate(earlier)}
    rows = [] if replace else list(earlier)
    taken = row_ids(earlier)
    seen = set()
    for row in pasted:
        if (key := normalize_name(row.get("id") or row_name(row, "en"))) and key in seen:
            raise error("twice", value=row_name(row, "en"))
        seen.add(key)
        at = by_id.get(key) if "id" in row else next((by_name[name] for name in _names(row) if name in by_name), None)
        if at is None:
            rows.append({"id": generate_id(sheet, taken, row_name(row, "en"))} | row)
            taken.add(normalize_name(rows[-1]["id"]))
            continue
        outdated = ["x", "y"] if "lat" in row and "x" not in row else []
        outdated += ["en", "ru"] if is_named(row) and not set(_names(row)) & set(_names(earlier[at])) else []
        kept = {column: value for column, value in earlier[at].items() if column not in outdated}
        rows[len(rows) if replace else at : at + 1] = [kept | row | {"id": earlier[at].get("id")}]
    return rows


def _merge_timeline(earlier: list[Row], pasted: list[Row]) -> list[Row]:
    """Replaces steps that have the same year and name, and adds the others before the end.

    If a new end is pasted, the old end and any blank steps are dropped.
    """
    steps = list(earlier)
    new = []
    for step in ({"event": "nothing"} | step for step in pasted):
        year = str(step.get("year"))
        names = set(_names(step))
        same = (at for at, each in enumerate(steps) if str(each.get("year")) == year and names & set(_names(each)))
        if (at := next(same, None)) is None:
            new.append(step)
        else:
            steps[at] = {key: value for key, value in steps[at].items() if key in ("en", "ru")} | step
    end = [step for step in steps if step.get("event") == "end"]
    if any(step["event"] == "end" for step in new):
        return [step for step in steps if step not in end and step != {"event": "nothing"}] + new
    return [step for step in steps if step not in end] + new + end


def _add_missing_goods(cities: list[Row], goods: list[Row]) -> list[Row]:
    """Returns `goods` with a row for each unknown good that a city names. Validation then asks for its track."""
    goods = list(goods)
    for name in dict.fromkeys(city["good"] for city in cities if "good" in city):
        if normalize_name(name) not in _ids_by_word(goods) and len(goods) <= LIMITS["goods"]:
            goods.append({"id": generate_id("goods", row_ids(goods), name), detect_language(name): name})
    return goods


def merge_pasted(sheets: Sheets, sheet: str, pasted: list[Row], replace: bool) -> Sheets:
    """Returns new sheets, in which the pasted rows are merged into `sheet` or `replace` its rows."""
    sheets = dict(sheets)
    earlier = sheets[sheet]
    if sheet == "cities":
        sheets["goods"] = _add_missing_goods(pasted, sheets["goods"])
    pasted = _resolve_ids(pasted, sheet, sheets)
    if sheet == "goods" and len(earlier) == 1 and not is_named(earlier[0]):  # made for the first city on a blank map
        earlier = [earlier[0] | {key: pasted[0][key] for key in ("en", "ru") if key in pasted[0]}]
    if "id" in COLUMNS[sheet]:
        sheets[sheet] = _merge_rows(sheet, earlier, pasted, replace)
    elif sheet == "timeline":
        sheets[sheet] = _merge_timeline([] if replace else earlier, pasted)
    else:
        sheets[sheet] = pasted if replace else earlier + pasted
    if sheet == "cities":
        gone = {row.get("id") for row in earlier} - {row.get("id") for row in sheets["cities"]}
        sheets["routes"] = [route for route in sheets["routes"] if not gone & set(route.values())]
        about = sheets["about"][0]
        ids = _ids_by_word(sheets["cities"])
        if "capital" not in about and (moscow := ids.get("moscow") or ids.get("москва")):
            sheets["about"] = [about | {"capital": moscow}]
    return sheets
