import json
import shlex

from click.testing import CliRunner

from maintainer.cli import main


def test_rules_are_learned_matched_adapted_and_reverted_from_the_command_line(imported):
    def run(line, exits=0):
        result = CliRunner().invoke(main, ["-w", str(imported.folder), "rules", *shlex.split(line)])
        assert result.exit_code == exits, result.output
        return result.output

    assert "no rules yet" in run("show clinic", exits=1)
    assert "now in force" in run("learn clinic")
    adapt = "adapt clinic --sub-rule L1 --threshold 40.2"
    preview = run(adapt)
    assert "MRN00" in preview
    assert "not held out" in preview
    assert "Version 2" in run(f"{adapt} --accept {preview.split()[-1]}")
    assert "by hand" in run("show clinic")
    assert "then cold" in run("""match clinic --case '{"temp": 40.1}'""")
    assert "not valid JSON" in run("match clinic --case temp=40", exits=1)
    assert json.loads(run("match clinic --id MRN0000 --json"))["outcome"] == "full"
    token = json.loads(run("revert clinic 1 --json"))["token"]
    run(f"revert clinic 1 --accept {token}")
    assert "Went back to version 1" in run("history clinic")
    assert len(run("show clinic --covered-by 2").split()) == 30
