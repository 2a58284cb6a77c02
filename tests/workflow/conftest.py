import pytest
from clinic import QUICK, patients, removals, write_cases


@pytest.fixture
def wary(empty, tmp_path):
    """A workspace with plan 1 pending, and two new cases that only a removed case answers.

    The removed case is the one cold with a rash, which its temperature gives away for now.
    """
    cases = [case | {"rash": "0"} for case in patients(60)]
    cases[30] |= {"rash": "1", "temp": "37.25"}
    (tmp_path / "quick.toml").write_text(QUICK)
    file = write_cases(tmp_path / "a.csv", cases)
    empty.import_base("clinic", file, definition=tmp_path / "quick.toml")
    assert empty.scan()[0].status == "pending"
    assert "MRN0030" in removals(empty)
    return empty, [{"id": f"new{n}", "temp": 39 + n / 10, "rash": 1, "dx": "cold"} for n in (1, 2)]
