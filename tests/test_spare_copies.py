"""Whoever deletes every file that `duplicates` does not call best loses nothing."""

import csv
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFilter, ImageOps, PngImagePlugin
from scenery import raster, save, scene, tool

import quadrat
from bench.planted_copies import ALTERATIONS, save_altered

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="{tool}">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag>{words}</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "files"
    path.mkdir()
    return path


def photo(seed, width=320, height=240):
    """With edges and texture at every scale, as a lens gives them."""
    chance = np.random.default_rng(seed)
    across, down = np.meshgrid(np.fft.fftfreq(width), np.fft.fftfreq(height))
    spectrum = np.fft.fft2(chance.standard_normal((height, width)))
    texture = np.fft.ifft2(spectrum / (np.hypot(across, down) + 0.02)).real
    pixels = 0.6 * scene(seed, width, height) + 45 + 16 * (texture / texture.std())[..., None]
    return pixels.clip(1, 254).astype(np.uint8)


def members(result):
    return {Path(file["path"]).name: file for group in result["details"] for file in group}


def roles(result):
    """Also checks that a script which keeps the first of each group keeps every best."""
    for items, files in zip(result["groups"], result["details"], strict=True):
        assert items == [file["item"] for file in files]
        assert [file["role"] == "best" for file in files] == [True] + [False] * (len(files) - 1)
        assert ["reason" in file for file in files] == [True] + [False] * (len(files) - 1)
    return {name: file["role"] for name, file in members(result).items()}


def judged(cli, folder):
    cli("index", folder)
    return cli("duplicates")


def bests(cli, folder):
    return {name for name, role in roles(judged(cli, folder)).items() if role == "best"}


def test_no_alteration_beats_its_original(cli, folder):
    chance = random.Random(3)
    for seed, kind in enumerate(ALTERATIONS):
        original = save(folder / f"{kind}.jpg", photo(seed), quality=80)
        save_altered(original, kind, folder / f"{kind}, altered", chance)
    found = {Path(name).stem: role for name, role in roles(judged(cli, folder)).items()}
    assert {found.get(kind, "best") for kind in ALTERATIONS} == {"best"}
    plain = ["reduced", "grey", "framed", "enlarged", "cropped", "converted to PNG"]
    plain += ["saved at a lower quality", "saved at a higher quality"]
    assert {kind for kind in plain if found[f"{kind}, altered"] != "copy"} == set()


@pytest.mark.parametrize("extension", ["jpg", "png", "webp"])
def test_false_detail_makes_no_original_spare(cli, folder, extension):
    def enlarged(image, scale, how=Image.Resampling.LANCZOS):
        return image.resize((int(scale * image.width), int(scale * image.height)), how)

    def sharpened(image):
        return image.filter(ImageFilter.UnsharpMask(2, 80, 0))

    def grainy(image):
        grain = np.random.default_rng(0).normal(0, 4, (image.height, image.width, 1))
        return Image.fromarray((image + grain).clip(0, 255).astype(np.uint8))

    alterations = {
        "blocky": lambda image: enlarged(image, 1.5, Image.Resampling.NEAREST),
        "sharpened": lambda image: sharpened(enlarged(image, 1.5)),
        "sharpened and doubled": lambda image: sharpened(enlarged(image, 2)),
        "grainy": grainy,
        "grainy and doubled": lambda image: grainy(enlarged(image, 2)),
    }
    for seed, (kind, alter) in enumerate(alterations.items()):
        with Image.open(save(folder / f"{kind}.{extension}", photo(seed), quality=90)) as original:
            alter(original).save(folder / f"{kind}, altered.jpg", quality=95)
    assert bests(cli, folder) >= {f"{kind}.{extension}" for kind in alterations}


def test_each_copy_says_what_it_lacks(cli, folder):
    original = Image.fromarray(photo(1))
    original.save(folder / "original.png")
    original.convert("L").save(folder / "grey.png")
    original.crop((30, 20, 300, 230)).save(folder / "cropped.png")
    original.resize((160, 120)).save(folder / "smaller.png")
    original.resize((640, 480)).save(folder / "enlarged.png")
    ImageOps.expand(original, 16, "white").save(folder / "has a border.png")
    original.save(folder / "compressed again.jpg")
    [[best, *spares]] = judged(cli, folder)["details"]
    assert Path(best["path"]).name == "original.png"
    assert len(spares) == 6
    for file in spares:
        assert Path(file["path"]).stem in file["differences"]


def test_where_neither_holds_all_both_are_best_everywhere(cli, folder):
    original = Image.fromarray(photo(1))
    original.convert("L").save(folder / "large and grey.png")
    original.resize((160, 120)).save(folder / "small in colour.png")
    result = judged(cli, folder)
    assert set(roles(result).values()) == {"best"}
    assert [group[0]["family"] for group in result["details"]] == [1, 1]
    assert members(result)["small in colour.png"]["differences"] == ["in colour", "smaller"]
    assert (result["spare"], result["frees"]) == (0, 0)

    rows = csv.DictReader(cli.run("duplicates", "--csv").stdout.splitlines())
    assert [(r["family"], r["group"], r["role"]) for r in rows] == [
        ("1", "1", "best"),
        ("1", "2", "best"),
    ]
    lines = cli.run("duplicates").stdout.splitlines()
    assert [line.split()[0] for line in lines[:2]] == ["best", "best"]
    assert [len(g) for g in quadrat.Collection(cli.collection).duplicates().groups] == [1, 1]


