#!/usr/bin/env python3
"""Runs every engine that offers to do each job, and says how good the choice was.

It fails unless the chosen engine is within 1.5 times of the best on nine jobs in ten.
"""
import argparse
import json
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CLOSE = 1.5
LONGEST = 30.0  # processor seconds, for any one run

MOORE = "bench/declared_moore.lua"
PAPERS = "bench/papers.lua"
JOBS = f"""
nim --heaps 3 --max 319
nim --heaps 3 --max 1499 --values outcome
nim --heaps 4 --max 79 --misere --values remoteness
nim --heaps 5 --max 27
nim --heaps 6 --max 15
nim --heaps 8 --max 7 --values remoteness
nim --heaps 8 --max 9 --values outcome
nim --heaps 5 --max 47 --values outcome
nim --heaps 15 --max 2 --misere
nim --max 2047,2047,1
nim --max 16383,16383,1 --values outcome
nim --max 3000000,7 --values remoteness
nim --max 1,1,2047,2047
nim --max 63,63,63,63,3
sub:1,3,4 --heaps 4 --max 70
sub:1,3,4 --heaps 7 --max 10 --values outcome
sub:squares --heaps 2 --max 2000
sub:primes --heaps 3 --max 200 --misere --values remoteness
wythoff --max 2500
wythoff --max 40000 --values outcome
wythoff --max 5000 --block 9
slow:2 --heaps 6 --max 15 --values remoteness
moves:(1,0,0)*,(0,1,0)*,(0,0,1),(1,1,1) --max 1500,1500,4
moore:2 --heaps 4 --max 47
circular:2 --heaps 6 --max 19 --values outcome
exact:2 --heaps 5 --max 23 --misere --values remoteness
nim --heaps 2 --max 4000 --sorted
nim --heaps 3 --max 300 --sorted
nim --heaps 3 --max 700 --sorted --values outcome
nim --heaps 4 --max 99 --sorted --misere
nim --heaps 4 --max 149 --sorted --values outcome
nim --heaps 3 --max 400 --sorted --values remoteness
nim --heaps 6 --max 39 --sorted
nim --heaps 14 --max 11 --sorted --values remoteness
sub:1,3,4 --heaps 3 --max 400 --sorted
sub:1,3,4 --heaps 5 --max 60 --sorted --values outcome
sub:squares --heaps 2 --max 2000 --sorted
wythoff --max 2500 --sorted
moore:2 --heaps 4 --max 63 --sorted
exact:2 --heaps 5 --max 50 --sorted --values outcome
slow:2 --heaps 3 --max 300 --sorted --values remoteness
slow:2 --heaps 4 --max 90 --sorted
slow:3 --heaps 6 --max 30 --sorted --values outcome
sub:1,3,4 --max 2e7
sub:1,3,4 --max 5e7 --values outcome
sub:2,5,7 --max 1e7 --misere --values remoteness
sub:1..100,300..350 --max 3e6
sub:fibonacci --max 5e6
sub:cubes --max 1e7 --values outcome
sub:squares --max 2^20
sub:primes --max 2^19 --values outcome
allbut:2,3,7 --max 2^19
nim --max 2^20
0.6 --max 2^18
kayles --total 62
kayles --total 72 --misere --values outcome
kayles --total 62 --misere
grundy --total 58 --values remoteness
lasker --total 52
0.137 --total 66 --misere
0.777 --total 56
0.7777777 --total 52 --misere
0.[7] --total 48
poker --heaps 3 --total 48
poker:shared --heaps 3 --total 24 --values grundy
northcott --heaps 5 --squares 8
northcott --heaps 6 --squares 9 --sorted --values remoteness
northcott --heaps 2 --squares 60
northcott:retreat --heaps 4 --squares 10
northcott:retreat --heaps 2 --squares 40
northcott:retreat --heaps 4 --squares 11 --sorted
northcott:retreat --heaps 6 --squares 6 --sorted
pocket --squares 24
silver-dollar --squares 300 --coins 3 --misere
{MOORE} --set heaps=6 --set most=1 --max 35 --sorted
{MOORE} --set heaps=8 --set most=1 --max 6
{MOORE} --set heaps=4 --set most=2 --max 39
{MOORE} --set heaps=4 --set most=2 --max 49 --sorted --values remoteness
docs/examples/pass.lua --max 150,150,150,1
docs/examples/pass.lua --max 500,500,500,1 --values outcome
docs/examples/chomp3.lua --max 400 --values outcome
docs/examples/maharaja.lua --max 2500 --sorted
docs/examples/welter.lua --max 200 --sorted
docs/examples/fibonacci.lua --max 2000
docs/examples/chomp3.lua --max 150
{PAPERS} --set game=parity --max 1500 --values outcome
{PAPERS} --set game=halve --max 4000 --values outcome
{PAPERS} --set game=splythoff --max 1000 --sorted
{PAPERS} --set game=triangular --total 1000 --block 2
docs/examples/euclid.lua --max 1500 --misere
docs/examples/shared_bag.lua --max 30 --set total=30
docs/examples/chomp.lua --from 8,8,8,8,8,8,8,8
nim --heaps 3 --max 15
wythoff --max 60 --sorted
kayles --total 16
""".strip().splitlines()


