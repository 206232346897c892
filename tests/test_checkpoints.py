"""Models that quadrat builds from a checkpoint, and what it prepares of them."""

import json
import shutil
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from PIL import Image
from scenery import save, scene
from toy_checkpoints import Checkpoint
from toy_models import PHRASES, SIDE

import quadrat

STORED = Path(__file__).parent / "stored" / "0.1.0" / "dinov2"
pytestmark = pytest.mark.usefixtures("downloads")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for seed in range(4):
        save(folder / f"{seed}.png", scene(seed, SIDE, SIDE))
    return folder


@pytest.fixture
def siglip(tmp_path):
    return Checkpoint("siglip").save(tmp_path / "siglip")


def embeddings(folder):
    vectors = quadrat.Collection(folder).vectors()
    return dict(zip(vectors.items, vectors.values[:, vectors.features["model"]], strict=True))


@pytest.mark.parametrize(
    ("family", "dtype"),
    [
        ("siglip", np.float32),
        ("clip", np.float16),
        ("siglip", ml_dtypes.bfloat16),
        ("dinov2", "f4"),
    ],
)
@pytest.mark.parametrize(("precision", "tolerance"), [(":float", 1e-4), ("", 0.06)])
def test_a_checkpoint_computes_what_its_towers_do(
    family, dtype, precision, tolerance, cli, photos, tmp_path
):
    toy = Checkpoint(family)
    collection = quadrat.Collection(cli.collection)
    collection.index(photos, model=f"{toy.save(tmp_path / 'model', dtype)}{precision}")
    found = embeddings(cli.collection)
    assert len(found) == 4
    for path, vector in found.items():
        assert np.linalg.norm(vector - toy.picture(Image.open(path))) < tolerance
    for phrase in PHRASES if family != "dinov2" else ():
        hits = collection.search(text=phrase)
        expected = [np.linalg.norm(found[hit.path] - toy.text(phrase)) for hit in hits]
        assert [hit.distance for hit in hits] == pytest.approx(expected, abs=tolerance / 3)


@pytest.mark.filterwarnings("ignore::quadrat.CollectionWarning")  # of the offline pictures
@pytest.mark.parametrize("how", ["named", "inherited"])
def test_vectors_of_a_former_arithmetic_serve_until_the_next_index(
    how, cli, downloads, tmp_path, monkeypatch
):
    """0.2.0 wrote these catalogues, of the stored picture and its mirror image."""
    cli.collection.mkdir()
    stored = STORED.parents[1] / "0.2.0" / "int8-v1" / f"{how}.sqlite"
    shutil.copy(stored, cli.collection / "catalog.sqlite")
    (hit,) = cli.hits("/srv/photos/a.png")
    assert (hit["item"], hit["distance"]) == (
        "/srv/photos/b.png",
        pytest.approx(0.222597, abs=1e-5),
    )
    former = embeddings(cli.collection)["/srv/photos/a.png"]
    expected = json.loads((STORED / "expected.json").read_text())["vector"]
    assert former.tolist() == pytest.approx(expected, abs=0.01)

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (shutil.copytree(STORED, downloads / "maker" / "dinov2") / ".complete").touch()
    stranger = save(tmp_path / "stranger.png", scene(1))
    assert "`quadrat index --model maker/dinov2`" in cli.run("search", stranger).stderr
    picture = STORED / "picture.png"
    cli("index", picture)
    quadrat.Collection(tmp_path / "new").index(picture, model=STORED)
    renewed = embeddings(cli.collection)[str(picture)].tolist()
    assert renewed == embeddings(tmp_path / "new")[str(picture)].tolist() != former.tolist()
    assert "--model" not in cli.run("search", stranger).stderr


def test_what_was_prepared_may_be_damaged_lost_or_impossible(cli, photos, siglip, downloads):
    cli("index", photos, "--model", siglip)
    before = cli.hits("--text", "red")
    files = sorted(path for path in downloads.rglob("*") if path.is_file())
    whole = [path.read_bytes() for path in files]
    for number, (path, content) in enumerate(zip(files, whole, strict=True)):
        path.write_bytes(content[:5] if number % 2 else bytes(16) + content[16:])
    assert cli.hits("--text", "red") == before
    cli("index", "--model", siglip)
    assert [path.read_bytes() for path in files] == whole

    shutil.rmtree(downloads)
    downloads.touch()
    assert cli.hits("--text", "red") == before


def test_new_weights_under_an_old_name_are_noticed(cli, photos, siglip):
    cli("index", photos, "--model", siglip)
    Checkpoint("siglip", seed=1).save(siglip)
    assert "has changed" in cli.error("search", "--text", "red")
    assert cli("index", "--model", siglip)["updated"] == 4


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("config.json", b'heads": 2', b'heads": 5', "does not divide"),
        ("config.json", b'size": 72', b'size": 1e99', "intermediate_size is not from"),
        ("config.json", b'size": 72', b'size": 70', "config.json implies [70, 24]"),
        ("config.json", b'size": 72', b'size": "72"', "must be number"),
        ("config.json", b'layers": 2', b'layers": 3', "no floats named"),
        ("config.json", b'"patch_size": 8', b'"patch_size": 80', "0 patches"),
        ("config.json", b'"patch_size"', b'"hidden_act": "relu", "patch_size"', "'relu'"),
        ("model.safetensors", b'"F32"', b'"F16"', "not as long as its shape"),
        ("model.safetensors", b'"data_offsets":[0', b'"data_offsett":[0', "faulty header"),
        ("model.safetensors", b"\0\0\0\0\0\0{", b"\0\0\1\0\0\0{", "not a safetensors file"),
        ("model.safetensors", b"\0\0\0\0\0\0{", b"\x30\0\0\0\0\0{", "is cut short"),
    ],
)
def test_a_faulty_checkpoint_is_refused_with_its_cause(name, old, new, cause, cli, photos, siglip):
    (siglip / name).write_bytes((siglip / name).read_bytes().replace(old, new))
    message = cli.error("index", photos, "--model", siglip)
    assert cause in message
    assert name in message or "model.safetensors" in message


def test_a_classifiers_many_labels_are_no_obstacle(cli, photos, siglip):
    config = json.loads((siglip / "config.json").read_text())
    config["id2label"] = dict.fromkeys(range(21_843), "label")
    (siglip / "config.json").write_text(json.dumps(config), encoding="utf-8-sig")
    assert cli("index", photos, "--model", siglip)["added"] == 4
