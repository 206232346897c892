"""Sorting whole pictures: `train --folders`, `--pictures` and `--text`, `label`, and `--class`."""

import shutil

import pytest
from conftest import Command
from kinds import kind_of, make_kinds, picture
from PIL import Image
from scenery import save
from toy_models import Toy

import quadrat

KINDS = ["blue", "green", "red"]


@pytest.fixture
def photos(cli, tmp_path):
    """Indexed: six of each kind, and three grey ones of no class."""
    folder = make_kinds(tmp_path / "photos", range(6))
    make_kinds(folder, range(3), ["grey"])
    cli("index", folder)
    return folder


@pytest.fixture
def examples(tmp_path):
    return make_kinds(tmp_path / "examples", range(100, 104))


def classes_given(cli, *arguments):
    return {each["item"]: each["class"] for each in cli("label", *arguments)["pictures"]}


def assert_sorts_rightly(cli, *arguments):
    given = classes_given(cli, *arguments)
    assert given
    assert given == {item: kind_of(item) if kind_of(item) in KINDS else None for item in given}


def listed(cli, *options):
    return sorted(kind_of(file["item"]) for file in cli("list", *options)["files"])


def mark_two_of_each(cli, photos):
    for kind in KINDS:
        cli("mark", *sorted((photos / kind).iterdir())[:2], "--as", kind)


@pytest.mark.usefixtures("photos")
def test_folders_teach_classes_and_what_is_unlike_them_gets_none(cli, examples):
    report = cli("train", "--folders", examples)
    assert (report["kind"], report["pictures"], report["accuracy"]) == ("pictures", 12, 1)
    assert report["confusion"] == [[4, 0, 0, 0], [0, 4, 0, 0], [0, 0, 4, 0]]
    assert [each["name"] for each in cli("classes")["classes"]] == KINDS
    assert_sorts_rightly(cli)
    for each in cli("label", "--probabilities")["pictures"]:
        assert (each["confidence"] > 0.8) == (each["class"] is not None)
        assert each["confidence"] == pytest.approx(max(each["probabilities"].values()), abs=1e-3)
    assert "(none of these)" in cli.run("label").stdout
    assert cli("info")["files"] == 21


def test_nothing_need_be_indexed(cli, examples, tmp_path):
    cli("train", "--folders", examples)
    assert_sorts_rightly(cli, make_kinds(tmp_path / "loose", range(2), [*KINDS, "grey"]))


