"""How soon Ctrl-C ends a server that is indexing, searching and holding stalled connections."""

import signal
import socket
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPException

from bench.harness import Report, data, duration
from bench.serving import Client, Server, serving

BUSY_CLIENTS = 8
STALLED_CLIENTS = 8
SECONDS_BEFORE = (0.1, 0.3, 0.6, 1, 1.5, 2, 3)


def search_to_the_end(server: Server) -> None:
    client = Client(server)
    with suppress(OSError, HTTPException):
        while True:
            for file in client.call("list", {"limit": 1})["files"]:
                client.call("search", {"like": f"{file['item']}#xywh=0,0,16,16", "tiles": True})


def interrupt(after: float) -> tuple[float, int]:
    """The seconds to its exit, and the workers that outlive it."""
    with ExitStack() as stack:
        collection = stack.enter_context(tempfile.TemporaryDirectory())
        pool = stack.enter_context(ThreadPoolExecutor(BUSY_CLIENTS))
        folders = data("videos"), data("ucmerced")
        server = stack.enter_context(serving(*folders, "--tiles", "--collection", collection))
        for _ in range(STALLED_CLIENTS):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stalled.sendall(b"GET / HTTP/1.1\r\n")
        for _ in range(BUSY_CLIENTS):
            pool.submit(search_to_the_end, server)
        time.sleep(after)
        workers = server.process.children()
        assert Client(server).is_indexing()
        start = time.perf_counter()
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
        return time.perf_counter() - start, sum(worker.is_running() for worker in workers)


def run(report: Report) -> None:
    seconds, left = zip(*map(interrupt, SECONDS_BEFORE), strict=True)
    report.row("From Ctrl-C to the exit: median", duration(statistics.median(seconds)))
    report.row(f"The longest of {len(seconds)}", duration(max(seconds)))
    report.row("Workers left", str(sum(left)))
