"""Models from the hub: whatever happens on the way or afterwards, the files are the hub's."""

import hashlib
import json
import shutil
import signal
import ssl
import subprocess
import time
from email.utils import formatdate

import onnx
import pytest
from conftest import Command
from mock_hub import PAGE, Hub, files_in
from scenery import save, scene, tool
from toy_checkpoints import Checkpoint
from toy_models import SIDE, Toy

NAME = "maker/model"
WEIGHTS = "model.safetensors"
TOKEN = "hf_not_a_real_token"
pytestmark = pytest.mark.usefixtures("downloads")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for seed in range(3):
        save(folder / f"{seed}.png", scene(seed, SIDE, SIDE))
    return folder


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return Checkpoint("siglip").save(tmp_path_factory.mktemp("source"))


@pytest.fixture
def hub(source, monkeypatch):
    with Hub() as hub:
        hub.publish(NAME, source)
        monkeypatch.setenv("HF_ENDPOINT", f"{hub.url}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        yield hub


@pytest.fixture
def index(photos):
    return ("index", photos, "--model", NAME)


@pytest.fixture
def copy(downloads):
    return downloads / NAME


def zero_half(content):
    return content[: len(content) // 2].ljust(len(content), b"\0")


def distances_to_red(cli):
    """Whole hits would differ between collections, whose numbers follow the order of reading."""
    return [(hit["item"], hit["distance"]) for hit in cli.hits("--text", "red")]


def as_by_0_2_0(source, copy):
    shutil.copytree(source, copy)
    (copy / ".complete").touch()


@pytest.mark.parametrize("is_plain", [False, True])
def test_a_model_is_downloaded_whole_and_once(is_plain, cli, hub, photos, source, downloads):
    hub.is_plain = is_plain
    cli("index", photos)
    name = cli("models")["recommended"][0]["name"]
    assert not hub.requests
    hub.publish(name, source)
    result = cli("models", "--use", name)
    assert (result["current"]["name"], result["recommended"][0]["downloaded"]) == (name, True)
    assert files_in(downloads / name) == files_in(source)
    assert sorted(hub.fetched()) == sorted(files_in(source))

    shutil.rmtree(cli.collection)
    assert cli("index", photos, "--model", name)["warnings"] == []
    assert len(cli.hits("--text", "blue")) == 3
    assert not hub.requests


@pytest.fixture
def split(source, downloads):
    """Makes the toy a checkpoint whose picture tower quadrat knows."""
    whole = (source / WEIGHTS).read_bytes()
    first = 8 + int.from_bytes(whole[:8], "little")
    tensors = json.loads(whole[8:first])
    end = first + min(tensors[name]["data_offsets"][0] for name in tensors if "vision" in name)
    split = {"sha256": hashlib.sha256(whole).hexdigest(), "text_first": first, "text_end": end}
    for key, content in {"whole_hash": whole, "picture_hash": whole[:first] + whole[end:]}.items():
        split[key] = tool("xxh128sum", input=content).split()[0].decode()
    downloads.mkdir(exist_ok=True)
    (downloads / "splits.json").write_text(json.dumps([split]))
    return first, end, len(whole)


def ranges_asked(hub):
    requests, hub.store.requests = hub.store.requests, []
    return [each.headers["Range"] for each in requests if each.name == WEIGHTS]


def test_each_tower_comes_when_it_is_needed(cli, hub, index, photos, source, copy, split, tmp_path):
    first, end, size = split
    cli(*index)
    assert ranges_asked(hub) == [f"bytes=0-{first - 1}", f"bytes={end}-{size - 1}"]
    hub.publish(NAME, Checkpoint("siglip", seed=1).save(tmp_path / "newer"))
    hub.requests = []
    assert cli("index")["unchanged"] == 3
    assert cli.hits(save(tmp_path / "stranger.png", scene(9)))
    assert not hub.requests

    whole = Command(tmp_path / "whole")
    whole("index", photos, "--model", source)
    notice = cli("search", "--text", "red")["warnings"][0]
    assert f"words need the rest of {NAME}, a download of {(end - first) // 10**6} MB" in notice
    assert distances_to_red(cli) == distances_to_red(whole)
    assert "download" not in cli.run("search", "--text", "red").stderr
    assert ranges_asked(hub) == [f"bytes=0-{end - 1}"]
    assert files_in(copy) == files_in(source)
    hub.requests = []
    assert (cli(*index)["unchanged"], hub.requests) == (3, [])


def test_towers_are_resumed_checked_and_mended(cli, hub, index, source, copy, split, monkeypatch):
    first, end, size = split

    def cut_once(path, body):
        is_first_try = path.endswith(WEIGHTS) and len(body) in (size - end, end)
        return body[:500] if is_first_try else body

    def damage(path, body):
        return zero_half(body) if path.endswith(WEIGHTS) and len(body) > first else body

    hub.on_the_way = damage
    assert "arrived damaged" in cli.error(*index)
    hub.on_the_way = cut_once
    cli(*index)
    assert ranges_asked(hub)[-1] == f"bytes={end + 500}-{size - 1}"
    tower = copy / f"{WEIGHTS}.pictures"
    tower.write_bytes(zero_half(sound := tower.read_bytes()))
    cli(*index)
    assert tower.read_bytes() == sound

    hub.on_the_way = damage
    assert "arrived damaged" in cli.error("search", "--text", "red")
    with monkeypatch.context() as offline:
        offline.setenv("HF_HUB_OFFLINE", "1")
        assert "the part that reads words" in cli.error("search", "--text", "red")
        assert cli(*index)["unchanged"] == 3
    hub.on_the_way = cut_once
    assert cli("index", "--words")["warnings"] == []
    assert ranges_asked(hub)[-1] == f"bytes=500-{end - 1}"
    assert files_in(copy) == files_in(source)


@pytest.mark.usefixtures("split")
def test_a_mirror_without_ranges_sends_both_towers(cli, hub, index, source, copy):
    hub.has_ranges = False
    assert "all of it is downloaded" in cli(*index)["warnings"][0]
    assert files_in(copy) == files_in(source)


def test_a_renamed_model_is_followed_and_checked(cli, hub, photos, source, downloads):
    hub.fault = lambda handler, request: (
        handler.path.startswith("/former/")
        and handler.answer(307, {"Location": handler.path.replace("/former/", "/maker/")})
    )
    hub.on_the_way = lambda path, body: zero_half(body) if path.endswith(WEIGHTS) else body
    assert "arrived damaged" in cli.error("index", photos, "--model", "former/model")
    hub.on_the_way = lambda path, body: body
    cli("index", photos, "--model", "former/model")
    assert files_in(downloads / "former" / "model") == files_in(source)


def test_all_files_are_of_one_revision_also_when_mended(cli, hub, index, source, copy, tmp_path):
    newer = Checkpoint("siglip", seed=1).save(tmp_path / "newer")

    def publish_meanwhile(handler, request):
        if len(hub.requests) == 2:
            hub.publish(NAME, newer)

    hub.fault = publish_meanwhile
    cli(*index)
    assert files_in(copy) == files_in(source) != files_in(newer)
    (copy / WEIGHTS).unlink()
    assert cli(*index)["unchanged"] == 3
    assert files_in(copy) == files_in(source)


def test_weights_beside_a_network_and_both_halves_come_too(cli, hub, photos, downloads, tmp_path):
    vision = Toy("clip").save(tmp_path / "clip", "Qdrant")
    external = {"save_as_external_data": True, "location": "model.onnx.data", "size_threshold": 256}
    onnx.save(onnx.load(vision / "model.onnx"), vision / "model.onnx", **external)
    hub.publish("maker/alone-vision", vision)
    assert cli("index", photos, "--model", "maker/alone-vision")["added"] == 3
    assert "model.onnx.data" in hub.fetched()

    for half in ("vision", "text"):
        hub.publish(f"maker/clip-{half}", tmp_path / f"clip-{half}")
    cli("index", "--model", "maker/clip-vision")
    before = cli.hits("--text", "blue")
    (downloads / "maker" / "clip-text" / "merges.txt").write_text("")
    cli("index", "--model", "maker/clip-vision")
    assert files_in(downloads / "maker" / "clip-text") == files_in(tmp_path / "clip-text")
    assert cli.hits("--text", "blue") == before


@pytest.mark.parametrize("methods", ["HEAD GET", "GET"])
@pytest.mark.parametrize(
    ("kind", "body"),
    [("text/html", PAGE), ("text/plain", b"\n" + PAGE), ("application/json", b'{"error": "no"}')],
    ids=["page", "unlabelled page", "json"],
)
def test_a_proxys_answer_breaks_nothing(methods, kind, body, cli, hub, index, source, copy):
    hub.fault = lambda handler, request: (
        request.method in methods and handler.answer(200, {"Content-Type": kind}, body)
    )
    message = cli.error(*index)
    if PAGE in body:
        assert "a web page came instead" in message
        assert files_in(copy) == {}
    hub.fault = None
    assert cli(*index)["added"] == 3
    assert files_in(copy) == files_in(source)


@pytest.mark.parametrize("name", [WEIGHTS, "config.json"])
def test_a_file_that_is_damaged_on_its_way_is_refused(name, cli, hub, index, source, copy):
    hub.on_the_way = lambda path, body: zero_half(body) if path.endswith(f"/{name}") else body
    assert f"{NAME}/{name}: arrived damaged" in cli.error(*index)
    assert name not in files_in(copy)
    hub.on_the_way = lambda path, body: body
    cli(*index)
    assert files_in(copy) == files_in(source)


def test_weights_that_are_damaged_later_are_mended(cli, hub, index, photos, source, copy, tmp_path):
    cli(*index)
    twin = shutil.copy(photos / "0.png", tmp_path / "twin.png")
    for extra, arguments in [(b"1", ("index", twin)), (b"2", index)]:
        twin.write_bytes(twin.read_bytes() + extra)  # the same picture in other bytes
        (copy / WEIGHTS).write_bytes(zero_half((source / WEIGHTS).read_bytes()))
        assert f"index --model {NAME}" in cli.error("search", "--text", "red")
        hub.fetched()
        assert WEIGHTS in cli(*arguments)["warnings"][0]
        assert hub.fetched() == [WEIGHTS]
        assert files_in(copy) == files_in(source)
    assert cli.hits(twin)[0]["distance"] == pytest.approx(0, abs=1e-6)


def test_damaged_weights_are_not_used_offline(cli, hub, index, source, copy, monkeypatch):
    cli(*index)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    cli(*index)
    (copy / WEIGHTS).write_bytes(zero_half((source / WEIGHTS).read_bytes()))
    assert "HF_HUB_OFFLINE" in cli.error(*index)


def test_a_sound_download_of_0_2_0_is_kept(cli, hub, index, source, copy, monkeypatch):
    as_by_0_2_0(source, copy)
    with monkeypatch.context() as offline:
        offline.setenv("HF_HUB_OFFLINE", "1")
        assert "unchecked" in cli(*index)["warnings"][0]
    hub.fault = lambda handler, request: handler.answer(404)
    assert "unchecked" in cli(*index)["warnings"][0]
    hub.fault = None
    report = cli(*index)
    assert (report["unchanged"], report["warnings"], hub.fetched()) == (3, [], [])


def test_a_download_of_0_2_0_gets_its_tokenizer(cli, hub, photos, source, downloads, monkeypatch):
    name = cli("models")["recommended"][0]["name"]
    hub.publish(name, source)
    as_by_0_2_0(source, downloads / name)
    (downloads / name / "spiece.model").unlink()
    with monkeypatch.context() as offline:
        offline.setenv("HF_HUB_OFFLINE", "1")
        cli("index", photos, "--model", name)
    assert "`quadrat index` adds them" in cli.error("search", "--text", "red")
    assert (cli("index")["unchanged"], hub.fetched()) == (3, ["spiece.model"])
    assert len(cli.hits("--text", "red")) == 3


def test_a_bad_download_of_0_2_0_is_mended(cli, hub, index, source, copy):
    as_by_0_2_0(source, copy)
    (copy / WEIGHTS).write_bytes(zero_half((source / WEIGHTS).read_bytes()))
    for name in ("config.json", "model.onnx"):
        (copy / name).write_bytes(PAGE)
    cli(*index)
    assert files_in(copy) == files_in(source)


def test_vectors_of_bad_weights_are_replaced(cli, hub, photos, source, copy, monkeypatch, tmp_path):
    as_by_0_2_0(source, copy)
    weights = (source / WEIGHTS).read_bytes()
    (copy / WEIGHTS).write_bytes(weights[:-3000] + bytes(3000))
    with monkeypatch.context() as offline:
        offline.setenv("HF_HUB_OFFLINE", "1")
        cli("index", photos, "--model", NAME)
    assert cli("index")["updated"] == 3
    sound = Command(tmp_path / "sound")
    sound("index", photos, "--model", source)
    assert distances_to_red(cli) == distances_to_red(sound)


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (503, lambda: {}),
        (429, lambda: {"Retry-After": 2}),
        (429, lambda: {"Retry-After": formatdate(time.time() + 3, usegmt=True)}),
        (429, lambda: {"RateLimit": '"resolvers";r=0;t=2'}),
    ],
    ids=["untold", "seconds", "date", "rate limit"],
)
def test_a_busy_hub_is_given_the_time_that_it_asks(status, headers, cli, hub, index):
    times = []

    def busy_once(handler, request):
        if (request.method, request.name) == ("GET", "config.json"):
            times.append(time.monotonic())
            return len(times) == 1 and handler.answer(status, headers())
        return False

    hub.fault = busy_once
    cli(*index)
    assert times[1] - times[0] >= (2 if headers() else 1)


