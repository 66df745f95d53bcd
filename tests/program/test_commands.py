import os
import resource
import subprocess
from pathlib import Path

import pytest

from driver import (PROGRAM, ROOT, command_names, one, refusal, rows, run, solve, start,
                    unsanitized)


def test_solve_query_info_and_verify():
    summary = solve("nim --max 3,7,8")
    assert (summary["positions"], summary["p_positions"], summary["max_grundy"]) == (288, 32, 15)
    assert (summary["theory"]["status"], summary["theory"]["checked"]) == ("verified", 288)
    assert one("query t.h5 3 7 8") == {"position": [3, 7, 8], "outcome": "N", "grundy": 12,
                                       "loopy": None, "remoteness": None,
                                       "winning_moves": [[3, 7, 4]]}
    assert "nim-sum 12, winning move to 3,7,4" in run("query t.h5 3,7,8").stdout
    del summary["seconds"], summary["resumed_positions"], summary["engine"]
    assert one("info t.h5").items() >= (summary | {"space": "box", "max": [3, 7, 8]}).items()
    assert one("verify t.h5")["ok"] is True
    assert os.listdir() == ["t.h5"]


def test_solve_without_a_file_gives_the_same_digest():
    digest = one("solve wythoff --max 400")["digest"]
    assert not os.listdir()
    assert solve("wythoff --max 400")["digest"] == digest


def test_query_answers_each_line_before_the_next_is_written():
    solve("nim --max 9,9")
    with start("query t.h5", stdin=subprocess.PIPE) as child:
        for position, outcome in (("4,4", "P"), ("4,5", "N")):
            print(position, file=child.stdin, flush=True)
            assert child.stdout.readline().startswith(f"{position}: {outcome}")


def test_a_bad_line_is_named_and_the_answers_before_it_are_kept():
    solve("nim --max 9,9")
    done = run("query t.h5", 2, stdin="1,1\n\n1,10\n")
    assert done.stdout.startswith("1,1: P") and "line 3" in done.stderr and "10" in done.stderr


@pytest.mark.parametrize("line, naming", [
    ("", "command"),
    ("slove nim", "'solve'"),
    ("solve", "game"),
    ("solve nimm --max 3", "'nim'"),
    ("solve nim", "--max"),
    ("solve nim --max", "--max"),
    ("solve nim --max --misere", "--max"),
    ("solve nim --max -1", "negative"),
    ("solve nim --max 3 --max 4", "twice"),
    ("solve nim --max 3 4", "'4'"),
    ("solve nim --ma 3", "'--max'"),
    ("solve nim --heaps 2 --max 1,2,3", "--heaps"),
    ("solve nim --heaps 0 --max 3", "--heaps"),
    ("solve nim --heaps 17 --max 1", "16"),
    ("solve nim --heaps 16 --max 1e6", "2^48"),
    ("solve nim --max 18446744073709551615", "2^48"),
    ("solve nim --heaps 3 --max 2047 --memory 100M", "GiB of memory"),
    ("solve nim --max 3 --values grundi", "'grundy'"),
    ("solve nim --max 3 --engine line", "'lines'"),
    ("solve nim --max 3 --engine sums", "up to a total; those that can are"),
    ("solve nim --heaps 3 --max 999 --engine reference --memory 1G", "GiB of memory"),
    ("solve kayles --max 9 --engine reference --misere", "do not add"),
    ("solve nim --max 3 --threads 0", "--threads"),
    ("solve nim --max 3 --memory lots", "'lots'"),
    ("solve nim --max 3 -o .", "plain file"),
    ("solve sub:0,2 --max 9", "0"),
    ("solve sub:5..2 --max 9", "5..2"),
    ("solve sub:sqares --max 9", "'squares'"),
    ("solve wythoff --heaps 3 --max 9", "2 heaps"),
])
def test_bad_usage_gets_one_line_that_names_the_cause(line, naming):
    assert naming in refusal(line)
    assert not os.listdir()


def test_bad_files_exit_with_3():
    Path("x.h5").write_text("not a table")
    assert "No such file" in refusal("info missing.h5", 3)
    assert "not an HDF5 file" in refusal("verify x.h5", 3)
    assert "nowhere/t.h5" in refusal("solve nim --max 3 -o nowhere/t.h5", 3)


