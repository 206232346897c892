"""What a person taught outlives renaming, deleting, editing and a change of settings."""

import fcntl
import json
import random
import shutil

import numpy as np
import pytest
from PIL import Image
from scenery import raster, scene, tool
from serving import Server
from test_labelling import NAMES, PLAN, STEP, TILE, areas_of, names_of, paint, pixels_of, tile

import quadrat


def square(path, number):
    """One of the three upper squares of PLAN: 9 tiles of NAMES[number]."""
    return f"{path}#xywh={3 * TILE * number},0,{3 * TILE},{3 * TILE}"


def teach(collection, path):
    for number, name in enumerate(NAMES):
        collection.mark([square(path, number)], name)


def fields(classes, *keys):
    return [tuple(each[key] for key in keys) for each in classes]


def listed(collection):
    return [(mark["item"], mark["class"]) for mark in collection.mark()["marks"]]


def map_of(collection, picture, out):
    collection.label([picture], out=out, no_context=True)
    with Image.open(out / f"{picture.stem}.labels.tif") as image:
        return np.array(image), image.getpalette()


@pytest.fixture
def collection(cli):
    return quadrat.Collection(cli.collection)


@pytest.fixture
def picture(collection, tmp_path):
    """Indexed with tiles, and marked with three classes."""
    path = paint(tmp_path / "files" / "a.png", PLAN)
    paint(tmp_path / "files" / "b.png", PLAN.T, 1)
    collection.index(path.parent, tiles=True)
    teach(collection, path)
    return path


def test_everything_follows_a_renamed_and_recoloured_class(collection, picture, tmp_path):
    before = collection.train()
    hits = collection.search(shares={"water": 100}, save="wet")
    collection.classes(rename="WATER", to="lake")
    collection.classes(add="Lake", colour="#010203")

    lake = {"id": before["classes"][0]["id"], "code": 1, "name": "lake", "colour": "#010203"}
    assert lake.items() <= collection.labellers()["current"]["classes"][0].items()
    assert collection.label([picture])["classes"][0] == lake
    guesses = [label for each in collection.suggest()["tiles"] for label in each["labels"]]
    assert {label["class"] for label in guesses if label["class_id"] == lake["id"]} == {"lake"}
    assert list(collection.search(resume="wet")) == list(hits)
    values, palette = map_of(collection, picture, tmp_path / "out")
    assert np.array_equal(values, PLAN + 1)
    assert palette[3:6] == [1, 2, 3]
    assert b"lake" in (tmp_path / "out" / "a.labels.tif").read_bytes()
    with pytest.raises(ValueError, match="already a class 'town'"):
        collection.classes(rename="lake", to="Town")


def test_default_colours_suit_the_names(collection):
    for name in ("land", "Open water", "trees", "mine"):
        classes = collection.classes(add=name)["classes"]
    rgb = [bytes.fromhex(each["colour"][1:]) for each in classes]
    assert [int(np.argmax(list(colour))) for colour in rgb[:3]] == [0, 2, 1]
    assert len(set(rgb)) == 4


def test_a_deletion_asks_and_is_undone_without_any_file(cli, collection, picture, tmp_path):
    before = collection.classes()
    assert "'water' and its 1 mark" in cli.error("classes", "--delete", "Water", status=2)
    assert collection.classes() == before
    collection.classes(delete="water", yes=True)
    assert collection.info()["marks"] == 2
    collection.train()
    values, _ = map_of(collection, picture, tmp_path / "out")
    assert np.array_equal(values[PLAN > 0], PLAN[PLAN > 0] + 1)
    assert collection.classes(add="road")["classes"][-1]["code"] == 4
    collection.classes(delete="road")

    shutil.rmtree(picture.parent)
    with Server(cli) as server:
        after = server.call("classes", undelete="water")
        server.call("classes", status=409, delete="town")
    assert (after["classes"], after["marks"]) == (before["classes"], before["marks"])
    assert [each["tiles"] for each in collection.train()["classes"]] == [9, 9, 9]


