"""A workspace uses its own folders and site, whatever those of the process are."""

from pathlib import Path

import pytest

from dynasty_nb import DynastyError, Edition
from dynasty_nb.files.website import Website
from dynasty_nb.workspace import Workspace


def use(workspace):
    workspace.agreement().update(gift=30)
    workspace.edition_file("edition.toml").save(Edition.short())
    workspace.write_file("sheet.html", "<p>")
    workspace.progress.mark_solved(["a"])
    workspace.preferences.update(pace=1)
    workspace.recent_editions.add(workspace.folder / "edition.toml")


def test_it_writes_its_lock_and_records_only_in_its_own_home(tmp_path):
    use(Workspace(tmp_path / "anna/files", tmp_path / "anna/home"))
    assert [path.name for path in tmp_path.iterdir()] == ["anna"]
    assert (tmp_path / "anna/home/written.json").read_text().count("checksum") == 3


def test_it_follows_its_own_site(tmp_path):
    site = Website("/", tmp_path / "root", {"agreement.toml": b"gift = 33"}, "club.toml", "")
    site.folder.mkdir(parents=True)
    (site.folder / "agreement.toml").write_bytes(b"gift = 33")
    use(workspace := Workspace(site.folder, site.home, site))
    assert workspace.club_edition == "club.toml"
    assert not [*site.root.rglob("*.backup-*"), *site.root.rglob(".lock")]
    with pytest.raises(DynastyError, match="would not keep"):
        workspace.write_file(tmp_path / "outside.html", "<p>")


def test_it_ignores_the_site_of_the_process(on_a_site, tmp_path):
    use(workspace := Workspace(tmp_path / "files", tmp_path / "own"))
    assert workspace.club_edition is None and not Path(on_a_site.home).exists()