def test_dry_run_bounds_the_disk_and_writes_nothing():
    plan = one("solve wythoff --max 500 --values grundy,remoteness -o t.h5 --dry-run")
    assert plan["positions"] == 501**2 and not os.listdir()
    solve("wythoff --max 500 --values grundy,remoteness")
    assert 2 * os.path.getsize("t.h5") <= plan["disk"]


@unsanitized
@pytest.mark.parametrize("job", ["nim --heaps 3 --max 400", "wythoff --max 3000 --threads 8",
                                 "sub:1,70 --heaps 3 --max 300 --values remoteness"])
def test_memory_stays_within_the_plan(job):
    planned = one(f"solve {job} --dry-run")["memory"]
    timed = subprocess.run(["time", "-f", "%M", PROGRAM, "solve", *job.split(), "-o", "t.h5"],
                           text=True, capture_output=True, check=True)
    assert 1024 * int(timed.stderr.split()[-1]) <= planned


def test_many_threads_fit_the_same_memory():
    assert one("solve nim --heaps 3 --max 1023 --memory 512M --threads 64 --dry-run")["fits"]


@unsanitized
def test_the_default_limit_follows_the_process():
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    assert "limit is 922 MiB" in refusal("solve nim --heaps 3 --max 2047", preexec_fn=cap)
    assert one("period 0.127 --threads 1024", preexec_fn=cap)["period"] == 4


def test_every_game_has_an_example_that_runs():
    for game in rows("games"):
        run(game["example"].removeprefix("retronim ") + " -o t.h5 --force")
        assert one("verify t.h5")["ok"], game


def test_the_reference_engine_writes_the_same_bytes():
    jobs = [game["example"].removeprefix("retronim solve ") for game in rows("games")]
    for job in jobs + ["kayles --max 200", "0.123 --max 50 --misere --values outcome",
                       f"{ROOT}/docs/examples/pass.lua --max 5,5,5,1"]:
        assert solve(job, "fast.h5")["engine"] == one(f"solve {job} --dry-run")["engine"]
        assert solve(f"{job} --engine reference")["engine"] == "reference"
        assert Path("t.h5").read_bytes() == Path("fast.h5").read_bytes(), job


@pytest.mark.parametrize("job", ["nim --heaps 3 --max 9", "sub:1,3,4 --max 99 --misere",
                                 "wythoff --max 30 --block 2", "kayles --total 12",
                                 f"{ROOT}/docs/examples/maharaja.lua --max 20 --sorted"])
def test_every_offer_can_be_named(job):
    plan = one(f"solve {job} --dry-run")
    seconds = [offer["seconds"] for offer in plan["offers"]]
    assert len(seconds) > 2 and seconds == sorted(seconds) and seconds[0] > 0
    assert all(plan[key] == plan["offers"][0][key] for key in ("engine", "memory"))
    solve(job, "chosen.h5")
    for offer in plan["offers"]:
        assert solve(f"{job} --engine {offer['engine']}")["engine"] == offer["engine"]
        assert Path("t.h5").read_bytes() == Path("chosen.h5").read_bytes()


def test_a_rule_on_one_heap_takes_every_offer():
    Path("r.lua").write_text('return { coordinates = { "a" }, moves = { "a - 1", "a - 3" } }')
    engines = [offer["engine"] for offer in one("solve r.lua --max 99 --dry-run")["offers"]]
    assert "sequence" in engines
    assert len({solve(f"r.lua --max 99 --engine {engine}")["digest"] for engine in engines}) == 1


def test_a_remark_quotes_the_move_that_keeps_faster_engines_away():
    Path("r.lua").write_text('return { coordinates = { "a", "b" }, '
                             'moves = { "a - 1, b", "x, x for x if x < a and x * x < b" } }')
    for line in ("solve r.lua --max 9", "solve r.lua --max 9 --dry-run"):
        [remark] = run(line).stderr.splitlines()
        assert "x, x for x if x < a and x * x < b" in remark
    assert run("solve r.lua --max 9 --engine unordered").stderr == ""


def test_every_example_in_the_help_runs():
    commands = command_names()
    assert "solve" in commands and run("--version").stdout.startswith("retronim 0.")
    for command in commands:
        examples = run(f"{command} --help").stdout.split("Examples:\n")[1].splitlines()
        assert examples
        for example in examples:
            run(example.strip().removeprefix("retronim "))
