#!/usr/bin/env python3
"""Prints the tables of docs/ranks.md: what is measured on this machine, and the model from that.

usage: ranks.py BUILD_FOLDER [TEXT]    with TEXT, only the jobs that hold it
"""
import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MPIRUN = ("mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
          "--mca btl self,vader --mca oob_tcp_if_include lo").split()
ROUNDS = 3

# The model's node.
NODE_SPEED_UP = 40  # of 64 cores
LINK = 12.5e9  # bytes a second
DISK = 2e9


class Job(NamedTuple):
    line: str
    most_subdomains: int = 0  # 0 for sums
    stages: int = 0  # the most parts into which its pipeline can cut a subdomain


JOBS = [
    Job("nim --heaps 3 --max 1100", 1101, 1101),
    Job("nim --heaps 3 --max 1600 --values remoteness", 1601, 1601),
    Job("nim --heaps 3 --max 4800 --values outcome --engine lines", 4801, 4801),
    Job("wythoff --max 16000", 251, 16001),
    Job("wythoff --max 280000 --values outcome --engine lines", 4376, 280001),
    Job("circular:2 --heaps 7 --max 23 --values outcome", 24, 576),
    Job("kayles --total 104 --misere --values outcome"),
    Job("kayles --total 84 --values remoteness"),
]


class Run(NamedTuple):
    seconds: float
    memory: int  # of the largest rank, in MiB
    positions: int
    sent: float  # these two in bytes for each position
    stored: float


def run(program: Path, job: Job, ranks: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        table, peaks = Path(folder, "t.h5"), Path(folder, "peaks")
        result = json.loads(subprocess.check_output(
            [*MPIRUN, "-n", str(ranks), "time", "-a", "-o", peaks, "-f", "%M", program, "solve",
             *job.line.split(), "--threads", "1", "--memory", "4G", "--json", "--quiet",
             "-o", table]))
        size = result["positions"]
        return Run(result["seconds"], max(map(int, peaks.read_text().split())) >> 10, size,
                   result["bytes_sent"] / size, table.stat().st_size / size)


def modelled(job: Job, alone: Run, sent: float, nodes: int) -> str:
    """The speed-up over one node, without and with the file."""
    solving = alone.seconds / alone.positions / NODE_SPEED_UP
    working, shared = nodes, solving / nodes
    if job.most_subdomains:
        working = min(nodes, job.most_subdomains)
        widest = math.ceil(job.most_subdomains / working) / job.most_subdomains
        shared = solving * widest * (1 + max(1 / 32, (working - 1) / job.stages))
    shared = max(shared, sent / working / LINK)
    writing = alone.stored / DISK
    with_file = (solving + writing) / (max(shared, writing) + writing)
    return f"{solving / shared:.0f}x | {with_file:.1f}x"


def main() -> None:
    program = Path(sys.argv[1]).resolve() / "retronim-mpi"
    model = []
    for job in JOBS:
        if sys.argv[2:] and sys.argv[2] not in job.line:
            continue
        pairs = [(run(program, job, 1), run(program, job, 2)) for _ in range(ROUNDS)]
        alone = sorted(one for one, _ in pairs)[ROUNDS // 2]
        gain = statistics.median(one.seconds / two.seconds for one, two in pairs)
        two, four, sixteen = pairs[0][1], run(program, job, 4), run(program, job, 16)
        print(f"| `{job.line}` | {alone.seconds:.1f} s | {gain:.2f}x | {alone.memory} MiB | "
              f"{four.memory} MiB | {two.sent:.2g} | {four.sent:.2g} | {sixteen.sent:.2g} |",
              flush=True)
        working = min(256, job.most_subdomains or 256)
        far = sixteen.sent + (sixteen.sent - four.sent) / 12 * (working - 16)
        model.append(f"| `{job.line}` | {modelled(job, alone, sixteen.sent, 16)} | "
                     f"{modelled(job, alone, far, 256)} |")
    print("", *model, sep="\n")


if __name__ == "__main__":
    main()
