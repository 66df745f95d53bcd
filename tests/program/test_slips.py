"""Ordinary slips, none of which may end in a wrong verdict."""
import io
import os
from pathlib import Path

import h5py
import pandas
import pytest

from driver import one, refusal, rows, run, solve


def rule_file(body, before="", names="a"):
    quoted = ", ".join(f'"{name}"' for name in names.split(","))
    Path("r.lua").write_text(f"{before}\nreturn {{ coordinates = {{{quoted}}},"
                             f" moves = function(emit, {names}) {body} end }}")


def test_a_table_is_no_code_and_a_folder_no_table():
    solve("nim --heaps 2 --max 7", "g.h5")
    for line in ("analyze g.h5 1,2", "solve g.h5 --max 3", "genus g.h5 --max 3"):
        assert "retronim query" in refusal(line)
    assert "the code C.H5" in run("analyze c.h5 1,2").stderr
    for name in ("kayles", "0.77"):
        os.mkdir(name)
        assert one(f"analyze {name} 5")["grundy"] == 4
    solve("nim --max 3", "nim")
    assert one("analyze nim 1,2")["outcome"] == "N"


@pytest.mark.parametrize("formula, naming", [
    ("pos[0] == pos[1]", "list[1]"), ("pos[-1] == 0", "list[#list]"), ("pos[a / 2] == 0", "list"),
    ("({0,0,1,1})[a % 4] == 0", "list[1]"), ("({0,1})[1.5] == 0", "fraction"),
    ("pos.length == 2", "#pos"), ("('0011')[a] == '0'", "string.sub"),
    ("bit.band(a / 2, 1) == 0", "fraction"), ("bit.bor(1, 2, b / 2) == 0", "fraction"),
    ("bit.lshift(1, -1) == 0", "negative"), ("bit.rshift(a - 1, 1) == 0", "negative"),
    ("P == 1", "\"outcome == 'P'\""),
])
def test_a_habit_is_refused(formula, naming):
    solve("nim --max 7,7")
    assert naming in refusal(["check", "t.h5", "--p", formula])


@pytest.mark.parametrize("where, count", [
    ("pos == {2,2}", 1), ("pos ~= {2,2}", 63), ("{pos} == {{1,0}}", 1), ("pos == {2}", 0),
    ("(({5,7})[a] or 0) == 0", 48), ("({5})[a] == nil", 56), ("({[0]=1,2})[a] == 1", 8),
    ("pos[#pos - 2] ~= 1 and pos[3] == nil", 64), ("bit.band(a - 1, a) == 0", 32), ("@f.lua", 8),
])
def test_what_is_meant_still_counts(where, count):
    solve("nim --max 7,7")
    Path("f.lua").write_text("""local seen, kinds = {}, 0
        for i = 1, #pos do if pos[i] ~= pos[i - 1] then kinds = kinds + 1 end end
        seen[#seen + 1], seen[#seen + 2] = a, b
        return kinds == 1 and not seen[0] and seen[2] == b""")
    done = run(["check", "t.h5", "--json", "--grundy", "xor(a, b)", "--where", where],
               0 if count else 2)
    assert f'"checked":{count},' in done.stdout if count else "nothing was tested" in done.stderr


def test_a_filter_that_keeps_nothing_is_remarked_on():
    solve("nim --max 7")
    for format in ("csv", "jsonl", "bfile", "latex", "bfile --list-heaps"):
        assert run(f"export t.h5 --format {format} --where false").stderr.count("keeps no") == 1
        assert not run(f"export t.h5 --format {format} --where 'a == 7'").stderr
    assert "keeps no" in run("sweep --dry-run --for a=1 --where 'a > 1' -- period sub:{a}").stderr


@pytest.mark.parametrize("space, checked, mismatches", [
    ("--heaps 2 --max 5 --sorted", 18, 9), ("--total 5", 15, 6)])
