"""The commands, in Python. Each method loads its use case on first call, to keep start-up quick."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from maintainer.config import Reading
from maintainer.files import File
from maintainer.store.changes import ChangeFilter
from maintainer.store.trail import Actor
from maintainer.workflow import results
from maintainer.workflow.commands.cases import CaseCommands, Cases, as_ids
from maintainer.workflow.commands.queries import QueryCommands
from maintainer.workflow.commands.rules import RuleCommands
from maintainer.workflow.commands.signals import SignalCommands
from maintainer.workflow.context import Clock, Context, Progress, silently, system_user, utc_now
from maintainer.workflow.layout import Layout, Placement
lazy from maintainer.store.verification import Verification
lazy from maintainer.workflow.bases.history import diff, history
lazy from maintainer.workflow.bases.reverting import revert
lazy from maintainer.workflow.bases.status import status
lazy from maintainer.workflow.cases.importing import import_base
lazy from maintainer.workflow.cases.intake import Intake
lazy from maintainer.workflow.cases.retaining import retain
lazy from maintainer.workflow.examples import demo, import_examples
lazy from maintainer.workflow.exchange.exporting import export
lazy from maintainer.workflow.record.auditing import export_audit, verify
lazy from maintainer.workflow.record.backups import backup, restore_backup
lazy from maintainer.workflow.review.amending import amend, ids_to_keep
lazy from maintainer.workflow.review.deciding import approve, reject
lazy from maintainer.workflow.review.explaining import explain, show
lazy from maintainer.workflow.review.plans import list_plans
lazy from maintainer.workflow.scans.due import Request
lazy from maintainer.workflow.scans.policies import list_policies
lazy from maintainer.workflow.scans.scanning import scan_bases


class Workspace(CaseCommands, QueryCommands, RuleCommands, SignalCommands):
    """A folder of bases with their record. Every failure is a `MaintainerError`.

    `actor` is who the trail names, by default the operating-system user. Methods that take
    `cases` or `where` select by id, or by conditions that must all hold, such as "age below 18".
    """

    def __init__(
        self,
        folder: File = "workspace",
        *,
        actor: Actor | None = None,
        clock: Clock = utc_now,
        progress: Progress = silently,
    ) -> None:
        self.folder = Path(folder).absolute()
        layout = Layout(self.folder)
        store = layout.open_store()
        self.context = Context(layout, store, actor or system_user("python"), clock, progress)

    @classmethod
    def init(
        cls,
        folder: File = "workspace",
        *,
        examples: bool = False,
        database: str | None = None,
        database_env: str | None = None,
    ) -> Workspace:
        """Make a workspace, or open the one that is there. `database` may be a PostgreSQL URL."""
        Layout(Path(folder)).create(Placement(database, database_env))
        workspace = cls(folder)
        if examples:
            workspace.import_examples()
        return workspace

    def import_examples(self) -> list[results.Imported]:
        """Import the example bases that are not there yet."""
        return import_examples(self.context)

    def demo(self) -> results.Demo:
        """Import and scan the examples, and commit one reduced base."""
        return demo(self.context)

    def import_base(
        self,
        name: str,
        file: File,
        *,
        label: str | None = None,
        id: str | None = None,
        subject: str | None = None,
        definition: File | None = None,
        reading: Reading | None = None,
        dry_run: bool = False,
    ) -> results.Imported:
        """Create a base from a file, guessing what is not given."""
        given = None if definition is None else Path(definition)
        intake = Intake(Path(file), label, id, subject, given, reading or Reading())
        imported = import_base(self.context, name, intake, dry_run=dry_run)
        failures = [] if dry_run else self._publish_failures(name)
        return replace(imported, warnings=imported.warnings + failures)

    def retain(
        self,
        name: str,
        cases: File | Sequence[Mapping[str, object]],
        *,
        reading: Reading | None = None,
        reason: str = "",
        key: str | None = None,
    ) -> results.Changed:
        """Add solved cases, from a file or as mappings of column to value.

        A repeat under the same `key` or the same ids adds nothing. Other cases under either fail.
        """
        source = Path(cases) if isinstance(cases, str | os.PathLike) else cases
        return self._published(
            retain(self.context, name, source, reading or Reading(), reason, key)
        )

    def scan(
        self,
        *names: str,
        policy: str | None = None,
        objective: str | None = None,
        if_due: bool = False,
        cluster: str | None = None,
    ) -> list[results.Scanned]:
        """Scan some bases, or all. A base that fails has the status `failed`.

        `cluster` is the address of a Dask scheduler, whose workers then do the measuring.
        """
        return scan_bases(self.context, list(names), Request(policy, objective, if_due, cluster))

    def status(self, *names: str) -> list[results.BaseStatus]:
        """Return the size, waiting plan and health of some bases, or of all."""
        return status(self.context, list(names))

    def plans(self, name: str | None = None) -> list[results.PlanInfo]:
        """Return the plans of one base or of all, oldest first."""
        return list_plans(self.context, name)

    def show(
        self,
        plan: int,
        *,
        only: ChangeFilter | None = None,
        offset: int = 0,
        limit: int | None = 50,
    ) -> results.PlanPage:
        """Return a plan's figures and a page of its changes."""
        return show(self.context, plan, only or ChangeFilter(), offset, limit)

    def explain(
        self, name: str, case: str | int | None = None, *, number: int | None = None
    ) -> results.Explanation:
        """Tell why a case is in its state, given its id or its number in reports."""
        return explain(self.context, name, None if case is None else str(case), number)

    def policies(self) -> list[results.PolicyInfo]:
        """Return the shipped policies and the workspace's own."""
        return list_policies(self.context.layout.policies)

    def approve(
        self,
        plan: int,
        *,
        keep: Cases = (),
        keep_numbers: Sequence[int] = (),
        reason: str = "",
        override: str | None = None,
    ) -> results.PlanInfo:
        """Commit a plan. With `keep`, the plan that is committed and returned is its amendment.

        `keep` takes ids, and `keep_numbers` the numbers that reports use.
        """
        ids = ids_to_keep(self.context, plan, as_ids(keep), keep_numbers)
        return self._with_plan_published(approve(self.context, plan, ids, reason, override))

    def amend(self, plan: int, keep: Cases, *, reason: str = "") -> results.PlanInfo:
        """Veto some removals and protect those cases. Return the amended plan, which waits."""
        return self._with_plan_published(amend(self.context, plan, as_ids(keep), reason))

    def reject(self, plan: int, reason: str) -> results.PlanInfo:
        """Turn a plan down."""
        return reject(self.context, plan, reason)

    def history(self, name: str) -> list[results.RevisionInfo]:
        """Return a base's revisions, oldest first."""
        return history(self.context, name)

    def diff(
        self, name: str, first: int | None = None, second: int | None = None
    ) -> results.Difference:
        """Compare two revisions, by default the latest and the one before it."""
        return diff(self.context, name, first, second)

    def export(
        self,
        name: str,
        file: File,
        *,
        revision: int | None = None,
        at: datetime | None = None,
        overwrite: bool = False,
    ) -> results.Exported:
        """Write a revision's active cases, in the format that the file's extension gives.

        Without `overwrite`, only an empty file or an earlier export is replaced.
        """
        return export(self.context, name, Path(file), revision, at, overwrite=overwrite)

    def revert(self, name: str, revision: int, *, reason: str = "") -> results.Changed:
        """Retire just the cases that an earlier revision had retired."""
        return self._published(revert(self.context, name, revision, reason))

    def verify(self, head: str | None = None) -> Verification:
        """Check the audit trail, and the cases, plans and reports that it vouches for."""
        return verify(self.context, head)

    def export_audit(self, file: File, *, overwrite: bool = False) -> results.AuditExported:
        """Write the whole trail as `.jsonl` or `.csv`."""
        return export_audit(self.context, Path(file), overwrite=overwrite)

    def backup(self, folder: File) -> results.Backup:
        """Copy the workspace into a new or empty folder, and verify the copy."""
        return backup(self.context, Path(folder))

    def recover(
        self, folder: File, *, database: str | None = None, database_env: str | None = None
    ) -> Workspace:
        """Make a new workspace of this one, which is a backup."""
        restore_backup(self.context, Path(folder).absolute(), Placement(database, database_env))
        return Workspace(folder)

    def _with_plan_published(self, plan: results.PlanInfo) -> results.PlanInfo:
        return replace(plan, warnings=plan.warnings + self._publish_failures(plan.base))
