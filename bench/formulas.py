#!/usr/bin/env python3
"""Times a long formula under `check --up-to` on one thread, beside NumPy: formulas.py BUILD"""
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

MAX = 10

# The P-positions of circular Nim (7,4), from Dufour and Heubach, arXiv 2103.09920.
FORMULA = """a == b == 0 and c == g > 0 and d + e + f == c or a == min(pos) and (a == max(pos)
    or a == b and c == g and d == f and a + c == d + e and 0 < a < e
    or a == f and b + c == d + e == g + a and a < min(b, e) and a < max(c, d))"""


def count_with_numpy(entry: type) -> int:
    """A slice at a time, so that the arrays stay in the cache. It reads no table."""
    rest = np.indices((MAX + 1,) * 5, dtype=entry).reshape(5, -1)
    count = 0
    for first in itertools.product(range(MAX + 1), repeat=2):
        heaps = [*(np.full(rest.shape[1], heap, entry) for heap in first), *rest]
        least, most = np.minimum.reduce(heaps), np.maximum.reduce(heaps)
        holds = np.zeros(rest.shape[1], bool)
        for way in (1, -1):
            for turn in range(7):
                a, b, c, d, e, f, g = (heaps[(turn + way * i) % 7] for i in range(7))
                holds |= (a == b) & (b == 0) & (c == g) & (g > 0) & (d + e + f == c)
                holds |= (a == least) & (
                    (a == most)
                    | (a == b) & (c == g) & (d == f) & (a + c == d + e) & (a > 0) & (a < e)
                    | (a == f) & (b + c == d + e) & (d + e == g + a)
                    & (a < np.minimum(b, e)) & (a < np.maximum(c, d)))
        count += int(np.count_nonzero(holds))
    return count


def main(build: Path, table: str) -> None:
    def retronim(*words: str) -> None:
        subprocess.run([build / "retronim", *words], check=True, capture_output=True)

    retronim("solve", "circular:4", "--heaps=7", f"--max={MAX}", "--values=outcome", "-o", table)
    jobs: dict[str, Callable[[], object]] = {
        "retronim": lambda: retronim("check", table, "--threads=1", "--up-to=dihedral",
                                     "--p", FORMULA),
        "NumPy, int8": lambda: count_with_numpy(np.int8),
        "NumPy, int64": lambda: count_with_numpy(np.int64)}
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(5):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    for name, times in seconds.items():
        print(f"{name:14}{statistics.median(times):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), f"{folder}/t.h5")