def test_a_speck_in_a_large_picture_keeps_both(cli, folder):
    pixels = np.array(Image.fromarray(photo(1)).resize((2400, 1800)))
    save(folder / "dusty.bmp", pixels)
    pixels[1700, 100] ^= 16
    save(folder / "retouched.bmp", pixels)
    assert bests(cli, folder) == {"dusty.bmp", "retouched.bmp"}


def keywords(*words, tool="one"):
    return XMP.format(tool=tool, words="".join(f"<rdf:li>{w}</rdf:li>" for w in words)).encode()


def test_keywords_outweigh_a_stray_download(cli, folder):
    software = Image.Exif()
    software[ExifTags.Base.Software] = "an editor"
    save(folder / "a download.jpg", photo(1), exif=software)
    save(folder / "one keyword.jpg", photo(1), xmp=keywords("heron", tool="another"))
    save(folder / "the master.jpg", photo(1), xmp=keywords("heron", "dusk"))
    save(folder / "other keywords.jpg", photo(1), xmp=keywords("egret"))
    assert bests(cli, folder) == {"the master.jpg", "other keywords.jpg"}


def test_whatever_is_embedded_is_kept(cli, folder):
    plain = save(folder / "plain.jpg", photo(1)).read_bytes()
    record = b"\x1c\x02\x19\x00\x05heron"
    iptc = b"Photoshop 3.0\x008BIM\x04\x04\x00\x00" + len(record).to_bytes(4) + record
    segment = b"\xff\xed" + (len(iptc) + 2).to_bytes(2) + iptc
    (folder / "iptc.jpg").write_bytes(plain[:2] + segment + plain[2:])
    (folder / "motion photo.jpg").write_bytes(plain + b"\x00\x00\x00\x18ftypmp42 and a clip")
    prompt = PngImagePlugin.PngInfo()
    prompt.add_text("parameters", "a heron at dusk")
    Image.open(folder / "plain.jpg").save(folder / "text.png", pnginfo=prompt)
    assert bests(cli, folder) == {"iptc.jpg", "motion photo.jpg", "text.png"}


def test_depth_and_transparency_count(cli, folder):
    pixels = photo(1)
    save(folder / "8 bits.png", pixels)
    deep = 257 * pixels.astype(np.uint16)
    raster(folder / "16 bits.tif", deep, "-co", "PHOTOMETRIC=RGB", place=False)
    alpha = np.full((*pixels.shape[:2], 1), 255, np.uint8)
    save(folder / "opaque.png", np.dstack([pixels, alpha]))
    alpha[:2] = 250
    save(folder / "translucent.png", np.dstack([pixels, alpha]))
    assert bests(cli, folder) == {"16 bits.tif", "translucent.png"}


@pytest.mark.parametrize("sidecar", ["scene.tif.aux.xml", "scene.tfw"])
def test_a_raster_with_a_sidecar_beats_its_thumbnail(cli, folder, sidecar):
    raster(folder / "scene.tif", photo(1, 640, 480))
    Image.fromarray(photo(1, 640, 480)).resize((200, 150)).save(folder / "thumbnail.jpg")
    is_world_file = sidecar.endswith("w")
    (folder / sidecar).write_text("10\n0\n0\n-10\n5\n5\n" if is_world_file else "<PAMDataset/>")
    result = judged(cli, folder)
    assert roles(result) == {"scene.tif": "best", "thumbnail.jpg": "copy"}
    assert members(result)["scene.tif"]["bytes"] == (folder / "scene.tif").stat().st_size
    assert "not georeferenced" in members(result)["thumbnail.jpg"]["differences"]


def test_every_band_counts(cli, folder):
    six = np.dstack([photo(1), photo(2)]).astype(np.uint16) * 10
    raster(folder / "six.tif", six)
    raster(folder / "three.tif", np.ascontiguousarray(six[..., :3]))
    six[100, 100, 5] += 1
    raster(folder / "six, corrected.tif", six)
    cli("index", folder, "--bands", "1,2,3")
    assert roles(cli("duplicates")) == {
        "six.tif": "best",
        "six, corrected.tif": "best",
        "three.tif": "copy",
    }


def test_the_same_pixels_of_another_place_are_kept(cli, folder):
    raster(folder / "fine.tif", photo(1), metres=10)
    raster(folder / "coarse.tif", photo(1), metres=30)
    assert bests(cli, folder) == {"fine.tif", "coarse.tif"}


