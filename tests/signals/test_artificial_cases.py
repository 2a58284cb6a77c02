"""Artificial and simulated cases, from the file that brings them to the file that takes them."""

import json
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from maintainer import formats
from maintainer.cli import main
from maintainer.config import Definition, checked, parse_toml
from maintainer.errors import InputError, NotFoundError, SettingsError

DATA = Path(__file__).parents[2] / "data"
RULES = """
label = "dx"
id = "id"
policy = "duplicates"
evaluation = {repeats = 1}
[fuzzy.inputs.heat]
column = "t"
sets = {low = {falls = [37, 38]}, high = {rises = [37, 38]}}
[[fuzzy.rules]]
when = {heat = "low"}
then = "well"
[[fuzzy.rules]]
when = {heat = "high"}
then = "fever"
"""


def saved(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return Path(name)


def printed(line):
    result = CliRunner().invoke(main, ["-w", "ws", *shlex.split(line)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def artificial_ids(space, name, ids="abd"):
    return [one for one in ids if space.explain(name, one).artificial]


@pytest.fixture
def started(empty, tmp_path, monkeypatch):
    """A base `b` of the artificial cases a (well), and b and d (fever). The rules tie on c."""
    monkeypatch.chdir(tmp_path)
    cases = saved("new.csv", "id,t", "d,40", "c,37.5", "a,36.6", "b,39")
    empty.add_artificial("b", cases, definition=saved("rules.toml", RULES))
    return empty


def test_rules_start_a_base_and_add_to_it_on_the_record(started):
    more = saved("more.csv", "id,dx,t", "f,,37.5", "e,,36", "g,,")

    change = started.add_artificial("b", more, reason="Spring intake")

    assert [started.explain("b", one).values["dx"] for one in "abde"] == [
        *("well", "fever", "fever", "well")
    ]
    assert "Left out: line 2 (rules for different labels tie at 0.50)." in change.notes
    assert "Left out: line 4 (no rule fires)." in change.notes
    assert started.status("b")[0].artificial == 4
    assert started.history("b")[1].reason == "Labelled by the base's fuzzy rules. Spring intake"
    assert "It is artificial" in printed("explain b e")
    assert "no evidence: 4 of the active cases" in printed("status")
    assert started.verify().ok


def test_rules_never_replace_a_label_and_never_guess_at_a_base(started):
    with pytest.raises(InputError, match="line 3, already has a label"):
        started.add_artificial("b", saved("more.csv", "id,t,dx", "e,36,", "f,40,well"))
    with pytest.raises(InputError, match="label no case"):
        started.add_artificial("b", saved("tie.csv", "id,t", "e,37.5"))
    with pytest.raises(NotFoundError):
        started.add_artificial("bb", "new.csv")
    with pytest.raises(SettingsError, match=r"no \[fuzzy\] rules"):
        started.add_artificial("c", "new.csv", definition=saved("bare.toml", 'label = "dx"'))

    assert [(base.base, base.revision) for base in started.status()] == [("b", 1)]


def test_a_persons_label_makes_a_case_real_and_no_other_correction_does(started):
    started.revise("b", "a", values={"dx": "fever"})
    started.revise("b", "b", values={"DX": "fever"})
    started.revise("b", "d", values={"t": 41})

    assert artificial_ids(started, "b") == ["d"]
    assert started.explain("b", "b").history[-1].what == "made real"
    started.export("b", "then.csv", revision=1)
    assert Path("then.csv").read_text("utf-8-sig").count("artificial") == 3


@pytest.mark.parametrize("suffix", ["csv", "arff", "xlsx", "parquet", "json", "jsonl"])
def test_a_case_stays_artificial_through_an_export(started, suffix):
    started.revise("b", "b", values={"dx": "fever"})
    file = started.export("b", f"out.{suffix}").file

    started.import_base("copy", file, label="dx", id="id")
    started.import_base("other", saved("real.csv", "id,t,dx", "x,36,well", "y,39,fever"), id="id")
    started.retain("other", file)

    assert artificial_ids(started, "copy") == artificial_ids(started, "other") == ["a", "d"]
    assert set(started.explain("copy", "a").values) == {"id", "t", "dx"}


def test_a_published_table_and_a_reduced_file_name_the_artificial_cases(started, tmp_path):
    with Path("ws/bases/b.toml").open("a") as definition:
        definition.write(f'[target]\ndatabase = "{tmp_path / "served.db"}"\ntable = "cases"\n')
    started.revise("b", "b", values={"dx": "fever"})
    started.export("b", "out.csv")

    printed("reduce out.csv less.csv --label dx --policy duplicates")

    with closing(sqlite3.connect("served.db")) as served:
        origins = dict(served.execute("select id, maintainer_origin from cases"))
    assert origins == {"a": "artificial", "b": "real", "d": "artificial"}
    assert Path("less.csv").read_text() == Path("out.csv").read_text()


def test_a_scan_retires_artificial_cases_once_real_ones_cover_their_class(started):
    started.retain("b", [{"id": f"w{n}", "t": 35 + n / 16, "dx": "well"} for n in range(15)])
    started.retain("b", [{"id": f"f{n}", "t": 38 + n / 16, "dx": "fever"} for n in range(15)])

    [scanned] = started.scan("b")
    shown = printed(f"show {scanned.plan}")
    started.approve(scanned.plan)

    assert "Remove a [artificial]" in shown
    assert [started.explain("b", one).state for one in "abd"] == ["retired"] * 3
    assert (started.status("b")[0].active, started.status("b")[0].artificial) == (30, 0)
    assert "origin" not in started.export("b", "out.csv").file.read_text()


def test_simulated_cases_say_so_and_cannot_join_a_real_base(started):
    started.import_base(
        "s", "new.csv", definition=saved("s.toml", 'simulated = true\nlabel = "id"')
    )
    file = started.export("s", "out.csv").file

    started.import_base("copy", file, label="id")

    assert [base.base for base in started.status() if base.simulated] == ["copy", "s"]
    assert "copy: simulated" in printed("status")
    assert "Simulated data." in Path("ws/bases/copy.toml").read_text()
    assert json.loads(printed("explain s 1 --json"))["simulated"]
    with pytest.raises(InputError, match="holds simulated cases"):
        started.retain("b", file)


def test_a_mistyped_origin_is_not_taken_for_real(started):
    with pytest.raises(InputError, match=r"line 2.*Did you mean 'artificial'"):
        started.retain("b", saved("more.csv", "maintainer_origin,id,t,dx", "artifical,e,36,well"))


def test_a_written_definition_keeps_its_fuzzy_rules():
    given = checked(Definition, parse_toml((DATA / "stress.toml").read_text("utf-8"), "s"), "s")

    read_back = checked(Definition, parse_toml(formats.definition_toml(given), "s"), "s")

    assert len(given.fuzzy.rules) == 5
    assert read_back == given
