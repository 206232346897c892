"""The `quadrat` command of a wheel. It stands outside the package so as not to import NumPy."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "quadrat", "quadrat")  # noqa: PTH118, PTH120
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which exec would pass on
    os.execv(program, [program, *sys.argv[1:]])
