"""Further files for a stored base."""

import pytest
from formats.case_files import imported, lines

from maintainer import Workspace
from maintainer.errors import InputError

BASE = "t,gene,smokes,site,dx / 39,AA,yes,n,01 / 36,BB,no,n,02 / 37,AA,no,n,02"


@pytest.fixture
def space(tmp_path):
    return Workspace.init(tmp_path / "space")


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="cases.csv"):
        (tmp_path / name).write_text(lines(text))
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("38,AA,no,n,NA", "Cases with no label: 1."),
        ("38,AA,no,n,1", "New classes in dx: '1'."),
        ("38,AA,true,n,01", "New categories in smokes: 'true'."),
        ("38,Aa,no,n,01", "gene: 'Aa' is read as 'AA'."),
        ("391,AA,no,n,01", "t: the outlier 391 flattens the range, which was 36 to 40."),
        ("38,AA,no,s,01", "site is left out, but no longer constant."),
        ("391,AA,no,n,", "Cases with no label: 1."),
    ],
)
def test_retain_says_what_is_new_to_the_base(space, saved, row, note):
    space.import_base("b", saved(BASE))
    header = BASE.split(" / ")[0]

    assert space.retain("b", saved(f"{header} / 40,BB,yes,n,01")).notes == []
    [said] = space.retain("b", saved(f"{header} / {row}")).notes
    assert said.startswith(note)


DATED = "id,t,seen,dx / A,39,2024-01-31,a / B,36,2024-02-20,b"


def test_an_ignored_date_in_another_spelling_is_no_other_case(space, saved):
    space.import_base("b", saved(DATED))

    assert space.retain("b", saved("id,t,seen,dx / A,39,31.01.2024,a")).changed == 0
    with pytest.raises(InputError, match="already has a case 'A'"):
        space.retain("b", saved("id,t,seen,dx / A,39,30.01.2024,a"))


def test_a_cell_that_a_condition_cannot_read_is_refused_on_arrival(space, saved):
    rule = saved('protect = [{column = "seen", above = "2024-02-01"}]', "b.toml")
    space.import_base("b", saved(DATED), definition=rule)

    with pytest.raises(InputError, match="case C: 'soon' is not a date"):
        space.retain("b", saved("id,t,seen,dx / C,38,soon,a"))


def test_a_large_bases_rare_class_is_not_new(space, saved):
    rows = (f"{i + 0.5},{'rare' if i == 1500 else 'ab'[i % 2]}" for i in range(20_000))
    space.import_base("b", saved(" / ".join(["t,dx", *rows])))

    assert space.retain("b", [{"t": 5, "dx": "rare"}]).notes == []
    assert space.retain("b", [{"t": 5, "dx": "c"}]).notes == ["New classes in dx: 'c'."]


@pytest.mark.parametrize(
    ("base", "row"),
    [
        ("39,,80,flu / 36,,5,ok", "37,2,,ok"),
        ("39,1,80,flu / 36,2,5,ok", "37,,5,ok"),
        ("39,1,80,flu / 36,2,5,ok", "37,2,5,"),
        ("x,s,p / x,y,e / b,s,p", "b,y,e"),
    ],
)
def test_a_headerless_files_fields_keep_their_places(space, saved, tmp_path, base, row):
    space.import_base("b", saved(base))

    space.retain("b", saved(row))

    space.export("b", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1:] == [*base.split(" / "), row]
    assert space.retain("b", tmp_path / "out.csv").changed == base.count(" / ") + 2


@pytest.mark.parametrize("case", [{"t": 37, "dx": "a"}, {"t": 37, "labs": None, "dx": "a"}])
def test_one_json_case_may_omit_a_field_but_not_misspell_it(space, saved, case):
    text = '[{"t": 1, "labs": {"crp": 5}, "dx": "a"}, {"t": 40, "labs": {"crp": 6}, "dx": "b"}]'
    space.import_base("b", saved(text, "a.json"))

    assert space.retain("b", [case]).notes == ["Not given, and so missing: labs.crp."]
    with pytest.raises(InputError, match=r"Did you mean 'labs\.crp'"):
        space.retain("b", [{"t": 37, "labs": {"cpr": 5}, "dx": "a"}])


def test_an_id_that_was_retained_as_a_float_is_the_same_in_the_export(space, saved, tmp_path):
    space.import_base("b", saved("id,t,dx / P1,39,a / P2,36,b"))
    space.retain("b", saved("id,t,dx / 3.0,37,b"))

    space.export("b", tmp_path / "out.csv")

    assert imported(tmp_path / "out.csv").table.ids.to_pylist() == ["P1", "P2", "3"]


def test_ids_hold_in_plans_explanations_and_exports_after_a_second_scan(space, saved, tmp_path):
    temperatures = {f"P{997 - 3 * i}": 36 + i % 2 * 4 + i // 2 / 100 for i in range(160)}
    rows = (f"{case},{t},{'flu' if t > 38 else 'cold'}" for case, t in temperatures.items())
    space.import_base("b", saved(" / ".join(["id,t,dx", *rows])))
    [first] = space.scan("b", policy="cnn")
    assert first.plan, first.note
    space.approve(first.plan)
    space.scan("b", policy="cnn")

    removed = space.show(first.plan, limit=None).changes
    space.export("b", tmp_path / "out.csv")
    kept = imported(tmp_path / "out.csv").cells

    assert removed
    assert sorted([*kept["id"], *(change.id for change in removed)]) == sorted(temperatures)
    assert [temperatures[case] for case in kept["id"]] == list(map(float, kept["t"]))
    for change in removed:
        assert float(change.values["t"]) == temperatures[change.id]
        assert space.explain("b", change.id).number == change.number
