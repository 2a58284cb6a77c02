"""The JSON and the CSV beside a report."""

import csv
import json

import pytest
from sample_reports import findings, report, survey

from maintainer.formats import write_readable_csv
from maintainer.plan.findings import Findings
from maintainer.render import NotDue, change_columns, report_json

HEADER = "case,change,label,role,doubt,reason,stand_in_1,stand_in_2,stand_in_3"


@pytest.fixture
def rows(tmp_path):
    def written(value):
        write_readable_csv(tmp_path / "changes.csv", change_columns(value))
        return list(csv.reader((tmp_path / "changes.csv").read_text("utf-8-sig").splitlines()))

    return written


def test_the_csv_holds_every_change_in_the_plans_order(rows):
    header, *changes = rows(report(findings(removals=2999, restorations=1)))

    assert header == HEADER.split(",")
    assert [int(change[0]) for change in changes] == list(range(11, 3011))
    assert ",".join(changes[0]) == "11,remove,normal,auxiliary,1,Kept cases answer it,8,9,"
    assert changes[-1][1] == "restore"


def test_labels_and_ids_that_look_like_formulas_stay_text(rows):
    ids = {8: "007", 9: 'a,"b"', 11: "@SUM(A1)"}

    _, change = rows(report(findings(["=1+1"], removals=1), ids=ids))

    assert change[:3] == ["'@SUM(A1)", "remove", "'=1+1"]
    assert change[-3:] == ["007", 'a,"b"', ""]


@pytest.mark.parametrize(
    "value",
    [
        report(findings(removals=0)),
        report(findings(removals=0), ids={}),
        report(outcome=NotDue(survey(), "Not due.")),
    ],
)
def test_no_change_gives_the_header_alone(rows, value):
    assert rows(value) == [HEADER.split(",")]


def test_the_json_gives_the_findings_back_with_what_repeats_the_scan():
    record = json.loads(report_json(report()))

    assert Findings.model_validate(record["findings"]) == findings()
    assert (record["time"], record["settings"]["seed"]) == ("2026-03-01T12:00:00Z", 41)
    assert "ids" not in record


def test_the_json_of_a_file_outside_a_workspace_gives_the_id_of_each_case_that_it_names():
    value = report(outcome=NotDue(survey(), "Not due."), ids={n: f"P{n}" for n in range(300)})

    record = json.loads(report_json(value))

    assert record["ids"] == {str(n): f"P{n}" for n in range(1, 8)}
    assert record["not_due"]["why"] == "Not due."