def test_a_deleted_class_is_not_made_again_by_its_id(collection, picture):
    water = collection.train()["classes"][0]
    collection.classes(delete="water", yes=True)
    with pytest.raises(ValueError, match="has been deleted"):
        collection.mark([tile(picture, 0, 0)], class_id=water["id"])
    collection.classes(rename="field", to="water")
    names = [each["name"] for each in collection.label([picture])["classes"]]
    assert names == ["water (former)", "water", "town"]


@pytest.mark.parametrize("codes", [(7, 0, 3), (523, 111, 20), (-1, 70000, 5)])
def test_the_numbers_of_polygons_are_the_values_in_the_map(collection, tmp_path, codes):
    image = paint(tmp_path / "scene.tif", PLAN, step=STEP)
    areas = areas_of(tmp_path / "areas.geojson")
    text = areas.read_text()
    for name, code in zip(NAMES, codes, strict=True):
        text = text.replace(f'"{name}"', str(code))
    areas.write_text(text)
    collection.train(images=[image], polygons=areas)
    assert tuple(each["code"] for each in collection.classes()["classes"]) == codes
    assert np.array_equal(map_of(collection, image, tmp_path / "out")[0], np.array(codes)[PLAN])
    [band] = json.loads(tool("gdalinfo", "-json", tmp_path / "out" / "scene.labels.tif"))["bands"]
    assert band["noDataValue"] not in codes


def test_the_numbers_of_masks_replace_those_that_marks_gave(cli, collection, picture, tmp_path):
    codes = np.array([3, 9, 1], np.uint8)
    Image.fromarray(codes[pixels_of(PLAN)]).save(tmp_path / "mask.png")
    (tmp_path / "classes.csv").write_text("Water,3\nfield,9\n")
    lesson = ("--masks", tmp_path / "mask.png", "--classes", tmp_path / "classes.csv")
    report = cli("train", "--images", picture, *lesson, "--marks")
    assert fields(report["classes"], "name", "code") == [("water", 3), ("field", 9), ("town", 1)]
    assert "town is now 1 in maps; it was 3" in report["warnings"]
    cli("labellers", "--export", tmp_path / "a.labeller")

    elsewhere = quadrat.Collection(tmp_path / "elsewhere")
    elsewhere.labellers(import_=tmp_path / "a.labeller")
    assert np.array_equal(map_of(elsewhere, picture, tmp_path / "out")[0], codes[PLAN])


@pytest.mark.parametrize("indexing", ["with tiles", "without tiles", "none"])
@pytest.mark.parametrize("change", ["statistics", "deletion"])
def test_a_region_keeps_all_its_tiles(collection, tmp_path, indexing, change):
    image = paint(tmp_path / "files" / "a.tif", PLAN, step=STEP)
    other = paint(tmp_path / "files" / "b.png", PLAN.T, 1)
    if indexing != "none":
        collection.index(image.parent, tiles=indexing == "with tiles")
    teach(collection, image)
    if change == "statistics":
        tool("gdalinfo", "-stats", image)
    else:
        image.unlink()
    for _ in range(2):
        report = collection.train()
        assert (report["tiles"], report["current"], report["warnings"]) == (27, True, [])
        collection.index(image.parent)
    assert collection.label([other], no_context=True)["pictures"][0]["labels"] == names_of(PLAN.T)


@pytest.mark.filterwarnings("ignore:left out|.*lacks about")
def test_vectors_of_another_range_never_teach(collection, tmp_path):
    (tmp_path / "files").mkdir()
    paths = [
        raster(tmp_path / "files" / f"{seed}.tif", scene(seed, 384, 128)[..., 0].astype("uint16"))
        for seed in range(3)
    ]
    collection.index(tmp_path / "files", range=[0, 255])
    for path, name in zip(paths, NAMES, strict=True):
        collection.mark([path], name)
    assert collection.train()["tiles"] == 36

    paths[0].unlink()
    collection.index(range=[0, 1000])
    paths[1].unlink()  # after its mark was read with the new range
    report = collection.train()
    assert [each["tiles"] for each in report["classes"]] == [0, 12, 12]
    assert "left out 1 mark on" in report["warnings"][0]
    assert not report["current"]
    assert collection.labellers()["current"]["version"] == 1

    collection.index(range=[0, 255])
    assert collection.train()["tiles"] == 36


