"""What earlier releases stored must still open. Each folder of stored/ was written by one, from
`album(folder, 3, size=(128, 64))` and, from 0.2.0 on, a clip too small for tiles. None is ever
rewritten."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import Command

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def stored(request):
    return request.param


def test_a_stored_collection_opens_whole(stored, tmp_path):
    cli = Command(shutil.copytree(stored / "collection", tmp_path / "collection"))
    assert cli("check") == {"ok": True, "repaired": [], "problems": [], "warnings": []}
    info = cli("info")
    assert (info["files"] - info["videos"], info["tiles"], info["marks"]) == (3, 6, 6)
    for search in json.loads((stored / "searches.json").read_text()):
        hits = cli.hits(*search["arguments"])
        assert [hit["item"] for hit in hits] == search["items"]
        assert [hit["distance"] for hit in hits] == pytest.approx(search["distances"], abs=1e-4)


def test_a_stored_backup_and_labeller_can_be_brought_in(stored, cli):
    assert cli("restore", stored / "backup.json")["marks"] == 6
    current = cli("labellers", "--import", stored / "ground.labeller")["current"]
    assert [entry["name"] for entry in current["classes"]] == ["land", "water"]
