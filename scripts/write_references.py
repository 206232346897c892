"""Writes the parts of docs/reference that the program itself can tell.

Run it as `./dev exec python scripts/write_references.py`. With --check it only reports stale pages.
"""

import inspect
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import quadrat
from quadrat import _options
from quadrat.cluster import Shards

REFERENCE = Path(__file__).resolve().parents[1] / "docs" / "reference"
MARKER = "<!-- The rest is written by scripts/write_references.py. -->\n"
COMMON = "For every command"

Json = dict[str, Any]


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (head, ["---"] * len(head), *rows)
    escaped = ([cell.replace("|", "\\|") for cell in row] for row in lines)
    return "\n".join(f"| {' | '.join(row)} |".replace("|  |", "| |") for row in escaped)


def as_markdown(text: str) -> str:
    """Sets flags, globs and addresses in a line of help as code."""
    word = r"`[^`]*`|(?<![^ (])(?:--|\S*[*#@=~$])(?:\S*[^\s,.;:)])?"
    return re.sub(word, lambda match: f"`{match[0].strip('`')}`", text)


def codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def flag_table(heading: str, flags: Iterable[Json]) -> str:
    def typed(flag: Json) -> str:
        return f"{flag['name']} {flag['value']}{'…' * flag['repeats']}".strip()

    return table([heading, ""], ([f"`{typed(f)}`", as_markdown(f["help"])] for f in flags))


def command_section(command: Json) -> Iterator[str]:
    yield f"### {command['name']}\n\n{command['summary']}."
    yield "\n".join(["```sh", *command["examples"], "```"])
    flags = [{**command["operand"], "heading": "Options"}] if command["operand"]["value"] else []
    flags += [flag for flag in command["flags"] if flag["heading"] != COMMON]
    for heading in dict.fromkeys(flag["heading"] for flag in flags):
        yield flag_table(heading, (flag for flag in flags if flag["heading"] == heading))


def command_line() -> Iterator[str]:
    program = json.loads(subprocess.check_output(["quadrat", "help", "--json"]))
    groups = {k: list(v) for k, v in groupby(program["commands"], lambda each: each["heading"])}
    links = {k: ", ".join(f"[{c['name']}](#{c['name']})" for c in v) for k, v in groups.items()}
    yield table(["For", "Commands"], links.items())
    for heading, flags in groupby(program["flags"], lambda flag: flag["heading"]):
        yield flag_table(heading, flags)
    for heading, commands in groups.items():
        yield f"## {heading}"
        for command in commands:
            yield from command_section(command)


def openapi() -> Json:
    with tempfile.TemporaryDirectory() as folder:
        line = ["quadrat", "serve", "--no-browser", "--port", "0", "--json", "--collection", folder]
        with subprocess.Popen(line, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                port = json.loads(server.stdout.readline())["port"]
                url = f"http://127.0.0.1:{port}/api/openapi.json"
                with build_opener(ProxyHandler({})).open(url) as response:
                    return dict(json.load(response))
            finally:
                server.terminate()


class Api:
    """An OpenAPI document."""

    def __init__(self, document: Json) -> None:
        self.components = document["components"]
        self.operations = {
            f"`{method.upper()} {path}`": operation
            for path, methods in document["paths"].items()
            for method, operation in methods.items()
        }

    def resolved(self, thing: Json) -> Json:
        if "$ref" not in thing:
            return thing
        *_, kind, name = thing["$ref"].split("/")
        return dict(self.components[kind][name])

    def fields(self, message: Json) -> Json:
        schema = message.get("content", {}).get("application/json", {}).get("schema", {})
        return dict(self.resolved(schema).get("properties", {}))

    def takes(self, operation: Json) -> Json:
        in_url = {
            each["name"]: each for each in map(self.resolved, operation.get("parameters", ()))
        }
        return in_url | self.fields(operation.get("requestBody", {}))

    def answer(self, operation: Json) -> Json:
        return self.resolved(operation["responses"]["200"])


def meaning(thing: Json) -> str:
    schema = thing.get("schema", thing)
    notes = [as_markdown(thing.get("description", "")), codes(schema.get("enum", ()))]
    notes += [f"up to {schema['maximum']:,}"] if "maximum" in schema else []
    notes += [f"default `{schema['default']}`"] if "default" in schema else []
    return "; ".join(filter(None, notes))


def glossary(heading: str, groups: Iterable[Json]) -> str:
    rows = ((f"`{name}`", meaning(thing)) for group in groups for name, thing in group.items())
    return table([heading, ""], dict.fromkeys(row for row in rows if row[1]))


def http() -> Iterator[str]:
    api = Api(openapi())
    commands, routes, others = [], [], []
    for route, operation in api.operations.items():
        name, takes, answer = operation["operationId"], api.takes(operation), api.answer(operation)
        if "requestBody" in operation and answer == api.components["responses"].get(name):
            commands.append([f"[{route}](cli.md#{name})", codes(takes), answer["description"]])
        else:
            gives = f"{answer['description']}: {codes(api.fields(answer))}".removesuffix(": ")
            routes.append([route, operation["summary"], codes(takes), gives])
            others.append(operation)
    yield "## Commands"
    yield table(["Route", "Options", "Answer"], commands)
    yield "## Other routes"
    yield table(["Route", "Does", "Takes", "Answer"], routes)
    yield glossary("In a request", map(api.takes, others))
    yield glossary("In an answer", (api.fields(api.answer(each)) for each in others))
    yield "## Errors"
    statuses = re.split(r"; (?=\d{3} )", api.components["responses"]["error"]["description"])
    yield table(["Status", "Cause"], (status.split(" ", 1) for status in statuses))


def parameters(method: Callable[..., object]) -> Iterator[str]:
    for parameter in list(inspect.signature(method).parameters.values())[1:]:
        if typed := re.fullmatch(r"Unpack\[(\w+)\]", str(parameter.annotation)):
            yield from (f"{name}=" for name in getattr(_options, typed[1]).__annotations__)
        elif parameter.kind == parameter.KEYWORD_ONLY:
            yield f"{parameter.name}="
        else:
            yield str(parameter.replace(annotation=parameter.empty))


def python() -> Iterator[str]:
    for kind in (quadrat.Collection, Shards):
        rows = []
        for name, method in vars(kind).items():
            if inspect.isfunction(method) and not name.startswith("_"):
                summary = " ".join((inspect.getdoc(method) or "").split())
                rows.append([f"`{name}({', '.join(parameters(method))})`", summary])
        yield f"### {kind.__name__} methods"
        yield table(["Method", ""], rows)


def main() -> None:
    stale = []
    for name, parts in {"cli.md": command_line, "http.md": http, "python.md": python}.items():
        page = REFERENCE / name
        old = page.read_text()
        new = old[: old.index(MARKER)] + MARKER + "".join(f"\n{part}\n" for part in parts())
        if new != old and "--check" in sys.argv:
            stale.append(name)
        elif new != old:
            page.write_text(new)
    if stale:
        sys.exit(f"{', '.join(stale)}: stale; run ./dev exec python scripts/write_references.py")


if __name__ == "__main__":
    main()
