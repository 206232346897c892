"""bundle.py ENVIRONMENT PACKAGE LICENCES: makes an installed package need nothing but glibc.

Copies what the package loads from a conda environment into PACKAGE/_bundle, in the environment's
own layout. src/worker/jobs/bundle.cpp tells the libraries where their plug-ins and data are.
auditwheel would leave out libstdc++ and GLib, and sees no plug-ins.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from elftools.elf.elffile import ELFFile

PLUG_INS = ["lib/gdalplugins/gdal_JP2OpenJPEG.so", "lib/vips-modules-*/vips-jxl.so"]
DATA = ["share/gdal/*", "share/proj/proj.*", "fonts/DejaVuSans.ttf", "ssl/cacert.pem"]
LDD_LINE = re.compile(r"^\t(?:(\S+) => )?(/.+?|not found)(?: \(0x\w+\))?$", re.MULTILINE)
GLIBC = re.compile(r"lib(c|m|mvec|dl|rt|pthread|resolv|util)\.so|ld-linux")

# A process must have one unwinder, so the module shares the system's if that is loaded.
SHARED_WITH_PYTHON = {"libgcc_s.so.1"}


def libraries_of(binaries: Iterable[Path], within: Path) -> dict[str, Path]:
    """All that the binaries load besides glibc, by the name that they ask for."""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("LD_")}
    listing = subprocess.check_output(["ldd", *binaries], env=plain, text=True)
    found = {}
    for name, place in LDD_LINE.findall(listing):
        name = name or soname_of(Path(place))
        if GLIBC.search(name):
            continue
        found[name] = Path(place).resolve()
        if not found[name].is_relative_to(within):
            sys.exit(f"{name} should come from {within}, but is {place}")
    return found


def matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    files = []
    for pattern in patterns:
        files += sorted(folder.glob(pattern)) or sys.exit(f"{folder} has no {pattern}")
    return files


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def patchelf(file: Path, *options: str) -> str:
    return subprocess.check_output(["patchelf", *options, file], text=True)


def soname_of(library: Path) -> str:
    return patchelf(library, "--print-soname").strip()


def look_only_in(folder: Path, binary: Path) -> None:
    for needed in patchelf(binary, "--print-needed").splitlines():
        if needed.startswith("/"):  # as SQLiteCpp asks for SQLite
            patchelf(binary, "--replace-needed", needed, soname_of(Path(needed)))
    # Unlike DT_RUNPATH, DT_RPATH comes before the user's LD_LIBRARY_PATH.
    relative = os.path.relpath(folder, binary.parent)
    patchelf(binary, "--force-rpath", "--set-rpath", f"$ORIGIN/{relative}")


def weaken_unique_symbols(library: Path) -> None:
    """The loader merges GNU_UNIQUE symbols across a process, whichever library defines them.

    Two copies of libstdc++ would then share some of their locale's state, and corrupt it.
    """
    unique, weak, info_offset = 10, 2, 4  # in Elf64_Sym; the binding is st_info's upper half
    content = bytearray(library.read_bytes())
    with library.open("rb") as stream:
        table = next(ELFFile(stream).iter_sections("SHT_DYNSYM")).header
    for at in range(
        table.sh_offset + info_offset, table.sh_offset + table.sh_size, table.sh_entsize
    ):
        if content[at] >> 4 == unique:
            content[at] = weak << 4 | content[at] & 0xF
    library.write_bytes(content)


def make_private(names: set[str], folder: Path, users: list[Path]) -> None:
    """Renames libraries, so that Python's own SQLite or libstdc++ is never taken for one."""
    private = {name: name.replace(".so", "-quadrat.so", 1) for name in names}
    for user in users:
        needed = names.intersection(patchelf(user, "--print-needed").split())
        if options := [word for old in needed for word in ("--replace-needed", old, private[old])]:
            patchelf(user, *options)
    for old, new in private.items():
        patchelf(folder / old, "--set-soname", new)
        weaken_unique_symbols((folder / old).rename(folder / new))


def write_licences(environment: Path, files: list[Path], folder: Path) -> None:
    """Lists the conda packages that the files belong to, and copies the licence texts they ship."""
    names = {file.relative_to(environment).as_posix() for file in files}
    lines = [
        "# Bundled software\n",
        "This wheel holds files of these conda-forge packages, some under the GPL. The recipe in",
        "each names its source code. Beside this file are the licence texts that they ship.\n",
        "| Package | Version | Licence |\n| --- | --- | --- |",
    ]
    folder.mkdir(parents=True)
    for record in sorted(environment.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if names.isdisjoint(package["files"]):
            continue
        name, version, licence = package["name"], package["version"], package.get("license")
        lines.append(f"| [{name}]({package['url']}) | {version} | {licence} |")
        texts = Path(package.get("extracted_package_dir", record), "info", "licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / name)
    (folder / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")


def bundle(environment: Path, package: Path, licences: Path) -> None:
    target = package / "_bundle"
    (module,) = package.glob("_core.*.so")
    ours = [module, package / "quadrat", package / "quadrat-worker"]
    plug_ins, data = matching(environment, PLUG_INS), matching(environment, DATA)
    libraries = libraries_of([*ours, *plug_ins], environment)
    in_python = set(libraries_of([module], environment)) - SHARED_WITH_PYTHON

    for name, library in libraries.items():
        copy(library, target / "lib" / name)
    for file in (*plug_ins, *data):
        copy(file, target / file.relative_to(environment))
    copy(Path(__file__).with_name("fonts.conf"), target / "fonts" / "fonts.conf")
    binaries = [*ours, *target.glob("lib/**/*.so*")]
    for binary in binaries:
        look_only_in(target / "lib", binary)
    make_private(in_python, target / "lib", binaries)
    libraries_of([*ours, *matching(target, PLUG_INS)], target)  # fails if one is still outside
    write_licences(environment, [*libraries.values(), *plug_ins, *data], licences)


if __name__ == "__main__":
    bundle(*(Path(argument).resolve() for argument in sys.argv[1:]))
