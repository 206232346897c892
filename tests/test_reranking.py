"""The layer that reorders the nearest pictures by their neighbourhood."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import Command
from scenery import album, save, scene
from serving import Server

import quadrat


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reranking")
    photos = album(folder / "photos", 330, size=(64, 48))
    shutil.copy(photos / "0.jpg", photos / "twin.jpg")
    save(photos / "again.jpg", scene(0, 64, 48), quality=80)
    cli = Command(folder / "collection")
    cli("index", photos)
    return cli, photos


def items(hits):
    return [hit["item"] for hit in hits]


def test_plain_is_the_order_by_distance_in_every_interface(indexed):
    cli, photos = indexed
    collection, example = quadrat.Collection(cli.collection), str(photos / "7.jpg")
    stored = collection.vectors()
    apart = (stored.values - stored.values[stored.items.index(example)]) ** 2 @ stored.weights
    nearest = [stored.items[i] for i in np.argsort(apart, kind="stable")[1:21]]
    with Server(cli, "--no-browser") as server:
        assert items(server.call("search", like=[example], plain=True)["hits"]) == nearest
    assert [hit.item for hit in collection.search(example, plain=True)] == nearest
    assert items(cli.hits(example, "--plain", "--save", "plain")) == nearest
    assert items(cli.hits("--resume", "plain")) == nearest
    assert items(cli.hits(example)) != nearest


def test_only_the_shortlist_moves_and_the_first_hits_do_not_depend_on_k(indexed):
    cli, photos = indexed
    ranked, plain = (cli.hits(photos / "7.jpg", "-k", 400, *how) for how in ([], ["--plain"]))
    assert items(ranked[300:]) == items(plain[300:])
    assert {hit["item"]: hit["distance"] for hit in ranked} == {
        hit["item"]: hit["distance"] for hit in plain
    }
    places = [1 / (1 + hit["distance"]) for hit in plain]
    assert [hit["score"] for hit in ranked] == pytest.approx(places)
    assert cli.hits(photos / "7.jpg", "-k", 5) == ranked[:5]


def test_copies_of_the_example_come_first(indexed):
    cli, photos = indexed
    assert [Path(item).stem for item in items(cli.hits(photos / "0.jpg"))[:2]] == ["twin", "again"]


def test_it_finds_more_of_the_examples_kind(data, tmp_path):
    kinds = sorted((data / "ucmerced").iterdir())[::3]
    collection = quadrat.Collection(tmp_path)
    collection.index(kinds)

    def found(**how):
        examples = [path for kind in kinds for path in sorted(kind.iterdir())[::5]]
        hits = ((path, collection.search(path, k=50, **how)) for path in examples)
        return sum(Path(hit.path).parent == path.parent for path, some in hits for hit in some)

    assert found() > 1.05 * found(plain=True)
