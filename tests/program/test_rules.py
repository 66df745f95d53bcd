import os
import shlex
from pathlib import Path

import pytest

from driver import ROOT, one, refusal, run, solve


def example(name, options):
    return solve(f"{shlex.quote(str(ROOT / 'docs/examples' / name))} {options}")


def check(options, status=0):
    return one(f"check t.h5 {options}", status=status)


def holds_on(count, where, claim):
    assert check(f"--where '{where}' {claim}")["checked"] == count


def test_nim_with_a_pass():
    # With two heaps and the pass unused, the P-positions are 0,0 and the pairs 2k-1,2k.
    example("pass.lua", "--max 20,20,20,1")
    holds_on(231, "c == 0 and pass == 1 and a <= b", "--p 'b == 0 or a % 2 == 1 and b == a + 1'")
    holds_on(21**3, "pass == 0", "--grundy 'xor(a, b, c)'")


def test_fibonacci_nim():
    # Whinihan 1963: the first player, who may not take all, loses just at the Fibonacci numbers.
    example("fibonacci.lua", "--max 150")
    Path("fibonacci.lua").write_text("""local low, high = 1, 2
        while high < heap do low, high = high, low + high end
        return high == heap""")
    assert check("--where 'heap > 1 and limit == heap - 1' --p @fibonacci.lua")["checked"] == 149


