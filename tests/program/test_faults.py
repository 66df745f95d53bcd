"""Seeded faults. Each must end in the right answer or a clear error, and lose no finished table.

RETRONIM_FAULTS sets how many there are in all. With `pytest -s` each kind prints its tally.
"""
import ctypes
import os
import random
import resource
import shlex
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from driver import PROGRAM, ROOT, run, start, wait_for

FAULTS = int(os.environ.get("RETRONIM_FAULTS", 300))
SWEEP = "sweep -o s --for n=3..9 -- solve nim --heaps 2 --max {n}"
WRITERS = ["solve nim --heaps 3 --max 130", "solve kayles --total 36 --misere",
           "solve poker --heaps 2 --total 30", "period 0.127", "quotient 0.07 --max 30",
           "solve nim --heaps 3 --max 1500 --sparse"]
READERS = ["info d.h5 --stats", "verify d.h5", "export d.h5", "query d.h5"]
NO_EXPORT = ("quotient", "quotient-incomplete", "automaton", "huge")


def attempt(line, **more):
    """What it printed, or None after a clear error. Anything else fails the test."""
    done = subprocess.run([PROGRAM, *shlex.split(line)], text=True, capture_output=True,
                          timeout=60, errors="replace", **{"input": ""} | more)
    if done.returncode == 0:
        return done.stdout
    assert done.returncode == 3, (line, done.returncode, done.stderr)
    assert all(text.startswith("retronim: ") for text in done.stderr.splitlines()), done.stderr
    assert done.stderr and "unexpected" not in done.stderr
    return None


def damage(path, chance):
    data = bytearray(Path(path).read_bytes())
    at = chance.randrange(len(data))
    kind = chance.choice(["flip", "flip", "truncate", "drop", "zero"])
    if kind == "flip":
        data[at] ^= 1 << chance.randrange(8)
    elif kind == "zero":
        data[at:at + 512] = bytes(len(data[at:at + 512]))
    else:
        del data[at:None if kind == "truncate" else at + chance.choice([1, 8, 512])]
    Path(path).write_bytes(data)


def clear():
    for path in Path().iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture
def faults(request):
    """faults(share) gives a seeded generator for each fault, and `faults.tally` counts endings."""
    def generators(share):
        return (random.Random(f"{request.node.name} {i}") for i in range(int(share * FAULTS)))
    generators.tally = Counter()
    yield generators
    print(f"\n{request.node.name}: {dict(generators.tally)}")


def whole_runs():
    """The bytes that each writer gives, and how long it takes."""
    found = {}
    for job in WRITERS:
        begun = time.monotonic()
        run(f"{job} -o t.h5 --force --checkpoint-every 0.002")
        found[job] = Path("t.h5").read_bytes(), time.monotonic() - begun
    return found


def test_damaged_tables(faults):
    right = {}
    for chance in faults(0.56):
        source = chance.choice(sorted(ROOT.glob("tests/format-*/*.h5")))
        reader = chance.choice(READERS[1::2] if source.stem.endswith(NO_EXPORT) else READERS)
        asked = source.with_suffix(".jsonl").read_text()
        shutil.copyfile(source, "d.h5")
        if (source, reader) not in right:
            right[source, reader] = run(reader, stdin=asked).stdout
        damage("d.h5", chance)
        printed = attempt(reader, input=asked)
        assert printed in (None, right[source, reader]), (source, reader)
        faults.tally["error" if printed is None else "right"] += 1


def test_damaged_checkpoints(faults):
    whole, saved = whole_runs(), {}
    for job in WRITERS:
        while job not in saved:
            clear()
            with start(f"{job} -o t.h5 --checkpoint-every 0.000001 --threads 1") as child:
                with suppress(AssertionError):
                    wait_for(Path("t.h5.checkpoint").exists, child)
                child.send_signal(signal.SIGTERM)
                child.communicate()
            if child.returncode == 75:
                saved[job] = {path: path.read_bytes() for path in Path().iterdir()}
    for chance in faults(0.08):
        job = chance.choice(WRITERS)
        clear()
        for path, data in saved[job].items():
            path.write_bytes(data)
        victim = chance.choice(sorted(path for path, data in saved[job].items() if data))
        victim.unlink() if chance.random() < 0.1 else damage(victim, chance)
        run(f"{job} -o t.h5")
        assert Path("t.h5").read_bytes() == whole[job][0], job
        faults.tally["right"] += 1