def test_the_order_of_two_tables_does_not_matter(space, checked, mismatches):
    solve("sub:1,2 --max 5,2", "y.h5")
    solve(f"nim {space}")
    expected = {"checked": checked, "mismatches": mismatches, "counterexample": [3, 0],
                "skipped": 0, "compared": ["outcome", "grundy"], "ignored": []}
    assert one("check t.h5 --against y.h5", status=1) == expected
    assert one("check y.h5 --against t.h5", status=1) == expected
    shown = run("check t.h5 --against y.h5 --where 'grundy == 4'", 1).stdout
    assert "4,0: the table has grundy 4, y.h5 grundy 1" in shown


@pytest.mark.parametrize("text", [
    "id,a,b\n7,1,1\n", ",a,b\n7,1,1\n", "Unnamed: 0;x;y\n7;1;1\n", '"","h1","h2","h3"\n"7",1,1,\n',
    "first,second,game_id,grundy\n1,1,7,0\n", "id a b\n7 1 1\n", "index,position\n7,1+1\n",
    "Sums with no id\n1,1\n"])
def test_a_column_that_numbers_the_rows_is_no_heap(text):
    solve("kayles --total 25")
    assert one("query t.h5", stdin=text)["position"] == [1, 1]


@pytest.mark.parametrize("text", ["a\n#N/A\n5\n", "#N/A\n5\n", "heap\nNaN\n5\n", "a\noops\n5\n",
                                  "a\n#SPILL!\n5\n"])
def test_a_missing_first_number_is_no_title(text):
    solve("nim --max 20")
    assert "line" in refusal("query t.h5", stdin=text)


@pytest.mark.parametrize("first", ["for _, take in pairs(takes) do first = first or take end",
                                   "first = select(2, next(takes))",
                                   "for key in pairs(keyed) do first = first or key[1] end"])
def test_pairs_has_one_order(first):
    rule_file(f"local first {first} if first <= a then emit(a - first) end",
              "local takes = {one = 1, two = 2, three = 3, four = 4, five = 5}\n"
              "local keyed = {[{7}] = 1, [{5}] = 1, [{9}] = 1, [{6}] = 1}")
    digests = {solve("r.lua --max 60")["digest"] for _ in range(8)}
    assert digests == {solve("sub:5 --max 60")["digest"]}


def test_a_table_may_be_emptied_while_it_is_walked():
    rule_file("""local t, sum = {3, x = 1, y = 2, z = 4}, 0
        for key, value in next, t do sum, t[key] = sum + value, nil end
        assert(sum == 10 and next(t) == nil)""")
    assert solve("r.lua --max 1")["positions"] == 2


def test_a_setting_is_there_as_it_was_typed():
    rule_file("if typed.seed:sub(a + 1, a + 1) == '1' then emit(0) end")
    assert not run("solve r.lua --max 6 --set seed=0110111 -o t.h5").stderr
    assert "".join(row["outcome"] for row in rows("export t.h5")) == "PNNPNNN"
    assert one("verify t.h5")["ok"]
    assert one("info t.h5").items() >= {"params": '{"seed":110111}',
                                        "typed": '{"seed":"0110111"}'}.items()
    rule_file("assert(params.seed == params.same)")
    assert "typed.seed keeps" in run("solve r.lua --max 1 --set seed=07 --set same=7").stderr
    rule_file("assert(params.seed == typed.seed)")
    for digits in ("1" * 18, "0" + "1" * 18, "1" * 40):
        assert solve(f"r.lua --max 1 --set seed={digits}") and one("verify t.h5")["ok"]


def test_verify_doubts_the_stored_verdict():
    solve("nim --heaps 3 --max 5", "nim.h5")
    solve("exact:2 --heaps 3 --max 5")
    with h5py.File("nim.h5") as nim, h5py.File("t.h5", "r+", libver=("v110", "v110")) as file:
        file.attrs.update({name: value for name, value in nim.attrs.items() if "theory" in name})
    assert "Bouton" in one("verify t.h5", status=1)["faults"][0]


