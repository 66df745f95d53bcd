import os
import resource
import signal
import subprocess
from pathlib import Path

import h5py
import numpy
import pytest

from driver import one, python_from, refusal, run, solve, start, wait_for


def test_stock_readers_see_the_values():
    solve("nim --max 300,40,69 --values grundy,remoteness")
    a, b, c = numpy.ogrid[:301, :41, :70]
    with h5py.File("t.h5") as table:
        assert (table["grundy"][...] == a ^ b ^ c).all()
        assert (table["outcome"][...] == ((a ^ b ^ c) == 0)).all()
        assert (table["remoteness"][...] % 2 != table["outcome"][...]).all()
        assert table.attrs["game"] == b"nim"
    dump = subprocess.check_output("h5dump -d grundy -s 3,7,8 -c 1,1,1 t.h5".split(), text=True)
    assert "(3,7,8): 12" in dump


@pytest.mark.parametrize("job", ["nim --max 0", "nim --max 300,40,69 --values grundy,remoteness",
                                 "sub:1 --max 3,70000 --values grundy,remoteness",
                                 "wythoff --max 1100,1001 --values outcome"])
def test_the_documented_rule_gives_the_digest(job):
    assert solve(job)["digest"] == python_from("docs/format.md")["table_digest"]("t.h5")


def test_the_digest_rule_has_not_changed():
    assert solve("nim --max 3,7,8")["digest"] == "fe40d61555be7d4e92279449eefa6537"


def test_verify_names_an_edited_value():
    solve("nim --heaps 3 --max 15")
    with h5py.File("t.h5", "r+") as table:
        table["grundy"][3, 7, 8] = 11
    result = one("verify t.h5", status=3)
    assert not result["ok"] and result["theory"]["first_mismatch"] == "3,7,8"


@pytest.mark.parametrize("name, value, naming", [
    ("format_version", 2, "format 2"), ("play", "random", "random"), ("space", "torus", "torus"),
    ("order", "spiral", "spiral"), ("game", "chess", "chess"), ("max", [3, 7, 9], "shape"),
    ("digest", "0", "digest"), ("heaps", "three", "heaps"), ("p_positions", 999, "counts")])
def test_attributes_that_cannot_be_right_are_refused_by_name(name, value, naming):
    solve("nim --max 3,7,8")
    with h5py.File("t.h5", "r+") as table:
        table.attrs[name] = value
    assert naming in refusal("info t.h5", 3)


def test_foreign_files_and_links_are_refused():
    h5py.File("foreign.h5", "w").close()
    assert "did not write" in refusal("info foreign.h5", 3)
    solve("nim --max 5")
    solve("nim --max 5", "other.h5")
    with h5py.File("t.h5", "r+") as table:
        del table["grundy"]
        table["grundy"] = h5py.ExternalLink("other.h5", "grundy")
    assert "link" in refusal("query t.h5 1", 3)


def test_a_missing_chunk_is_not_read_as_zeros():
    solve("nim --max 5")
    with h5py.File("t.h5", "r+") as table:
        attributes = dict(table["grundy"].attrs)
        del table["grundy"]
        empty = table.create_dataset("grundy", (6,), "u1", chunks=(6,), compression=1,
                                     fletcher32=True)
        empty.attrs.update(attributes)
    assert "missing" in refusal("query t.h5 1", 3)


def test_a_table_in_the_way_is_kept():
    solve("nim --max 3,7,8")
    before = Path("t.h5").read_bytes()
    assert "--force" in refusal("solve nim --max 5 -o t.h5")
    size = len(before)
    for job, limit in (("wythoff --max 500", 50_000), ("nim --max 3,7,8", size - 1),
                       ("nim --max 3,7,8", size // 2), ("nim --max 3,7,8", 600)):
        message = refusal(f"solve {job} -o t.h5 --force", 3, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (limit, limit)))
        assert "too large" in message
        assert os.listdir() == ["t.h5"] and Path("t.h5").read_bytes() == before


def test_one_writer_at_a_time_and_no_partial_table():
    with start("solve nim --heaps 3 --max 8191 --values outcome --threads 1 -o t.h5") as child:
        try:
            wait_for(lambda: Path("t.h5.work").exists() and os.path.getsize("t.h5.work"), child)
            assert "another process" in refusal("solve nim --max 3 -o t.h5")
        finally:
            child.send_signal(signal.SIGKILL)
    assert not Path("t.h5").exists()
    run("solve nim --max 3 -o t.h5")
    assert os.listdir() == ["t.h5"]


def test_paths_may_hold_anything_and_the_locale_changes_nothing():
    name = "it's \"a\" $表 é"
    printed = []
    for locale in ("C", "de_DE.UTF-8", "no such locale"):
        lines = [["solve", "nim", "--max", "40,50", "-o", f"{name}.h5", "--force", "--quiet"],
                 ["plot", f"{name}.h5", "-o", f"{name}.svg"],
                 ["info", f"{name}.h5", "--stats"], ["export", f"{name}.h5"]]
        texts = [run(line, env=os.environ | {"LC_ALL": locale}).stdout for line in lines]
        printed.append((texts[2:], Path(f"{name}.svg").read_bytes()))
    assert printed[0] == printed[1] == printed[2]
