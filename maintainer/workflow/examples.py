"""The example bases, and the demo that runs the main job on them."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import as_file, files

from maintainer.errors import RefusedError
from maintainer.store import records
from maintainer.workflow.cases import importing
from maintainer.workflow.cases.intake import Intake
from maintainer.workflow.context import Context
from maintainer.workflow.results import Demo, Imported
from maintainer.workflow.review import deciding, plans
from maintainer.workflow.scans import scanning
from maintainer.workflow.scans.due import Request

DEMO = ("breast", "thyroid", "hepatitis", "wisconsin")


def example_names() -> list[str]:
    """Name every shipped base, the demo's first."""
    shipped = (file.name for file in files("maintainer.data").iterdir())
    names = {name.removesuffix(".arff") for name in shipped if name.endswith(".arff")}
    return [*DEMO, *sorted(names - set(DEMO))]


def import_examples(context: Context, names: Sequence[str] = ()) -> list[Imported]:
    """Import the named examples, or all, but for those whose name a base has."""
    with context.store.reading() as session:
        taken = {base.name.casefold() for base in records.all_bases(session)}
    return [
        _import_example(context, name) for name in names or example_names() if name not in taken
    ]


def demo(context: Context) -> Demo:
    """Scan the examples and, the first time, commit the plan that leaves the smallest share."""
    with context.store.reading() as session:
        if not all(base.example for base in records.all_bases(session)):
            raise RefusedError(
                f"{context.layout.root} holds bases of your own. Name a new folder with -w."
            )
    import_examples(context, DEMO)
    scans = scanning.scan_bases(context, list(DEMO), Request(if_due=True))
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
