"""Decision rules that an expert can adapt to a new case without learning them again.

Every function is pure. `stored` and `case` (a table of one) are `Cases`, and need not share
codes, for rules know columns, categories and classes by name.

    rules = learn(stored, settings, seed)           # a RuleSet; settings are RuleSettings
    rules.sub_rules, rules.worded(1)                # {"L1": "age < 55.5", ...}, "if ... then ..."
    coverage(rules, stored)                         # rows, by sub-rule name and by rule number
    covering(rules, cases), answer(rules, cases)    # each case's rule number; its class code

    match(rules, case, settings)                    # full, partial or none, with each likeness
    changes = propose(rules, case, stored, settings)[0].changes
    changes = [edit_sub_rule(rules, stored, "L2", threshold=57)]    # or edit_conclusion
    adapted = apply(rules, changes)                 # refuses changes made for other rules
    preview(rules, adapted, stored)                 # who is reclassified; accuracy by class

    relearned = carry_over(adapted, learn(stored, settings, seed), stored)
    relearned.rules, relearned.lost                 # always show `lost` before accepting

    forget(adapted, staying, traces)                # without what erased cases left in them

To learn from many subsets of one training set, as a scan does:

    learner = Learner.prepare(training, settings, seed)
    solved = answer(learner.learn(mask), held_out) == held_out.labels

A `RuleSet` is a frozen pydantic model, stored as its JSON. `str(change)` words a change.
"""

from maintainer.rules.answering import OTHER_CLASS, answer, coverage, covering
from maintainer.rules.carrying import Relearned, carry_over
from maintainer.rules.editing import Change, apply, edit_conclusion, edit_sub_rule
from maintainer.rules.forgetting import Trace, forget
from maintainer.rules.learning import Learner, learn
from maintainer.rules.matching import Match, match
from maintainer.rules.previewing import Preview, preview
from maintainer.rules.proposing import Adaptation, propose
from maintainer.rules.values import RuleSet

__all__ = [
    "OTHER_CLASS",
    "Adaptation",
    "Change",
    "Learner",
    "Match",
    "Preview",
    "Relearned",
    "RuleSet",
    "Trace",
    "answer",
    "apply",
    "carry_over",
    "coverage",
    "covering",
    "edit_conclusion",
    "edit_sub_rule",
    "forget",
    "learn",
    "match",
    "preview",
    "propose",
]
