"""Neural models: their layouts, words and patches."""

import json
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper
from PIL import Image
from scenery import save, scene, tool
from toy_models import COLOURS, PHRASES, SIDE, Half, Toy, save_network, unit

import quadrat

pytestmark = pytest.mark.usefixtures("downloads")


@pytest.fixture(scope="module")
def toys():
    return {family: Toy(family) for family in ("clip", "siglip", "siglip2")}


@pytest.fixture
def clip(toys, tmp_path):
    return toys["clip"].save(tmp_path / "clip")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Four of each colour, wide and tall, and one that is both red and blue."""
    folder = tmp_path_factory.mktemp("photos")
    tints = {f"{name}{i}": np.eye(3)[axis] for axis, name in enumerate(COLOURS) for i in range(4)}
    for seed, (name, tint) in enumerate({**tints, "purple": np.array([1, 0, 1])}.items()):
        pixels = scene(seed, *((160, 120) if seed % 2 else (100, 150))) * 0.3 + 170 * tint
        save(folder / f"{name}.png", pixels.astype(np.uint8))
    return folder


@pytest.fixture
def collection(cli):
    return quadrat.Collection(cli.collection)


def stems(hits):
    return [Path(hit.path).stem.rstrip("0123") for hit in hits]


def model_alone(collection, level="features"):
    return {block["name"]: float(block["name"] == "model") for block in collection.info()[level]}


@pytest.mark.parametrize(
    ("family", "layout"),
    [
        ("clip", "Xenova"),
        ("clip", "Qdrant"),
        ("clip", "one file"),
        ("siglip", "Xenova"),
        ("siglip2", "Xenova"),
    ],
)
def test_distances_are_those_of_the_publishers_code(
    toys, family, layout, collection, photos, tmp_path
):
    toy = toys[family]
    collection.index(photos, model=toy.save(tmp_path / "model", layout))
    for phrase in PHRASES:
        hits = collection.search(text=phrase)
        expected = [np.linalg.norm(toy.picture(hit.path) - toy.text(phrase)) for hit in hits]
        assert [hit.distance for hit in hits] == pytest.approx(expected, abs=1e-3)
        assert len(hits) == 13


def test_words_mix_with_marks_and_filters(collection, photos, clip):
    collection.index(photos, model=clip)
    red, blue = photos / "red0.png", photos / "blue0.png"
    for colour in COLOURS:
        assert stems(collection.search(text=colour, k=4)) == [colour] * 4
    assert stems(collection.search(text=["red", "blue"], k=1)) == ["purple"]
    assert stems(collection.search(text="red"))[4] == "purple"
    assert stems(collection.search(text="red", not_text="blue"))[-4:] == ["blue"] * 4
    assert stems(collection.search(text="red", unlike=blue))[-3:] == ["blue"] * 3
    assert stems(collection.search(red, text="blue", k=1)) == ["purple"]
    assert stems(collection.search(red, not_text="blue"))[-4:] == ["blue"] * 4
    assert stems(collection.search(text="red", under=blue)) == ["blue"]
    for learner in ("auto", "mars", "mindreader"):
        marks = {"like": [red, photos / "red1.png"], "unlike": photos / "green0.png"}
        hits = collection.search(text="red", learner=learner, **marks)
        assert stems(hits)[:3] == ["red", "red", "purple"]


def test_words_find_the_moment_of_a_video(cli, clip, tmp_path):
    sources = [("-f", "lavfi", "-i", f"color={name}:160x120:d=2") for name in ("red", "blue")]
    tool("ffmpeg", "-v", "error", *sources[0], *sources[1], "-lavfi", "concat", tmp_path / "a.avi")
    cli("index", tmp_path / "a.avi", "--model", clip)
    assert cli.hits("--text", "red")[0]["time"] < 2 <= cli.hits("--text", "blue")[0]["time"]


def test_saved_searches_keep_words_and_outlive_a_new_model(cli, photos, clip):
    cli("index", photos)
    cli("search", photos / "red0.png", "--save", "old")
    assert cli("index", "--model", clip)["updated"] == 13
    assert cli("index")["unchanged"] == 13
    mixed = cli.hits(photos / "red0.png", "--text", "blue")
    assert cli.hits("--resume", "old", "--text", "blue") == mixed == cli.hits("--resume", "old")
    green = cli.hits("--text", "green", "--not-text", "red", "--save", "new")
    assert cli.hits("--resume", "new") == green


def test_words_without_a_model_name_the_command_that_adds_one(cli, photos, clip):
    cli("index", photos)
    suggested = cli("models")["recommended"][0]["name"]
    assert f"index --model {suggested}" in cli.error("search", "--text", "red")
    (clip / "tokenizer.json").unlink()
    assert "tokenizer" in cli("index", "--model", clip)["warnings"][0]
    assert "does not read words" in cli.error("search", "--text", "red")
    assert "empty" in cli.error("search", "--text", " ", status=2)
    assert "not a listed model" in cli.error("models", "--use", clip, status=2)
    assert cli("models", "--use", "none")["current"] is None


def test_a_model_that_has_gone_or_changed_is_never_mixed_in(cli, photos, clip, tmp_path):
    cli("index", photos, "--model", clip)
    before = cli.hits(photos / "red0.png")
    new = save(tmp_path / "new.png", scene(99))
    moved = clip.rename(tmp_path / "moved")
    assert cli.hits(photos / "red0.png") == before
    assert f"index --model {clip}" in cli.error("index", new)
    Toy("clip", seed=1).save(clip)
    assert "has changed" in cli.error("index", new)
    assert "has changed" in cli.error("search", "--text", "red")
    report = cli("index", "--model", moved)
    assert (report["updated"], report["unchanged"], report["skipped"]) == (1, 13, [])


def test_what_is_no_model_is_refused(cli, photos, clip, tmp_path):
    index = ("index", photos, "--model")
    assert "neither a folder" in cli.error(*index, "../nothing/here", status=2)
    assert "name the model's folder" in cli.error(*index, clip / "config.json", status=2)
    assert "neither an ONNX file" in cli.error(*index, photos)
    (clip / "onnx" / "vision_model.onnx").write_text("version https://git-lfs.github.com/spec/v1")
    assert "vision_model.onnx" in cli.error(*index, clip)
    (clip / "preprocessor_config.json").write_text('{"size": 0}')
    assert "preprocessor_config.json: sizes" in cli.error(*index, clip)
    assert cli("models")["current"] is None


@pytest.mark.parametrize("output", ["last_hidden_state", "map"])
def test_a_tile_is_the_mean_of_its_patches(toys, output, collection, tmp_path):
    toy, folder = toys["siglip"], tmp_path / "plain"
    save_network(folder / "any name.onnx", toy.picture_half(output))
    (folder / "preprocessor_config.json").write_text(json.dumps(toy.steps))
    pixels = scene(3, 400, 256)
    path = save(tmp_path / "scene.png", pixels)
    collection.index(path, model=folder, tiles=True)

    whole = np.pad(pixels[:, :384], ((0, 0), (0, 128), (0, 0)), "symmetric")
    squares = [
        Image.fromarray(part).resize((SIDE, SIDE), Image.BICUBIC) for part in np.hsplit(whole, 2)
    ]
    tiles = np.hstack([toy.patches(square) for square in squares])
    stranger = save(tmp_path / "stranger.bmp", pixels)
    weight = model_alone(collection, "tile_features")
    hits = collection.search(f"{stranger}#xywh=320,64,64,64", tiles=True, weight=weight, k=24)
    expected = [
        np.linalg.norm(unit(tiles[hit.region[1] // 64, hit.region[0] // 64]) - unit(tiles[1, 5]))
        for hit in hits
    ]
    assert [hit.distance for hit in hits] == pytest.approx(expected, abs=5e-3)
    assert (len(hits), hits[0].distance) == (24, pytest.approx(0, abs=1e-6))


@pytest.mark.parametrize("name", ["preprocessor_config.json", "processor_config.json"])
def test_null_settings_and_a_processors_settings_are_read(name, cli, photos, clip):
    cli("index", photos, "--model", clip)
    steps = json.loads((clip / "preprocessor_config.json").read_text())
    (clip / "preprocessor_config.json").unlink()
    unset = dict.fromkeys(["do_rescale", "rescale_factor", "do_normalize", "do_center_crop"])
    steps = {**unset, **steps, "size": {"height": None, "width": None, **steps["size"]}}
    nested = {"image_processor": steps, "processor_class": "CLIPProcessor"}
    (clip / name).write_text(json.dumps(nested if name.startswith("processor") else steps))
    report = cli("index", "--model", clip)
    assert (report["unchanged"], report["warnings"]) == (13, [])


def test_a_lack_of_memory_is_not_blamed_on_the_network(cli, photos, tmp_path):
    nodes = [
        helper.make_node("ReduceMean", ["pixel_values"], ["mean"]),
        helper.make_node("Expand", ["mean", "vast"], ["image_embeds"]),
    ]
    pixels = helper.make_tensor_value_info("pixel_values", TensorProto.FLOAT, list("nchw"))
    half = Half(nodes, [pixels], ["image_embeds"], vast=[1, 1, 2**25, 2**25])
    save_network(tmp_path / "vast" / "model.onnx", half)
    assert "ran out of memory" in cli.error("index", photos, "--model", tmp_path / "vast")
