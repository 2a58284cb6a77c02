"""Sound input, damaged at random. It is read, or refused with a MaintainerError."""

import json
import random
import re
import traceback
import zipfile
from functools import partial
from importlib.resources import files

import pytest
from clinic import patients, write_cases
from visiting import serving

from maintainer import MaintainerError, formats, signals
from maintainer.config import Definition, Objective, checked, parse_toml
from maintainer.config.workspace import TEMPLATE, WorkspaceSettings
from maintainer.policy.catalogue import load_catalogue
from maintainer.similarity.bayes.bif import read_bif
from maintainer.similarity.bayes.inference import Inference
from maintainer.workflow.users import accounts

PIECES = [
    *"\0\t\r\n \"'\\,;:|=<>{}[]()%#@?*/.-+_0é²٣\ufeff\u2028",
    *["", '""', "[]", "{}", "[[1]]", "-1", "0", "1e999", "1e-999", "nan", "inf", "true", "null"],
    *["9" * 20, "9" * 400, "9" * 5000, "[" * 2000, "\\ud800", "\\u0000", "2024-02-30", "25:61"],
]
BIF = """network n { }
variable a { type discrete [ 2 ] { x, y }; }
variable "b c" { type discrete [ 2 ] { u, v }; property p; }
probability ( a ) { table 0.4, 0.6; }
probability ( "b c" | a ) { (x) 0.1, 0.9; (y) 0.5, 0.5; } // a comment
"""
CASES = [
    case | {"seen": f"2024-01-{day:02}", "sex": "mf"[day % 3 > 0]}
    for day, case in enumerate(patients(6), 14)
]
ARFF = """@relation r
@attribute t numeric
@attribute seen date "yyyy-MM-dd"
@attribute 'a note' string
@attribute dx {cold, 'flu'}
@data
37.5,2024-01-14,'a, b',cold
?,2024-01-15,c,flu
{0 40, 1 2024-01-16, 3 flu}
"""


def damaged(text, chance):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at = chance.randrange(len(tokens) + 1)
        piece = chance.choice(chance.choice([PIECES, PIECES, tokens or PIECES]))
        tokens[at : at + chance.choice([0, 1, 1, 1, 3, 30])] = [piece]
    return "".join(tokens)


def with_values_damaged(toml, chance):
    """Most damage to TOML only breaks its syntax, so also set a setting to another's value."""
    lines = re.findall(r"(?m)^(?:# )?(\[.*\]$|\w+ = .*)", toml)
    lines = [line for line in lines if line in toml.splitlines() or line.startswith("[")]
    values = [line.partition(" = ")[2] for line in lines] + PIECES + [f'"{p}"' for p in PIECES]
    at = chance.choice([at for at, line in enumerate(lines) if " = " in line])
    lines[at] = f"{lines[at].partition(' = ')[0]} = {chance.choice(values)}"
    return "\n".join(lines) if chance.random() < 0.7 else damaged(toml, chance)


def with_bytes_damaged(data, chance):
    at = chance.randrange(len(data))
    return data[:at] + chance.randbytes(1) + data[at + chance.choice([0, 1, 1, 1, 1, 1, 9999]) :]


@pytest.fixture
def fuzz(effort):
    def run(read, *sound, damage=damaged, rounds=40):
        chance, crashes = random.Random(effort), {}
        for given in sound:
            read(given)
        for _ in range(rounds * effort):
            given = damage(chance.choice(sound), chance)
            try:
                read(given)
            except MaintainerError:
                pass
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                ours = [frames[0], *(one for one in frames if "maintainer" in one.filename)][-1]
                shown = re.sub(r"(.)\1{30,}", r"\1\1\1...", ascii(given))[:600]
                crashes[f"{ours.filename}:{ours.lineno}"] = f"{error!r:.200} on {shown}"
        assert not crashes, "\n".join(f"{place}: {what}" for place, what in crashes.items())

    return run


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def with_a_value_swapped(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.85:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        changed = value.copy()
        changed[key] = with_a_value_swapped(value[key], chance)
        return changed
    if isinstance(value, str) and chance.random() < 0.5:
        return damaged(value, chance)
    odd = [None, True, -1, 0, 2**63, 10**400, 1e308, float("nan"), [], {}, [[]], {"": 1}, "\ud800"]
    return chance.choice(chance.choice([odd, PIECES]))


def admitted(path):
    file = formats.read_file(path)
    definition = formats.guess_definition(file).definition
    table = formats.admit(file, definition)
    formats.check_definition(definition, table)
    checked(Definition, parse_toml(formats.definition_toml(definition), "it"), "it")
    return table, definition


@pytest.fixture
def clinic(tmp_path):
    return admitted(write_cases(tmp_path / "sound.csv", CASES))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "arff", "json", "jsonl", "xlsx", "parquet"])
def test_case_files(fuzz, saved, clinic, tmp_path, suffix):
    name = f"cases.{suffix}"
    sound = formats.write_table(tmp_path / name, *clinic, {})[0].read_bytes()
    fuzz(lambda data: admitted(saved(name, data)), sound, damage=with_bytes_damaged, rounds=4)
    if suffix not in ("xlsx", "parquet"):
        texts = [sound.decode(), *[ARFF] * (suffix == "arff")]
        fuzz(lambda text: admitted(saved(name, text)), *texts, rounds=8)


