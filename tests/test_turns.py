"""Only one process at a time has a shard's catalogue open, as several machines need."""

import signal
import subprocess
import sys

import psutil
import pytest
from scenery import album

import quadrat

INDEX_UNTIL_TOLD = """
import sys, quadrat
def pause(*progress):
    print(flush=True)
    sys.stdin.read()
quadrat.Collection(sys.argv[1]).index(sys.argv[2], shard=sys.argv[3], progress=pause)
"""


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path / "photos", 6)


def has_open(pid, folder):
    files = psutil.Process(pid).open_files()
    return any(file.path.startswith(f"{folder}/catalog.sqlite") for file in files)


@pytest.mark.parametrize("made_before", ["no", "as a shard", "by 0.2.0"])
def test_a_reader_waits_until_the_holder_is_lost(made_before, cli, photos):
    if made_before != "no":
        cli("index", photos, "--shard", "1/2")
    if made_before == "by 0.2.0":
        (cli.collection / "turn.lock").unlink()
    album(photos / "more", 12, size=(96, 64))
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    line = [sys.executable, "-c", INDEX_UNTIL_TOLD, cli.collection, photos, "1/2"]
    with subprocess.Popen(line, **pipes) as holder:
        holder.stdout.readline()
        with (
            subprocess.Popen(cli.line("info"), **pipes) as reader,
            subprocess.Popen(cli.line("info"), **pipes) as impatient,
        ):
            try:
                for waiting in (reader, impatient):
                    assert b"waiting for another quadrat" in waiting.stderr.readline()
                    assert not has_open(waiting.pid, cli.collection)
                assert has_open(holder.pid, cli.collection)
                impatient.send_signal(signal.SIGINT)
                assert impatient.wait() != 0
            finally:
                holder.kill()
            assert reader.wait() == 0


def test_a_shard_is_closed_between_calls_and_shared_within_a_process(cli, photos):
    first, second = quadrat.Collection(cli.collection), quadrat.Collection(cli.collection)
    seen = []
    first.index(photos, shard="1/2", progress=lambda *_: seen.append(second.info()["files"]))
    assert seen
    assert not has_open(None, cli.collection)
    assert not (cli.collection / "catalog.sqlite-wal").exists()


def test_a_whole_collection_stays_open(cli, photos):
    cli("index", photos, "--shard", "1/2")
    cli("index", "--shard", "1/1")
    whole = quadrat.Collection(cli.collection)
    assert whole.info()["files"] == cli("info")["files"] == 6
    assert has_open(None, cli.collection)
