"""A real `quadrat serve`, and the files that its tests share."""

import json
import signal
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection

import numpy as np
from jsonschema import Draft202012Validator
from scenery import raster, save, scene

ODD_NAME = "<img src=x onerror=alert(1)> #t=1 & 'co'.jpg"


def ground(kinds):
    """A picture of 64-pixel tiles: smooth blue water for each w, rough brown land for each l."""
    random = np.random.default_rng(len("".join(kinds)))
    looks = {"w": ((30, 70, 150), 3), "l": ((150, 120, 70), 30)}
    rows = [np.hstack([random.normal(*looks[k], (64, 64, 3)) for k in row]) for row in kinds]
    return np.vstack(rows).clip(1, 255).astype(np.uint8)


def film(path, codec, seconds_a_shot):
    """Three shots, each holding one scene."""
    frames = np.array([scene(seed, 192, 128) for seed in (50, 51, 52)]).repeat(
        5 * seconds_a_shot, axis=0
    )
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "192x128", "-r", "5", "-i", "-"]
    line = ["ffmpeg", "-v", "error", *source, "-c:v", codec, "-pix_fmt", "yuv420p", "-b:v", "300k"]
    subprocess.run([*line, path], input=frames.tobytes(), check=True)


def make_archive(folder):
    (folder / "coast").mkdir(parents=True)
    for seed in range(12):
        save(folder / f"scene{seed}.jpg", scene(seed), quality=95)
    save(folder / "copy.jpg", scene(0), quality=60)
    save(folder / ODD_NAME, scene(20))
    save(folder / "wide.jpg", np.tile(scene(21), (2, 8, 1)))
    (folder / "empty.jpg").touch()
    raster(folder / "coast" / "north.tif", ground(["wwww", "wwww", "llll", "llll"]))
    save(folder / "coast" / "west.png", ground(["wwll"] * 4))
    save(folder / "coast" / "lake.png", ground(["wwww"] * 3 + ["wwwl"]))
    film(folder / "playable.webm", "libvpx-vp9", 2)
    film(folder / "unplayable.avi", "mpeg4", 4)
    return folder


class Server:
    """Checks every answer of the API against the OpenAPI document."""

    def __init__(self, cli, *arguments, **options):
        line = cli.line("serve", *arguments, "--port", 0, "--json")
        self.process = subprocess.Popen(line, stdout=subprocess.PIPE, **options)
        started = json.loads(self.process.stdout.readline())
        self.url, self.port, self.token = started["url"], started["port"], started["token"]
        self.document = json.loads(self.send("GET", "/api/openapi.json")[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        try:
            assert self.process.wait(20) in (0, 130)  # cut short, if the machine is very busy
        finally:
            self.process.kill()
            self.process.stdout.close()

    def begin(self, method, path, body=None, **headers):
        """Sends a request, and gives its connection to use in a `with`."""
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request(method, path, body, {k: v for k, v in headers.items() if v})
        return closing(connection)

    def send(self, method, path, body=None, **headers):
        with self.begin(method, path, body, **headers) as connection:
            response = connection.getresponse()
            return response, response.read()

    def get(self, path, status=200, **headers):
        return self.checked("get", path, status, *self.send("GET", path, **headers))

    def post(self, path, body, status=200, **headers):
        return self.checked("post", path, status, *self.send("POST", path, body, **headers))

    def call(self, name, /, status=200, **options):
        if status == 200:
            body = self.document["paths"][f"/api/{name}"]["post"]["requestBody"]
            self.validate(options, body["content"]["application/json"]["schema"])
        return self.post(f"/api/{name}", json.dumps(options), status)

    def wait_for_index(self):
        while (status := self.get("/api/status"))["indexing"]:
            time.sleep(0.05)
        assert status["error"] == ""

    def checked(self, method, path, status, response, content):
        assert response.status == status, content
        parts = path.split("?")[0].split("/")
        if parts[2] == "media":
            parts[3] = "{id}"
        answers = self.document["paths"]["/".join(parts)][method]["responses"]
        answer = answers.get(str(status), answers["default"])
        if "$ref" in answer:
            answer = self.document["components"]["responses"][answer["$ref"].split("/")[-1]]
        form = answer["content"][response.headers.get_content_type()]
        if "schema" not in form:
            return content
        self.validate(json.loads(content), form["schema"])
        return json.loads(content)

    def validate(self, value, schema):
        Draft202012Validator({**schema, "components": self.document["components"]}).validate(value)
