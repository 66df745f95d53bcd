import h5py
import pytest

from driver import one, refusal, run, solve


def test_one_heap_tables():
    assert solve("kayles --max 300 --values outcome")["theory"]["status"] == "none"
    assert one("query t.h5 5")["winning_moves"] == [[2, 2]]
    assert one("query t.h5 2")["winning_moves"] == [[]]
    assert one("verify t.h5")["ok"]
    assert solve("lasker --max 3000")["theory"]["status"] == "verified"
    assert solve("0.3F --max 200")["max_grundy"] > 90 and one("verify t.h5")["ok"]


def test_verify_finds_the_first_wrong_heap():
    solve("grundy --max 500")
    with h5py.File("t.h5", "r+") as table:
        table["grundy"][400] ^= 1
    assert "first 400" in run("verify t.h5", 3).stdout


def test_period_reports_and_stores():
    found = one("period 0.127 -o t.h5")
    assert (found["status"], found["preperiod"], found["period"]) == ("proved", 46578, 4)
    assert found["rare_parity"] is not None and found["rare_count"] < 1000
    stored = one("info t.h5")
    assert stored["positions"] == found["heaps"] == 2 * 46578 + 2 * 4 + 3
    assert stored["digest"] == one(f"solve 0.127 --max {found['heaps'] - 1}")["digest"]


def test_a_pattern_short_of_its_proof_is_only_observed():
    assert [one(f"period kayles --max {last}")["status"] for last in (100, 166, 167)] == [
        "not-found", "observed", "proved"]
    assert one("period grundy --max 1000")["period"] is None


@pytest.mark.parametrize("line, naming", [
    ("solve kayles --max 20 --misere", "--total"),
    ("solve kayles --max 20 --values remoteness", "--total"),
    ("solve kayles --max 1e12", "memory"),
    ("period kayles --misere", "quotient"),
    ("period wythoff", "one-heap"),
    ("period nim --of remoteness", "--of"),
    ("analyze grundy 1e15", "too large"),
])
def test_refusals(line, naming):
    assert naming in refusal(line)
