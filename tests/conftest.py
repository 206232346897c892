import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

DATA = Path(os.environ.get("QUADRAT_DATA", Path(__file__).parents[2] / "shared" / "data"))
SANITIZED = "ASAN_OPTIONS" in os.environ  # by ./dev sanitize, for either sanitizer


@pytest.fixture(scope="session")
def data():
    """The public data sets; a test that needs them is skipped where they are absent."""
    if not DATA.is_dir():
        pytest.skip(f"{DATA} is missing")
    return DATA.resolve()


class Command:
    """The real `quadrat` program, on one collection."""

    def __init__(self, collection):
        self.collection = collection

    def line(self, *arguments):
        return ["quadrat", *map(str, arguments), "--collection", str(self.collection)]

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(self.line(*arguments), capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    def __call__(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status=1):
        return self.run(*arguments, status=status).stderr

    def hits(self, *arguments):
        return self("search", *arguments)["hits"]


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path / "collection")


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """Keeps models, and what quadrat prepares of them, out of the user's cache."""
    monkeypatch.setenv("QUADRAT_MODELS", str(tmp_path / "downloads"))
    return tmp_path / "downloads"


@pytest.fixture
def faults():
    """Makes an environment in which quadrat meets the faults that faults/faults.cpp describes."""
    library = Path(shutil.which("quadrat")).with_name("libfaults.so")
    if not library.exists():
        pytest.skip("faults can be injected only on Linux, in a checkout, without sanitizers")

    def environment(**settings):
        chosen = {f"FAULT_{name}": str(value) for name, value in settings.items()}
        return {**os.environ, "LD_PRELOAD": str(library), **chosen}

    return environment
