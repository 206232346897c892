"""All that the manual names exists, and the references leave nothing out."""

import inspect
import json
import re
import subprocess
import sys

import pytest
from manual import CHECKOUT, PAGES, Page, page

import quadrat

SOURCES = CHECKOUT / "src"
HEADERS = CHECKOUT / "include" / "quadrat"
LANGUAGES = {"sh", "python", "cpp", "cmake", "json", "csv", "text"}

each_page = pytest.mark.parametrize("page", PAGES, ids=str)


@pytest.fixture(scope="module")
def flags():
    """By command; under "" those of the program itself."""
    program = json.loads(subprocess.check_output(["quadrat", "help", "--json"]))
    commands = [{**program, "name": ""}, *program["commands"]]
    return {each["name"]: {flag["name"] for flag in each["flags"]} for each in commands}


def lines_of(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for link in (link for link in page.links if not link.startswith("https://")):
        path, _, anchor = link.partition("#")
        target = (page.path.parent / path).resolve() if path else page.path
        if not target.exists() or (anchor and anchor not in Page(target).anchors):
            broken.append(link)
    assert broken == []


def test_every_page_and_picture_is_linked():
    linked = {(p.path.parent / link.split("#")[0]).resolve() for p in PAGES for link in p.links}
    assert {path for path in (CHECKOUT / "docs").rglob("*.*") if path not in linked} == set()


@each_page
def test_source_paths_exist(page):
    """A path starts in the checkout or among the sources, and may omit its extension."""
    missing = []
    for span in page.spans:
        for path in re.findall(r"(?:^| )(?:quadrat/)?([\w.]+/[\w./*-]*)", span):
            roots = [
                root
                for root in (CHECKOUT, SOURCES, HEADERS)
                if (root / path.split("/")[0]).is_dir()
            ]
            found = [any(root.glob(path.rstrip("/") + end)) for root in roots for end in ("", ".*")]
            if roots and not path.startswith(".") and not any(found):
                missing.append(path)
    assert missing == []


@each_page
def test_commands_and_flags_in_the_text_exist(page, flags):
    unknown = []
    for span in page.spans:
        first, *rest = re.sub(r"^(quadrat|\./run) ", "", span).split()
        named = {word.split("=")[0] for word in [first, *rest] if re.match(r"--\w", word)}
        if first.startswith("--"):
            unknown += named.difference(*flags.values())
        elif first in flags:
            unknown += named - flags[first]
        elif span.startswith(("quadrat ", "./run ")) and first.islower():
            unknown.append(span)
    assert unknown == []


@each_page
def test_commands_of_dev_exist(page):
    listed = re.findall(r"(?m)^  (\w+) .*?  (.*)", (CHECKOUT / "dev").read_text().split("END")[1])
    unknown = []
    for command, words in re.findall(r"\./dev ([a-z]+)((?: [\w./:-]+)*)", page.text):
        choices = {
            "bench": {path.stem for path in (CHECKOUT / "bench" / "suites").glob("*.py")},
            "sanitize": set(re.findall(r"\w+", dict(listed)["sanitize"])),
            "packages": set(re.findall(r"\w+", dict(listed)["packages"])),
        }
        unknown += [command] if command not in dict(listed) else []
        for word in (word.split(":")[0] for word in words.split() if word.islower()):
            is_file = word.endswith(".py")
            if not ((CHECKOUT / word).exists() if is_file else word in choices.get(command, word)):
                unknown.append(word)
    assert unknown == []


@each_page
def test_every_block_is_of_a_kind_that_is_tested(page):
    examples = [lines_of(path.read_text()) for path in (CHECKOUT / "examples").glob("*.*")]
    for language, code in page.blocks:
        assert language in LANGUAGES, code
        if language == "json":
            json.loads(code)
        elif language in ("cpp", "cmake"):  # which test_install.py builds and runs
            assert any(all(x in rest for x in lines_of(code)) for rest in map(iter, examples)), code
        elif language == "text":
            assert not re.search(r"(?m)^(\$ |quadrat [a-z]|\./)", code)


def test_the_generated_references_are_current():
    script = CHECKOUT / "scripts" / "write_references.py"
    subprocess.run([sys.executable, script, "--check"], check=True)


def public_names(kind):
    """Of its members, and of their parameters."""
    members = {**getattr(kind, "__annotations__", {}), **vars(kind)}
    names = {name for name in members if not name.startswith("_")}
    for member in (getattr(kind, name, None) for name in names.copy()):
        if inspect.isfunction(member) or inspect.ismethod(member):
            names |= set(inspect.signature(member).parameters) - {"self", "options"}
    return names


def test_the_python_reference_names_all_that_is_public():
    described = page("docs/reference/python.md").names
    missing = {name: public_names(getattr(quadrat, name)) - described for name in quadrat.__all__}
    missing["Hit"] -= page("docs/reference/results.md").names
    assert set(quadrat.__all__) - described == set()
    assert {name: names for name, names in missing.items() if names} == {}


def test_the_cpp_reference_agrees_with_its_headers():
    """A row names a header, then all its functions and nothing that it lacks."""
    rows = re.findall(r"(?m)^\| \[([\w/]+\.h)\]\S+ \|(.*)", page("docs/reference/cpp.md").text)
    assert rows
    wrong = {}
    for header, row in rows:
        code = re.sub("//.*", "", (HEADERS / header).read_text())
        named = set(re.findall(r"`(?:\w+::)*(\w+)", row))
        public = re.sub(r"(?ms)^ private:.*?^};", "", code)
        functions = re.findall(r"(?m)^(?:  )?(?!return)\w[\w:<>, *&]*[ *&]([a-z_]+)\(", public)
        wrong[header] = named - set(re.findall(r"\w+", code)) | set(functions) - named
    assert {header: names for header, names in wrong.items() if names} == {}
