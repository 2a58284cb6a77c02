from pathlib import Path

import pytest
from small_bases import mixed, settings_of

from maintainer import editing, scan
from maintainer.cases import Evidence
from maintainer.errors import SettingsError
from maintainer.policy.catalogue import load_catalogue
from maintainer.policy.steps import STEPS

MANUAL = (Path(__file__).parents[2] / "docs" / "policies.md").read_text()


def test_every_shipped_policy_and_step_is_in_the_manual():
    names = [*load_catalogue(), *STEPS]
    names += [name for step in STEPS.values() for name in step.model_fields if name != "step"]

    assert [name for name in names if f"`{name}`" not in MANUAL] == []


def test_every_step_is_carried_out_and_auto_runs_every_policy():
    catalogue = load_catalogue()

    assert all(callable(getattr(editing, name.replace("-", "_"))) for name in STEPS)
    assert {*catalogue["auto"].competitors, "auto"} == set(catalogue)


def test_a_users_policy_composes_steps(tmp_path):
    steps = '[[steps]]\nstep = "enn"\nk = 5\n[[steps]]\nstep = "cnn"\n'
    (tmp_path / "mine.toml").write_text(steps)
    evidence = Evidence.fresh(mixed(150, gap=1.5, messy=False))

    proposal = scan.propose(evidence, settings_of(policy="mine"), load_catalogue(tmp_path))

    assert proposal.findings.steps == ["enn (k = 5)", "cnn"]
    assert {reason[:9] for reason in proposal.changes.reasons} == {"Outvoted:", "The cases"}


def test_all_of_a_files_faults_are_listed_with_what_is_valid(tmp_path):
    steps = '[[steps]]\nstep = "ennn"\n[[steps]]\nstep = "enn"\nrepaet = true\nk = 0\n'
    (tmp_path / "mine.toml").write_text(steps)

    with pytest.raises(SettingsError) as caught:
        load_catalogue(tmp_path)

    for part in ("mine.toml", "Did you mean 'enn'", "drop3", "Did you mean 'repeat'", "2: k: "):
        assert part in str(caught.value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("enn", '[[steps]]\nstep = "cnn"', "a shipped policy has that name"),
        ("mine", 'competitors = ["drop"]', "Did you mean 'drop3'"),
        ("mine", 'description = "nothing"', "either"),
    ],
)
def test_a_policy_file_that_cannot_work_is_refused(tmp_path, name, text, message):
    (tmp_path / f"{name}.toml").write_text(text)

    with pytest.raises(SettingsError, match=message):
        load_catalogue(tmp_path)
