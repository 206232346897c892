"""`groups`: an overview of a collection."""

import shutil

import numpy as np
import pytest
from kinds import TINTS, kind_of, make_kinds
from PIL import Image
from serving import film
from toy_models import Toy

import quadrat


@pytest.fixture
def photos(cli, tmp_path):
    folder = make_kinds(tmp_path / "photos", range(6))
    make_kinds(folder, range(6, 12), ["green"])
    cli("index", folder)
    return folder


def kinds_in(answer):
    return [sorted(set(map(kind_of, items))) for items in answer["groups"]]


def test_each_kind_is_a_group_and_the_largest_comes_first(cli, photos):
    answer = cli("groups")
    assert kinds_in(answer)[0] == ["green"]
    assert sorted(kinds_in(answer)) == [["blue"], ["green"], ["red"]]
    first = answer["details"][0]
    assert (first["size"], first["folder"]) == (12, str(photos / "green"))
    assert [each["item"] for each in first["typical"]] == answer["groups"][0][:9]
    assert quadrat.Collection(cli.collection).groups() == answer


def test_groups_do_not_depend_on_the_order_of_indexing(cli, photos, tmp_path):
    other = quadrat.Collection(tmp_path / "other")
    for kind in ("red", "blue", "green"):
        other.index(photos / kind)
    assert other.groups(k=5).groups == cli("groups", "-k", 5)["groups"]


def test_filters_choose_what_is_grouped(cli, photos):
    film(photos / "clip.mp4", "mpeg4", 2)
    cli("index", photos)
    assert kinds_in(cli("groups", photos / "red", "-k", 2)) == [["red"], ["red"]]
    moments = [item for items in cli("groups", "--kind", "video")["groups"] for item in items]
    assert moments
    assert all("clip.mp4#t=" in item for item in moments)
    assert cli.run("groups", "--name", "no such file").stdout == "No pictures\n"


@pytest.mark.usefixtures("downloads")
def test_a_model_groups_in_place_of_the_look(cli, tmp_path):
    """The toy model sees only tints, and the look would set the noisy pictures apart."""
    random = np.random.default_rng(0)
    for number in range(16):
        kind, noise = ("red", "blue")[number % 2], 50 * (number // 8)
        pixels = np.array(TINTS[kind]) + random.normal(0, noise + 1, (96, 96, 1))
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
            tmp_path / f"{kind}-{number}.png"
        )
    cli("index", *tmp_path.glob("*.png"), "--model", Toy("clip").save(tmp_path / "toy"))
    assert sorted(kinds_in(cli("groups", "-k", 2))) == [["blue"], ["red"]]


def test_the_sheet_has_a_card_for_each_group_even_when_the_files_are_away(cli, photos, tmp_path):
    shutil.rmtree(photos)
    answer = cli("groups", "--sheet", tmp_path / "sheet.png")
    assert answer["warnings"] == []
    sheet = np.asarray(Image.open(tmp_path / "sheet.png").convert("RGB"))
    for card, (kind,) in zip(np.array_split(sheet, 3, axis=1), kinds_in(answer), strict=True):
        assert np.allclose(card[30:80, 30:80].mean((0, 1)), TINTS[kind], atol=25)


def test_naming_a_group_marks_its_typical_pictures_and_passes_over_copies(cli, photos):
    shutil.copy(cli("groups")["groups"][0][0], photos / "green" / "green-copy.png")
    cli("index", photos)
    assert cli.run("groups", "--open", 2).stdout.splitlines() == cli("groups")["groups"][1]
    marked = cli("groups", "--open", 1, "--as", "lawns")["marked"]
    assert [(m["item"], m["class"]) for m in cli("mark")["marks"]] == [(m, "lawns") for m in marked]
    assert len({(photos / item).read_bytes() for item in marked}) == 9
    assert set(map(kind_of, marked)) == {"green"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["-k", 0], "1 to 200"), (["--open", 4], "no group 4 among 3"), (["--as", "x"], "--open")],
)
@pytest.mark.usefixtures("photos")
def test_slips_are_refused(cli, options, cause):
    assert cause in cli.error("groups", *options, status=2)
