"""Examples, words, clips and labels in one query, against brute force; shards against the merged
collection; and files that lack a model."""

import itertools
import sqlite3
import subprocess
import warnings
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from conftest import Command
from PIL import Image
from scenery import save
from serving import Server
from toy_models import Toy

import quadrat
from quadrat.cluster import Shards

LOOKS = {"water": ((20, 60, 160), 2), "field": ((60, 150, 50), 10), "town": ((170, 90, 80), 30)}
NAMES = list(LOOKS)
SHARDS = 3


def ground(plan, seed=0):
    random = np.random.default_rng(seed)
    rows = [np.hstack([random.normal(*LOOKS[NAMES[c]], (64, 64, 3)) for c in row]) for row in plan]
    return np.vstack(rows).clip(1, 255).astype(np.uint8)


def film(path, frames):
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "192x128", "-r", "2", "-i", "-"]
    line = ["ffmpeg", "-v", "error", *source, "-c:v", "mpeg4", "-q:v", "2", path]
    subprocess.run(line, input=np.repeat(frames, 3, axis=0).tobytes(), check=True)


class InProcess:
    """As much of a Dask client as Shards uses."""

    def map(self, function, *arguments, pure):
        return list(map(function, *arguments))

    def gather(self, results):
        return results


@contextmanager
def unplugged(folder):
    away = folder.rename(folder.with_name("away"))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", quadrat.CollectionWarning)
            yield
    finally:
        away.rename(folder)


def teach(collection, folder):
    folder.mkdir()
    for code, name in enumerate(NAMES):
        picture = save(folder / f"{name}.png", ground(np.full((4, 6), code), code))
        collection.run("mark", items=f"{picture}#xywh=0,0,384,256", **{"as": name})
    collection.run("train")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Pictures of three kinds of ground in two folders, two videos, a model and a labeller."""
    top = tmp_path_factory.mktemp("world")
    random = np.random.default_rng(1)
    pictures = [ground(random.integers(0, 3, (2, 3)), seed) for seed in range(36)]
    for folder in "ab":
        (top / folder).mkdir()
    for number, pixels in enumerate(pictures):
        save(top / "ab"[number % 2] / f"{number}.png", pixels)
    save(top / "b" / "copy.png", pictures[0], compress_level=1)
    film(top / "a" / "one.mp4", [pictures[i] for i in (2, 5, 9, 14)])
    film(top / "b" / "two.mp4", [pictures[i] for i in (5, 9, 20)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUADRAT_MODELS", str(top / "downloads"))
        Toy("clip").save(top / "clip")
        whole = quadrat.Collection(top / "whole")
        whole.index([top / "a", top / "b"], model=top / "clip", tiles=True)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", quadrat.CollectionWarning)
            teach(whole, top / "lessons")
        whole.run("labellers", export=top / "ground.labeller")
        yield top


@pytest.fixture(scope="module")
def whole(world):
    return quadrat.Collection(world / "whole")


def label_distances(collection, grid=None, shares=None):
    """Squared, by item. The grid must have the pictures' size, and be matched by first labels."""
    distances = {}
    for picture in collection.run("label").pictures:
        parts = []
        if shares:
            over = [picture["shares"].get(name, 0) - share / 100 for name, share in shares.items()]
            parts.append((np.abs(over).sum() + abs(sum(over))) / 2)
        distances[picture["item"]] = parts
    if grid:
        for hit in collection.search(grid=grid, k=999):
            distances[hit.item].append(hit.distance)
    return {item: np.mean(np.square(parts)) for item, parts in distances.items()}


def assert_ranked(hits, squared, k):
    expected = sorted(squared.values())[:k]
    assert [hit.distance**2 for hit in hits] == pytest.approx(expected, abs=2e-3)
    assert [squared[hit.item] for hit in hits] == pytest.approx(expected, abs=2e-3)


