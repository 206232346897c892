"""A running `quadrat serve`, and a client that keeps its connection as a browser does."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Any

import psutil


@dataclass
class Server:
    process: psutil.Popen
    port: int
    token: str


@contextmanager
def serving(*arguments: object) -> Iterator[Server]:
    line = ["quadrat", "serve", *map(str, arguments), "--port", "0", "--no-browser", "--json"]
    with psutil.Popen(line, stdout=subprocess.PIPE) as process:
        try:
            started = json.loads(process.stdout.readline())
            yield Server(process, started["port"], started["token"])
        finally:
            if process.poll() is None:
                process.terminate()


class Client:
    def __init__(self, server: Server) -> None:
        self._connection = HTTPConnection("127.0.0.1", server.port)
        self._headers = {"Authorization": f"Bearer {server.token}"}

    def get(self, path: str) -> bytes:
        return self._send("GET", path, None)

    def call(self, command: str, options: dict[str, Any]) -> Any:
        return json.loads(self._send("POST", f"/api/{command}", json.dumps(options).encode()))

    def is_indexing(self) -> bool:
        return bool(json.loads(self.get("/api/status"))["indexing"])

    def wait_for_index(self) -> None:
        while self.is_indexing():
            time.sleep(0.05)

    def _send(self, method: str, path: str, body: bytes | None) -> bytes:
        self._connection.request(method, path, body, self._headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status != HTTPStatus.OK:
            raise OSError(f"{path}: {response.status} {content.decode()}")
        return content