class Timing(NamedTuple):
    seconds: float
    digest: str  # empty if it was cut off, so that it would have taken longer


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        kept = options.keep
        self.kept: dict[str, Any] = json.loads(kept.read_text()) if kept and kept.exists() else {}

    def command(self, job: str, *more: str) -> list[str]:
        threads = ["--threads", "1"] if self.options.cpu else []
        program = str(self.options.program.resolve())
        return [program, "solve", *job.split(), "--json", *threads, *more]

    def plan(self, job: str) -> Any:
        return json.loads(subprocess.check_output(self.command(job, "--dry-run"), cwd=ROOT,
                                                  stderr=subprocess.DEVNULL))

    def clock(self) -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime if self.options.cpu else time.perf_counter()

    def run(self, job: str, engine: str, limit: float) -> Timing:
        alarm = signal.ITIMER_PROF if self.options.cpu else signal.ITIMER_REAL
        start = self.clock()
        done = subprocess.run(self.command(job, "--engine", engine), cwd=ROOT, capture_output=True,
                              text=True, preexec_fn=lambda: signal.setitimer(alarm, limit))
        seconds = self.clock() - start
        if done.returncode in (-signal.SIGPROF, -signal.SIGALRM):
            return Timing(seconds, "")
        if done.returncode != 0:
            sys.exit(f"{job} --engine {engine}: {done.stderr}")
        return Timing(seconds, json.loads(done.stdout)["digest"])

    def time(self, job: str, engine: str, limit: float) -> Timing:
        key = f"{job} --engine {engine}"
        if key not in self.kept or (not self.kept[key][1] and self.kept[key][0] < limit / 2):
            runs = [self.run(job, engine, limit)]
            while runs[0].digest and len(runs) < self.options.rounds:
                runs.append(self.run(job, engine, limit))
            self.kept[key] = min(runs)
            if self.options.keep:
                self.options.keep.write_text(json.dumps(self.kept, indent=1))
        return Timing(*self.kept[key])

    def race(self, job: str) -> tuple[str, dict[str, Timing]]:
        """Prints the times, each with its forecast. Gives the chosen engine, and the times."""
        plan = self.plan(job)
        chosen: str = plan["engine"]
        forecasts = {offer["engine"]: offer["seconds"] for offer in plan["offers"]
                     if offer["engine"] != "reference"}
        timings: dict[str, Timing] = {}
        for engine in dict.fromkeys([chosen, *forecasts]):
            best = min((timing.seconds for timing in timings.values()), default=LONGEST)
            timings[engine] = self.time(job, engine, min(LONGEST, self.options.patience * best))
        if len({timing.digest for timing in timings.values()} - {""}) > 1:
            sys.exit(f"{job}: the engines disagree")
        print(job, *(f"{name} {'' if digest else '>'}{seconds:.3f} ({forecasts[name]:.3f})"
                     for name, (seconds, digest) in timings.items()), sep=" | ", flush=True)
        return chosen, timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="such as build/retronim")
    parser.add_argument("text", nargs="?", default="", help="only the jobs that hold it")
    parser.add_argument("--cpu", action="store_true",
                        help="take processor seconds on one thread, for a machine that is busy")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest of so many counts")
    parser.add_argument("--patience", type=float, default=4,
                        help="cut off an engine that takes so many times as long as the best")
    parser.add_argument("--keep", type=Path, metavar="FILE",
                        help="keep the times here, to try new forecasts without running again")
    bench = Bench(parser.parse_args())

    races = {job: bench.race(job) for job in JOBS if bench.options.text in job}
    leads: dict[str, tuple[float, str]] = {}  # each engine's largest over the next best
    close = 0
    print()
    for job, (chosen, timings) in races.items():
        first, *others = sorted(timings, key=lambda name: timings[name].seconds)
        best = timings[first].seconds
        lead = timings[others[0]].seconds / best if others else float("inf")
        leads[first] = max(leads.get(first, (0.0, "")), (lead, job))
        if timings[chosen].seconds <= CLOSE * best:
            close += 1
        else:
            print(f"{job}: {chosen} takes {timings[chosen].seconds / best:.1f} times {first}")
    print()
    for engine in sorted({name for _, timings in races.values() for name in timings}):
        lead, job = leads.get(engine, (0.0, ""))
        print(f"{engine}:", "never wins" if not job else
              f"alone in {job}" if lead == float("inf") else f"wins by {lead:.1f} in {job}")
    print(f"\n{close} of {len(races)} choices are within {CLOSE} times of the best")
    sys.exit(10 * close < 9 * len(races))


if __name__ == "__main__":
    main()