@pytest.mark.parametrize(("wait", "tries", "cause"), [(0, 6, "gave up"), (7200, 1, "120 minutes")])
def test_a_hub_that_stays_busy_is_given_up(wait, tries, cause, cli, hub, index):
    hub.fault = lambda handler, request: handler.answer(502, {"Retry-After": wait})
    message = cli.error(*index)
    assert ("HTTP 502" in message, cause in message, len(hub.requests)) == (True, True, tries)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_broken_connection_is_resumed(has_ranges, cli, hub, index, source, copy):
    hub.has_ranges = has_ranges
    cuts = [1000, 500]
    hub.on_the_way = lambda path, body: (
        body[: cuts.pop()] if cuts and path.endswith(WEIGHTS) else body
    )
    cli(*index)
    assert files_in(copy) == files_in(source)
    assert ranges_asked(hub) == [None, "bytes=500-", f"bytes={1500 if has_ranges else 1000}-"]


@pytest.mark.parametrize("start", [lambda body: body[:1000], lambda body: bytes(1000)])
def test_a_stalled_download_is_cancelled_and_goes_on_later(start, cli, hub, index, source, copy):
    hub.is_flowing.clear()
    hub.on_the_way = lambda path, body: start(body) if path.endswith(WEIGHTS) else body
    with subprocess.Popen(cli.line(*index), stderr=subprocess.DEVNULL) as running:
        while not (hub.store.requests and any(p.stat().st_size for p in copy.glob(".partial-*"))):
            assert running.poll() is None
            time.sleep(0.02)
        running.send_signal(signal.SIGINT)
    assert running.returncode != 0
    assert WEIGHTS not in files_in(copy)

    hub.on_the_way, hub.store.requests = lambda path, body: body, []
    hub.fetched()
    cli(*index)
    assert hub.store.requests[0].headers["Range"] == "bytes=1000-"
    assert "config.json" not in hub.fetched()
    assert files_in(copy) == files_in(source)
    assert not list(copy.glob(".partial-*"))