def test_a_file_is_kept_for_its_sidecar_or_its_clip(cli, folder):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2020:05:17 10:00:00"
    for name in ["bare", "rated", "rated alike", "live"]:
        os.utime(save(folder / f"{name}.jpg", photo(1), exif=exif), (1e9, 1e9))
    (folder / "rated.xmp").write_bytes(keywords("heron"))
    (folder / "rated alike.jpg.xmp").write_bytes(keywords("heron"))
    date = "com.apple.quicktime.creationdate=2020-05-17T10:00:00"
    taken = ("-metadata", date, "-movflags", "use_metadata_tags", "-c:v", "mpeg4")
    ffmpeg("-loop", 1, "-i", folder / "live.jpg", "-t", 2, *taken, folder / "live.mov")
    assert bests(cli, folder) == {"rated.jpg", "live.jpg"}


def test_a_file_that_is_away_is_not_spare_and_makes_none_spare(cli, folder):
    (folder / "drive").mkdir()
    shutil.copy(save(folder / "drive/original.png", photo(1)), folder / "drive/backup.png")
    Image.fromarray(photo(1)).resize((160, 120)).save(folder / "small.png")
    assert bests(cli, folder) == {"original.png"}
    (folder / "drive").rename(folder.parent / "unplugged")
    result = cli("duplicates")
    assert roles(result) == {"original.png": "best", "backup.png": "best", "small.png": "best"}
    assert members(result)["original.png"]["state"] == "missing"


def test_a_file_that_was_overwritten_is_no_longer_the_same(cli, folder):
    shutil.copy2(save(folder / "a.bmp", photo(1)), folder / "b.bmp")
    assert roles(judged(cli, folder)) == {"a.bmp": "best", "b.bmp": "same"}
    before = (folder / "b.bmp").stat()
    os.utime(save(folder / "b.bmp", photo(2)), ns=(before.st_atime_ns, before.st_mtime_ns))
    result = cli("duplicates")
    assert result["groups"] == []
    assert "b.bmp" in result["warnings"][0]


def test_links_free_no_space(cli, folder):
    original = save(folder / "file.png", photo(1))
    os.link(original, folder / "hard link.png")
    (folder / "a.png").symlink_to(original)
    shutil.copy2(original, folder / "true copy.png")
    result = judged(cli, folder)
    assert {
        name: (f["role"], f.get("link"), f["frees"]) for name, f in members(result).items()
    } == {
        "file.png": ("best", "hard", 0),
        "hard link.png": ("same", "hard", 0),
        "a.png": ("same", "symbolic", 0),
        "true copy.png": ("same", None, original.stat().st_size),
    }
    assert "a hard link: deleting it frees no space" in cli.run("duplicates").stdout


def test_a_chain_of_crops_is_no_family(cli, folder):
    wide = photo(1, 320 + 27 * 20, 240)
    for step in range(28):
        save(folder / f"{step}.png", wide[:, 20 * step : 20 * step + 320])
    result = judged(cli, folder)
    assert set(roles(result).values()) == {"best"}
    firsts = {}
    for [file] in result["details"]:
        step = int(Path(file["path"]).stem)
        assert abs(step - firsts.setdefault(file["family"], step)) * 20 <= 0.15 * 320 + 8


def ffmpeg(*arguments):
    tool("ffmpeg", "-v", "error", *arguments)


def test_sound_and_subtitles_count(cli, folder, tmp_path):
    still = save(tmp_path / "still.png", photo(1, 480, 240))
    pan = ("-loop", 1, "-i", still, "-vf", "crop=320:240:n:0", "-t", 5, "-r", 10)
    mute = folder / "mute.mkv"
    ffmpeg(*pan, "-c:v", "mpeg4", "-q:v", 2, mute)
    for name, hertz in [("sound", 440), ("dubbed", 1200)]:
        tone = ("-f", "lavfi", "-i", f"sine={hertz}:d=5")
        ffmpeg("-i", mute, *tone, "-c:v", "copy", "-c:a", "flac", folder / f"{name}.mkv")
    (tmp_path / "words.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nA heron\n")
    ffmpeg("-i", mute, "-i", tmp_path / "words.srt", "-c", "copy", folder / "subtitled.mkv")
    smaller = ("-vf", "scale=160:120", "-c:v", "mpeg4", "-q:v", 4, "-c:a", "aac", "-b:a", "24k")
    ffmpeg("-i", folder / "sound.mkv", *smaller, folder / "smaller.mp4")
    result = judged(cli, folder)
    assert roles(result) == {
        "sound.mkv": "best",
        "dubbed.mkv": "best",
        "subtitled.mkv": "best",
        "mute.mkv": "copy",
        "smaller.mp4": "copy",
    }


@pytest.mark.parametrize("kind", ["webp", "png", "tif"])
def test_every_frame_and_page_counts(cli, folder, kind):
    def write(name, seeds, size=(160, 120)):
        first, *rest = (Image.fromarray(photo(seed, 160, 120)).resize(size) for seed in seeds)
        path = folder / f"{name}.{kind}"
        first.save(path, save_all=True, append_images=rest, duration=200, lossless=True)

    write("original", [1, 2, 3, 4])
    write("smaller", [1, 2, 3, 4], (120, 90))
    write("other ending", [1, 2, 3, 5])
    write("other order", [1, 3, 2, 4])
    save(folder / "first frame.png", photo(1, 160, 120))
    assert roles(judged(cli, folder)) == {f"original.{kind}": "best", f"smaller.{kind}": "copy"}
