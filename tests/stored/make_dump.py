"""Dump a workspace of simulated cases as this version writes it, for later versions to open.

Run it once for each new schema, from the tests' folder: `python -m stored.make_dump`.
A dump that a release has carried is never made again.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from clinic import QUICK, Clock, exported, patients, removals, write_cases

from maintainer import Workspace
from maintainer.store.database import SCHEMA
from maintainer.store.trail import Actor
from maintainer.workflow.queries.recording import flush_uses
from maintainer.workflow.users import accounts


def live_in(workspace, clock):
    folder = workspace.folder.parent
    (folder / "quick.toml").write_text(f'description = "Simulated colds and flu."\n{QUICK}')
    file = write_cases(folder / "clinic.csv", patients(40))
    workspace.import_base("clinic", file, definition=folder / "quick.toml")
    accounts.add_user(workspace.context, "auditor", "auditor", "correct horse")
    workspace.learn_rules("clinic")
    clock.advance(days=1)
    workspace.scan()
    workspace.approve(1, keep=removals(workspace)[:1], reason="A rare course.")
    clock.advance(days=1)
    workspace.retain("clinic", patients(4, 40), key="first batch")
    workspace.revise("clinic", "MRN0041", values={"temp": "040.10"}, reason="Misread.")
    workspace.invalidate("clinic", "MRN0042", reason="Entered twice.")
    workspace.query("clinic", {"temp": 37.1})
    answer = workspace.query("clinic", {"temp": 39.9})
    workspace.confirm("clinic", answer.ticket, values={"id": "MRN0044", "note": 'é, "quoted"'})
    flush_uses()
    clock.advance(days=1)
    workspace.revert("clinic", 1, reason="To compare.")
    workspace.erase("clinic", "MRN0007", reason="MRN0007 withdrew consent.")


def dump(workspace, folder):
    left_out = shutil.ignore_patterns("store.sqlite*", "locks", "policies")
    shutil.copytree(workspace.folder, folder / "files", ignore=left_out)
    with closing(sqlite3.connect(workspace.context.store.file)) as store:
        (folder / "store.sql").write_bytes("\n".join([*store.iterdump(), ""]).encode())
    revisions = [
        [",".join(case.values()) for case in exported(workspace, revision=one.revision)]
        for one in workspace.history("clinic")
    ]
    known = {"head": workspace.verify().head, "revisions": revisions}
    (folder / "known.json").write_text(json.dumps(known, indent=1) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder, clock = Workspace.init(Path(scratch, "workspace")).folder, Clock()
        workspace = Workspace(folder, actor=Actor("engineer", "python"), clock=clock)
        live_in(workspace, clock)
        dump(workspace, Path(__file__).with_name(f"schema-{SCHEMA}"))