LABELS = [
    {"shares": {"water": 50}},
    {"grid": [["water", None, "town"], [None, "field", None]]},
    {"shares": {"town": 20, "field": 60}, "grid": [["field", "field", None], [None] * 3]},
]


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("k", [1, 7, 99])
def test_clauses_add_up_as_by_brute_force(world, whole, labels, k):
    vectors = whole.vectors(kind="picture")
    rows = dict(zip(vectors.items, np.asarray(vectors, float), strict=True))
    of_labels = label_distances(whole, **labels)
    is_model = np.arange(len(vectors.weights)) >= len(vectors.weights) - 16
    words = np.zeros(len(is_model))
    words[is_model] = Toy("clip").text("red")
    example = str(world / "a" / "4.png")

    for options, point, weights in [
        ({}, 0, np.zeros(len(is_model))),
        ({"like": example}, rows[example], vectors.weights),
        ({"text": "red"}, words, is_model),
        ({"like": example, "text": "red"}, rows[example] + 2 * words, is_model),
    ]:
        gain = 2 * weights.max() if options else 1
        squared = {
            item: weights @ (row - point) ** 2 + gain * of_labels[item]
            for item, row in rows.items()
            if item != options.get("like")
        }
        assert_ranked(whole.search(**options, **labels, kind="picture", k=k), squared, k)
        in_b = {item: value for item, value in squared.items() if Path(item).parent.name == "b"}
        hits = whole.search(**options, **labels, kind="picture", under=world / "b", k=k)
        assert_ranked(hits, in_b, k)


def test_a_clip_mixes_with_labels_and_a_radius(world, whole):
    vectors = whole.vectors()
    rows = dict(zip(vectors.items, np.asarray(vectors, float), strict=True))
    clip = world / "b" / "two.mp4"
    of_labels = label_distances(whole, shares={"water": 100})
    frames = [row for item, row in rows.items() if item.startswith(str(clip))]
    squared = {}
    for path, items in itertools.groupby(rows, lambda item: item.partition("#")[0]):
        costs = [
            [vectors.weights @ (rows[item] - frame) ** 2 + 16 * of_labels[item] for frame in frames]
            for item in items
        ]
        squared[path] = np.min(costs, axis=0).mean()
    del squared[str(clip)]

    hits = whole.search(clip, shares={"water": 100}, k=12)
    assert [hit.path for hit in hits] == sorted(squared, key=squared.get)[:12]
    assert [hit.distance**2 for hit in hits] == pytest.approx(sorted(squared.values())[:12], 0.02)
    near = whole.search(clip, shares={"water": 100}, within=hits[4].distance)
    assert (list(near), near.survivors) == (list(hits[:5]), [hit.path for hit in hits[:5]])


def test_marks_and_labels_both_have_a_say(world, whole):
    wet = {"shares": {"water": 100}, "kind": "picture"}
    of_labels = label_distances(whole, shares=wet["shares"])
    marks = {"like": [world / "a" / f"{n}.png" for n in (2, 4)], "unlike": world / "a" / "6.png"}
    hits = whole.search(**marks, **wet, k=99)
    alone = {hit.item: hit.score for hit in whole.search(**marks, kind="picture", k=99)}
    expected = {item: score - of_labels[item] for item, score in alone.items()}
    assert {hit.item: hit.score for hit in hits} == pytest.approx(expected, abs=1e-6)
    assert [hit.score for hit in hits] == pytest.approx(sorted(expected.values())[::-1], abs=1e-6)

    copy = str(world / "b" / "copy.png")
    like_it = {"shares_like": copy, "k": 99}
    assert whole.search(**like_it)[0].item == str(world / "a" / "0.png")
    lowered = whole.search(**like_it, unlike=copy)
    assert [hit.item for hit in lowered].index(str(world / "a" / "0.png")) > 0


def test_tiles_are_ranked_by_their_frames_labels_too(world, whole):
    tile = {"like": f"{world}/a/4.png#xywh=0,0,64,64", "tiles": True, "kind": "picture"}
    of_labels = label_distances(whole, shares={"town": 100})
    squared = {
        hit.item: hit.distance**2 + 2 * 3 * of_labels[hit.path]
        for hit in whole.search(**tile, k=999)
    }
    options = {"shares": {"town": 100}, "weight": {"labels": 3}, "under": world / "b"}
    in_b = {item: value for item, value in squared.items() if "/b/" in item}
    assert_ranked(whole.search(**tile, **options, k=10), in_b, 10)


