"""scikit-build-core, run in the environment that ./run installs, whose libraries it bundles.

With QUADRAT_SYSTEM_LIBRARIES=1 it is scikit-build-core alone: it builds with the compiler and
libraries that CMake finds, and bundles nothing.
"""

import os
import subprocess
import sys

from scikit_build_core import build
from scikit_build_core.build import (
    build_sdist,
    get_requires_for_build_sdist,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

Settings = dict[str, str | list[str]]

USES_SYSTEM = os.environ.get("QUADRAT_SYSTEM_LIBRARIES") == "1"
CAN_BUNDLE = sys.platform == "linux"


def get_requires_for_build_wheel(config_settings: Settings | None = None) -> list[str]:
    if USES_SYSTEM:
        return list(build.get_requires_for_build_wheel(config_settings))
    return ["patchelf>=0.17", "pyelftools>=0.30"] if CAN_BUNDLE else []


def build_wheel(
    wheel_directory: str,
    config_settings: Settings | None = None,
    metadata_directory: str | None = None,
) -> str:
    settings: Settings = {}
    if not USES_SYSTEM:
        enter_environment()
        settings["cmake.args"] = ["--preset", "wheel"]
        if CAN_BUNDLE:
            settings["cmake.define.QUADRAT_BUNDLE"] = os.environ["CONDA_PREFIX"]
    settings.update(config_settings or {})
    return str(build.build_wheel(wheel_directory, settings, metadata_directory))


def enter_environment() -> None:
    """Installs it if need be, and takes over the variables that ./run would have."""
    script = "set -e; source scripts/setup.sh; enter_environment; env -0"
    # pip's isolation works through PYTHONPATH, and would hide the pip that setting up may need.
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    listing = subprocess.check_output(["bash", "-c", script], env=plain)
    os.environb.update(entry.partition(b"=")[::2] for entry in listing.split(b"\0") if entry)
