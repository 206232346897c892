"""32 clients that search without a pause, while the server indexes and after it has finished."""

import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from bench.harness import Report, data, duration, quadrat
from bench.serving import Client, Server, serving

CLIENTS = 32
SECONDS_AFTERWARDS = 12


def search_until(stop: threading.Event, server: Server, items: list[str], log: list[bool]) -> None:
    client = Client(server)
    while not stop.is_set():
        first, second, third = random.sample(items, 3)
        try:
            hits = client.call("search", {"like": [first, second], "unlike": [third]})["hits"]
            log.append(len(hits) == 20)
        except OSError:
            log.append(False)
            client = Client(server)


def peak_megabytes(server: Server, seconds: float) -> float:
    end = time.monotonic() + seconds
    peak = 0.0
    while time.monotonic() < end:
        peak = max(peak, server.process.memory_info().rss / 1e6)
        time.sleep(0.05)
    return peak


def run(report: Report) -> None:
    pictures = data("ucmerced")
    with tempfile.TemporaryDirectory() as collection:
        quadrat("index", pictures / "beach", "--collection", collection)
        items = [str(path) for path in (pictures / "beach").iterdir()]
        stop = threading.Event()
        log: list[bool] = []
        with serving(pictures, "--collection", collection) as server:
            with ThreadPoolExecutor(CLIENTS) as pool:
                clients = [
                    pool.submit(search_until, stop, server, items, log) for _ in range(CLIENTS)
                ]
                start, during = time.monotonic(), 0.0
                while Client(server).is_indexing():
                    during = max(during, peak_megabytes(server, 0.5))
                seconds, searches = time.monotonic() - start, len(log)
                early, late = (peak_megabytes(server, SECONDS_AFTERWARDS / 2) for _ in range(2))
                stop.set()
            for client in clients:
                client.result()
            files = Client(server).call("info", {})["files"]
    report.row(
        f"Searches while {files:,} files were indexed", f"{searches:,} in {duration(seconds)}"
    )
    report.row("Searches a second afterwards", f"{(len(log) - searches) / SECONDS_AFTERWARDS:,.0f}")
    report.at_most("Errors", log.count(False), 0)
    report.row("The server's peak memory while indexing", f"{during:.0f} MB")
    steady = f"{early:.0f} MB, then {late:.0f} MB"
    report.row("In each half of the time afterwards", steady, "level (+5%)", late <= 1.05 * early)