def test_the_command_line_and_http_ask_the_same(world, whole):
    cli, example = Command(world / "whole"), str(world / "a" / "4.png")
    options = {"like": [example], "text": ["blue"], "shares": "water=50", "grid": "town,*"}
    flags = [example, "--text", "blue", "--shares", "water=50", "--grid", "town,*"]
    hits = cli.hits(*flags, "--explain")
    assert all(sum(hit["features"].values()) == pytest.approx(1) for hit in hits)
    assert any(hit["features"]["labels"] > 0 for hit in hits)
    with Server(cli, "--no-browser") as server:
        over_http = server.call("search", **options)["hits"]
    assert over_http == cli.hits(*flags) == whole.run("search", **options)["hits"]


def every_kind_of_query(world):
    a, b, c = (world / "a" / f"{number}.png" for number in (0, 2, 6))
    subjects = [
        {"like": a},
        {"like": [a, b], "unlike": c},
        {"like": [a, b], "learner": "mindreader", "per_file": 1},
        {"like": world / "b" / "two.mp4"},
        {"like": f"{world}/a/one.mp4#t=2", "within": 3},
        {"like": f"{a}#xywh=0,0,64,64", "tiles": True},
        {"text": "red"},
        {"like": [a, b], "text": "blue", "under": world / "a"},
        {"like": world / "b" / "two.mp4", "text": "blue"},
        {"unlike": c},
        {"among": [str(b), str(c), f"{world}/a/one.mp4#t=0,3"], "like": a},
        {},
    ]
    labels = [{}, LABELS[2], {"layout": b}, {"shares_like": world / "lessons" / "town.png"}]
    for number, (subject, clause) in enumerate(itertools.product(subjects, labels)):
        if clause or set(subject) - {"unlike"}:
            yield {**subject, **clause, "k": (3, 50)[number % 3 == 0]}


def assert_same_answers(shards, collection, queries):
    for query in queries:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", quadrat.CollectionWarning)
            answers = [each.search(**query) for each in (collection, shards)]
        expected, found = ([dict(hit, content=0) for hit in hits] for hits in answers)
        assert expected, query
        assert found == expected, query
        assert answers[0].warnings == answers[1].warnings, query


def test_shards_answer_every_mix_as_one_collection(world, whole):
    shards = Shards(InProcess(), world / "shards", SHARDS)
    shards.index([world / "a", world / "b"], model=world / "clip", tiles=True)
    shards.label(world / "ground.labeller")
    assert_same_answers(shards, whole, every_kind_of_query(world))
    with pytest.warns(quadrat.CollectionWarning, match="typo: has no indexed files") as warned:
        assert shards.search(shares={"water": 50}, under=[world / "a", world / "typo"])
    assert len(warned) == 1


@pytest.fixture(scope="module")
def halfway(world):
    """Shards, and the same merged, in which the model has not reached the folder b."""
    shards = Shards(InProcess(), world / "halfway", SHARDS)
    shards.index([world / "a", world / "b"], tiles=True)
    with unplugged(world / "b"):
        shards.index(model=world / "clip")
    shards.label(world / "ground.labeller")
    return shards, shards.merge(world / "merged")


def test_files_without_the_model_take_the_place_that_their_look_earns(world, halfway):
    merged = halfway[1]
    for example in (world / "a" / "0.png", world / "b" / "7.png"):
        hits = merged.search(example, kind="picture", k=99)
        by_look = merged.search(example, kind="picture", k=99, weight={"model": 0}, plain=True)
        folders = [[Path(hit.path).parent.name for hit in each] for each in (hits, by_look)]
        assert len(hits) == 36
        assert folders[0] == folders[1]
        assert [bool(hit.get("partial")) for hit in hits] == [name == "b" for name in folders[0]]
    first = merged.search(world / "a" / "0.png")[0]
    assert (Path(first.path).name, first.distance) == ("copy.png", 0)


