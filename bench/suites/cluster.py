"""Indexing on one Dask worker and on two, each held to one core, against indexing locally."""

import os
import tempfile
import time
from functools import partial
from pathlib import Path

from distributed import Client, LocalCluster

import quadrat
from bench.harness import Report, data, median_seconds
from bench.photos import photos
from quadrat.cluster import Shards


def start_cluster(cores: list[int]) -> Client:
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    client = Client(LocalCluster(n_workers=len(cores), **options), set_as_default=False)
    for worker, core in zip(client.nthreads(), cores, strict=True):
        client.run(os.sched_setaffinity, 0, {core}, workers=[worker])
    return client


def bytes_under(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def report_tile_costs(report: Report, scratch: Path) -> None:
    collection = quadrat.Collection(scratch / "tiles", threads=1)
    start = time.perf_counter()
    collection.index(data("dubai") / "train" / "images", tiles=True)
    seconds = time.perf_counter() - start
    tiles = collection.info()["tiles"]
    del collection  # which empties the write-ahead log
    report.row("Indexing a tile on one core", f"{seconds / tiles * 1e6:.0f} µs")
    report.row("Disk for a tile", f"{bytes_under(scratch / 'tiles') / tiles:.0f} bytes")


def run(report: Report) -> None:
    folder = photos(600)
    cores = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as scratch:
        one, two = start_cluster(cores[:1]), start_cluster(cores)

        def on_cluster(client: Client) -> None:
            Shards(client, tempfile.mkdtemp(dir=scratch)).index(folder)

        def locally() -> None:
            quadrat.Collection(tempfile.mkdtemp(dir=scratch), threads=2).index(folder)

        times = median_seconds(partial(on_cluster, one), partial(on_cluster, two), locally)
        for client in (one, two):
            client.shutdown()
        report.speedup("Two workers against one, 600 photos", times[1], times[0], target=1.7)
        report.speedup("Two workers against two local cores", times[1], times[2], target=0.87)
        report_tile_costs(report, Path(scratch))
