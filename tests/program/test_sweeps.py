import csv
import os
import signal
from pathlib import Path

import pytest

from driver import one, refusal, rows, run, start, wait_for

PAIRS = "--for a=1..8 --for b=1..8 --where 'a < b' -- period sub:{a},{b},{a+b}"


def report(folder="s"):
    return rows(f"report {folder}")


def test_shards_in_any_number_do_each_job_once():
    assert one(f"sweep -o whole {PAIRS}") == {"jobs": 28, "done": 28, "skipped": 0, "failed": 0}
    assert one(f"sweep -o s --shard 1/3 {PAIRS}")["done"] == 9
    assert sum(row["status"] == "missing" for row in report()) == 19
    assert sum(one(f"sweep -o s --shard {i}/2 {PAIRS}")["done"] for i in range(2)) == 19
    assert report() == report("whole")
    assert report()[0]["result"] == one("period sub:1,2,3")


def test_ranges_may_change_but_not_the_command():
    for values, done in (("1..3", 3), ("1..5", 2), ("7..11..2", 3)):
        assert one(f"sweep -o s --for a={values} -- period sub:{{a}}")["done"] == done
    assert [row["vars"]["a"] for row in report()] == [1, 2, 3, 4, 5, 7, 9, 11]
    assert "another command" in refusal("sweep -o s --for a=1 -- period allbut:{a}")
    assert one("sweep -o twice --for a=1..3 --for b=1..3 -- period sub:{a+b}")["done"] == 5


def test_words_codes_and_braces():
    listing = run("sweep --dry-run --for d=06..07 --for g=x,y --where \"g == 'y'\" "
                  "-- period 0.{d}{1,{d-4}}{2+}").stdout
    assert listing == "period '0.06{1,2}{2+}'\nperiod '0.07{1,3}{2+}'\n"


def test_a_word_may_be_an_option():
    assert run("sweep --dry-run --for p=--misere,--json --where \"p == '--misere'\" "
               "-- period nim {p}").stdout == "period nim --misere\n"


def test_a_file_gives_the_same_sweep_and_each_solve_a_table():
    Path("s.toml").write_bytes("""command = "solve {game} --total {2 * n}"
        [for]
        n = [3, 4.0]
        game = ["sub:1,2", "0.07"]""".replace("\n", "\r\n").encode("utf-16"))
    assert one("sweep s.toml -o s")["done"] == 4
    assert [row["vars"] for row in report()[:2]] == [{"n": 3, "game": "sub:1,2"},
                                                     {"n": 3, "game": "0.07"}]
    for row in report():
        assert "seconds" not in row["result"]
        assert one(f"info s/{row['table']}")["digest"] == row["result"]["digest"]
    Path("s.toml").write_text('command = "period nim"\nwere = "true"')
    assert "line 2: unknown key 'were'" in refusal("sweep s.toml -o other")
    Path("s.toml").write_text("a." * 200_000 + "b = 1")
    assert "line 1: a key has over 256" in refusal("sweep s.toml -o other")


def test_failures_are_recorded_and_can_be_retried():
    line = "--timeout 1 --for g=kayles,0.007,=cmd -- period {g} --max 1e7"
    assert one(f"sweep -o s {line}", status=1) == {"jobs": 3, "done": 1, "skipped": 0, "failed": 2}
    assert [row["status"] for row in report()] == ["done", "timeout", "failed"]
    size = os.path.getsize("s/0-of-1.journal")
    assert one(f"sweep -o s {line}", status=1)["skipped"] == 1
    assert os.path.getsize("s/0-of-1.journal") == size
    one(f"sweep -o s --retry {line}", status=1)
    assert os.path.getsize("s/0-of-1.journal") > size
    table = list(csv.DictReader(run("report s").stdout.splitlines()))
    assert (table[0]["result.period"], table[2]["vars.g"]) == ("12", "'=cmd")
    assert r"max\\Grundy" in run("report s --format latex").stdout


