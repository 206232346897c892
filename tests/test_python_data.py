"""What Python users bring to a collection and take from it: pixels, vectors and pictures."""

import base64
import inspect
import io
import os
import pickle
import tempfile
import typing
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image
from scenery import album, raster, save, scene

import quadrat
from quadrat import _core, _options


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path / "photos", 6)


@pytest.fixture
def collection(cli, photos):
    collection = quadrat.Collection(cli.collection)
    collection.index(photos, tiles=True)
    return collection


@pytest.mark.parametrize("command", _core.options_by_command())
def test_every_command_is_a_method_with_a_type_for_each_option(command):
    keywords = set()
    for name, parameter in inspect.signature(
        getattr(quadrat.Collection, command)
    ).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            typed = getattr(_options, parameter.annotation.removeprefix("Unpack[").rstrip("]"))
            keywords |= {key.rstrip("_") for key in typing.get_type_hints(typed)}
        else:
            keywords.add(name.rstrip("_"))
    only_printed = {"csv", "geojson"}
    assert (
        keywords - {"self", "progress"} == set(_core.options_by_command()[command]) - only_printed
    )


def test_methods_pass_their_arguments_on(collection, photos, tmp_path):
    collection.classes(add="sea", colour="#0000ff")
    collection.mark(photos / "0.jpg", "sea")
    assert len(collection.mark([photos / "1.jpg"], as_="land").marks) == 1
    collection.train(name="coast")
    collection.labellers(export=tmp_path / "coast.labeller")
    assert (
        collection.labellers(import_=tmp_path / "coast.labeller", name="b").current["name"] == "b"
    )
    assert collection.label(photos / "0.jpg", no_context=True).pictures[0]["shares"]["sea"] == 1
    assert len(collection.suggest(k=2).tiles) == 2
    (hit,) = collection.search(grid=[["land", None]], k=1)
    assert collection.export(hit, tmp_path / "out.png", max_side=96).width == 96
    assert collection.duplicates(under=photos).groups == []
    assert len(collection.list(order="path", limit=2, kind="picture").files) == 2

    other = quadrat.Collection(tmp_path / "other")
    other.merge(collection.folder)
    collection.backup(tmp_path / "backup.json")
    other.restore(tmp_path / "backup.json")
    other.check()
    assert other.mark().marks == collection.mark().marks


def test_pixels_in_memory_search_as_their_file_does(collection, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    a, b = scene(20), scene(21)
    a_file, b_file = save(tmp_path / "a.png", a), save(tmp_path / "b.png", b)
    sideways = Image.Exif()
    sideways[0x0112] = 6
    turned = save(tmp_path / "turned.png", np.rot90(a), exif=sideways)
    opaque = np.dstack([a, np.full_like(a[..., 0], 255)])
    for example in (a, a / 255, np.asfortranarray(a), opaque, Image.open(turned)):
        assert collection.search(example) == collection.search(a_file)
    assert collection.search(np.stack([a, b])) == collection.search(a_file, b_file)
    assert collection.search(like=[a], unlike=b) == collection.search(like=a_file, unlike=b_file)
    heat = 270 + a[..., 0].astype(np.float32) / 5
    assert collection.search(heat) == collection.search(raster(tmp_path / "heat.tif", heat))
    assert list(scratch.iterdir()) == []


def test_a_saved_search_outlives_its_array(collection):
    assert collection.search(scene(20), save="mine") == collection.search(resume="mine")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros(362), r"shape \(362,\)"),
        (np.zeros((3, 64, 64), np.uint8), r"shape \(3, 64, 64\)"),
        (np.full((64, 64, 3), 255.0), "floats from 0 to 1"),
        (np.full((64, 64, 3), np.nan), "floats from 0 to 1"),
    ],
)
def test_an_array_that_is_no_picture_is_refused(cli, array, cause):
    with pytest.raises(ValueError, match=cause):
        quadrat.Collection(cli.collection).search(array)


@pytest.mark.parametrize("tiles", [False, True])
def test_vectors_give_the_distances_of_a_search(collection, photos, tiles):
    collection.forget(photos / "3.jpg")
    collection.vectors(tiles=tiles)
    collection.index(save(photos / "00.png", scene(9, 192, 128)))
    vectors = collection.vectors(tiles=tiles)
    paths = [item.partition("#")[0] for item in vectors.items]
    assert paths == sorted(paths)
    assert len(vectors) == collection.info()["tiles" if tiles else "files"]

    values = np.asarray(vectors)
    distances = np.sqrt((values - values[0]) ** 2 @ vectors.weights)
    hits = collection.search(vectors.items[0], tiles=tiles, k=100)
    by_item = dict(zip(vectors.items, distances, strict=True))
    assert [hit.distance for hit in hits] == pytest.approx([by_item[h.item] for h in hits], 1e-4)
    assert collection.vectors(tiles=tiles, kind="video").values.shape == (0, values.shape[1])


def test_pandas_takes_hits_and_vectors(collection, photos):
    pandas = pytest.importorskip("pandas")
    hits = collection.search(photos / "0.jpg")
    assert pandas.DataFrame(hits)["item"].tolist() == [hit.item for hit in hits]
    vectors = collection.vectors()
    row = vectors.to_pandas().loc[str(photos / "1.jpg"), "colour"]
    assert row.tolist() == vectors.values[1, vectors.features["colour"]].tolist()


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.text, self.pictures = set(), "", []
        self.feed(shown._repr_html_().encode().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            jpeg = base64.b64decode(dict(attributes)["src"].partition(",")[2])
            self.pictures.append(np.asarray(Image.open(io.BytesIO(jpeg)), float))

    def handle_data(self, text):
        self.text += text


def test_a_notebook_shows_pictures_and_names_stay_text(collection, photos):
    name = '"><script>alert(1) & co.jpg'
    (photos / "1.jpg").rename(photos / name)
    (photos / "2.jpg").rename(photos / os.fsdecode(b"\xff.jpg"))
    collection.index()
    hits = collection.search(photos / "0.jpg")
    (tile,) = collection.search(f"{photos / '0.jpg'}#xywh=0,0,64,64", tiles=True, k=1)
    x, y, width, height = tile.region
    pixels = np.asarray(Image.open(tile.path))[y : y + height, x : x + width]
    assert np.abs(Page(tile).pictures[0] - pixels).mean() < 3

    photos.rename(photos.with_name("unplugged"))
    page = Page(pickle.loads(pickle.dumps(hits)))
    assert len(page.pictures) == 5
    assert name in page.text
    assert "script" not in page.tags
    assert "No picture" in Page(tile).text