def test_the_report_is_not_flattered_by_copies(cli, tmp_path):
    for number in range(24):
        folder = tmp_path / "examples" / "ab"[number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        for copy in range(3):
            save(folder / f"{number}-{copy}.png", picture("grey", number, 64))
    report = cli("train", "--folders", tmp_path / "examples")
    assert report["pictures"] == 24
    assert report["accuracy"] < 0.8


def test_what_is_left_out_of_the_folders_is_named(cli, examples):
    (examples / "empty").mkdir()
    (examples / "red" / "broken.jpg").write_text("no picture")
    save(examples / "loose.png", picture("grey", 0))
    shutil.copy(examples / "blue" / "blue-100.png", examples / "red" / "misplaced.png")
    warnings = "\n".join(cli("train", "--folders", examples)["warnings"])
    for named in ("class empty", "broken.jpg", "1 file in no subfolder", "misplaced.png"):
        assert named in warnings


def test_a_link_is_a_class_and_another_programs_folder_is_not(cli, examples, tmp_path):
    (examples / "red").rename(tmp_path / "elsewhere")
    (examples / "red").symlink_to(tmp_path / "elsewhere")
    (examples / "blue" / "more").symlink_to(tmp_path / "elsewhere")
    shutil.copytree(examples / "green", examples / "__MACOSX")
    report = cli("train", "--folders", examples)
    assert {each["name"]: each["pictures"] for each in report["classes"]} == dict.fromkeys(KINDS, 4)
    (warning,) = report["warnings"]
    assert "more: is a link to a folder" in warning


@pytest.mark.usefixtures("photos")
def test_a_class_called_none_hides_no_picture_from_the_filter(cli, examples):
    (examples / "red").rename(examples / "None")
    cli("train", "--folders", examples)
    assert listed(cli, "--class", "none") == ["grey"] * 3 + ["red"] * 6


@pytest.mark.usefixtures("photos")
def test_the_filter_and_label_agree_when_a_deleted_classs_name_is_taken(cli, examples):
    cli("train", "--folders", examples)
    cli("classes", "--delete", "blue", "--yes")
    cli("classes", "--rename", "green", "--to", "blue")
    given = classes_given(cli)
    for name, kind in [("blue", "green"), ("blue (former)", "blue")]:
        assert [kind_of(item) for item in given if given[item] == name] == [kind] * 6
        assert listed(cli, "--class", name) == [kind] * 6


def test_the_class_is_a_filter_everywhere_and_follows_new_files(cli, photos, examples):
    cli("train", "--folders", examples)
    assert listed(cli, "--class", "RED", "--class", "none") == ["grey"] * 3 + ["red"] * 6
    confidences = sorted(each["confidence"] for each in cli("label")["pictures"])
    assert len(listed(cli, "--confidence", (confidences[-5] + confidences[-4]) / 2)) == 4
    hits = cli.hits(photos / "red" / "red-0.png", "--class", "blue")
    assert [kind_of(hit["item"]) for hit in hits] == ["blue"] * 6

    collection = quadrat.Collection(cli.collection)
    assert list(map(kind_of, collection.groups(class_="green", k=1).groups[0])) == ["green"] * 6
    shutil.copy(photos / "green" / "green-0.png", photos / "green-copy.png")
    collection.index(photos, tiles=True)
    assert len(collection.vectors(class_="green")) == 7
    assert [len(collection.duplicates(class_=kind).groups) for kind in ("green", "none")] == [1, 0]
    tiles = collection.search(f"{photos}/red/red-0.png#xywh=0,0,64,64", tiles=True, class_="blue")
    assert {kind_of(hit.path) for hit in tiles} == {"blue"}


def test_each_page_has_a_class_of_its_own(cli, photos, examples):
    first, *rest = (Image.fromarray(picture(kind, 50)) for kind in ("red", "blue", "red"))
    first.save(photos / "scan.tif", save_all=True, append_images=rest)
    cli("index", photos)
    cli("train", "--folders", examples)
    assert list(classes_given(cli, photos / "scan.tif").values()) == ["red", "blue", "red"]
    hits = cli.hits(photos / "red" / "red-0.png", "--class", "blue", "--name", "scan")
    assert [hit["page"] for hit in hits] == [2]


def test_a_renamed_class_is_renamed_in_labels_searches_and_the_next_training(cli, photos, examples):
    cli("train", "--folders", examples)
    cli("search", photos / "red" / "red-0.png", "--class", "blue", "--save", "blues")
    cli("classes", "--rename", "blue", "--to", "sea")
    assert set(classes_given(cli, photos / "blue").values()) == {"sea"}
    assert {kind_of(hit["item"]) for hit in cli.hits("--resume", "blues")} == {"blue"}
    assert "sea" in cli.error("list", "--class", "blue", status=2)
    assert cli("train", "--folders", examples)["classes"][0]["name"] == "sea"


def test_marks_teach_when_their_files_are_gone_and_from_a_backup(cli, photos, examples, tmp_path):
    mark_two_of_each(cli, examples)
    cli("mark", f"{photos}/grey/grey-0.png#xywh=0,0,64,64", "--as", "only a tile")
    shutil.rmtree(examples)
    assert cli("train", "--pictures")["pictures"] == 6
    assert_sorts_rightly(cli)

    other = Command(tmp_path / "other")
    cli("backup", tmp_path / "marks.json")
    other("index", photos)
    other("restore", tmp_path / "marks.json")
    other("train", "--pictures")
    assert_sorts_rightly(other)


def test_marks_on_whole_pictures_teach_both_kinds_unless_one_is_asked_for(cli, photos):
    mark_two_of_each(cli, photos)
    report = cli("train")
    assert (report["tiles"], report["sorter"]["pictures"]) == (24, 6)
    (both,) = cli("label", photos / "red" / "red-5.png")["pictures"]
    assert (both["class"], both["shares"]["red"]) == ("red", 1)
    assert "labels" not in cli("label", "--labeller", "pictures")["pictures"][0]
    assert "class" not in cli("label", "--labeller", "default")["pictures"][0]

    cli("train", "--pictures")
    current = [(e["kind"], e["version"]) for e in cli("labellers")["labellers"] if e["current"]]
    assert current == [("tiles", 1), ("pictures", 2)]
    assert kind_of(cli.hits("--shares", "blue=100")[0]["item"]) == "blue"


def test_a_sorter_and_a_tile_labeller_are_not_taken_for_each_other(cli, photos, tmp_path):
    mark_two_of_each(cli, photos)
    cli("train")
    assert "labeller of tiles" in cli.error("train", "--pictures", "--name", "default", status=2)
    cli("labellers", "--use", "pictures", "--export", tmp_path / "chosen.labeller")
    imported = Command(tmp_path / "other")("labellers", "--import", tmp_path / "chosen.labeller")
    assert [each["kind"] for each in imported["labellers"]] == ["pictures"]


def test_a_sorter_has_versions_and_travels(cli, photos, examples, tmp_path):
    cli("train", "--folders", examples)
    shutil.rmtree(examples / "red")
    cli("train", "--folders", examples)
    assert "red" not in classes_given(cli).values()
    cli("labellers", "--use", "pictures@1", "--export", tmp_path / "kinds.labeller")
    assert cli("check")["ok"]

    importer, merger = Command(tmp_path / "importer"), Command(tmp_path / "merger")
    importer("labellers", "--import", tmp_path / "kinds.labeller")
    assert_sorts_rightly(importer, photos)
    merger("merge", cli.collection)
    assert listed(merger, "--class", "red") == ["red"] * 6


@pytest.mark.usefixtures("downloads")
def test_a_model_sorts_by_names_alone_and_by_earlier_marks(cli, photos, tmp_path):
    names = [word for kind in KINDS for word in ("--text", kind)]
    assert "no model that reads words" in cli.error("train", *names)
    mark_two_of_each(cli, photos)
    cli("train", "--pictures", "--name", "look")
    cli("index", "--model", Toy("clip").save(tmp_path / "toy"))
    assert_sorts_rightly(cli)

    assert cli("train", *names)["accuracy"] is None
    assert_sorts_rightly(cli)
    shutil.rmtree(photos / "red")
    assert cli("train", "--pictures")["pictures"] == 6
    assert listed(cli, "--class", "red") == ["red"] * 6

    cli("index", "--model", "none", "--yes")
    assert "train it again" in cli.error("list", "--class", "red")


def test_slips_are_refused_with_their_cause(cli, photos, examples, tmp_path):
    assert "train --folders" in cli.error("list", "--class", "red")
    for options, cause in [
        (["--folders", photos / "red"], "at least two classes"),
        (["--folders", tmp_path / "absent"], "absent: is not a folder"),
        (["--folders", examples, "--tile-size", 32], "takes no"),
        (["--folders", examples, "--text", "a"], "names alone"),
        (["--pictures"], "marks on whole pictures"),
    ]:
        assert cause in cli.error("train", *options, status=2)
    cli("train", "--folders", examples)
    assert "0 to 1" in cli.error("list", "--confidence", 80, status=2)
    for needs_tiles in (["label", "--out", tmp_path / "maps"], ["suggest"]):
        assert "needs a labeller of tiles" in cli.error(*needs_tiles)