def test_euclid():
    # Cole and Davie 1969: with a < b, the mover loses just if b / a is below the golden ratio.
    example("euclid.lua", "--max 200")
    holds_on(200 * 199 // 2, "0 < a and a < b", "--p 'b <= floor_phi(a)'")


def test_welters_game():
    # Conway, On Numbers and Games: three coins are P just if the squares, from 1, have nim-sum 0.
    assert example("welter.lua", "--max 31")["positions"] == 32 * 31 * 30
    check("--p 'xor(a + 1, b + 1, c + 1) == 0'")
    assert "valid" in refusal("query t.h5 3,2,3")
    assert one("verify t.h5")["ok"]


def test_silver_dollar():
    # Project Euler 344: W(10, 2) = 324.
    example("silver_dollar.lua", "--max 10,10,10,3")
    assert check("--where 'a > 0' --p true", 1)["mismatches"] == 324


def test_maharaja_nim():
    # Larsson and Wastlund 2014: the P-positions stay within a bounded distance of Wythoff's lines.
    digest = example("maharaja.lua", "--max 400")["digest"]
    far = sum(abs(y - int(x * (1 + 5**0.5) / 2)) > 6 for y in range(401) for x in range(y + 1))
    holds_on(far, "x <= y and math.abs(y - floor_phi(x)) > 6", "--p false")
    assert solve("'moves:(1,0)*,(0,1)*,(1,1)*,(1,2),(2,1)' --max 400")["digest"] == digest


def test_a_game_with_draws_equals_the_built_in_one():
    summary = example("shared_bag.lua", "--max 9 --set total=9")
    assert (summary["positions"], summary["p_positions"], summary["draws"]) == (715, 13, 567)
    assert one("info t.h5")["params"] == '{"total":9}' and one("verify t.h5")["ok"]
    solve("poker:shared --heaps 3 --total 9", "other.h5")
    assert check("--against other.h5") == {
        "checked": 715, "mismatches": 0, "counterexample": None, "skipped": 0,
        "compared": ["outcome", "remoteness"], "ignored": []}


def rules(body, before=""):
    Path("r.lua").write_text(f'{before}\nreturn {{ coordinates = {{"a", "b"}},\n'
                             f'moves = function(emit, a, b) {body} end }}')


@pytest.mark.parametrize("before, body, naming", [
    ("", "if a != 0 then end", "r.lua: line 3: Lua has no !=; write ~="),
    ("", "emit(a, bb)", "r.lua: at position 0,0: line 3: unknown name 'bb'"),
    ("", "emit(a)", "line 3: emit needs 2 coordinates"),
    ("", "emit(a, b, 0)", "line 3: emit needs 2 coordinates"),
    ("", "if a == 1 and b == 0 then emit(a / 2, b) end", "1,0: line 3: emit got 0.5"),
    ("", "if a == 2 and b == 3 then emit(a, b + 1) end", "2,3: line 3: the move to 2,4 leaves"),
    ("", "while true do emit(0, 0) end", "over 4194304 moves"),
    ("", "local t = {} for i = 1, 1e10 do t[i] = {} end", "256 MiB"),
    ("", "local text = ('x'):rep(2^30)", "256 MiB"),
    ("local function f() return 1 + f() end", "f()", "overflow"),
    ("local n = 0", "n = n + 1", "line 3: 'n' would keep its value"),
    ("local n = 0", "(function() n = 1 end)()", "'n' would keep its value"),
    ("local seen = {}", "seen[a] = true", "line 3: this changes something"),
    ("local seen = {{}}", "table.insert(seen[1], a)", "this changes something"),
    ("n = 0", "n = n + 1", "this changes something"),
    ("", "math.count = a", "this changes something"),
    ("local words = ('a b'):gmatch('%a')", "words()", "iterator"),
    ("", "math.random()", "random"),
    ("", "('').dump(emit)", "dump"),
    *[(f"local _ = {name}", "", f"unknown name '{name}'") for name in
      "io os require debug load loadstring dofile package jit _G getfenv getmetatable".split()],
])
def test_a_mistake_is_named_and_leaves_nothing(before, body, naming):
    rules(body, before)
    assert naming in refusal("solve r.lua --max 3 -o t.h5")
    assert os.listdir() == ["r.lua"]


def test_an_endless_loop_is_ended():
    rules("while a == 2 and b == 1 do end")
    assert "at position 2,1: no answer" in refusal("solve r.lua --max 3 -o t.h5")
    assert os.listdir() == ["r.lua"]


def test_other_wrong_files():
    for text, naming in (("\x1bLJ\x02", "bytecode"), ("return 3", "must end with"),
                         ("return {coordinates = {'a'}, move = 1}", "'move'"),
                         ("return {coordinates = {'a', 'a'}}", "distinct")):
        Path("r.lua").write_text(text)
        assert naming in refusal("solve r.lua --max 3")
    assert "No such file" in refusal("solve missing.lua --max 3", 3)
    rules("emit(b, a)")
    assert "remoteness" in refusal("solve r.lua --max 3 --values grundy --misere")


def test_constant_tables_can_be_read_in_every_way():
    rules("""for _, s in ipairs(steps) do if a >= s then emit(a - s, b) end end
             for _, s in pairs(steps) do if b >= s then emit(a, b - s) end end
             assert(#steps == 3 and select(3, unpack(steps)) == steps[3] and type(steps) == "table")
          """, "local steps = {1, 3, 4}")
    Path("r.lua").write_bytes(Path("r.lua").read_text().replace("\n", "\r\n").encode("utf-16"))
    assert solve("r.lua --max 30")["digest"] == solve("sub:1,3,4 --heaps 2 --max 30")["digest"]
    assert one("analyze r.lua 4,2")["winning_moves"] == [[0, 2]]


def test_check_finds_the_smallest_counterexample():
    solve("nim --heaps 3 --max 15 --misere")
    assert check("--p 'xor(pos) == 0'", 1) == {
        "checked": 4096, "mismatches": 8, "counterexample": [0, 0, 0], "skipped": 0,
        "false_p": 4, "false_n": 4}
    zeros = check("--grundy 'total > 3 and xor(a, b, c) or 0' --where 'grundy == 0'")
    assert zeros["checked"] == 256
    assert "0,0,1: the table has P, the formula not P" in run("check t.h5 --p 'a < 0'", 1).stdout
    solve("nim --total 12", "sums.h5")
    assert check("--against sums.h5", 1)["mismatches"] == 8
    assert one("check sums.h5 --against t.h5", status=1)["mismatches"] == 8
    solve("kayles --total 25")
    triples = sum(round((total + 3)**2 / 12) for total in range(26))
    holds_on(triples, "#pos <= 3", "--grundy 'xor(G(a), G(b), G(c))'")


@pytest.mark.parametrize("formula, naming", [
    ("a ^ b == 0", "xor(a, b)"), ("a > 0 && b > 0", "and"), ("a || b", "or"),
    ("a = b", "=="), ("xor(a, b)", "true or false"),
    ("not xor(a, b)", "x == 0"), ("a % 2 and b > 0", "x ~= 0"),
    ("(a > 0) == 1", "never equal"), ("a / 2 == b", "fraction"),
    ("a * 1e15 * 7 % 2 == 0", "exact"), ("a == 9007199254740993", "exact"),
    ("pow(a, 40) % 3 == 0", "exact"), ("a < 0 and z == 0", "unknown name 'z'"),
    ("c == 0", "unknown name 'c'"), ("grundy == 0", "unknown name 'grundy'"), ("a -- b", "comment"),
    ("G(a) == 0", "unknown name 'G'"), ("bit.lshift(1, 4 * a) > 0", "2^31"),
])
def test_no_habit_gives_a_silent_verdict(formula, naming):
    solve("wythoff --max 9")
    assert naming in refusal(["check", "t.h5", "--p", formula])


def test_chains_of_conditions():
    solve("sub:1,2 --max 999")
    check("--grundy 'a % 3 == 1 and 1 or a % 3 == 0 and 0 or 2'")
    check("--p '" + " or ".join(f"a == {heap}" for heap in range(0, 1000, 3)) + "'")
    assert "x ~= 0" in refusal("check t.h5 --p 'a < 0 or a % 3 or true'")


def test_helpers_are_exact():
    solve("nim --max 0")
    check("--p 'floor_phi(102334155) == 165580140 and isqrt(4503599761588224) == 67108864"
          " and xor(4503599627370497, 3) == 4503599627370498'")
    assert "'P'" in refusal("check t.h5 --p true --where \"outcome == 'p'\"")
