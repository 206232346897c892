"""Runs the formatters, linters and type checkers for ./dev, on all code or on the files given."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ["QUADRAT_BUILD"])
SHELL_SCRIPTS = ["run", "dev", ".ci/run", "scripts/setup.sh", "scripts/sanitize.sh"]
PAGE = CHECKOUT / "web"
PAGE_COPY = BUILD / "web-lint"
PAGE_SUFFIXES = (".ts", ".tsx", ".css", ".html")


def passes(*command: str | Path, folder: Path = CHECKOUT) -> bool:
    """Runs a tool and shows its output only if it fails, so parallel runs do not interleave."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def report(name: str, passed: bool) -> bool:
    print(f"{name}: {'ok' if passed else 'FAILED'}", flush=True)
    return passed


def project_files() -> list[Path]:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    names = subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0")
    return [CHECKOUT / name for name in names if (CHECKOUT / name).is_file()]


def with_suffix(files: list[Path], *suffixes: str) -> list[Path]:
    return [file for file in files if file.suffix in suffixes]


def clang_tidy(sources: list[Path]) -> bool:
    def check(source: Path) -> bool:
        return passes("clang-tidy", "--quiet", "-p", BUILD, source)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, sources)))


def page_tools() -> Path:
    """Installs the packages beside a copy of web/, which keeps them out of the checkout."""
    shutil.rmtree(PAGE_COPY / "src", ignore_errors=True)
    shutil.copytree(
        PAGE, PAGE_COPY, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules")
    )
    wanted, installed = PAGE_COPY / "package-lock.json", PAGE_COPY / "installed.json"
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        quietly = ["--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"]
        subprocess.check_call(["npm", "ci", "--ignore-scripts", *quietly], cwd=PAGE_COPY)
        shutil.copy(wanted, installed)
    return PAGE_COPY / "node_modules" / ".bin"


def lint(files: list[Path]) -> bool:
    results = []
    if cpp := with_suffix(files, ".h", ".cpp"):
        results.append(report("clang-format", passes("clang-format", "-n", "--Werror", *cpp)))
        results.append(report("clang-tidy", clang_tidy(with_suffix(cpp, ".cpp"))))
    if python := with_suffix(files, ".py", ".pyi"):
        results.append(report("ruff format", passes("ruff", "format", "--check", *python)))
        results.append(report("ruff", passes("ruff", "check", *python)))
        results.append(report("mypy", passes("mypy", "--cache-dir", BUILD / "mypy")))
    if page := with_suffix(files, *PAGE_SUFFIXES):
        tools = page_tools()
        results.append(report("prettier", passes(tools / "prettier", "--check", *page)))
        results.append(report("tsc", passes(tools / "tsc", folder=PAGE_COPY)))
        results.append(report("eslint", passes(tools / "eslint", "src", folder=PAGE_COPY)))
    if with_suffix(files, ".sh"):
        results.append(report("shellcheck", passes("shellcheck", "-x", *SHELL_SCRIPTS)))
    return all(results)


def reformat(files: list[Path]) -> bool:
    results = []
    if cpp := with_suffix(files, ".h", ".cpp"):
        results.append(passes("clang-format", "-i", *cpp))
    if python := with_suffix(files, ".py", ".pyi"):
        results.append(passes("ruff", "check", "--fix-only", *python))
        results.append(passes("ruff", "format", *python))
    if page := with_suffix(files, *PAGE_SUFFIXES):
        results.append(passes(page_tools() / "prettier", "--write", *page))
    return all(results)


if __name__ == "__main__":
    os.environ["RUFF_CACHE_DIR"] = str(BUILD / "ruff")
    action = {"lint": lint, "format": reformat}[sys.argv[1]]
    chosen = [Path(name).resolve() for name in sys.argv[2:]]
    sys.exit(0 if action(chosen or project_files()) else 1)
