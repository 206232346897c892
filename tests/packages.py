"""`./dev packages`: installs quadrat in each way, and uses it where the checkout cannot be seen.

Too slow for `./dev test`. It needs Linux, for a private view of the file system, and micromamba.
"""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
import pytest
from PIL import Image
from scenery import by_name, raster, save, scene, tool

CHECKOUT = Path(__file__).parents[1]
BUILD, CACHE = Path(os.environ["QUADRAT_BUILD"]), Path(os.environ["QUADRAT_CACHE"])

# The user's own programs, without the environment that ./dev has put before them.
USERS_PATH = os.pathsep.join(
    folder for folder in os.get_exec_path() if not {BUILD, CACHE} & {*Path(folder).parents}
)

# Each import loads a system library that the wheel also has, and the two must not mix.
IN_PYTHON = """
import sqlite3, ssl, sys, numpy, PIL.Image, quadrat
photos = quadrat.Collection("second")
photos.index("photos")
hits = photos.search(numpy.asarray(PIL.Image.open("example.png")), k=1)
assert "<img" in hits._repr_html_() and len(photos.vectors()) > 0
assert quadrat.VectorIndex(numpy.eye(3)).search([0, 1, 0], k=1)[1][0] == 1
assert quadrat.__file__.startswith(sys.prefix)
print(hits[0].item)
"""


def run(*command, folder=CHECKOUT):
    ours = ("PYTHONPATH", "PYTHONPYCACHEPREFIX", "CONDA_PREFIX")
    settings = {name: value for name, value in os.environ.items() if name not in ours}
    subprocess.run(command, cwd=folder, env={**settings, "PATH": USERS_PATH}, check=True)


def pip_install(prefix, source):
    run("python3", "-m", "venv", prefix)
    run(prefix / "bin" / "pip", "install", source)


def install_cmake(prefix):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True)


def install_wheel(prefix):
    run("python3", "-m", "pip", "wheel", "--no-deps", "--wheel-dir", prefix.parent, CHECKOUT)
    pip_install(prefix, *prefix.parent.glob("*.whl"))
    (listing,) = prefix.glob("lib/*/site-packages/quadrat-*/licenses/bundled/README.md")
    assert "[libvips]" in listing.read_text()
    assert any((listing.parent / "libvips").iterdir())


def install_folder(prefix):
    pip_install(prefix, ".")


def install_git(prefix):
    pip_install(prefix, f"git+{CHECKOUT.as_uri()}")


def install_conda(prefix):
    tools, channel = prefix.with_name("tools"), prefix.with_name("channel")
    create = ["micromamba", "create", "--yes", "--quiet", "--override-channels"]
    run(*create, "-c", "conda-forge", "-p", tools, "rattler-build")
    recipe = ["--recipe", "packaging/conda", "--output-dir", channel, "--no-build-id"]
    run(tools / "bin" / "rattler-build", "build", *recipe)
    run(*create, "-c", channel.as_uri(), "-c", "conda-forge", "-p", prefix, "quadrat")


class Installed:
    """Runs the prefix's programs, not activated, with empty folders mounted over some others."""

    def __init__(self, prefix, home, hidden):
        self.prefix, self.home = prefix, home
        mount = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1"; shift; done; shift; exec "$@"'
        namespace = [shutil.which("unshare"), "--map-root-user", "--mount"]
        inner_first = sorted((folder for folder in hidden if folder.exists()), reverse=True)
        self.start = [*namespace, "sh", "-ec", mount, "sh", *inner_first, "--"]

    def open(self, program, *arguments):
        line = [*self.start, self.prefix / "bin" / program, *arguments]
        settings = {"PATH": os.defpath, "HOME": str(self.home)}
        return subprocess.Popen(
            line, cwd=self.home, env=settings, stdout=subprocess.PIPE, text=True
        )

    def output(self, *line):
        with self.open(*line) as process:
            text = process.stdout.read()
        assert process.returncode == 0
        return text

    def __call__(self, *arguments):
        return json.loads(self.output("quadrat", *arguments, "--json"))


@pytest.fixture
def home(tmp_path):
    """One scene in every format that needs a plug-in or a data file, and two others."""
    photos = tmp_path / "home" / "photos"
    photos.mkdir(parents=True)
    example = save(photos.with_name("example.png"), scene(1))
    for name in ("same.jpg", "same.heic", "same.avif", "same.jxl"):
        tool("vips", "copy", example, f"{photos / name}[Q=95]")
    raster(photos / "same.tif", scene(1), "-co", "PHOTOMETRIC=RGB")
    raster(photos / "same.jp2", scene(1), "-co", "QUALITY=100")
    film = photos / "same.film.mp4"
    tool("ffmpeg", "-loop", 1, "-i", example, "-t", 1, "-c:v", "libopenh264", film)
    for seed in (2, 3):
        save(photos / f"other{seed}.png", scene(seed))
    return photos.parent


def check_formats(quadrat):
    report = quadrat("index", "photos")
    assert (report["added"], report["skipped"]) == (9, [])
    hits = by_name(quadrat("search", "example.png", "-k", "7", "--sheet", "sheet.png")["hits"])
    assert hits.keys() == {path.name for path in quadrat.home.glob("photos/same.*")}
    for name in ("same.tif", "same.jp2"):
        assert hits[name]["bounds"] == pytest.approx([15, 45.132, 15.041, 45.153], abs=0.001)
    assert quadrat("export", "photos/same.film.mp4#t=0,0.5", "--out", "clip.mp4")["duration"] > 0.4


def check_captions(quadrat):
    """Without a font, every letter is drawn as a box of one width, or not at all."""
    inks = []
    for name in ("iiiiiiii.png", "WWWWWWWW.png"):
        shutil.copy(quadrat.home / "example.png", quadrat.home / name)
        quadrat("search", name, "-k", "1", "--sheet", f"sheet-{name}")
        inks.append(np.asarray(Image.open(quadrat.home / f"sheet-{name}").convert("L"), float))
    backdrop = inks[0][0, 0]
    narrow, wide = (np.abs(ink - backdrop)[inks[0] != inks[1]].sum() for ink in inks)
    assert wide > 2 * narrow > 0


def check_page(quadrat):
    with quadrat.open("quadrat", "serve", "--port", "0", "--no-browser", "--json") as server:
        try:
            started = json.loads(server.stdout.readline())

            def fetch(path, body=None):
                headers = {"Authorization": f"Bearer {started['token']}"}
                request = Request(f"http://127.0.0.1:{started['port']}{path}", body, headers)
                with urlopen(request) as response:
                    return response.read()

            assert b"page.js" in fetch("/")
            assert len(fetch("/page.js")) > 10_000
            query = {"examples": [str(quadrat.home / "photos" / "same.jpg")], "k": 3}
            assert len(json.loads(fetch("/api/search", json.dumps(query).encode()))["hits"]) == 3
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


@pytest.mark.parametrize("kind", ["cmake", "wheel", "folder", "git", "conda"])
def test_package(kind, home, tmp_path):
    prefix = tmp_path / "prefix"
    globals()[f"install_{kind}"](prefix)
    hidden = [CHECKOUT, BUILD, Path("/usr/share/fonts")]
    if kind != "cmake":  # which installs no libraries but its own
        hidden.append(CACHE)
    quadrat = Installed(prefix, home, hidden)
    check_formats(quadrat)
    check_captions(quadrat)
    check_page(quadrat)
    if kind != "cmake":
        assert "same." in quadrat.output("python", "-c", IN_PYTHON)