def test_verify_says_that_it_sampled_a_long_sequence():
    solve("sub:squares --max 1500000 --values outcome")
    found = one("verify t.h5")
    assert found["ok"] and found["method"] == "solved-again" and found["sampled"] == 1000


def test_a_b_file_has_no_gaps_and_only_ascii():
    solve("kayles --max 20")
    done = run("export t.h5 --format bfile --where 'grundy == 1'", 2)
    assert not done.stdout and "--list-heaps" in done.stderr
    terms = run("export t.h5 --format bfile --where 'a > 18'").stdout.splitlines()[1:]
    assert terms == ["19 2", "20 1"]
    Path("é.lua").write_text('return {coordinates = {"a"}, moves = function(emit, a) end,'
                             'valid = function(a) return a ~= 2 end}')
    solve("é.lua --max 4")
    assert "2 is left out" in refusal("export t.h5 --format bfile")
    assert run("export t.h5 --format bfile --from 3").stdout.isascii()


def test_a_misleading_name_is_remarked_on():
    assert "HDF5" in run("solve nim --max 3 -o out.csv").stderr
    assert "HDF5" in run("period kayles -o t.npy").stderr
    assert "CSV" in run("export out.csv -o u.npy").stderr
    assert "LaTeX" in run("export out.csv --format latex -o u.csv").stderr
    assert not run("export out.csv --format bfile -o b.txt").stderr


def test_a_coordinate_may_be_named_like_a_value():
    rule_file("if grundy > 0 then emit(grundy - 1) end", names="grundy")
    solve("r.lua --max 3")
    text = run("export t.h5").stdout
    assert text.startswith("grundy,outcome,grundy.1\n")
    assert list(pandas.read_csv(io.StringIO(text))["grundy.1"]) == [0, 1, 0, 1]
    assert [row["position"] for row in rows("query t.h5", stdin=text)] == [[0], [1], [2], [3]]


def test_a_message_names_the_next_step():
    run("sweep -o s --for a=1 -- period sub:{a}")
    solve("poker --heaps 3 --total 12")
    for line, status, naming in (
            ("solve nim 3 4 5", 2, "`retronim analyze nim 3,4,5`"),
            ("query nim 3,4,5", 3, "analyze"), ("info s", 3, "report"), ("verify s", 3, "report"),
            ("solve game.py --max 3", 2, ".lua"), ("query t.h5 3,4,5", 2, "add ,0,0"),
            ("analyze poker 3,4", 2, "add ,0,0"), ("solve 0.{2+!} --max 3", 2, "{2!+}"),
            ("analyze exact:2 999,999,999,999 --misere", 2, "--misere`")):
        assert naming in refusal(line, status)
    assert "the heaps 3 and the bags 4,5" in run("analyze poker 3,4,5").stderr


def test_analyze_uses_a_period_or_a_quotient():
    assert one("analyze 0.127 1e9")["grundy"] == one("analyze 0.127 100000")["grundy"]
    run("quotient kayles --max 200 -o q.h5")
    for sum in ("50,60", "1e9,41"):
        assert one(f"analyze kayles {sum} --misere") == one(f"query q.h5 {sum}")
    small = one("analyze kayles 44,30 --misere --memory 25M")
    assert small == one("query q.h5 44,30")


@pytest.mark.parametrize("game", ["kayles", "sub:2,5,7", "sub:2,5,7 --misere", "nim", "0.123"])
def test_a_table_of_one_heap_answers_sums_and_far_heaps(game):
    solve(f"{game} --max 200")
    for position in ("3,4", "200,0,17", "1e12", "201,1e15,5"):
        assert one(f"query t.h5 {position}") == one(f"analyze {game} {position}")
    assert len(rows("query t.h5", stdin="5\n3,4\n6\n")) == 3


def test_a_table_of_one_heap_says_what_it_cannot_answer():
    solve("kayles --max 100")
    assert "no period" in refusal("query t.h5 3,101")
    solve("0.123 --max 100 --misere")
    assert "analyze" in refusal("query t.h5 3,4")
