"""Runs the manual's examples. test_docs_text.py checks what its text names.

A page's `sh` and `python` blocks run in order, in the folder of docs_home.py. The README and the
guides start with no collection, and other pages with all of that folder indexed and a labeller.
"""

import json
import re
import shutil
import subprocess
from functools import partial

import pytest
from conftest import Command
from docs_home import make_home
from manual import CHECKOUT, PAGES, page
from serving import Server

COLLECTION = ".local/share/quadrat/collection"
USUAL_PORT = "8473"

# `serve` is stopped once it has printed its address, and an HTTP error fails.
PRELUDE = """
set -euo pipefail
quadrat() {
  [[ $1 == serve ]] || { command quadrat "$@"; return; }
  rm -f .address && mkfifo .address
  env quadrat "$@" >.address &
  { read -r _ && kill $! && cat; } <.address
  wait $!
}
curl() { command curl --fail --silent --show-error --noproxy '*' "$@"; }
"""

# Each of these compiles quadrat or installs packages, so it is left to the function that is named.
RUN_ELSEWHERE = {
    "pip install .": "tests/packages.py:install_folder",
    "pip wheel --no-deps .": "tests/packages.py:install_wheel",
    "rattler-build build --recipe packaging/conda": "tests/packages.py:install_conda",
    "micromamba create": "tests/packages.py:install_conda",
    "cmake --install": "tests/packages.py:install_cmake",
    "cmake --build": "scripts/setup.sh:build_targets",
    "cmake --preset": "scripts/setup.sh:build_targets",
}


def shell(script):
    done = subprocess.run(["bash", "-c", PRELUDE + script], capture_output=True, text=True)
    if done.returncode != 0:
        pytest.fail(f"{script}\n{done.stderr}", pytrace=False)
    return done.stdout


def enter(home, patch):
    patch.chdir(home)
    for name in ("QUADRAT_COLLECTION", "QUADRAT_MODELS", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        patch.delenv(name, raising=False)
    for name, value in {"HOME": str(home), "BROWSER": "true", "HF_HUB_OFFLINE": "1"}.items():
        patch.setenv(name, value)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The home folder, set aside: its collection holds the path that each copy is given."""
    home = tmp_path_factory.mktemp("manual") / "home"
    make_home(home)
    with pytest.MonkeyPatch.context() as patch:
        enter(home, patch)
        shell("""quadrat index Pictures Videos scenes survey --tiles
                 quadrat train --images train/images --masks train/masks --classes classes.csv""")
    return home.rename(home.with_name("original"))


@pytest.fixture
def home(original, monkeypatch):
    home = shutil.copytree(original, original.with_name("home"))
    enter(home, monkeypatch)
    yield home
    shutil.rmtree(home)


def runnable(line):
    """What stands for a line of a shell block here; test_docs_text.py checks those of ./dev."""
    for start, place in RUN_ELSEWHERE.items():
        if line.startswith(start):
            path, function = place.split(":")
            body = re.split(rf"(?m)^(?:def )?{function}\(", (CHECKOUT / path).read_text())[1]
            assert start.split()[0] in re.split(r"\n\n\n|\n}", body)[0]
            return ""
    if re.search(r"(^|=\S+ )\./dev (?!exec (?!pytest))", line):
        return ""
    line = re.sub(r"^\./dev exec ", "", re.sub(r"^\./run ", "quadrat ", line))
    return line.replace(f"--port {USUAL_PORT}", "--port 0")


def run_shell(code, home):
    script = "\n".join(map(runnable, code.replace("\\\n", "").splitlines()))
    if "curl " not in script:
        return shell(script)
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    assert set(re.findall(r"https?://([\w.:]+)", script)) == {f"127.0.0.1:{USUAL_PORT}"}
    with Server(Command(home / COLLECTION), "--no-browser") as server:
        server.wait_for_index()
        return shell(f"TOKEN={server.token}\n" + script.replace(USUAL_PORT, str(server.port)))


def stand_in_for_models(blocks, home):
    """A folder of a model's name wins over the hub."""
    for name in re.findall(r"""(?:--model |model=")([\w.-]+/[\w.-]+)""", str(blocks)):
        from toy_models import Toy

        if not (home / name).exists():
            Toy("clip").save(home / name)


def keep_dask_in_this_process(monkeypatch):
    import distributed

    here = {"processes": False, "n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    monkeypatch.setattr(distributed, "Client", partial(distributed.Client, None, **here))


def has_examples(page):
    return any(language in ("sh", "python") for language, _ in page.blocks)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=str)
def test_the_examples_run(page, home, monkeypatch):
    if page.name.startswith(("README", "docs/guides")):
        shutil.rmtree(home / COLLECTION)
    stand_in_for_models(page.blocks, home)
    if "from distributed" in page.text:
        keep_dask_in_this_process(monkeypatch)
    namespace = {}
    for language, code in page.blocks:
        if language == "sh":
            run_shell(code, home)
        elif language == "python":
            exec(compile(code, f"a block of {page}", "exec"), namespace)


def test_run_starts_the_program(tmp_path):
    version = subprocess.check_output([CHECKOUT / "run", "--version"], cwd=tmp_path)
    assert version == subprocess.check_output(["quadrat", "--version"])


def fields_of(value):
    """The keys at any depth, but for those that are GeoJSON's, or name classes or options."""
    if isinstance(value, list):
        return set().union(*map(fields_of, value))
    if not isinstance(value, dict):
        return set()
    named = ("shares", "query", "outline")
    return set(value).union(*(fields_of(each) for key, each in value.items() if key not in named))


def test_every_field_of_a_result_is_described(home):
    described = page("docs/reference/results.md").names
    missing = {}
    for command in json.loads(shell("quadrat help --json"))["commands"]:
        for example in command["examples"]:
            if example.startswith("quadrat ") and command["name"] not in ("serve", "help"):
                line = re.sub(" --(csv|geojson).*", "", example)
                unknown = fields_of(json.loads(shell(f"{line} --json"))) - described
                missing |= {command["name"]: unknown} if unknown else {}
    assert missing == {}