def test_identical_files_keep_their_own_marks(cli, collection, picture):
    copy = shutil.copy(picture, picture.with_name("copy.png"))
    collection.index()
    assert collection.mark([square(copy, 0)], "water")["removed"] == []
    [warning] = cli("mark", square(copy, 1), "--as", "town")["warnings"]
    assert f"{square(picture, 1)} is field" in warning
    assert len(listed(collection)) == 5
    assert [each["tiles"] for each in cli("train")["classes"]] == [9, 0, 18]
    collection.mark([square(copy, 1)], remove=True)
    assert (square(picture, 1), "field") in listed(collection)


def test_repainting_an_edited_picture_replaces_its_marks(cli, collection, picture):
    collection.mark([tile(picture, 0, 4)], "town")
    paint(picture, PLAN[:, ::-1], 2)
    collection.index()
    stroke = collection.mark([square(picture, 0), f"{picture}#xywh=0,192,128,192"], "town")
    assert [mark["item"] for mark in stroke["removed"]] == [square(picture, 0), tile(picture, 0, 4)]
    collection.mark([tile(picture, 7, 1)], "water")
    assert [each["tiles"] for each in cli("train")["classes"]] == [1, 9, 9 + 6 + 8]
    collection.mark([square(picture, 0)], remove=True)
    assert square(picture, 0) not in dict(listed(collection))


def test_any_sequence_of_edits_leaves_what_a_dictionary_would(collection, picture):
    chance = random.Random(0)
    marks = dict(listed(collection))
    codes = dict(fields(collection.classes()["classes"], "name", "code"))
    for step in range(80):
        name = chance.choice(list(codes))
        items = [tile(picture, chance.randrange(3), chance.randrange(2)) for _ in range(2)]
        action = chance.choice(["mark", "mark", "remove", "rename", "undo"])
        if action == "mark":
            collection.mark(items, name.upper())
            marks |= dict.fromkeys(items, name)
        elif action == "remove":
            collection.mark(items, remove=True, if_marked=True)
            marks = {item: given for item, given in marks.items() if item not in items}
        elif action == "rename":
            collection.classes(rename=name, to=f"c{step}")
            codes[f"c{step}"] = codes.pop(name)
            marks = {item: f"c{step}" if given == name else given for item, given in marks.items()}
        else:
            collection.classes(delete=name, yes=True)
            other = next(each for each in codes if each != name)
            collection.mark(items, other)
            marks |= dict.fromkeys(items, other)
            collection.classes(undelete=name)
        assert sorted(listed(collection)) == sorted(marks.items())
        counted = {(each, code, [*marks.values()].count(each)) for each, code in codes.items()}
        assert {*fields(collection.classes()["classes"], "name", "code", "marks")} == counted


def test_teaching_does_not_wait_for_an_indexer(cli, picture):
    locks = [path.open("r+") for path in cli.collection.glob("*.lock")]
    assert locks
    for lock in locks:
        fcntl.flock(lock, fcntl.LOCK_EX)
    cli("mark", tile(picture, 0, 4), "--as", "town", timeout=60)
    assert cli("train", timeout=60)["tiles"] == 28
    for lock in locks:
        lock.close()


def test_a_folder_is_labelled_with_its_files_of_no_known_extension(collection, picture):
    shutil.copy(picture, picture.with_name("scan.0001"))
    picture.with_name("notes.0002").write_text("not a picture")
    collection.index()
    collection.train()
    result = collection.label([picture.parent])
    assert [each["item"].rsplit("/")[-1] for each in result["pictures"]] == [
        "a.png",
        "b.png",
        "scan.0001",
    ]
    assert result["skipped"] == []