def test_an_endless_rule_spoils_no_other_job_and_files_are_known_by_their_content():
    text = """return { coordinates = {"a"}, moves = function(emit, a)
        while params.k == 2 do end
        if a >= params.k then emit(a - params.k) end end }"""
    Path("r.lua").write_text(text)
    line = "sweep -o s --timeout 2 --for k=0..3 -- solve r.lua --max 9 --set k={k} --block 1"
    assert one(line, status=1)["done"] == 2
    assert [row["status"] for row in report()] == ["failed", "done", "timeout", "done"]
    assert len(os.listdir("s/tables")) == 2
    Path("r.lua").write_text(text.replace("== 2", "== 9"))
    assert one(line, status=1)["done"] == 3
    assert [row["status"] for row in report()] == ["failed", "done", "done", "done"]


def test_torn_and_damaged_records_are_run_again():
    run(f"sweep -o s {PAIRS}")
    whole = report()
    journal = Path("s/0-of-1.journal")
    journal.write_bytes(journal.read_bytes().replace(b'"heaps":', b'"heaps":9', 1)[:-20])
    assert one(f"sweep -o s {PAIRS}")["done"] == 2 and report() == whole


def test_jobs_that_do_not_fit_together_take_turns():
    job = "solve nim --heaps 3 --max"
    memory = one(f"{job} 203 --dry-run --threads 4")["memory"]
    line = f"sweep -o s --threads 4 --memory {memory} --for n=200..203,9999 -- {job} {{n}}"
    assert one(line, status=1)["done"] == 4 and "memory" in report()[-1]["error"]


def test_a_signal_saves_the_running_jobs():
    line = "sweep -o s --checkpoint-every 0.001 --for n=400,401 -- solve nim --heaps 3 --max {n}"
    with start(line) as child:
        wait_for(lambda: any(Path().glob("s/tables/*.checkpoint")), child)
        child.send_signal(signal.SIGUSR1)
        assert "saved its work" in child.communicate()[1]
    assert child.returncode == 75 and "saved" in [row["status"] for row in report()]
    assert "continuing after" in run(line).stderr
    assert [path.suffix for path in Path("s/tables").iterdir()] == [".h5", ".h5"]


def test_a_running_job_shows_as_that():
    with start("sweep -o s --threads 1 --for n=3e4,4e4 -- period 0.3F --max {n}") as child:
        wait_for(lambda: any(Path().glob("s/*.running")), child)
        wait_for(lambda: [row["status"] for row in report()] == ["running", "missing"], child)
        child.kill()
    assert [row["status"] for row in report()] == ["missing", "missing"]


def test_only_results_of_the_current_rules_count():
    rule = "return {coordinates = {'a'}, moves = function(emit, a) if a > %d then emit(0) end end}"
    for least, sizes in ((1, "3..4"), (2, "4..5")):
        Path("r.lua").write_text(rule % least)
        run(f"sweep -o s --for n={sizes} -- solve r.lua --max {{n}}")
    found = {row["vars"]["n"]: row["result"] and row["result"]["p_positions"] for row in report()}
    assert found == {3: None, 4: 3, 5: 3} and not run("report s").stderr
    Path("r.lua").write_text(rule % 3)
    assert "has changed" in run("report s").stderr


def test_a_deleted_table_is_made_again():
    line = "sweep -o s --for n=4..5 -- solve nim --max {n}"
    run(line)
    os.remove("s/" + report()[0]["table"])
    assert report()[0]["table"] is None and one(line)["done"] == 1 and report()[0]["table"]
    assert [one(line.replace("-o s", "-o d") + " --dry-run")["done"] for _ in "12"] == [2, 0]


def test_an_unused_variable_is_remarked_on_and_its_repeats_are_not_done_before():
    done = run("sweep -o s --for a=1 --for b=1..3 -- period 0.{a}{1,2}")
    assert "never uses b" in done.stderr and "0 done before, 2 the same as another" in done.stdout


