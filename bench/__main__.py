import importlib
import pkgutil
import sys

from bench import suites
from bench.harness import MissingData, Report

available = [module.name for module in pkgutil.iter_modules(suites.__path__)]
if unknown := set(sys.argv[1:]) - set(available):
    sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(available)}")

for name in sys.argv[1:] or available:
    suite = importlib.import_module(f"bench.suites.{name}")
    report = Report(name)
    try:
        suite.run(report)
    except MissingData as missing:
        print(f"Skipped: {missing}")