def test_a_few_marks_close_together_can_be_compared(collection, tmp_path):
    picture = paint(tmp_path / "a.png", PLAN)
    for row in range(2):
        for number, name in enumerate(NAMES[:2]):
            collection.mark([tile(picture, 3 * number + x, row) for x in range(2)], name)
        with pytest.warns(match="few tiles"):
            collection.train()
    comparison = collection.labellers(compare=["default@1", "default@2"])["comparison"]
    scores = fields(comparison["labellers"], "tiles", "accuracy")
    assert scores == [(8, pytest.approx(1, abs=1 / 8)), (8, 1)]  # the first has very few tiles


def test_labellers_are_compared_on_the_same_marks(cli, collection, tmp_path):
    pictures = [paint(tmp_path / f"{seed}.png", PLAN, seed) for seed in range(4)]
    for path in pictures:
        for number, name in enumerate(["field", "water", "town"] if path == pictures[0] else NAMES):
            collection.mark([square(path, number)], name)
        if path != pictures[0]:
            collection.train()
    teach(collection, pictures[0])  # puts the first picture's mistakes right
    collection.train()
    comparison = cli("labellers", "--compare", "default@3", "--compare", "default")["comparison"]
    assert "the same 12 marks" in comparison["test"]
    assert fields(comparison["labellers"], "version", "tiles", "accuracy") == [
        (3, 108, 1),
        (4, 108, 1),
    ]

    # A labeller that has the first two classes the wrong way round.
    Image.fromarray(pixels_of(PLAN)).save(tmp_path / "mask.png")
    (tmp_path / "classes.csv").write_text("field,0\nwater,1\ntown,2\n")
    lesson = ("--masks", tmp_path / "mask.png", "--classes", tmp_path / "classes.csv")
    cli("train", "--images", pictures[0], *lesson, "--name", "wrong")
    scores = collection.labellers(compare=["wrong", "default"])["comparison"]["labellers"]
    assert [score["accuracy"] for score in scores] == pytest.approx([1 / 3, 1])
    assert len(cli("labellers")["labellers"]) == 5


def test_each_deletion_of_one_name_can_be_undone(cli, collection, picture):
    first, second = square(picture, 0), tile(picture, 4, 4)
    collection.classes(delete="water", yes=True)
    collection.mark([second], "water")
    collection.classes(delete="water", yes=True)
    collection.classes(add="water")
    collection.classes(delete="water")
    assert "water (2 marks)" in cli.run("classes").stdout
    for expected in ([], [second], [first, second]):
        collection.classes(undelete="water")
        assert [item for item, name in listed(collection) if name == "water"] == expected

    collection.classes(delete="town", yes=True)
    collection.classes(rename="water", to="town")
    collection.classes(delete="town", yes=True)
    assert dict(fields(collection.classes(undelete="town")["classes"], "code", "marks"))[1] == 2


@pytest.mark.parametrize("renamed", ["file", "folder"])
def test_a_region_that_is_marked_again_after_a_move_has_one_class(cli, picture, renamed):
    if renamed == "file":
        moved = picture.rename(picture.with_name("c.png"))
    else:
        moved = picture.parent.rename(picture.parent.with_name("moved")) / picture.name
    cli("mark", square(moved, 0), "--as", "town")
    cli("mark", square(moved, 1), "--remove")
    cli("index", moved.parent)
    marks = fields(cli("mark")["marks"], "item", "class")
    assert marks == [(square(moved, 2), "town"), (square(moved, 0), "town")]


def test_undeleting_spares_what_was_marked_since_under_another_name(collection, picture):
    collection.classes(delete="water", yes=True)
    moved = picture.rename(picture.with_name("c.png"))
    collection.mark([square(moved, 0)], "town")
    collection.classes(undelete="water")
    assert [name for _, name in listed(collection)] == ["field", "town", "town"]


