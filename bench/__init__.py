"""Benchmarks, run by `./dev bench`. Each module of `suites` is one."""
