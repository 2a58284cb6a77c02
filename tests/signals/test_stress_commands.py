"""The stress system's commands, on the shipped simulated bases."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from maintainer import Workspace
from maintainer.cli import main
from maintainer.errors import NotFoundError
from maintainer.workflow.examples import import_examples

RECORDING = Path(__file__).parents[2] / "data/stress-simulated-recording.csv"
WARMING = [f"{second},{24.8 + second / 200:.3f}\n" for second in range(361)]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    workspace = Workspace.init(tmp_path_factory.mktemp("stress"))
    import_examples(workspace.context, ["stress", "stress-training"])
    return workspace.folder


@pytest.fixture
def space(built, tmp_path):
    return Workspace(shutil.copytree(built, tmp_path / "ws"))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*words, exits=0, **given):
        line = ["-w", "ws", *map(str, words)]
        result = CliRunner().invoke(main, line, catch_exceptions=False, **given)
        assert result.exit_code == exits, result.output
        return result

    return invoke


def test_features_need_no_workspace_and_an_unfit_recording_leaves_no_plot(run):
    Path("short.csv").write_text("".join(WARMING))

    done = run("signal", "features", RECORDING, "--plot", "finger.svg")
    refused = run("signal", "features", "short.csv", "--plot", "short.svg", exits=1)

    assert "No signal from 12:51 to 12:57." in done.stdout
    assert "too short" in refused.stderr
    assert sorted(file.name for file in Path().iterdir()) == ["finger.svg", "short.csv"]


def test_a_plot_replaces_an_earlier_plot_and_no_other_drawing(run):
    Path("own.svg").write_text("<svg/>")

    for name, exits in (("finger.svg", 0), ("finger.svg", 0), ("own.svg", 1)):
        run("signal", "features", RECORDING, "--plot", name, exits=exits)

    assert Path("own.svg").read_text() == "<svg/>"


def test_query_retain_and_the_rules_take_the_features_as_they_are(run, space):
    def measured(name, *values):
        Path(name).write_text(run("signal", "features", RECORDING, "--json", *values).stdout)
        return name

    [answer] = space.query_all("stress", measured("case.json", "--set", "history=So weary"))
    space.add_artificial("stress", measured("bare.json"))
    space.retain("stress", measured("solved.json", "--set", "level=normal"))

    assert answer.simulated
    assert "stressed" in answer.solution
    assert "exhausted" in answer.related["history"][0].values["history"]
    added = [space.explain("stress", number) for number in (151, 152)]
    assert [(case.artificial, case.values["level"]) for case in added] == [
        (True, "very stressed"),
        (False, "normal"),
    ]


def test_advice_comes_before_more_of_the_stream_is_read(space):
    lines = iter(WARMING)

    training = space.biofeedback(RECORDING, lines)
    first = next(training.periods)

    assert first.advice.solution == "Your hands are warming: carry on"
    assert next(lines).startswith("121,")
    with pytest.raises(NotFoundError, match="stress-training"):
        space.biofeedback(RECORDING, lines, advice_base="stress-traning")


def test_a_stream_and_a_file_get_the_same_advice_and_a_gap_gets_none(run, space):
    Path("training.csv").write_text(text := "".join(WARMING[:150] + WARMING[200:]))

    streamed = run("biofeedback", RECORDING, input=text).stdout
    as_json = run("biofeedback", RECORDING, "training.csv", "--json").stdout

    assert streamed == run("biofeedback", RECORDING, "training.csv").stdout
    assert "(stress, simulated)" in streamed.splitlines()[0]
    assert "Minutes 2 to 4: No advice. The signal is too gappy" in streamed
    diagnosis, *periods = map(json.loads, as_json.splitlines())
    assert diagnosis["levels"] == {"floor": 24.72, "ceiling": 26.44}
    assert [bool(period["advice"]) for period in periods] == [True, False, True]


@pytest.mark.parametrize(("digits", "unadvised"), [(1, 0), (2, 3)])
def test_a_still_period_gets_advice_if_the_sensor_is_coarse(run, space, digits, unadvised):
    first = (f"{t},{30 + t / 300 + t % 2 / 80:.{digits}f}" for t in range(900))
    Path("first.csv").write_text("\n".join(["time,temp", *first]))
    Path("still.csv").write_text("\n".join(["time,temp", *(f"{t},33.0" for t in range(360))]))

    lines = run("biofeedback", "first.csv", "still.csv").stdout.splitlines()

    assert (len(lines), sum("stuck" in line for line in lines)) == (4, unadvised)


def test_biofeedback_says_what_it_left_out_of_the_first_recording(run, space):
    Path("long.csv").write_text(
        RECORDING.read_text() + "".join(f"{s},25\n" for s in range(900, 960))
    )

    told = run("biofeedback", "long.csv", "--json", input="".join(WARMING)).stderr

    assert "long.csv: No signal from 12:51 to 12:57." in told
    assert "long.csv: Left out: 15:00 to 16:00" in told


def test_a_scan_of_the_stress_base_reports_it_as_simulated(space):
    [scanned] = space.scan("stress", policy="duplicates")

    assert scanned.status == "unchanged"
    assert "Simulated" in scanned.report.read_text("utf-8")
    assert "Simulated" in space.context.layout.index.read_text("utf-8")
