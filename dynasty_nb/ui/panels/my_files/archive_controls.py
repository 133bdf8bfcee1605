"""The button that packs all of a user's files for one download, and the words for what an uploaded archive added."""

from __future__ import annotations

from datetime import date

from ....render.html import Html, join, tag
from ....render.html_fragments import download_link, muted_html
from ....text import format_error
from ....workspace.archive import write_archives
from ...widgets import ButtonGroup, ButtonSpec, PanelTools
from .merging import MergeReport
from .packing import NOTEBOOKS_FOLDER, gather_files, notebooks_folder

_KINDS = (
    "progress",
    "puzzles",
    "quiz",
    "games",
    "agreement",
    "files",
    "drafts",
    "score",
    "refereed",
    "notebooks",
    "preferences",
)
MAX_REMARKS = 10  # of each sort


class ArchiveControls:
    """Packs only when asked, as a link holds the whole archive."""

    def __init__(self, tools: PanelTools) -> None:
        self._tools = tools
        self._button = ButtonGroup(tools, "dy-row", once=False)
        self._links = tools.html("", "dy-file-link", "dy-download-archive")
        self._remark = tools.html("", "dy-archive-remark")
        self.widget = tools.box([self._button.widget, self._links, self._remark], "dy-upload-area", "dy-archive")
        self.clear()

    def clear(self) -> None:
        """Forgets the archive, which is out of date once a file has changed."""
        tools = self._tools
        self._button.show([ButtonSpec(tools.say("files.pack"), self._pack, "dy-pack")])
        self._links.value = ""
        if not tools.workspace.site:
            self._remark.value = tools.say("files.pack_on_desktop")
        else:
            self._remark.value = tools.say(f"files.pack_{'on_site' if notebooks_folder(tools.context) else 'in_cell'}")

    def _pack(self) -> None:
        say = self._tools.say
        files = gather_files(self._tools.context)
        if not files:
            self._remark.value = tag("div", say("files.nothing_to_pack"), role="status")
            return
        archives, too_big = write_archives(files)
        links = []
        for number, content in enumerate(archives, 1):
            name = f"dynasty-{date.today()}{f'-{number}' if len(archives) > 1 else ''}.zip"
            links.append(download_link(say("files.download_archive", file=name), name, content))
        remarks = [say("files.packed" if len(archives) == 1 else "files.packed_in_parts")] if archives else []
        remarks += [say("files.too_big_to_pack", file=name.partition("/")[2]) for name in too_big]
        self._button.show([])
        self._links.value = join(links)
        self._remark.value = tag("div", " ".join(remarks), role="status")


def report_html(tools: PanelTools, name: str, report: MergeReport) -> Html:
    """What the archive of this name has added, and what needs the user's attention."""
    say = tools.say
    added = [say(f"files.added_{kind}", count=report.added[kind]) for kind in _KINDS if report.added[kind]]
    notes = list(dict.fromkeys(say(f"files.{key}", **values) for key, values in report.notes))
    if added:
        summary = say("files.got_archive", file=name, added=", ".join(added))
    else:
        is_all_here = not (report.notes or report.errors or report.boxes_in_use)
        summary = say("files.got_nothing_new" if is_all_here else "files.got_nothing", file=name)
    if report.added["notebooks"]:
        where = "files.notebooks_on_site" if tools.workspace.site else "files.notebooks_on_desktop"
        summary += f" {say(where, folder=NOTEBOOKS_FOLDER)}"
    errors = [format_error(failure, tools.lang) for failure in report.errors]
    unshown = len(notes[MAX_REMARKS:]) + len(errors[MAX_REMARKS:])
    return join(
        tag("div", summary, class_="dy-right", role="status"),
        [tag("div", note, class_="dy-warning", role="status") for note in notes[:MAX_REMARKS]],
        [tag("div", text, class_="dy-alert", role="alert") for text in errors[:MAX_REMARKS]],
        muted_html(say("files.more_remarks", count=unshown)) if unshown else "",
    )
