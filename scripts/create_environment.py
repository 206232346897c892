"""Creates the conda environment with py-rattler, for a machine that has Python but no conda."""

import asyncio
import sys
from pathlib import Path

import rattler
import yaml


async def create(specs: Path, prefix: Path) -> None:
    environment = yaml.safe_load(specs.read_text(encoding="utf-8"))
    records = await rattler.solve(
        environment["channels"],
        environment["dependencies"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))
