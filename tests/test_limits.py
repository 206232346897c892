"""Input past a limit of docs/limits.md is refused by name, with little memory and processor time.

Both are capped by the system, so the tests do not depend on how busy the machine is.
"""

import json
import resource
import struct
import subprocess
import zlib

import pytest
from conftest import SANITIZED, Command
from scenery import album, raster, scene, skipped

MIB = 1 << 20


def cap():
    if SANITIZED:
        return  # a sanitizer reserves terabytes
    resource.setrlimit(resource.RLIMIT_DATA, (512 * MIB, 512 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (3, 3))


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    top = tmp_path_factory.mktemp("limits")
    cli = Command(top / "collection")
    cli("index", album(top / "photos", 3), "--tiles")
    for number, name in enumerate(["land", "water"]):
        cli("mark", top / "photos" / f"{number}.jpg#xywh=0,0,192,64", "--as", name)
    cli("train")
    (top / "deep.json").write_text('{"a":' + "[" * 5_000_000)
    (top / "wide.json").write_text(json.dumps({f"key{n}": n for n in range(500_000)}))
    (top / "classes.csv").write_text("".join(f"class{n},{n}\n" for n in range(251)))
    for name in ["huge.json", "huge.csv", "huge.labeller"]:
        with (top / name).open("wb") as sparse:
            sparse.truncate(100 << 30)
    return top


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("search photos/0.jpg -k 1000001", "1000000"),
        ("search photos/0.jpg -k 1e30", "within the limits"),
        ("search photos/0.jpg --threads 100000", "1024"),
        ("search photos/0.jpg#xywh=0,0,99999999999,8 --tiles", "xywh"),
        ("search photos/0.jpg --among deep.json", "deep.json: is nested more than 64 deep"),
        ("search photos/0.jpg --among wide.json", "wide.json: has an object of more than 4096"),
        ("search photos/0.jpg --among huge.json", "huge.json: is larger than the limit"),
        ("search photos/0.jpg --among /dev/zero", "/dev/zero: is not a regular file"),
        ("search --layout huge.csv", "huge.csv: is larger than the limit"),
        ("restore deep.json", "no backup: it is nested more than 64 deep"),
        ("labellers --import huge.labeller", "huge.labeller: is larger than the limit"),
        ("train --images photos --masks photos --classes huge.csv", "huge.csv: is larger"),
        ("train --images photos --masks photos --classes classes.csv", "250"),
        ("index photos --tile-size 100000", "512"),
    ],
)
def test_an_option_or_a_file_past_its_limit_is_refused(top, words, cause):
    cli = Command(top / "collection")
    threads = [] if "--threads" in words else ["--threads", "2"]  # each has a stack
    line = cli.line(*words.split(), *threads)
    done = subprocess.run(line, cwd=top, preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode in (1, 2) and cause in done.stderr, done.stderr


def png_claiming(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(bytes(MIB))
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")


def test_a_picture_past_the_limit_is_skipped_and_the_rest_indexed(cli, tmp_path):
    photos = album(tmp_path / "photos", 1)
    (photos / "bomb.png").write_bytes(png_claiming(900_000, 900_000))
    report = cli("index", photos, "--tiles", "--threads", 1, preexec_fn=cap)
    assert report["added"] == 1
    assert "900000 × 900000" in skipped(report)["bomb.png"].replace(",", "")


def test_nothing_opens_a_network_socket(top, tmp_path, faults):
    cli = Command(tmp_path / "collection")
    sockets = tmp_path / "sockets"
    environment = faults(SOCKETS=sockets) | {"PROJ_NETWORK": "ON"}
    files = album(tmp_path / "files", 1)
    address = "http://127.0.0.1:9/a"
    (files / "list.m3u8").write_text(
        f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}.ts\n"
    )
    (files / "virtual.tif").write_text(
        '<VRTDataset rasterXSize="8" rasterYSize="8"><VRTRasterBand dataType="Byte" band="1">'
        f"<SimpleSource><SourceFilename>/vsicurl/{address}.tif</SourceFilename></SimpleSource>"
        "</VRTRasterBand></VRTDataset>"
    )
    nad27 = ("-a_srs", "EPSG:26714", "-a_ullr", 500_000, 4_000_000, 501_920, 3_998_720)
    raster(files / "needs_a_grid.tif", scene(1, 192, 128), *nad27, place=False)
    ring = [[-99, 36], [-98, 36], [-98, 37], [-99, 36]]
    area = {"type": "Polygon", "coordinates": [ring]}
    feature = {"type": "Feature", "properties": {"class": "land"}, "geometry": area}
    link = {"type": "link", "properties": {"href": address, "type": "proj4"}}
    polygons = tmp_path / "areas.geojson"
    polygons.write_text(
        json.dumps({"type": "FeatureCollection", "crs": link, "features": [feature]})
    )

    assert cli("index", files, "--tiles", env=environment)["added"] == 2
    cli("merge", top / "collection", env=environment)
    cli("search", files / "0.jpg", "--sheet", tmp_path / "sheet.jpg", env=environment)
    cli("label", files / "needs_a_grid.tif", "--out", tmp_path / "maps", env=environment)
    for command in ["duplicates", "models", "check"]:
        cli(command, env=environment)
    for refused in [
        ["search", address + ".jpg"],
        ["index", f"/vsicurl/{address}.tif"],
        ["train", "--images", files / "needs_a_grid.tif", "--polygons", polygons],
    ]:
        subprocess.run(cli.line(*refused), env=environment, capture_output=True)
    assert not sockets.exists()

    # The one that does is seen.
    serving = cli.line("serve", "--no-browser", "--port", 0)
    with subprocess.Popen(serving, env=environment, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        server.terminate()
    assert sockets.exists()
