"""Learning, adapting and reverting rules. Each change is previewed, then accepted by its token.

The token digests the version in force, the new rules and the cases that they reclassify. So what
is stored is what was seen, and of two experts who saw the same version only the first succeeds.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from maintainer import rules
from maintainer.cases import UNLABELLED
from maintainer.errors import RefusedError
from maintainer.rules import RuleSet
from maintainer.store import records
from maintainer.store.rule_tables import RuleVersion
from maintainer.wording import count
from maintainer.workflow.bases.reasons import fit_for_trail, without_ids
from maintainer.workflow.bases.revisions import changing
from maintainer.workflow.bases.settings import stored_definition
from maintainer.workflow.context import Context
from maintainer.workflow.rules import results
from maintainer.workflow.rules.inputs import changes_for
from maintainer.workflow.rules.requests import ChangeRequest
from maintainer.workflow.rules.rulebook import Rulebook, differences, unconcluded

TOKEN_LENGTH = 12


@dataclass(frozen=True)
class Successor:
    """The rules that a command would put in force."""

    action: str
    rules: RuleSet
    learned_at: int
    definition_id: int
    changes: list[str]
    lost: list[str] = field(default_factory=list)
    restores: int | None = None


def learn(context: Context, name: str, accept: str | None, reason: str) -> results.RuleChange:
    """Learn new rules, carrying accepted changes over. First rules need no token."""
    with _changing_rules(context, name, "learn") as book:
        context.progress("Learning rules", 0, 0)
        head, new = book.head, _learned(book)
        relearned = _with_earlier_changes(book, new)
        changes = [
            f"{count(len(new.rules), 'rule')} learned from revision {head.revision.number}",
            *(f"Carried over: {change}" for change in relearned.carried),
            *unconcluded(relearned.rules, book.cases),
        ]
        successor = Successor(
            "learn",
            relearned.rules,
            head.revision.number,
            head.definition_id,
            changes,
            relearned.lost,
        )
        return _offer(book, successor, accept, reason)


def adapt(
    context: Context, name: str, request: ChangeRequest, accept: str | None, reason: str
) -> results.RuleChange:
    """Change the rules in force, without learning them again."""
    with _changing_rules(context, name, "adapt") as book:
        version, before = book.usable()
        after = rules.apply(before, changes_for(book, before, request))
        changes = differences(before, after)
        successor = Successor("adapt", after, version.learned_at, version.definition_id, changes)
        ids = [str(request.case)] if isinstance(request.case, str | int) else []
        return _offer(book, successor, accept, without_ids(reason, ids))


def revert(
    context: Context, name: str, number: int, accept: str | None, reason: str
) -> results.RuleChange:
    """Put an earlier version's rules in force, as a new version."""
    with _changing_rules(context, name, "revert") as book:
        version, after = book.usable(number)
        kept = after.by_hand
        lost = [change for change in book.version()[1].by_hand if change not in kept]
        changes = [f"The rules become those of version {number}"]
        successor = Successor(
            "revert", after, version.learned_at, version.definition_id, changes, lost, number
        )
        return _offer(book, successor, accept, reason)


@contextmanager
def _changing_rules(context: Context, name: str, action: str) -> Iterator[Rulebook]:
    with context.logging_refusals(f"rules-{action}", name), changing(context, name) as head:
        yield Rulebook(context, head)


def _learned(book: Rulebook) -> RuleSet:
    evidence, own = book.evidence, book.head.definition
    # The cases that a query's reasoner is fitted to: no retired artificial one is among them.
    is_served = evidence.active & (evidence.cases.labels != UNLABELLED)
    labelled = evidence.take(evidence.counted | is_served)
    learner = rules.Learner.prepare(labelled.cases, own.rules, own.seed, own.clustering)
    return learner.learn(labelled.active if _was_pruned_for_rules(book) else None)


