#!/usr/bin/env python3
"""Times declared games beside Wythoff, and at ten times the positions: declared.py BUILD"""
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 7
WYTHOFF = "wythoff --max {}"
SIDES = (2047, 6475)


def paper(game: str, rest: str = "--max {}") -> tuple[str, tuple[int, int]]:
    return f"bench/papers.lua --set game={game} {rest}", SIDES


JOBS = {
    "Fibonacci Nim": paper("fibonacci"),
    "no amount twice running": paper("memory"),
    "a move changes the parity": paper("parity"),
    "Nim, or halve both heaps": paper("halve"),
    "Delete Nim": paper("delete"),
    "Splythoff": paper("splythoff"),
    "take at most the other heap": paper("bounded"),
    "Nim with one cycle, Grundy values": paper("cycle", "--max {} --values grundy"),
    "Yama Nim, `--total`": paper("yama", "--total {}"),
    "Triangular Nim, `--total`, outcomes": paper("triangular", "--total {} --values outcome"),
    "three-row Chomp to 255": ("docs/examples/chomp3.lua --max {}", (255, 551)),
}


def main(program: Path, table: str) -> None:
    def solve(job: str, side: int) -> tuple[float, int]:
        start = time.perf_counter()
        printed = subprocess.check_output(
            [program, "solve", *job.format(side).split(), "--threads=2", "--json", "--force",
             "-o", table], cwd=ROOT)
        return time.perf_counter() - start, json.loads(printed)["positions"]

    for name, (job, (small, large)) in JOBS.items():
        times, ratios, growths = [], [], []
        for _ in range(ROUNDS):
            wythoff, _ = solve(WYTHOFF, SIDES[0])
            (seconds, positions), (longer, more) = solve(job, small), solve(job, large)
            times.append(seconds)
            ratios.append(seconds / wythoff)
            growths.append(longer / more / (seconds / positions))
        print(f"| {name} | {statistics.median(times):.2f} s | {statistics.median(ratios):.1f} "
              f"| {statistics.median(growths):.1f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve() / "retronim", f"{folder}/t.h5")