def test_files_that_have_the_model_are_ranked_as_if_all_had(world, whole, halfway):
    marks = {"like": [world / "a" / "0.png", world / "a" / "2.png"], "kind": "picture", "k": 99}
    for query in ({**marks, "like": marks["like"][0]}, marks):
        complete = [hit for hit in halfway[1].search(**query) if not hit.get("partial")]
        expected = whole.search(**query, under=world / "a")
        assert [(h.item, h.distance) for h in complete] == [(h.item, h.distance) for h in expected]


def test_words_say_how_many_files_they_cannot_reach(halfway):
    with pytest.warns(quadrat.CollectionWarning, match="left out 20 files"):
        assert halfway[1].run("search", text="red")["unreached"] == 20


def test_shards_agree_while_a_model_is_being_added(world, halfway):
    assert_same_answers(*halfway, every_kind_of_query(world))


def test_a_shard_that_has_not_begun_on_the_model_is_searched_by_look(world, tmp_path):
    shards = Shards(InProcess(), tmp_path / "shards", 2)
    shards.index([world / "a", world / "b"])
    quadrat.Collection(shards.shards[1]).index(model=world / "clip")
    hits = shards.search(world / "a" / "0.png", kind="picture", k=99)
    by_look = shards.search(
        world / "a" / "0.png", kind="picture", k=99, weight={"model": 0}, plain=True
    )
    behind = {file["path"] for file in quadrat.Collection(shards.shards[0]).run("list")["files"]}
    assert (len(hits), Path(hits[0].path).name) == (36, "copy.png")
    assert [bool(hit.get("partial")) for hit in hits] == [hit.path in behind for hit in by_look]
    with pytest.warns(quadrat.CollectionWarning, match=f"left out {len(behind)} files"):
        assert not {hit.path for hit in shards.search(text="red", k=99)} & behind


def test_an_example_is_compared_by_what_it_can_get(world, halfway, tmp_path, monkeypatch):
    cli, example = Command(world / "merged"), world / "b" / "7.png"
    asked = ("--kind=picture", "--plain")
    by_look = [hit["item"] for hit in cli.hits(example, "--weight", "model=0", *asked)]
    with unplugged(world / "b"):
        answer = cli("search", example, *asked)
        assert cli.hits(example, "--text", "red")
    assert [hit["item"] for hit in answer["hits"]] == by_look
    assert "without the feature model: its file is offline" in answer["warnings"][0]
    states = {Path(hit["path"]).parent.name: hit.get("state") for hit in answer["hits"]}
    assert states == {"a": None, "b": "offline"}

    stranger = save(tmp_path / "stranger.bmp", np.array(Image.open(example)))
    with unplugged(world / "clip"):
        answer = cli("search", stranger, *asked)
    assert [hit["item"] for hit in answer["hits"]] == [str(example), *by_look[:-1]]
    assert "without the feature model" in answer["warnings"][0]


def test_a_search_stores_no_labels_and_misses_none(world, tmp_path):
    cli = Command(tmp_path / "collection")
    cli("index", world / "a")
    cli("labellers", "--import", world / "ground.labeller")
    expected = Command(world / "whole").hits(
        "--shares", "water=50", "--under", world / "a", "-k", 99
    )

    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalog:
        with catalog:
            catalog.execute("DELETE FROM layouts")
        before = catalog.execute("PRAGMA data_version").fetchall()
        answer = cli("search", "--shares", "water=50", "-k", 99)
        cli("search", "--layout", world / "a" / "0.png")
        assert catalog.execute("PRAGMA data_version").fetchall() == before
    assert answer["unstored"] == 19
    assert [hit["item"] for hit in answer["hits"]] == [hit["item"] for hit in expected]
    cli("index")
    assert "unstored" not in cli("search", "--shares", "water=50")


def test_a_learner_with_nothing_to_learn_from_is_named(world):
    cli = Command(world / "whole")
    for clause in (["--text", "red"], ["--shares", "water=50"]):
        assert "learner has no effect" in cli("search", *clause, "--learner=mars")["warnings"][-1]
    assert cli("search", world / "a" / "0.png", "--learner=mars")["warnings"] == []