def _was_pruned_for_rules(book: Rulebook) -> bool:
    """Cases kept for another reasoner may be too few, or too unusual, to grow a tree from."""
    with book.context.store.reading() as session:
        commits = records.revisions_by(session, book.head.base.id, "commit")
        definitions = {commit.definition_id for commit in commits}
        return all(stored_definition(session, one).reasoner.kind == "rules" for one in definitions)


def _with_earlier_changes(book: Rulebook, new: RuleSet) -> rules.Relearned:
    if book.latest is None:
        return rules.Relearned(new, [], [])
    version, old = book.version()
    if misfit := book.misfit(version, old, book.cases):
        return rules.Relearned(new, [], [f"{change} ({misfit})" for change in old.by_hand])
    return rules.carry_over(old, new, book.cases)


def _offer(
    book: Rulebook, successor: Successor, accept: str | None, reason: str
) -> results.RuleChange:
    offer = _preview(book, successor)
    if accept is not None and accept.strip() != offer.token:
        raise RefusedError(
            f"That is not the preview of this change: the rules, now at version {offer.version}, "
            "or the cases have changed since, or the request differs. Nothing was stored. "
            "Preview it again."
        )
    if offer.status == "unchanged" or (book.latest and accept is None):
        return offer
    _store(book, successor, offer, reason)
    return replace(offer, status="accepted", version=offer.version + 1, token=None)


def _preview(book: Rulebook, successor: Successor) -> results.RuleChange:
    number, effect = 0, None
    if book.latest:
        version, before = book.version()
        number, origin = version.number, (version.learned_at, version.definition_id)
        is_same = before == successor.rules and not successor.lost
        if is_same and origin == (successor.learned_at, successor.definition_id):
            return results.RuleChange(book.name, "unchanged", number, None, [], [], None)
        if not book.misfit(version, before, book.cases):
            effect = _effect(book, before, successor.rules)
    moved = [vars(case) for case in effect.reclassified] if effect else []
    seen = json.dumps([book.name, number, successor.rules.model_dump(), successor.lost, moved])
    token = hashlib.sha256(seen.encode()).hexdigest()[:TOKEN_LENGTH]
    return results.RuleChange(
        book.name, "preview", number, token, successor.changes, successor.lost, effect
    )


def _effect(book: Rulebook, before: RuleSet, after: RuleSet) -> results.Effect:
    cases = book.cases
    found = rules.preview(before, after, cases)
    codes = cases.labels[found.rows].tolist()
    labels = [None if code == UNLABELLED else cases.classes[code] for code in codes]
    listed = zip(book.ids(found.rows), labels, found.was, found.becomes, strict=True)
    return results.Effect(
        reclassified=[results.Reclassified(*case) for case in listed],
        overall=results.Shift(**vars(found.overall)),
        classes={name: results.Shift(**vars(one)) for name, one in found.classes.items()},
        idle=list(found.idle),
    )


def _store(book: Rulebook, successor: Successor, offer: results.RuleChange, reason: str) -> None:
    """Store a version. Its event gets counts alone: a threshold or a set may be a case's value."""
    details = {"version": offer.version + 1, "restores": successor.restores}
    details |= {"rules": len(successor.rules.rules), "dropped": len(successor.lost)}
    if effect := offer.effect:
        details |= {"reclassified": len(effect.reclassified), "scored": effect.overall.cases}
        details |= {"right_before": effect.overall.before, "right_after": effect.overall.after}
    with book.context.writing() as writer:
        reason = fit_for_trail(writer.session, book.head.base, reason)
        version = RuleVersion(
            base_id=book.head.base.id,
            number=offer.version + 1,
            action=successor.action,
            at=writer.now,
            **writer.who,
            reason=reason,
            learned_at=successor.learned_at,
            definition_id=successor.definition_id,
            restores=successor.restores,
            dropped=len(successor.lost),
            content=successor.rules.model_dump_json(),
        )
        writer.add(version)
        writer.log(f"rules-{successor.action}", book.name, reason, **details)
