"""Whether the server converts 1080p video faster than the page plays it."""

import tempfile
from functools import partial

from bench.footage import full_hd
from bench.harness import Report, duration, median_seconds
from bench.serving import Client, serving

# As web/src/viewer/conversion.ts asks for them.
STRETCHES = {"The first 2 seconds after a jump": "t=3&seconds=2", "5 seconds": "t=5&seconds=5"}


def run(report: Report) -> None:
    with (
        tempfile.TemporaryDirectory() as collection,
        serving(full_hd(60), "--collection", collection) as server,
    ):
        client = Client(server)
        client.wait_for_index()
        content = client.call("list", {})["files"][0]["content"]
        for what, stretch in STRETCHES.items():
            convert = partial(client.get, f"/api/media/{content}/clip?format=m4s&{stretch}")
            report.row(what, duration(median_seconds(convert)[0]))
