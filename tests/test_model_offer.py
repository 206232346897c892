"""The first `index` offers a model, and downloads nothing unless it is told to."""

import os
import pty
import signal
import subprocess
import termios

import pytest
from mock_hub import Hub
from scenery import save, scene
from toy_checkpoints import Checkpoint

pytestmark = pytest.mark.usefixtures("downloads")


@pytest.fixture
def photos(tmp_path):
    (tmp_path / "photos").mkdir()
    for seed in range(3):
        save(tmp_path / "photos" / f"{seed}.png", scene(seed))
    return tmp_path / "photos"


@pytest.fixture
def hub(cli, tmp_path, monkeypatch):
    with Hub() as hub:
        name = cli("models")["recommended"][0]["name"]
        hub.publish(name, Checkpoint("siglip").save(tmp_path / "toy"))
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield hub


def on_terminal(cli, *arguments, key=None, typed_ahead=b""):
    """Returns what was shown before `key` was pressed. A number is sent as a signal."""
    ours, theirs = pty.openpty()
    before, shown = termios.tcgetattr(theirs), b""
    os.write(ours, typed_ahead)
    with subprocess.Popen(cli.line(*arguments), stdin=theirs, stdout=theirs, stderr=theirs) as run:
        while key and not shown.endswith(b"[y/N] "):
            shown += os.read(ours, 1 << 16)
        if isinstance(key, bytes):
            os.write(ours, key)
        elif key:
            run.send_signal(key)
    assert run.returncode == (130 if key == signal.SIGINT else 0)
    assert termios.tcgetattr(theirs) == before
    os.close(ours)
    os.close(theirs)
    return shown.decode()


def test_one_key_brings_search_by_words(cli, photos, hub):
    shown = on_terminal(cli, "index", photos, key=b"y")
    assert "3 added" in shown
    assert "a download of 1,505 MB; these files then take about " in shown
    assert hub.fetched()
    assert len(cli.hits("--text", "red")) == 3
    on_terminal(cli, "index")
    assert not hub.requests


@pytest.mark.parametrize("answer", [{"key": b"n"}, {"key": b"\n"}, {"typed_ahead": b"yarn\n"}])
def test_a_refusal_is_remembered(answer, cli, photos, hub):
    on_terminal(cli, "index", photos, **answer)
    on_terminal(cli, "index")
    assert (cli("models")["offer"], hub.requests) == (False, [])


def test_a_script_is_told_once_and_never_asked(cli, photos, hub):
    (line,) = [line for line in cli.run("index", photos).stderr.splitlines() if "model" in line]
    assert f"quadrat models --use {next(iter(hub.commits))}" in line
    assert "model" not in cli.run("index").stderr
    for flag in ("--json", "--yes"):
        on_terminal(cli, "index", flag)
    assert (cli("models")["offer"], hub.requests) == (True, [])
    cli("index", "--model", "none")
    assert not cli("models")["offer"]


def test_an_interrupted_question_is_no_refusal(cli, photos, hub):
    on_terminal(cli, "index", photos, key=signal.SIGINT)
    assert (cli("models")["offer"], hub.requests) == (True, [])


def test_the_time_is_for_every_picture_of_the_collection(cli, photos):
    cli("index", photos)
    for model in cli("models", "--timed")["recommended"]:
        assert model["seconds"] == pytest.approx(3 * model["seconds_each"])
        assert model["seconds"] > 0
