"""The files in tests/format-N were each written by the first release that had their kind.
Every later one must open them whole, so they are never made again. Beside each are the answers
that it gave."""
import json
import shutil

import h5py
import pytest

from driver import ROOT, one, rows

FOLDER = ROOT / "tests/format-1"


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def has_all_of(found, recorded):
    """Later releases may add keys."""
    return len(found) == len(recorded) and all(
        new.items() >= old.items() for new, old in zip(found, recorded))


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/format-*/*.h5")),
                         ids=lambda path: path.stem)
def test_a_stored_file_gives_the_same_answers(path):
    shutil.copyfile(path, "t.h5")
    answers = path.with_suffix(".jsonl")
    assert has_all_of(rows("query t.h5", stdin=answers.read_text()), lines_of(answers))
    digests = json.loads((path.parent / "digests.json").read_text())
    assert one("info t.h5")["digest"] == digests[path.stem]
    assert one("verify t.h5")["ok"]


def test_every_space_has_a_file():
    spaces = {h5py.File(path).attrs["space"].decode() for path in FOLDER.glob("*.h5")}
    assert spaces == {"box", "sorted-box", "sums", "bags", "sorted-bags", "lanes", "sorted-lanes",
                      "strip", "reached", "quotient", "automaton"}


def test_a_stored_sweep_is_reported_and_continued():
    shutil.copytree(FOLDER / "sweep", "s")
    recorded = lines_of(FOLDER / "sweep.jsonl")
    assert has_all_of(rows("report s"), recorded)
    assert one(f"info s/{recorded[-1]['table']}")["digest"] == recorded[-1]["result"]["digest"]
    assert one("sweep -o s --for a=0..3 -- solve sub:{a},{a+2} --max 9", status=1) == {
        "jobs": 4, "done": 1, "skipped": 2, "failed": 1}