def test_damaged_sweep_folders(faults):
    run(SWEEP)
    whole = run("report s --json").stdout
    shutil.move("s", "whole")
    for chance in faults(0.12):
        shutil.copytree("whole", "s")
        damage(next(Path("s").glob(chance.choice(["*.journal", "*.journal", "*.plan"]))), chance)
        printed = attempt("report s --json")
        for row in (printed or "").splitlines():
            assert row in whole or '"status":"missing"' in row
        run(SWEEP)
        assert run("report s --json").stdout == whole
        faults.tally["error" if printed is None else "right"] += 1
        shutil.rmtree("s")


def test_a_kill_at_any_moment(faults):
    whole = whole_runs()
    begun = time.monotonic()
    run(SWEEP)
    whole[SWEEP] = None, time.monotonic() - begun
    report = run("report s").stdout
    tables = {path: path.read_bytes() for path in Path("s/tables").iterdir()}
    for chance in faults(0.1):
        job = chance.choice(list(whole))
        line = job if job == SWEEP else f"{job} -o t.h5 --force --checkpoint-every 0.002"
        clear()
        Path("t.h5").write_bytes(b"an older table")
        with start(line) as child:
            time.sleep(chance.uniform(0, whole[job][1]))
            child.kill()
        assert Path("t.h5").read_bytes() in (b"an older table", whole[job][0])
        run(line)
        if job == SWEEP:
            assert run("report s").stdout == report
            assert {path: path.read_bytes() for path in tables} == tables
        else:
            assert Path("t.h5").read_bytes() == whole[job][0], job
        faults.tally["right"] += 1


def survives(line, restrict, whole, tally):
    Path("t.h5").write_bytes(b"an older table")
    printed = attempt(line, preexec_fn=restrict)
    assert Path("t.h5").read_bytes() == (b"an older table" if printed is None else whole), line
    tally["error" if printed is None else "right"] += 1


def test_a_full_disk(faults):
    whole = whole_runs()
    run(SWEEP)
    report = run("report s").stdout
    for chance in faults(0.12):
        job = chance.choice([*WRITERS, SWEEP])
        room = chance.randrange(20_000 if job == SWEEP else 2 * len(whole[job][0]))
        clear()

        def fill():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        if job != SWEEP:
            survives(f"{job} -o t.h5 --force --checkpoint-every 0.005", fill, whole[job][0],
                     faults.tally)
            continue
        status = subprocess.run([PROGRAM, *job.split()], preexec_fn=fill, capture_output=True)
        assert status.returncode in (0, 1, 3)
        run(job.replace("-o s", "-o s --retry"))
        assert run("report s").stdout == report
        faults.tally["error" if status.returncode else "right"] += 1


def test_a_read_only_folder(faults):
    def obey_permissions():
        os.chmod(".", 0o555)
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)  # root gives up CAP_DAC_OVERRIDE
    run("solve nim --max 9 -o source.h5")
    probe = subprocess.run(["test", "-w", "."], preexec_fn=obey_permissions)
    os.chmod(".", 0o755)
    if probe.returncode == 0:
        pytest.skip("this user can write anywhere, and cannot give that up")
    lines = [f"{job} -o t.h5 --force" for job in WRITERS + ["export source.h5"]] + [SWEEP]
    for chance in faults(0.02):
        try:
            survives(chance.choice(lines), obey_permissions, None, faults.tally)
        finally:
            os.chmod(".", 0o755)
    assert sorted(os.listdir()) == ["source.h5", "t.h5"]