@pytest.mark.parametrize("values, gains", [("007,07", True), ("1,10", False), ("06..07", False)])
def test_a_report_tells_apart_what_pandas_cannot(values, gains):
    run(f"sweep -o s --for d={values} -- period 0.{{d}} --max 99")
    table = list(csv.DictReader(run("report s").stdout.splitlines()))
    assert list(table[0])[-1] == ("command" if gains else "error")
    assert not gains or table[0]["command"] == "period 0.007 --max 99"


def test_of_two_sweeps_that_start_together_one_keeps_the_folder():
    for folder in range(15):
        lines = [f"sweep -o {folder} --shard {i}/2 --for a=1..2 -- period {game}:{{a}}"
                 for i, game in enumerate(("sub", "allbut"))]
        children = [start(line) for line in lines]
        codes = [child.communicate() and child.returncode for child in children]
        assert sorted(codes) == [0, 2] and one(lines[codes.index(0)])["skipped"] == 1


def test_the_script_stays_within_what_slurm_allows():
    done = run("sweep -o 50% --slurm 5000 --for a=1 -- period sub:{a}")
    script = Path("50%/sweep.sbatch").read_text()
    assert "1001 shards" in done.stderr and "--array=0-1000\n" in script
    assert '/1001"' in script and '/50%%/slurm-%a.log"' in script


def test_slurm_gives_the_shard_and_the_limits():
    slurm = os.environ | {"SLURM_ARRAY_TASK_ID": "3", "SLURM_ARRAY_TASK_MIN": "1",
                          "SLURM_ARRAY_TASK_COUNT": "4", "SLURM_MEM_PER_NODE": "100"}
    listing = run("sweep --dry-run --shard auto --for a=1..8 -- period sub:{a}", env=slurm).stdout
    assert listing == "period sub:3\nperiod sub:7\n"
    alone = slurm | {"SLURM_ARRAY_TASK_MIN": "3", "SLURM_ARRAY_TASK_COUNT": "1"}
    assert "--shard 3/N" in refusal("sweep -o s --shard auto --for a=1 -- period nim", env=alone)
    assert "limit is 90 MiB" in refusal("solve nim --heaps 3 --max 1023", env=slurm)


@pytest.mark.parametrize("options, naming", [
    ("--for a -- period nim", "--for"), ("--for a=5..1 -- period nim", "empty"),
    ("--for a=1..1e18 -- period nim", "2^36"), ("--for a=1 --shard 2/2 -- period nim", "from 0"),
    ("--for a=1 -- perod nim", "'period'"), ("--for a=1 -- solve nim -o x.h5", "--output"),
    ("--for a=1 -- period sub:{b},5", "'b'"), ("--for a=1 -- period 0.{1,b}{a}", "'b'"),
    ("--for m=1 -- check t{m}.h5 --p 'a == {n}'", "'n'"),
    ("--for a=1 -- period sub:{a^2}", "pow"), ("--for a=1 --where b -- period nim", "'b'"),
])
def test_a_mistake_is_found_before_anything_is_made(options, naming):
    assert naming in refusal(f"sweep -o s {options}") and not os.listdir()


@pytest.mark.parametrize("command", [
    "check u --p a==b", "check t.h5 --against u",
    "check t.h5 --with=v=u --grundy v(a,b).grundy",
    "check t.h5 --with v=u --grundy v(a,b).grundy"])
def test_a_job_is_known_by_the_tables_that_it_reads(command):
    sweep = f"sweep -o s --for k=1..3 -- {command} --where a=={{k}}"
    run("solve nim --max 9,9 -o t.h5")
    for game, status, tally in (("nim", 0, "done"), ("nim", 0, "skipped"), ("wythoff", 1, "failed"),
                                ("nim", 0, "skipped")):
        run(f"solve {game} --max 9,9 -o u --force")
        assert one(sweep, status=status)[tally] == 3
        assert {row["status"] for row in report()} == {"failed" if status else "done"}
    run("solve nim --max 8,8 -o u --force")
    assert "has changed" in run("report s").stderr
