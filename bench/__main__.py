"""Runs the suites named, or all. `overview:search,tiles` runs only those parts of a suite."""

import importlib
import pkgutil
import sys

from bench import suites
from bench.harness import MissingData, Report

available = [module.name for module in pkgutil.iter_modules(suites.__path__)]
wanted = [argument.partition(":") for argument in sys.argv[1:] or available]
if unknown := {name for name, _, _ in wanted} - set(available):
    sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(available)}")

for name, _, parts in wanted:
    suite = importlib.import_module(f"bench.suites.{name}")
    report = Report(name, parts.split(",") if parts else ())
    try:
        suite.run(report)
    except MissingData as missing:
        print(f"Skipped: {missing}")
