import json
import os
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest
from click.testing import CliRunner
from clinic import edit_definition
from operating import configure

from maintainer.cli import main
from maintainer.daemon.units import NAMES, Installation, filled_in
from maintainer.errors import InputError

UNITS = [name for name in NAMES if name != "crontab"]


def systemd_analyze(*arguments):
    if not shutil.which("systemd-analyze"):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("systemd-analyze is not on PATH; on Debian, install the systemd package")
    return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)


def verified(texts, folder):
    for name in UNITS:
        (folder / name).write_text(texts[name])
    done = systemd_analyze("verify", *(folder / name for name in UNITS))
    return done.returncode, done.stdout + done.stderr


def test_the_shipped_units_verify_without_a_warning(tmp_path):
    shipped = {name: files("maintainer.cron").joinpath(name).read_text() for name in UNITS}

    assert verified(shipped, tmp_path) == (0, "")


@pytest.mark.parametrize("name", ["maintainer.service", "maintainer-once.service"])
def test_systemd_rates_a_service_s_exposure_at_most_2_of_10(name):
    unit = str(files("maintainer.cron").joinpath(name))
    done = systemd_analyze("security", "--offline=true", "--threshold=20", unit)

    assert done.returncode == 0, done.stdout + done.stderr


def test_printed_units_verify_and_may_write_where_the_settings_say(imported, tmp_path):
    configure(imported, schedule={"backup_folder": "/srv/backups"})
    edit_definition(imported, target={"file": "/srv/app/clinic.csv"})
    folder = imported.folder.rename(tmp_path / "ward 5% $A")

    texts = json.loads(CliRunner().invoke(main, ["-w", str(folder), "units", "--json"]).stdout)

    assert verified(texts, tmp_path) == (0, "")
    lines = texts["maintainer.service"].split("\n")
    assert f'ReadWritePaths="{tmp_path}/ward 5%% $A" -/srv/app -/srv/backups' in lines
    assert f'/maintainer -w "{tmp_path}/ward 5%% $$A" daemon\n' in texts["maintainer.service"]
    assert f"User={folder.owner()}" in lines


def test_the_crontab_line_hands_the_shell_an_awkward_folder_as_it_is():
    folder = "/srv/Anna's 5% $HOME"
    line = filled_in("crontab", Installation(Path("echo"), Path(folder), "ops")).split("\n")[-2]
    command = line.split(maxsplit=5)[5]

    assert command.count("%") == command.count(r"\%") == 1  # cron ends a line at a bare one
    shown = subprocess.check_output(["sh", "-c", command.replace(r"\%", "%")], text=True)
    assert shown == f"-w {folder} daemon --once\n"


def test_a_folder_that_would_break_a_line_is_refused():
    with pytest.raises(InputError, match="control character"):
        filled_in("maintainer.service", Installation(Path("/bin/true"), Path("/srv/a\nb"), "ops"))
