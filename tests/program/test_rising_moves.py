"""Games whose moves raise a heap: --total, analyze with no bound, and cycles."""
from pathlib import Path

import pytest

from driver import one, refusal, run, solve

YAMA = '"a - k, b + 1 for k if k >= 2", "a + 1, b - k for k if k >= 2"'
NIM = '"a - k, b for k if k >= 1", "a, b - k for k if k >= 1"'
TRIANGULAR = '"a - k, b + j for k, j if 1 <= j < k", "a + j, b - k for k, j if 1 <= j < k"'
YAMA_FUNCTION = """function(emit, a, b)
    for k = 2, a do emit(a - k, b + 1) end for k = 2, b do emit(a + 1, b - k) end end"""


def rule(moves, more="", name="r.lua"):
    listed = moves if moves.startswith("function") else f"{{ {moves} }}"
    Path(name).write_text(f'return {{ coordinates = {{"a", "b"}}, moves = {listed}, {more} }}')


@pytest.mark.parametrize("moves", [YAMA, YAMA_FUNCTION])
@pytest.mark.parametrize("options", ["", "--sorted", "--misere --values remoteness", "--block 1"])
def test_a_total_is_a_narrower_valid(moves, options):
    rule(moves, "symmetric = true")
    rule(moves, 'symmetric = true, valid = "a + b <= 70"', "valid.lua")
    assert solve(f"r.lua --total 70 {options}")["digest"] == solve(
        f"valid.lua --max 70 {options}", "v.h5")["digest"]
    assert one("verify t.h5 --plain")["ok"] and one("info t.h5")["total"] == 70
    assert "--total 70" in refusal("query t.h5 40,40")


@pytest.mark.parametrize("valid", ['"a != 2 * b"', "function(a, b) return a ~= 2 * b end"])
def test_a_total_goes_with_valid_and_max(valid):
    rule(NIM, f"valid = {valid}")
    rule(NIM, 'valid = "a != 2 * b and a + b <= 50"', "valid.lua")
    assert solve("r.lua --total 50 --max 30,99")["digest"] == solve(
        "valid.lua --max 30,50")["digest"]


@pytest.mark.parametrize("moves", [YAMA, YAMA_FUNCTION, '"a - k, b + 1 for k if k * k > b"'])
def test_leaving_the_space_names_the_remedy(moves):
    rule(moves)
    for options in ("--max 9", "--max 300", "--max 300 --values outcome"):
        assert "--total" in refusal(f"solve r.lua {options}")
    assert "leave --max out" in refusal("analyze r.lua 5,9 --max 10")


def test_a_total_that_cuts_moves_off_is_remarked_on():
    rule('"a - 1, b + 2", "a, b - 1"')
    assert "a - 1, b + 2" in run("solve r.lua --total 20").stderr


@pytest.mark.parametrize("moves, more", [
    (YAMA, ""), (YAMA_FUNCTION, ""), (TRIANGULAR, 'won = "a == 3"'),
    ('"a - 1, 2 * b", "a, b - 1"', ""), ('"a - 1, b + a", "a, b - 2"', 'lost = "b == 11"'),
    ('"a - k, b + 3 * k for k if k >= 1", "a, b - k for k if k >= 1"', ""),
    ('"b - 1, a", "k, b for k if k < a"', ""), (f'{NIM}, "5, 9 if a == 1 and b == 2"', "")])
def test_analyze_needs_no_bound(moves, more):
    rule(moves, more)
    rule(YAMA if moves == YAMA_FUNCTION else moves,
         f'valid = "a <= 15 and b <= 400", {more}', "valid.lua")
    solve("valid.lua --max 15,400 --values grundy,remoteness")
    for position in ("4,7", "5,2", "0,0"):
        assert one(f"analyze r.lua {position} --values grundy,remoteness") == one(
            f"query t.h5 {position}")


def test_play_that_keeps_growing_is_refused():
    rule('"2 * a + 1, b"')
    assert "may never end" in refusal("analyze r.lua 1,1")
    rule(YAMA)
    assert "too large" in refusal("analyze r.lua 1000000,1000000")


@pytest.mark.parametrize("extra", ['"1, 1 if a == 0 and b == 1"', '"a, b if a == 1 and b == 1"',
                                   '"a - k, b - k for k if k >= 1 and band(a, k) == 0"'])
def test_one_odd_move_does_not_take_the_others_with_it(extra):
    rule(f"{NIM}, {extra}")
    for values in ("", "--values grundy"):
        found = solve(f"r.lua --max 150 {values}")
        assert found["engine"] == "neighbours"
        assert found["digest"] == solve(f"r.lua --max 150 {values} --engine unordered")["digest"]
    assert ("band(a, k)" in run("solve r.lua --max 999 --dry-run").stderr) == ("band" in extra)
