"""`cmake --install` of the checkout's build, and the examples. packages.py tests the packages."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tomllib
from scenery import album

import quadrat

CHECKOUT = Path(__file__).parents[1]
EXAMPLES = CHECKOUT / "examples"
NEIGHBOURS = ["5020", "5019", "5021", "5020", "4920", "5120"]


def output(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source, folder, prefix, *options):
    paths = f"-DCMAKE_PREFIX_PATH={prefix};{os.environ['CONDA_PREFIX']}"
    tools = ["-GNinja", "-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_LINKER_TYPE=LLD"]
    output("cmake", "-S", source, "-B", folder, paths, *tools, *options)
    output("cmake", "--build", folder)
    return folder


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, as a package manager would."""
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", os.environ["QUADRAT_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second place")


@pytest.fixture(params=["C++", "Python"])
def similar(request, tmp_path):
    if request.param == "Python":
        return [sys.executable, EXAMPLES / "similar.py"]
    return [build(EXAMPLES, tmp_path / "build", request.getfixturevalue("prefix")) / "similar"]


def test_the_example_finds_what_the_command_line_does(cli, similar, tmp_path):
    photos = album(tmp_path / "photos", 8)
    without_worker = {**os.environ, "PATH": os.defpath}
    lines = output(*similar, cli.collection, photos, photos / "0.jpg", env=without_worker)
    hits = cli.hits(photos / "0.jpg", "-k", 5)
    assert lines.splitlines() == [f"{hit['distance']:g} {hit['item']}" for hit in hits]


def test_the_vector_index_needs_no_other_modules_library(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(alone CXX)
        find_package(quadrat REQUIRED COMPONENTS knn)
        add_executable(neighbours "{EXAMPLES}/neighbours.cpp")
        target_link_libraries(neighbours quadrat::knn)""")
    absent = ["GDAL", "SQLiteCpp", "CLI11", "CURL", "onnxruntime", "httplib"]
    options = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent]
    program = build(tmp_path, tmp_path / "build", prefix, *options) / "neighbours"
    assert output(program).split() == NEIGHBOURS
    links = (tmp_path / "build" / "build.ninja").read_text()
    assert "libquadrat_knn.a" in links
    assert not re.search("lib(vips|gdal|avcodec|heif|onnx|sqlite)", links, re.IGNORECASE)


def test_programs_that_follow_the_reference_compile_and_link(prefix, tmp_path):
    sources = CHECKOUT / "tests" / "documented"
    reference = (CHECKOUT / "docs" / "reference" / "cpp.md").read_text()
    used = "".join(path.read_text() for path in sources.glob("*.cpp"))
    headers = re.findall(r"include/(quadrat/\S+\.h)", reference)
    assert headers
    assert [header for header in headers if header not in used] == []
    build(sources, tmp_path, prefix)


def test_the_python_example_of_the_vector_index():
    assert output(sys.executable, EXAMPLES / "neighbours.py").split() == NEIGHBOURS


def test_the_installed_program_finds_its_worker(prefix, tmp_path):
    line = [prefix / "bin" / "quadrat", "index", album(tmp_path / "photos", 2)]
    assert "2 added" in output(*line, env={"HOME": str(tmp_path)})
    script = prefix / "share" / "bash-completion" / "completions" / "quadrat"
    assert script.read_text() == output("quadrat", "completions", "bash")


@pytest.mark.skipif(sys.platform != "linux", reason="reads an ELF file")
def test_no_library_is_looked_for_in_the_current_folder():
    listing = output("readelf", "--dynamic", shutil.which("quadrat-worker"))
    (run_path,) = re.findall(r"Library r(?:un)?path: \[(.*)\]", listing)
    assert all(folder.startswith(("/", "$ORIGIN")) for folder in run_path.split(":"))


def test_the_packages_agree_with_the_checkout():
    def versions(path):
        specs = re.findall(r"^ +- ([\w-]+) ?((?:>=|=?\d)[^#\n]*)$", path.read_text(), re.MULTILINE)
        return {name: version.lstrip("=").replace(" ", "=") for name, version in specs}

    recipe = CHECKOUT / "packaging" / "conda" / "recipe.yaml"
    ours, theirs = versions(CHECKOUT / "environment.yml"), versions(recipe)
    shared = ours.keys() & theirs.keys()
    assert "ffmpeg" in shared
    assert {name: ours[name] for name in shared} == {name: theirs[name] for name in shared}
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert project["version"] == quadrat.__version__
    assert f"version: {quadrat.__version__}\n" in recipe.read_text()
