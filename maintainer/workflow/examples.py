"""The example bases, and the demo that runs the main job on them."""

from dataclasses import replace
from importlib.resources import as_file, files

from maintainer.errors import RefusedError
from maintainer.store import records
from maintainer.workflow import deciding, importing, plans, scanning
from maintainer.workflow.context import Context
from maintainer.workflow.due import Request
from maintainer.workflow.intake import Intake
from maintainer.workflow.results import Demo, Imported

EXAMPLES = ("breast", "thyroid", "hepatitis", "wisconsin")


def import_examples(context: Context) -> list[Imported]:
    """Import each example whose name no base has yet."""
    with context.store.reading() as session:
        taken = {base.name.casefold() for base in records.all_bases(session)}
    return [_import_example(context, name) for name in EXAMPLES if name not in taken]


def demo(context: Context) -> Demo:
    """Scan the examples and, the first time, commit the plan that leaves the smallest share."""
    with context.store.reading() as session:
        if not all(base.example for base in records.all_bases(session)):
            raise RefusedError(
                f"{context.layout.root} holds bases of your own. Name a new folder with -w."
            )
    import_examples(context)
    scans = scanning.scan_bases(context, list(EXAMPLES), Request(if_due=True))
    done = [plan for plan in plans.list_plans(context, None) if plan.status == "committed"]
    pending = [scan for scan in scans if scan.status == "pending"]
    best = min(pending, key=lambda scan: scan.after / scan.before, default=None)
    if best and best.plan and not done:
        done = [deciding.approve(context, best.plan, [], "Committed by the demo.", None)]
        scans[scans.index(best)] = replace(best, status="committed")
    return Demo(scans, done[0] if done else None, context.layout.index)


def _import_example(context: Context, name: str) -> Imported:
    data = files("maintainer.data")
    with as_file(data / f"{name}.arff") as cases, as_file(data / f"{name}.toml") as definition:
        intake = Intake(cases, definition=definition)
        return importing.import_base(context, name, intake, example=True)
