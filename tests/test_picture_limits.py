"""Absurd pictures are refused before they cost much, and merely large ones are not."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from scenery import add_strangers, assert_twins, save, scene, skipped, tool

from bench.harness import peak_memory


def encoded(kind, pixels=None, **options):
    file = io.BytesIO()
    Image.fromarray(scene(1, 32, 32) if pixels is None else pixels).save(file, kind, **options)
    return file.getvalue()


def altered(content, after, offset, layout, *values):
    """Overwrites some fields, which lie `offset` bytes on from the first `after`."""
    content = bytearray(content)
    struct.pack_into(layout, content, content.index(after) + offset, *values)
    return bytes(content)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width, height, interlaced=0):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, interlaced))
    return encoded("PNG")[:8] + header + encoded("PNG")[33:]


def with_chunks(content, chunks):
    return content[:33] + chunks + content[33:]


def text_chunk(text):
    return chunk(b"zTXt", b"Comment\0\0" + zlib.compress(text))


def jpeg(side, progressive):
    frame = b"\xff\xc2" if progressive else b"\xff\xc0"
    return altered(encoded("JPEG", progressive=progressive), frame, 5, ">HH", side, side)


def jpeg2000(side, tile, bands=3):
    content = altered(encoded("JPEG2000", no_jp2=True), b"\xff\x51", 6, ">II", side, side)
    content = altered(content, b"\xff\x51", 22, ">II", tile, tile)
    content = altered(content, b"\xff\x51", 2, ">H", 38 + 3 * bands)
    return content[:40] + struct.pack(">H", bands) + b"\7\1\1" * bands + content[51:]


def gif(side):
    content = altered(encoded("GIF"), b"GIF8", 6, "<HH", side, side)
    return altered(content, b",\0\0\0\0", 5, "<HH", side, side)


def bombs():
    """Each file's content, and words of the reason for refusing it."""
    text = text_chunk(bytes(7 << 20)) * 300
    deep = scene(1, 32, 32)[..., 0].astype(np.uint16)
    webp = encoded("WEBP", lossless=True)
    return {
        "vast.png": (png(90_000, 90_000), "2,000 megapixels"),
        "wide.png": (png(900_000, 50), "250,000 a side"),
        "blank.png": (png(16_000, 16_000, interlaced=1), "blank or damaged"),
        "text.png": (with_chunks(encoded("PNG"), text), "metadata"),
        "deep text.png": (with_chunks(encoded("PNG", deep), text), "metadata"),
        "vast.jpg": (jpeg(65_000, progressive=False), "2,000 megapixels"),
        "blank.jpg": (jpeg(17_000, progressive=True), "blank or damaged"),
        "blank.webp": (altered(webp, b"VP8L", 9, "<I", 16_000 << 14 | 16_000), "blank or damaged"),
        "blank.gif": (gif(16_000), "blank or damaged"),
        "vast.bmp": (altered(encoded("BMP"), b"BM", 18, "<ii", 60_000, 60_000), "2,000 megapixels"),
        "blank.j2k": (jpeg2000(60_000, 60_000), "blank or damaged"),
        "tiles.j2k": (jpeg2000(4000, 16), "truncated"),
        "bands.j2k": (jpeg2000(4000, 400, bands=4000), "tiles times its bands"),
        "vast.avif": (altered(encoded("AVIF"), b"ispe", 8, ">II", 60_000, 60_000), "exceeds"),
        "boast.avif": (altered(encoded("AVIF"), b"ispe", 8, ">II", 7000, 7000), "claims"),
        "short.ppm": (b"P3 7000 7000 255\n1 2 3\n", "truncated"),
    }


# The width and height, bands and block side of rasters that store no block.
HOLLOW_RASTERS = {
    "vast.tif": (500_000, 1, 4096, "100,000 megapixels"),
    "blank.tif": (300_000, 1, 4096, "blank or damaged"),
    "bands.tif": (64, 60_000, 16, "60,000 bands"),
    "cube.tif": (4000, 5000, 256, "blank or damaged"),
    "block.tif": (64, 200, 3200, "blocks are too large"),
}


def test_absurd_pictures_are_refused_in_little_memory(cli, tmp_path):
    (folder := tmp_path / "absurd").mkdir()
    expected = {}
    for name, (content, words) in bombs().items():
        (folder / name).write_bytes(content)
        expected[name] = words
    for name, (side, bands, block, words) in HOLLOW_RASTERS.items():
        options = ["SPARSE_OK=YES", "TILED=YES", f"BLOCKXSIZE={block}", f"BLOCKYSIZE={block}"]
        shape = ["-outsize", side, side, "-bands", bands]
        tool("gdal_create", *shape, *(w for o in options for w in ("-co", o)), folder / name)
        expected[name] = words

    peak = peak_memory(*cli.line("index", folder, "--tiles"))
    reasons = skipped(cli("info"))
    assert reasons.keys() == expected.keys()
    assert {name: reasons[name] for name in expected if expected[name] not in reasons[name]} == {}
    assert peak.largest_process < 500


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    add_strangers(tmp_path / "photos")
    return tmp_path / "photos"


def test_pictures_with_much_metadata_are_read(cli, folder, tmp_path):
    photoshop_layers = 37724
    save(folder / "layers.tif", scene(1), tiffinfo={photoshop_layers: bytes(55 << 20)})
    profile = text_chunk(np.random.default_rng(0).bytes(200_000).hex().encode())
    (folder / "profiles.png").write_bytes(with_chunks(encoded("PNG", scene(1)), profile * 3))
    numbers = " ".join(map(str, scene(1).flat))
    (folder / "text.ppm").write_text(f"P3\n# a comment\n320 240\n255\n{numbers}\n")
    assert cli("index", folder)["skipped"] == []
    names = ["layers.tif", "profiles.png", "text.ppm"]
    assert_twins(cli, save(tmp_path / "twin.png", scene(1)), names, 0.01)


def test_pictures_of_any_shape_or_none_to_see_are_indexed(cli, folder):
    noise = np.random.default_rng(0)
    for height, width in [(1, 1), (1, 60_000), (60_000, 1), (2, 3), (70, 20_000)]:
        for extension in ("png", "jpg", "tif"):
            pixels = noise.integers(0, 255, (height, width, 3), np.uint8)
            save(folder / f"{width}x{height}.{extension}", pixels)
    save(folder / "clear.png", np.zeros((80, 80, 4), np.uint8))
    save(folder / "black.png", np.zeros((80, 80), np.uint8))
    assert cli("index", folder, "--tiles")["skipped"] == []
    for name in ("1x1.png", "60000x1.jpg", "clear.png", "black.png"):
        distances = [hit["distance"] for hit in cli.hits(folder / name, "-k", 100)]
        assert len(distances) == 24
        assert np.isfinite(distances).all()
