"""Rules, matches and previews, printed for people."""

from maintainer.cli.output import print_table, say, when
from maintainer.wording import count, percent
lazy from maintainer.workflow.rules.results import (
    Effect,
    Matched,
    RuleChange,
    Rules,
    RuleVersionInfo,
)

LISTED_CASES = 50
LISTED_RULES = 10


def print_rules(found: Rules) -> None:
    """Print a version, or only the ids that were asked for."""
    if found.covered is not None:
        say(*found.covered)
        return
    state = "in force" if found.version == found.latest else f"replaced, now {found.latest}"
    say(
        f"{found.base}: rules version {found.version} ({state}), "
        f"learned from revision {found.learned_at}.",
        f"Right on {found.stored.right:,} of {count(found.stored.cases, 'stored case')} "
        f"({_share(found.stored.right, found.stored.cases)}). This is not held out.",
        *found.notes,
        "",
    )
    print_table(
        ["Sub-rule", "Asks", "Cases", ""],
        ([one.name, one.text, one.cases, "by hand" * one.by_hand] for one in found.sub_rules),
    )
    say("")
    print_table(
        ["Rule", "Sub-rules", "Reads", "Cases", "Right", ""],
        (
            [r.rule, " ".join(r.sub_rules), r.text, r.cases, r.right, "by hand" * r.by_hand]
            for r in found.rules
        ),
    )


def print_match(found: Matched) -> None:
    """Print the answer, and the nearest rules."""
    outcome = {"full": "Full match", "partial": "Partial match", "none": "No match"}[found.outcome]
    say(
        f"{outcome}. Rule {found.rule} of version {found.version} answers: {found.text}",
        f"The case meets: {' '.join(found.sub_rules) or 'no sub-rule'}",
        *found.notes,
        "",
    )
    print_table(
        ["Rule", "Concludes", "Similar", "Score", "Ins/del/sub", "Cost", "To cover the case"],
        (
            [
                *(one.rule, one.conclusion, f"{one.similarity:.1%}", one.score),
                f"{one.inserts}/{one.deletes}/{one.substitutions}",
                f"{one.cost:.3f}",
                one.changes,
            ]
            for one in found.nearest[:LISTED_RULES]
        ),
    )
    _say_rest(len(found.nearest) - LISTED_RULES)


def print_change(change: RuleChange) -> None:
    """Print what a change does, and what it gives up."""
    heading = {
        "preview": f"Preview, against version {change.version} of the rules of {change.base}:",
        "accepted": f"Version {change.version} of the rules of {change.base} is now in force:",
        "unchanged": f"Nothing to change. {change.base} stays at rules version {change.version}.",
    }
    say(heading[change.status], *(f"  {one}" for one in change.changes))
    if change.lost:
        say("", "Accepted changes that this gives up:", *(f"  {one}" for one in change.lost))
    if change.effect:
        _print_effect(change.effect)


def print_history(versions: list[RuleVersionInfo]) -> None:
    """Print each version with its changes."""
    if not versions:
        say("There are no rules yet. `rules learn` makes them.")
        return
    print_table(
        ["Version", "When (UTC)", "Who", "Action", "Changes", "Reason"],
        ([v.version, when(v.at), v.actor, v.action, v.changes, v.reason] for v in versions),
    )


def _print_effect(effect: Effect) -> None:
    say("", f"It reclassifies {count(len(effect.reclassified), 'stored case')}.")
    if listed := effect.reclassified[:LISTED_CASES]:
        rows = ([case.id, case.label, case.was, case.becomes] for case in listed)
        print_table(["Case", "Label", "Was", "Becomes"], rows)
        _say_rest(len(effect.reclassified) - LISTED_CASES)
    say("")
    print_table(
        ["Class", "Cases", "Right before", "Right after"],
        (
            [name, one.cases, _share(one.before, one.cases), _share(one.after, one.cases)]
            for name, one in [("All", effect.overall), *effect.classes.items()]
        ),
    )
    say(effect.caveat)
    if effect.idle:
        say(f"Rules that then cover no stored case: {', '.join(map(str, effect.idle))}.")


def _share(right: int, cases: int) -> str:
    return percent(100 * right / cases) if cases else "none"


def _say_rest(rest: int) -> None:
    if rest > 0:
        say(f"... and {rest:,} more, which --json lists.")