def test_sheets_inside_a_workbook(fuzz, clinic, tmp_path):
    file, sheet = tmp_path / "cases.xlsx", "xl/worksheets/sheet1.xml"
    with zipfile.ZipFile(formats.write_table(file, *clinic, {})[0]) as book:
        parts = {name: book.read(name) for name in book.namelist()}

    def read(xml, zip_version=20):
        with zipfile.ZipFile(file, "w") as book:
            for name, content in (parts | {sheet: xml}).items():
                book.writestr(name, content)
            book.getinfo(sheet).extract_version = zip_version
        admitted(file)

    fuzz(read, parts[sheet].decode(), rounds=15)
    with pytest.raises(MaintainerError, match="as a workbook"):
        read(parts[sheet], zip_version=85)


def test_conditions(fuzz, clinic):
    fuzz(
        lambda text: formats.evaluate_conditions(*clinic, [formats.parse_condition(text)]),
        *["temp below 38", "'temp' outside 36 to 38", "dx one of cold, 'flu'", "sex = f"],
        *["seen >= 2024-01-15", "note is x", "temp in 37, 38"],
        rounds=150,
    )


def test_a_parquet_file_whose_text_is_not_utf_8_is_refused(saved, clinic, tmp_path):
    sound = formats.write_table(tmp_path / "cases.parquet", *clinic, {})[0].read_bytes()
    with pytest.raises(MaintainerError, match="as Parquet"):
        admitted(saved("cases.parquet", sound.replace(b"flu", b"\xc7lu")))


@pytest.mark.parametrize("value", ["[" * 2000, "9" * 5000], ids=["deep", "long"])
def test_toml_past_pythons_own_limits_is_refused(value):
    with pytest.raises(MaintainerError, match="too deeply, or has too long a number"):
        parse_toml(f"seed = {value}", "it")


def test_a_megabyte_of_spaces_in_a_condition_holds_no_one_up():
    spaces = " " * 2**20
    assert str(formats.parse_condition(f"temp{spaces}< 38")) == "temp below 38"
    for text in (f"temp{spaces}38", f"temp outside 1{spaces}2", f"{'=' * 2**20}\nx"):
        with pytest.raises(MaintainerError):
            formats.parse_condition(text)


def test_a_floor_past_the_limit_of_cases_is_refused():
    with pytest.raises(MaintainerError, match="class_floor"):
        checked(Definition, {"label": "dx", "guards": {"class_floor": 2**63}}, "it")


def test_objectives(fuzz):
    sound = ["smallest", "most-accurate", "budget:500", "budget:2.5%"]
    fuzz(lambda text: Objective.parse(text).most_cases(100), *sound, rounds=1000)


def test_networks(fuzz):
    fuzz(lambda text: Inference(read_bif(text)), BIF, rounds=400)


def test_recordings(fuzz, saved):
    protocol = signals.load_protocol()
    times = [str, lambda s: f"{s // 60}:{s % 60:02}", lambda s: f"2026-02-01 10:00:{s:02}"]
    sound = ["time,temp\n" + "".join(f"{at(s)},30.{s}\n" for s in range(0, 18, 3)) for at in times]
    fuzz(lambda text: signals.read_recording(saved("finger.csv", text), protocol), *sound)
    fuzz(lambda text: list(signals.stream_samples(text.splitlines(True), protocol)), *sound)


def shipped(folder):
    found = sorted(files(f"maintainer.{folder}").iterdir(), key=str)
    return {file.name: file.read_text("utf-8") for file in found if file.name.endswith(".toml")}


def test_settings(fuzz, saved):
    def reading(model):
        return lambda text: checked(model, parse_toml(text, "it"), "it")

    definitions, options = shipped("data"), {"damage": with_values_damaged, "rounds": 100}
    protocol = definitions.pop("stress-protocol.toml")
    fuzz(reading(Definition), *definitions.values(), **options)
    fuzz(reading(WorkspaceSettings), TEMPLATE, rounds=100)
    fuzz(lambda text: signals.load_protocol(saved("own.toml", text)), protocol, **options)
    policies = shipped("policies").values()
    fuzz(lambda text: load_catalogue(saved("own.toml", text).parent), *policies, rounds=100)


def test_requests(fuzz, scanned):
    """A generator that knows only the API's description seldom gets past a base's own checks."""
    scanned.learn_rules("clinic")
    accounts.add_user(scanned.context, "engineer", "engineer", "long enough")
    case, ticket = {"temp": "37.2"}, scanned.query("clinic", {"temp": 37}).ticket
    bodies = {
        "cases": patients(1, 60),
        "query": {"case": case, "k": 2, "where": ["temp below 39"], "visits": 1},
        "queries": {"cases": [case, case], "retired": True},
        "confirm": {"ticket": ticket, "solution": "flu", "values": {"id": "new"}, "reason": "r"},
        "rules/match": {"case": case},
        "rules/adapt": {"case": case, "conclusion": "flu", "rule": 1, "accept": None},
        "rules/revert": {"version": 1, "reason": "r"},
    }
    with serving(scanned) as service:
        program = service.program("engineer")
        program.headers["Content-Type"] = "application/json"

        def post(path, body):
            answer = program.post(f"/api/bases/clinic/{path}", content=json.dumps(body))
            assert answer.status_code < 500, answer.text

        for path, body in bodies.items():
            fuzz(partial(post, path), body, damage=with_a_value_swapped, rounds=6)
    assert scanned.verify().faults == []
