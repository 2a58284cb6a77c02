"""SIGKILL at random moments. FAULT_KILLS sets how many, over the six commands together."""

import os
import random
import signal
import sys
import time
import traceback
from itertools import count

import pytest

KILLS_EACH = int(os.environ.get("FAULT_KILLS", "12")) // 6
PATIENCE_SECONDS = 120

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="Needs fork."),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


def was_killed(work, after=None):
    """Run some work in a fork of this process, which has loaded all that it needs."""
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(PATIENCE_SECONDS)
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    if after is not None:
        time.sleep(after)
        os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def test_a_kill_at_a_random_moment_leaves_the_old_state_or_the_new(job, tmp_path):
    folder, chance, outcomes = tmp_path / "victim", random.Random(1), []
    job.run(job.copy_to(folder))
    job.copy_to(folder)
    started = time.monotonic()
    assert not was_killed(lambda: job.run(folder))
    span = time.monotonic() - started

    while len(outcomes) < KILLS_EACH:
        job.copy_to(folder)
        if was_killed(lambda: job.run(folder), after=chance.uniform(0, span)):
            outcomes.append(job.assert_whole_and_repeatable(folder))
        else:
            span *= 0.9
    print(f"{len(outcomes)} kills, {sum(outcomes)} of them after the command took effect")


@pytest.mark.parametrize(
    "job", ["Import", "Approve", "Erase", *["Scan"] * (KILLS_EACH > 2)], indirect=True
)
def test_a_kill_just_before_any_file_gets_its_name_loses_nothing(job, tmp_path):
    """These moments are too short for chance to find."""
    folder = tmp_path / "victim"

    def run_until(rename):
        renames = count()

        def watch(event, _):
            if event == "os.rename" and next(renames) == rename:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        job.run(folder)

    for rename in count():
        job.copy_to(folder)
        if not was_killed(lambda: run_until(rename)):  # noqa: B023
            break
        job.assert_whole_and_repeatable(folder)
    assert rename > 0