def test_the_token_goes_to_the_hub_alone(cli, hub, index, monkeypatch):
    def gate(handler, request):
        given = request.headers["Authorization"]
        refusal = {"X-Error-Code": "GatedRepo", "X-Error-Message": f"{given} may not"}
        is_refused = handler.server is hub and given != f"Bearer {TOKEN}"
        return is_refused and handler.answer(403 if given else 401, refusal)

    hub.fault = gate
    assert "gated; accept its terms there, and set HF_TOKEN" in cli.error(*index)
    for wrong in ("hf_wrong", "hf_wrong\nX-Other: header"):
        monkeypatch.setenv("HF_TOKEN", wrong)
        message = cli.error(*index)
        assert ("HF_TOKEN" in message, "hf_wrong" in message) == (True, False)
    monkeypatch.setenv("HF_TOKEN", f"{TOKEN}\r\n")
    cli(*index)
    assert {request.headers["Authorization"] for request in hub.store.requests} == {None}


def test_a_failed_download_says_why(cli, hub, index, photos, tmp_path, monkeypatch):
    assert "No such file" in cli.error("index", photos / "typo", "--model", NAME)
    assert not hub.requests
    assert "no such model, or it is not public" in cli.error(*index[:-1], "maker/typo")
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "config.json").write_text(json.dumps({"model_type": "bert"}))
    hub.publish("maker/other", tmp_path / "other")
    assert "neither an ONNX file nor a checkpoint" in cli.error(*index[:-1], "maker/other")
    hub.fault = lambda handler, request: "preproc" in request.name and handler.answer(403)
    monkeypatch.setenv("HF_ENDPOINT", hub.url.replace("//", "//user:secret@"))
    message = cli.error(*index)
    assert "preprocessor_config.json" in message
    assert ("access is refused" in message, "secret" in message) == (True, False)


def test_the_users_certificates_go_before_those_of_a_wheel(
    cli, index, source, monkeypatch, tmp_path
):
    for name in ("users", "wheels"):
        files = ["-keyout", tmp_path / f"{name}.key", "-out", tmp_path / f"{name}.pem"]
        subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
        tool("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *files, *subject)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "users.pem", tmp_path / "users.key")
    for name in ("CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "HF_HUB_OFFLINE", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    with Hub(tls) as hub:
        hub.publish(NAME, source)
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "wheels.pem"))
        assert "certificate" in cli.error(*index)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "users.pem"))
        assert cli(*index)["added"] == 3