def test_a_twin_that_goes_leaves_the_other_its_own_class(cli, collection, picture):
    copy = picture.with_name("copy.png")
    shutil.copy(picture, copy)
    collection.index()
    cli("mark", square(copy, 0), tile(copy, 0, 4), "--as", "town")
    own = listed(collection)[:3]
    copy.unlink()
    collection.index()
    assert listed(collection) == [*own, (square(copy, 0), "town"), (tile(picture, 0, 4), "town")]

    shutil.copy(picture, copy)
    collection.index()
    assert "and 1 mark" in cli.error("forget", copy, status=2)
    assert collection.forget(copy, yes=True)["marks"] == 1
    assert listed(collection) == [*own, (tile(picture, 0, 4), "town")]


@pytest.mark.parametrize("kind", ["numbers", "colours"])
def test_a_name_and_a_colour_outlive_training_from_the_same_masks(cli, picture, tmp_path, kind):
    values = ["0", "1", "2"] if kind == "numbers" else ["#000000", "#010101", "#020202"]
    Image.fromarray(pixels_of(PLAN)).save(tmp_path / "mask.png")
    table = tmp_path / "classes.csv"
    table.write_text("".join(f"{n},{value}\n" for n, value in zip(NAMES, values, strict=True)))
    lesson = ("train", "--images", picture, "--masks", tmp_path / "mask.png", "--classes", table)
    cli(*lesson)
    cli("labellers", "--export", tmp_path / "first.labeller")
    cli("classes", "--rename", "water", "--to", "pond")
    cli("classes", "--rename", "pond", "--to", "lake")
    before = cli("classes", "--add", "lake", "--colour", "#123456")["classes"]
    for more in ([], ["--marks"]):
        assert fields(cli(*lesson, *more)["classes"], "name", "tiles")[0] == ("lake", 18)
    cli("labellers", "--import", tmp_path / "first.labeller")
    assert cli("classes")["classes"] == before

    # The same number in other masks is another class.
    table.write_text(table.read_text().replace("water", "snow"))
    assert cli(*lesson)["classes"][0]["name"] == "snow"


def test_names_that_were_swapped_stay_with_their_numbers(collection, tmp_path):
    Image.fromarray(pixels_of(PLAN)).save(tmp_path / "mask.png")
    table = tmp_path / "classes.csv"
    table.write_text("field,0\nwater,1\n")
    lesson = {"images": [paint(tmp_path / "a.png", PLAN)], "masks": tmp_path / "mask.png"}
    collection.train(**lesson, classes=table)
    for name, new_name in (("field", "spare"), ("water", "field"), ("spare", "water")):
        collection.classes(rename=name, to=new_name)
    for text in ("field,0\nwater,1\n", "water,0\nfield,1\n"):
        table.write_text(text)
        report = collection.train(**lesson, classes=table)
        assert fields(report["classes"], "name", "code") == [("water", 0), ("field", 1)]


def test_smaller_tiles_are_advised_only_where_they_would_help(cli, picture, tmp_path):
    mask = pixels_of(PLAN)
    mask[:, 100:116] = 3
    Image.fromarray(mask).save(tmp_path / "mask.png")
    (tmp_path / "classes.csv").write_text("water,0\nfield,1\ntown,2\nroad,3\nsnow,4\n")
    cli("mark", tile(picture, 0, 0), "--as", "mistake")
    cli("mark", square(picture, 0), "--as", "water")
    lesson = ("--masks", tmp_path / "mask.png", "--classes", tmp_path / "classes.csv")
    snow, road, mistake, *_ = cli("train", "--images", picture, *lesson, "--marks")["warnings"]
    assert "mostly road" in road and "smaller --tile-size" in road
    assert "no mask or polygon shows snow" in snow and "smaller" not in snow
    assert "mistake" in mistake and "marked over" in mistake and "smaller" not in mistake


def test_deleting_a_labeller_asks_before_anything_changes(cli, collection, picture, tmp_path):
    collection.train()
    collection.labellers(export=tmp_path / "a.labeller")
    line = ("labellers", "--import", tmp_path / "a.labeller", "--delete", "default")
    assert "labeller default@1" in cli.error(*line, status=2)
    assert fields(collection.labellers()["labellers"], "name") == [("default",)]
    assert fields(cli(*line, "--yes")["labellers"], "name") == [("a",)]
    assert collection.labellers(delete="a", yes=True)["labellers"] == []
